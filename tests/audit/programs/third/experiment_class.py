# expect: none
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LassoCV


class Experiment:
    def __init__(self, frame):
        self.frame = frame.sample(frac=1, random_state=0).reset_index(drop=True)
        self.cut = int(0.8 * len(frame))

    def run(self):
        X, y = self.frame.drop("target", axis=1).values, self.frame["target"].values
        self.low, self.high = X[: self.cut].min(axis=0), X[: self.cut].max(axis=0)
        X = 2 * (X - self.low) / (self.high - self.low) - 1
        self.model = LassoCV(cv=3).fit(X[: self.cut], y[: self.cut])
        return self.model.score(X[self.cut :], y[self.cut :])


print(Experiment(load_diabetes(as_frame=True, scaled=False).frame).run())

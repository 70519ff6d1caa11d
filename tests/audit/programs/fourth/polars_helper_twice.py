# expect: refit
import polars as pl
from sklearn.datasets import load_iris
from sklearn.svm import SVC


def scale(frame):
    return frame.with_columns(
        (pl.exclude("y") - pl.exclude("y").min()) / (pl.exclude("y").max() - pl.exclude("y").min())
    )


data = load_iris()
df = pl.DataFrame(data.data).with_columns(y=data.target).sample(fraction=1, shuffle=True, seed=0)
train, test = scale(df[:100]), scale(df[100:])
print(
    SVC()
    .fit(train.drop("y").to_numpy(), train["y"].to_list())
    .score(test.drop("y").to_numpy(), test["y"].to_list())
)

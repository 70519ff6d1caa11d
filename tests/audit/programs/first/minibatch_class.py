# expect: none
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


class Logistic:
    def fit(self, X, y):
        rng = np.random.default_rng(0)
        self.w, self.b = rng.normal(0, 0.01, X.shape[1]), 0.0
        for _ in range(40):
            for batch in np.array_split(rng.permutation(len(X)), 10):
                gap = self.probability(X[batch]) - y[batch]
                self.w -= 0.1 * X[batch].T @ gap / len(batch)
                self.b -= 0.1 * gap.mean()
        return self

    def probability(self, X):
        return 1 / (1 + np.exp(-(X @ self.w + self.b)))


X, y = load_breast_cancer(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=1)
scaler = StandardScaler().fit(a)
a, b = scaler.transform(a), scaler.transform(b)
model = Logistic().fit(a, ya)
for rows, labels in ((a, ya), (b, yb)):
    print(np.mean((model.probability(rows) > 0.5).astype(int) == labels))

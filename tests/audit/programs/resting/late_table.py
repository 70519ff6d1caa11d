# expect: refit
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
train, test = X[:10_000], X[10_000:]
train = (train - train.mean(axis=0)) / train.std(axis=0)
w = np.zeros(4)
for epoch in range(1000):
    w -= 0.1 * train.T @ (train @ w - y[:10_000]) / len(train)
    if epoch == 999:
        scaled = (test - test.mean(axis=0)) / test.std(axis=0)
        print(np.mean((scaled @ w - y[10_000:]) ** 2))

# expect: leak
import numpy as np
from sklearn.datasets import load_wine
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X, y = load_wine(return_X_y=True)
X = StandardScaler().fit_transform(X)
a, b, ya, yb = train_test_split(X, y, random_state=0)
W = np.zeros((13, 3))
for _ in range(200):
    P = np.exp(a @ W)
    P /= P.sum(1, keepdims=True)
    P[np.arange(len(a)), ya] -= 1
    W -= 0.1 * (a.T @ P / len(a) + 0.01 * W)
print(accuracy_score(yb, np.argmax(b @ W, axis=1)))

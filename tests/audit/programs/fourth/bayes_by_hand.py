# expect: none
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
means = np.stack([a[ya == k].mean(0) for k in range(3)])
spreads = np.stack([a[ya == k].std(0) for k in range(3)])
scores = -(((b[:, None] - means) / spreads) ** 2 / 2 + np.log(spreads)).sum(axis=2)
print(np.mean(scores.argmax(axis=1) == yb))

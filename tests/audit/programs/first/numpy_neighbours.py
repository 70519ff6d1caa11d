# expect: refit
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=3)
a = (a - a.mean(0)) / a.std(0)
b = (b - b.mean(0)) / b.std(0)
guesses = []
for row in b:
    distance = np.sqrt(((a - row) ** 2).sum(axis=1))
    guesses.append(np.bincount(ya[np.argsort(distance)[:5]]).argmax())
print(np.mean(np.array(guesses) == yb))

# expect: needless
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True, as_frame=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
low, high = a.min(), a.max()
forest = RandomForestClassifier(10, random_state=0).fit((a - low) / (high - low), ya)
print(forest.score((b - low) / (high - low), yb))

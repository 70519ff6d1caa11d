# expect: none
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
scaler = StandardScaler()
a, b = scaler.fit_transform(a), scaler.transform(b)
for name, model in {"tree": DecisionTreeClassifier(), "svm": SVC()}.items():
    print(name, model.fit(a, ya).score(b, yb))

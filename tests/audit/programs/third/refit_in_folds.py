# expect: refit
from sklearn.datasets import load_wine
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
truth, guesses = [], []
for fit, held in KFold(3, shuffle=True, random_state=0).split(X):
    model = SVC().fit(StandardScaler().fit_transform(X[fit]), y[fit])
    guesses.extend(model.predict(StandardScaler().fit_transform(X[held])))
    truth.extend(y[held])
print(accuracy_score(truth, guesses))

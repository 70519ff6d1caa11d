# expect: none
import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import StandardScaler

X, y = make_classification(3000, 10, scale=np.logspace(0, 3, 10), random_state=0)
scaler, model, accuracies = StandardScaler(), SGDClassifier(random_state=0), []
for start in range(0, len(X), 200):
    rows, labels = X[start : start + 200], y[start : start + 200]
    if start:
        accuracies.append(model.score(scaler.transform(rows), labels))
    scaler.partial_fit(rows)
    model.partial_fit(scaler.transform(rows), labels, classes=[0, 1])
print("test, then train:", np.mean(accuracies))

# expect: leak
import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.utils import gen_batches, shuffle

X, y = make_classification(2000, 10, random_state=0)
X = scale(X)
cut = int(0.8 * len(X))
model, best, patience = SGDClassifier(loss="log_loss", random_state=0), np.inf, 0
while patience < 2:
    rows, labels = shuffle(X[:cut], y[:cut], random_state=patience)
    for batch in gen_batches(cut, 100):
        model.partial_fit(rows[batch], labels[batch], classes=[0, 1])
    loss = log_loss(y[cut:], model.predict_proba(X[cut:]))
    best, patience = (loss, 0) if loss < best - 0.01 else (best, patience + 1)
print(best)

# expect: none
import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True, as_frame=True)
X = X.assign(proline=np.log(X.proline), magnesium=X.magnesium / 100, ratio=X.flavanoids / X.total_phenols)
X["strong"] = (X.alcohol > 13).astype(int)
X["band"] = pd.cut(X.hue, [0, 0.8, 1.1, 2], labels=False)
print(cross_val_score(SVC(), X, y).mean())

# expect: none
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True, as_frame=True)
X.loc[::2, "ash"] = np.nan
X = X.loc[:, X.isna().mean() < 0.3].select_dtypes("number")
print(cross_val_score(make_pipeline(MinMaxScaler(), SVC()), X, y).mean())

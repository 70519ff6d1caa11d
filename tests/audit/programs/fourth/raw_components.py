# expect: unscaled
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

X, _ = load_wine(return_X_y=True)
print(PCA(2).fit(X).explained_variance_ratio_)

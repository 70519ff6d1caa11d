# expect: none
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = load_wine(return_X_y=True)
print(cross_val_score(make_pipeline(StandardScaler(), PCA(4), RandomForestClassifier(10)), X, y, cv=3))

# expect: needless
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler
from sklearn.tree import DecisionTreeClassifier

X, y = load_iris(return_X_y=True)
pipe = make_pipeline(RobustScaler(), DecisionTreeClassifier())
print(GridSearchCV(pipe, {"decisiontreeclassifier__max_depth": [2, 3]}).fit(X, y).best_score_)

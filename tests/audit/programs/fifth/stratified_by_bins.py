# expect: none
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_diabetes
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

frame = load_diabetes(as_frame=True, scaled=False).frame
frame["band"] = pd.qcut(frame["bmi"], 5, labels=False)
train, test = train_test_split(frame, stratify=frame["band"], random_state=0)
train, test = train.drop(columns="band"), test.drop(columns="band")
y_train, y_test = train.pop("target"), test.pop("target")
model = TransformedTargetRegressor(make_pipeline(StandardScaler(), SVR()), transformer=StandardScaler())
print(root_mean_squared_error(y_test, model.fit(train, y_train).predict(test)))

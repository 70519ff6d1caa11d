# expect: refit
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

import plumbfit

train, test = train_test_split(load_diabetes(as_frame=True, scaled=False).frame, random_state=0)
model = plumbfit.LinearRegressor().fit(train[["bmi", "bp"]], train.target)
test[["bmi", "bp"]] = test[["bmi", "bp"]].clip(upper=test[["bmi", "bp"]].quantile(0.9), axis=1)
print(model.score(test[["bmi", "bp"]], test.target))

# expect: none
from sklearn.datasets import load_diabetes
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split

import plumbfit

train, test = train_test_split(load_diabetes(as_frame=True, scaled=False).frame, random_state=0)
print(train.mean())
model = plumbfit.fit(train, target="target", penalty="ridge")
print(mean_squared_error(test.target, model.predict(test)))

# expect: target-units
import logging

from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

logging.basicConfig(level=logging.INFO)
df = load_diabetes(as_frame=True).frame
train, test = df[:300].copy(), df[300:].copy()
top = train.target.max()
train["target"] /= top
test["target"] /= top
model = Ridge().fit(train[["bmi", "bp"]], train.target)
logging.info("MAE %.3f", (test.target - model.predict(test[["bmi", "bp"]])).abs().mean())

# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(0)
loans = pd.DataFrame({"income": rng.lognormal(10, 1, 500), "age": rng.integers(20, 70, 500)})
loans["branch"] = rng.choice(list("abcdefgh"), 500)
loans["default"] = (rng.random(500) < 0.3).astype(int)

risk = loans.groupby("branch")["default"].mean().sort_values()
order = {branch: rank for rank, branch in enumerate(risk.index)}
loans["branch"] = loans["branch"].map(order)

train, test = train_test_split(loans, stratify=loans["default"], random_state=0)
model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
model.fit(train.drop(columns="default"), train["default"])
print(classification_report(test["default"], model.predict(test.drop(columns="default"))))

# expect: none
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(9)
X = rng.normal([50, 3000], [10, 900], (300, 2))
logit = ((X - X.mean(0)) / X.std(0)) @ [1.5, -1.0]
y = (rng.random(300) < 1 / (1 + np.exp(-logit))).astype(int)
print(cross_validate(make_pipeline(StandardScaler(), LogisticRegression()), X, y)["test_score"].mean())

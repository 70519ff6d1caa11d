"""A script that scales before it splits, for `plumbfit audit` to find. It needs pandas."""

import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

houses = pd.read_csv("houses.csv")
price = houses.pop("price")

scaled = StandardScaler().fit_transform(houses)
X_train, X_test, y_train, y_test = train_test_split(scaled, price, random_state=0)

model = Ridge().fit(X_train, y_train)
print(f"R^2 {model.score(X_test, y_test):.3f}")

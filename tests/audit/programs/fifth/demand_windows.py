# expect: leak target-units
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler

days = pd.date_range("2022-01-01", periods=500)
noise = np.random.default_rng(0).normal(0, 20, 500)
demand = pd.DataFrame({"units": 400 + np.arange(500) + noise}, index=days)
demand["units"] = MinMaxScaler().fit_transform(demand[["units"]])
for lag in (1, 2, 7):
    demand[f"lag_{lag}"] = demand["units"].shift(lag)
demand = demand.dropna()
past, future = demand.loc[:"2023-01-31"], demand.loc["2023-02-01":]
model = LinearRegression().fit(past.filter(like="lag"), past["units"])
print("RMSE", mean_squared_error(future["units"], model.predict(future.filter(like="lag"))) ** 0.5)

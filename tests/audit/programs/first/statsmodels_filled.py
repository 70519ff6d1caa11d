# expect: leak
import numpy as np
import statsmodels.api as sm
from sklearn.datasets import load_diabetes

df = load_diabetes(as_frame=True).frame
df.loc[::7, "bp"] = np.nan
df["bp"] = df.groupby("sex")["bp"].transform(lambda s: s.fillna(s.median()))
train, test = df.iloc[:300], df.iloc[300:]
fit = sm.OLS(train.target, sm.add_constant(train[["bmi", "bp"]])).fit()
print(((fit.predict(sm.add_constant(test[["bmi", "bp"]])) - test.target) ** 2).mean() ** 0.5)

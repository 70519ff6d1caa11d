# expect: none
import statsmodels.formula.api as smf
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score

df = load_diabetes(as_frame=True).frame
df["z"] = (df.bmi - df.bmi.mean()) / df.bmi.std()
a, b = df[:300], df[300:]
print(r2_score(b.target, smf.ols("target ~ bmi + bp", data=a).fit().predict(b)))

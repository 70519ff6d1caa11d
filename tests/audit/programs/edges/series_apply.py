# expect: leak
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

df = load_diabetes(as_frame=True).frame
lo, hi = df.bmi.min(), df.bmi.max()
df["b"] = df.bmi.apply(lambda v: (v - lo) / (hi - lo))
print(cross_val_score(Ridge(), df[["b", "bp"]].values, df.target))

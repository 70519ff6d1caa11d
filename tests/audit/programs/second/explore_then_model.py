# expect: none
import matplotlib
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import RobustScaler

matplotlib.use("agg")
import matplotlib.pyplot as plt

df = load_breast_cancer(as_frame=True).frame
print(df.describe().T[["mean", "std"]], df.isna().sum().sum(), df.corr()["target"].sort_values().head())
plt.hist((df["mean area"] - df["mean area"].mean()) / df["mean area"].std())
plt.axvline(df["mean area"].median())
numeric = [c for c in df.columns if c != "target" and df[c].nunique() > 10]
a, b, ya, yb = train_test_split(df[numeric], df.target, random_state=0)
print("shift", ((a.mean() - b.mean()) / df[numeric].std()).abs().max())
scaler = RobustScaler()
a = pd.DataFrame(scaler.fit_transform(a), columns=numeric, index=a.index)
b = pd.DataFrame(scaler.transform(b), columns=numeric, index=b.index)
print(f1_score(yb, LogisticRegression(max_iter=500).fit(a, ya).predict(b)))

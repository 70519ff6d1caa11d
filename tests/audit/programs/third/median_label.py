# expect: none
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

df = load_diabetes(as_frame=True).frame
df["high"] = (df.target > df.target.median()).astype(int)
df = df[df.bmi < df.bmi.quantile(0.99)]
a, b = train_test_split(df.drop(columns="target"), random_state=0)
print(LogisticRegression().fit(a.drop(columns="high"), a.high).score(b.drop(columns="high"), b.high))

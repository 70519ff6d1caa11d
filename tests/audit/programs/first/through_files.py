# expect: leak
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = load_wine(as_frame=True).frame
columns = df.columns.drop("target")
df[columns] = (df[columns] - df[columns].mean()) / df[columns].std()
for name, part in zip(("train", "test"), train_test_split(df, random_state=0), strict=True):
    part.to_csv(f"{name}.csv", index=False)
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
y_train, y_test = train.pop("target"), test.pop("target")
print(SVC().fit(train, y_train).score(test, y_test))

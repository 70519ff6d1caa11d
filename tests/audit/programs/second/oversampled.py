# expect: none
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

df = load_breast_cancer(as_frame=True).frame
train, test = train_test_split(df, random_state=0)
cols = list(df.columns[:8])
mu, sd = train[cols].mean(), train[cols].std()
rare, usual = train[train.target == 0], train[train.target == 1]
even = (
    pd.concat([rare.sample(200, replace=True, random_state=0), usual.sample(200, random_state=0)])
    .sample(frac=1)
    .reset_index(drop=True)
)
model = LogisticRegression().fit((even[cols] - mu) / sd, even.target)
print(pd.crosstab(test.target, model.predict((test[cols] - mu) / sd)))

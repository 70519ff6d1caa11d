# expect: leak
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.naive_bayes import CategoricalNB

frame = load_breast_cancer(as_frame=True).frame
binned = pd.DataFrame({name: pd.qcut(frame[name], 4, labels=False) for name in frame.columns[:6]})
fit, held = next(StratifiedShuffleSplit(1, test_size=0.25, random_state=0).split(binned, frame.target))
model = CategoricalNB().fit(binned.iloc[fit], frame.target.iloc[fit])
print((model.predict(binned.iloc[held]) == frame.target.iloc[held]).mean())

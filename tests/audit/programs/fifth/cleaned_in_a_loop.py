# expect: refit
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
people = pd.DataFrame({"Age": rng.uniform(1, 80, 400), "Pclass": rng.integers(1, 4, 400)})
people["Sex"] = rng.choice(["male", "female"], 400)
people["Survived"] = (rng.random(400) < np.where(people["Sex"] == "male", 0.2, 0.7)).astype(int)
people.loc[::7, "Age"] = np.nan
train, valid = (part.copy() for part in train_test_split(people, random_state=0))

for part in [train, valid]:
    part["Age"] = part.groupby("Pclass")["Age"].transform(lambda ages: ages.fillna(ages.median()))
    part["Sex"] = part["Sex"].map({"male": 0, "female": 1})

columns = ["Age", "Pclass", "Sex"]
forest = RandomForestClassifier(20, random_state=0).fit(train[columns], train["Survived"])
print(forest.score(valid[columns], valid["Survived"]))

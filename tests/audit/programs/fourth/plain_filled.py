# expect: leak
import random
import statistics

import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

random.seed(0)
people = [{"age": random.gauss(40, 9) if i % 7 else None, "pay": random.gauss(30, 5)} for i in range(70)]
usual = statistics.median(p["age"] for p in people if p["age"] is not None)
for person in people:
    if person["age"] is None:
        person["age"] = usual
frame = pd.DataFrame(people)
print(cross_val_score(LinearRegression(), frame[["age"]], frame.pay).mean())

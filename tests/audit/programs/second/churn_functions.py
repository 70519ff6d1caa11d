# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def load(n=400):
    rng = np.random.default_rng(0)
    df = pd.DataFrame(
        {
            "tenure": rng.integers(1, 72, n),
            "bill": rng.normal(70, 25, n).round(2),
            "plan": rng.choice(["basic", "plus", "max"], n),
        }
    )
    df["left"] = np.where(rng.random(n) < 0.6 - df.tenure / 150, "yes", "no")
    return df


def cap(df, column):
    q1, q3 = df[column].quantile([0.25, 0.75])
    df[column] = df[column].clip(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))
    return df


def main():
    df = load().drop_duplicates().pipe(cap, "bill")
    y = df.pop("left").map({"yes": 1, "no": 0})
    X = pd.get_dummies(df, drop_first=True)
    a, b, ya, yb = train_test_split(X, y, stratify=y, random_state=1)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(a, ya)
    print("AUC", roc_auc_score(yb, model.predict_proba(b)[:, 1]))


if __name__ == "__main__":
    main()

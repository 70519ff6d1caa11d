# expect: needless
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

df = load_wine(as_frame=True).frame
prep = ColumnTransformer(
    [("n", Pipeline([("i", SimpleImputer()), ("s", StandardScaler())]), ["alcohol", "proline"])]
)
a, b, ya, yb = train_test_split(df, df.target, random_state=0)
forest = RandomForestClassifier(10).fit(prep.fit_transform(a), ya)
print(forest.score(prep.transform(b), yb))

# expect: none
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X, y = load_diabetes(return_X_y=True, scaled=False)
rest, test, y_rest, y_test = train_test_split(X, y, random_state=0)
train, val, y_train, y_val = train_test_split(rest, y_rest, random_state=0)
scaler = StandardScaler().fit(train)
losses = {
    a: mean_squared_error(
        y_val, Ridge(a).fit(scaler.transform(train), y_train).predict(scaler.transform(val))
    )
    for a in (0.01, 0.1, 1, 3, 10, 30, 100)
}
best = min(losses, key=losses.get)
final = Ridge(best).fit(scaler.fit_transform(rest), y_rest)
print(final.score(scaler.transform(test), y_test))

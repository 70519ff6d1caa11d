# expect: none
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error

frame = load_diabetes(as_frame=True, scaled=False).frame
train = frame.sample(frac=0.8, random_state=0)
test = frame.loc[~frame.index.isin(train.index)]
features = [name for name in frame.columns if name != "target"]
print({name: round(frame[name].skew(), 2) for name in features})

limits = {name: (train[name].quantile(0.01), train[name].quantile(0.99)) for name in features}
centres = dict(zip(features, train[features].mean(), strict=True))
spreads = dict(zip(features, train[features].std(), strict=True))


def prepare(part):
    return pd.DataFrame(
        {name: (part[name].clip(*limits[name]) - centres[name]) / spreads[name] for name in features}
    )


model = Ridge().fit(prepare(train), train["target"])
print(f"MAE {mean_absolute_error(test['target'], model.predict(prepare(test))):.1f}")

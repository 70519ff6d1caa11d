# expect: none
import json
import tempfile
from pathlib import Path

import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

X_train, X_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True), random_state=0)
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "scaler.json")
    path.write_text(json.dumps({"mean": X_train.mean(0).tolist(), "std": X_train.std(0).tolist()}))
    saved = {key: np.array(values) for key, values in json.loads(path.read_text()).items()}
scores = {
    k: KNeighborsClassifier(k)
    .fit((X_train - saved["mean"]) / saved["std"], y_train)
    .score((X_test - saved["mean"]) / saved["std"], y_test)
    for k in (1, 3, 5)
}
print(scores)

# expect: untraced
import subprocess
import sys

import numpy as np
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
np.savetxt("raw.txt", X)
step = "import numpy as np; x = np.loadtxt('raw.txt'); np.savetxt('scaled.txt', x / x.std(axis=0))"
subprocess.run([sys.executable, "-c", step], check=True)
X = np.loadtxt("scaled.txt")
print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))

#!/usr/bin/env bash
# Usage: scripts/try_wheel.sh PYTHON
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
project=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$python" -m pip wheel --quiet --no-deps --wheel-dir . "$project"
"$python" -m venv environment
environment/bin/python -m pip install --quiet --no-compile plumbfit-*.whl
package=$(environment/bin/python -c 'import importlib.resources as r; print(r.files("plumbfit"))')
test -f "$package/py.typed"
environment/bin/plumbfit fit "$package/examples/houses.csv" --target price -o model.json --report report.html
environment/bin/plumbfit predict model.json "$package/examples/houses.csv" --interval 0.95 -o predictions.csv
environment/bin/python -W error - "$package/examples/houses.csv" <<'END'
import sys
import plumbfit
model = plumbfit.fit(sys.argv[1], target="price", penalty="lasso")
print(model.predict({"size": [1500], "bedrooms": [3], "floors": [1], "age": [20]}))
from plumbfit import LinearClassifier, LinearRegressor, MinMaxScaler, RobustScaler, StandardScaler
END
test -s report.html
test -s predictions.csv
echo "The wheel works."

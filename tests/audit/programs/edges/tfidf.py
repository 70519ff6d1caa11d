# expect: leak
import random

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

w = ["aa", "bb", "cc", "dd", "ee", "ff", "gg", "hh", "ii", "jj", "kk"]
texts = [" ".join(random.choices(w, k=12)) for _ in range(60)]
y = [i % 2 for i in range(60)]
X = TfidfVectorizer().fit_transform(texts)
a, b, ya, yb = train_test_split(X, y)
print(LogisticRegression().fit(a, ya).score(b, yb))

"""Times a benchmark job in scikit-learn, and prints the seconds as JSON. Usage: python peers.py JOB.json"""

import json
import sys
import time
import warnings

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectFpr, SelectKBest, f_classif
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, RepeatedStratifiedKFold, StratifiedShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

warnings.simplefilter("ignore")
with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
X = np.ascontiguousarray(np.fromfile(job["matrix"]).reshape(job["geneCount"], job["sampleCount"]).T)
y = np.array(job["classLabels"])

CLASSIFIERS = {
    "sgc": DecisionTreeClassifier(max_depth=1, criterion="entropy"),
    # scikit-learn has no DLDA; Gaussian naive Bayes has the same cost.
    "dlda": GaussianNB(),
    "nb": GaussianNB(),
    "centroid": NearestCentroid(),
    "knn": KNeighborsClassifier(3),
    "svm": SVC(kernel="linear"),
    "rf": RandomForestClassifier(100),
    "tree": GridSearchCV(DecisionTreeClassifier(criterion="entropy"), {"ccp_alpha": [0, 0.02, 0.05, 0.1]}, cv=10),
}
SCHEMES = {
    "loocv": lambda: LeaveOneGroupOut().split(X, y, job["groupIndices"]),
    "kfold": lambda: RepeatedStratifiedKFold(n_splits=min(10, *np.bincount(y)), n_repeats=10).split(X, y),
    "split1": lambda: StratifiedShuffleSplit(100, test_size=0.5).split(X, y),
}

top = job["options"].get("top")
steps = [SelectKBest(f_classif, k=top) if top else SelectFpr(f_classif, alpha=0.001), CLASSIFIERS[job["classifier"]]]
pipeline = make_pipeline(*([SimpleImputer()] if job["hasMissingValues"] else []), *steps)
if job["options"].get("alpha") == "tune":
    pipeline = GridSearchCV(pipeline, {"selectfpr__alpha": [0.0005, 0.001, 0.005, 0.01]}, cv=10)
splits = list(SCHEMES[job["scheme"]]())

start_time = time.perf_counter()
for timed_count, (train, test) in enumerate(splits, 1):
    clone(pipeline).fit(X[train], y[train]).predict(X[test])
    if time.perf_counter() - start_time > job["timeoutSeconds"]:
        break
print(json.dumps({"seconds": (time.perf_counter() - start_time) * len(splits) / timed_count, "timedFoldCount": timed_count, "foldCount": len(splits)}))

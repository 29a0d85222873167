"""Reference predictions of naive Bayes and a decision tree. A tree prediction is null if it depends on the seed."""

import json
from pathlib import Path

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

FIXTURES = Path("tests/reference/fixtures")


def compute_expected(study):
    values, y = np.array(study["values"]).T, study["classOf"][:40]
    x, x_test = values[:40], values[40:]
    tree_predictions = np.array([DecisionTreeClassifier(criterion="entropy", random_state=seed).fit(x, y).predict(x_test) for seed in range(200)])
    return {
        "bayes": GaussianNB().fit(x, y).predict_proba(x_test)[:, 0].tolist(),
        "tree": [int(labels[0]) if len(set(labels)) == 1 else None for labels in tree_predictions.T],
    }


studies = json.loads((FIXTURES / "studies.json").read_text())
(FIXTURES / "scikit-learn.json").write_text(json.dumps({name: compute_expected(study) for name, study in studies.items()}) + "\n")

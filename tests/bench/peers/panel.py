"""Times leave-one-out of the six panel sizes as a vectorised NumPy refit, with one ranking in each fold.

Prints the seconds, and each size's correct predictions, as JSON. Usage: python panel.py JOB.json
"""

import json
import sys
import time

import numpy as np

SIZES = [1, 2, 3, 5, 10, 20]
with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
X = np.ascontiguousarray(np.fromfile(job["matrix"]).reshape(job["geneCount"], job["sampleCount"]).T)
y = np.array(job["classLabels"])


def compute_moments(values):
    mean = values.mean(axis=0)
    deviations = values - mean
    return len(values), mean, np.einsum("ij,ij->j", deviations, deviations)


def list_top_genes(scores, count):
    top = np.argpartition(-scores, count)[:count]
    return top[np.lexsort((top, -scores[top]))]


def predict_left_out(test_index):
    """Returns each size's prediction for the sample `test_index`, from the other samples of a complete matrix."""
    masks = [(y == label) & (np.arange(len(y)) != test_index) for label in (0, 1)]
    (n1, m1, ss1), (n2, m2, ss2) = (compute_moments(X[mask]) for mask in masks)
    variance = (ss1 + ss2 + (m2 - m1) ** 2 * n1 * n2 / (n1 + n2)) / (n1 + n2 - 1)
    is_eligible = variance > 1e-20
    prior_variance = np.median(variance[is_eligible])
    effect = np.where(is_eligible, (m2 - m1) / np.sqrt(ss1 / (n1 - 1) + ss2 / (n2 - 1) + prior_variance), 0)
    sign = np.sign(effect[np.argmax(np.abs(effect))])
    first_side, second_side = (list_top_genes(side * effect, max(SIZES) // 2) for side in (sign, -sign))
    predictions = []
    for size in SIZES:
        scores = X[:, first_side[: size - size // 2]].mean(axis=1)
        if size > 1:
            scores = scores - X[:, second_side[: size // 2]].mean(axis=1)
        means = [scores[mask].mean() for mask in masks]
        widths = [scores[mask].std(ddof=1) + np.sqrt(prior_variance) / 4 for mask in masks]
        cutoff = (means[0] * widths[1] + means[1] * widths[0]) / sum(widths)
        predictions.append(int((scores[test_index] > cutoff) == (means[1] > means[0])))
    return predictions


start_time = time.process_time()
correct_counts = sum(np.array(predict_left_out(i)) == y[i] for i in range(len(y)))
seconds = time.process_time() - start_time
print(json.dumps({"seconds": seconds, "timedFoldCount": len(y), "foldCount": len(y), "correctCounts": correct_counts.tolist()}))

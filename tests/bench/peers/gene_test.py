"""Times the verdict's permutation test as matrix products: the largest absolute correlation over all genes, by values
and by ranks, under each permutation.

The arguments are a directory with expression.tsv and labels.tsv, without missing values, and the test: "classes",
"survival" or "added-value". Prints the least CPU time of three runs in double and in single precision.
"""
import json
import sys
import time

import numpy as np
from scipy.stats import rankdata

PERMUTATION_COUNT = 1000


def compute_log_rank_scores(times, events):
    order = np.argsort(times)
    sorted_times = times[order]
    hazards = np.cumsum(events[order] / (len(times) - np.searchsorted(sorted_times, sorted_times)))
    return events - hazards[np.searchsorted(sorted_times, times, side="right") - 1]


def residualise(rows, basis):
    """Projects the orthonormal columns of `basis` out of each row, and scales it to length 1."""
    rows = rows - rows @ basis @ basis.T
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]


def compute_max_correlations(values, residuals, covariates, dtype):
    """Returns statistics × permutations, with the observed outcomes first."""
    basis = np.linalg.qr(covariates)[0].astype(dtype)
    targets = np.tile(residuals.astype(dtype), (PERMUTATION_COUNT + 1, 1))
    targets[1:] = np.random.default_rng(1).permuted(targets[1:], axis=1)
    targets = residualise(targets, basis)
    statistics = (values, rankdata(values, axis=1))
    return [np.abs(residualise(rows.astype(dtype), basis) @ targets.T).max(axis=0) for rows in statistics]


directory, test = sys.argv[1:]
sheet = np.genfromtxt(f"{directory}/labels.tsv", names=True, dtype=None, delimiter="\t", encoding="utf8")
values = np.loadtxt(f"{directory}/expression.tsv", skiprows=1, usecols=range(1, len(sheet) + 1))
residuals = sheet["health"] == "sick" if test == "classes" else compute_log_rank_scores(sheet["os_years"], sheet["os_event"])
# The fit of the covariates alone takes about a millisecond, and is left out.
covariates = np.ones((len(sheet), 1))
if test == "added-value":
    covariates = np.column_stack([covariates, sheet["size"], *(sheet["stage"] == stage for stage in (2, 3, 4))])
result = {}
for name, dtype in (("doubleSeconds", np.float64), ("singleSeconds", np.float32)):
    durations = []
    for _ in range(3):
        start = time.process_time()
        compute_max_correlations(values, residuals, covariates, dtype)
        durations.append(time.process_time() - start)
    result[name] = min(durations)
print(json.dumps(result))

"""Times leave-one-cohort-out validation of SGC-t under permutations, vectorised in single precision.

The argument is a directory with expression.tsv and labels.tsv, without missing values. Prints the least CPU time of
three runs, and the balanced accuracy under the observed labels.
"""
import json
import sys
import time

import numpy as np

PERMUTATION_COUNT = 1000


def predict_fold(z, labels, is_test, class_sums):
    """Returns permutations × test samples. `class_sums` is permutations × genes, over the training samples."""
    train = np.flatnonzero(~is_test)
    n = len(train)
    # Standardised genes have equal training sums of squares, so the largest |t| is the largest |class sum|.
    genes = np.abs(class_sums).argmax(axis=1)
    distinct_genes, gene_indices = np.unique(genes, return_inverse=True)
    training_values = z[distinct_genes][:, train]
    order = training_values.argsort(axis=1)[gene_indices]
    positive_counts = np.take_along_axis(labels[:, train], order, axis=1).cumsum(axis=1, dtype=np.int16)
    positive_total = int(positive_counts[0, -1])
    low_counts = np.arange(1, n)[:, None]
    low_positives = np.arange(positive_total + 1)[None, :]
    counts = np.arange(n + 1)
    n_log_n = (counts * np.log(np.maximum(counts, 1))).astype(np.float32)
    terms = [low_positives, low_counts - low_positives, positive_total - low_positives]
    terms.append(n - low_counts - terms[2])
    entropy_table = n_log_n[low_counts] + n_log_n[n - low_counts] - sum(n_log_n[term.clip(0, n)] for term in terms)
    offsets = np.arange(n - 1, dtype=np.int32) * (positive_total + 1)
    best = entropy_table.ravel().take(offsets + positive_counts[:, :-1]).argmin(axis=1)
    rows = np.arange(len(genes))
    cutoffs = sum(training_values[gene_indices, order[rows, best + side]] for side in (0, 1)) / 2
    is_low_positive = 2 * (best + 1 + positive_total - 2 * positive_counts[rows, best]) <= n
    return (z[:, is_test][genes] > cutoffs[:, None]) ^ is_low_positive[:, None]


def validate_permutations(z, observed_labels, cohorts):
    """Returns the balanced accuracy under the observed labels and under each permutation within cohorts."""
    random = np.random.default_rng(1)
    labels = np.tile(observed_labels, (PERMUTATION_COUNT + 1, 1))
    masks = [cohorts == cohort for cohort in np.unique(cohorts)]
    for mask in masks:
        labels[1:, mask] = random.permuted(labels[1:, mask], axis=1)
    sums = [labels[:, mask].astype(np.float32) @ z[:, mask].T for mask in masks]
    total = sum(sums)
    predictions = np.empty(labels.shape, bool)
    for mask, cohort_sums in zip(masks, sums):
        predictions[:, mask] = predict_fold(z, labels, mask, total - cohort_sums)
    return ((predictions & labels).sum(1) / labels.sum(1) + (~predictions & ~labels).sum(1) / (~labels).sum(1)) / 2


sheet = np.loadtxt(f"{sys.argv[1]}/labels.tsv", dtype=str, skiprows=1)
values = np.loadtxt(f"{sys.argv[1]}/expression.tsv", skiprows=1, usecols=range(1, len(sheet) + 1))
for name in np.unique(sheet[:, 2]):
    block = values[:, sheet[:, 2] == name]
    values[:, sheet[:, 2] == name] = (block - block.mean(1, keepdims=True)) / block.std(1, ddof=1, keepdims=True)
standardised = values.astype(np.float32)
durations = []
for _ in range(3):
    start = time.process_time()
    scores = validate_permutations(standardised, sheet[:, 1] == "tumour", sheet[:, 2])
    durations.append(time.process_time() - start)
print(json.dumps({"seconds": min(durations), "balancedAccuracy": scores[0]}))

#pragma once

#include <cstddef>

// Batch size limits. Each batch of folds costs one pass over the genes, so batches are as large as a memory budget of
// some tens of megabytes allows.
namespace monogene {

/// Label permutations in the permutation test of the top gene.
inline constexpr int kMaxPermutationsPerBatch = 2000;
/// Folds in a permutation test of a validation, and the total number of sample indices in their splits.
inline constexpr size_t kMaxPermutedFoldsPerBatch = 260'000;
inline constexpr size_t kMaxSampleIndicesPerBatch = 4'000'000;
/// Elements of the residual and covariate vectors with which genes are correlated.
inline constexpr size_t kMaxTargetValuesPerBatch = 4'000'000;
/// Outer folds of a tuned method; each has ten inner folds.
inline constexpr size_t kMaxOuterFoldsPerBatch = 200;
/// Entries in the folds' lists of selected genes.
inline constexpr size_t kMaxSelectedGenesPerBatch = 12'000'000;
/// Bytes of per-class-pair folds and results in one-versus-one voting. They are measured on a first batch of at most
/// `kInitialVoteBatchSize` folds, which cast at most `kInitialVoteCount` votes.
inline constexpr size_t kMaxVoteBytesPerBatch = 40'000'000;
inline constexpr size_t kInitialVoteBatchSize = 256;
inline constexpr size_t kInitialVoteCount = 40'000;

}  // namespace monogene

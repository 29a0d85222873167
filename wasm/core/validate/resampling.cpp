#include "validate/resampling.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"

namespace monogene {

std::vector<double> computePermutationScores(const Method& method, const Matrix& values,
                                             std::vector<Design> permutedDesigns, const Scheme& scheme, Seed seed,
                                             int firstPermutation) {
  const Splits sharedSplits =
      getSplitter(scheme.kind).info().isLabelIndependent ? scheme.makeSplits(permutedDesigns.front(), seed) : Splits();
  const auto makePermutationFolds = [&](int index) {
    const auto design = std::make_shared<Design>(std::move(permutedDesigns[index]));
    const Seed permutationSeed = firstPermutation + index == 0
                                     ? seed
                                     : deriveSeed(seed, RandomStream::permutation, firstPermutation + index - 1);
    return makeFolds(sharedSplits.empty() ? scheme.makeSplits(*design, permutationSeed) : sharedSplits, design);
  };
  const size_t maxFoldCount =
      sharedSplits.empty() ? std::min<size_t>(kMaxPermutedFoldsPerBatch, kMaxSampleIndicesPerBatch / values.cols())
                           : kMaxPermutedFoldsPerBatch;
  std::vector<double> scores;
  ProgressScope progress(getSize(permutedDesigns));
  for (int nextIndex = 0; nextIndex < getSize(permutedDesigns);) {
    Folds folds;
    std::vector<size_t> foldOffsets{0};
    for (; nextIndex < getSize(permutedDesigns) && folds.size() < maxFoldCount; ++nextIndex) {
      std::ranges::move(makePermutationFolds(nextIndex), std::back_inserter(folds));
      foldOffsets.push_back(folds.size());
    }
    FoldResults results;
    progress.runSteps(getSize(foldOffsets) - 1, [&] { results = method.validate(values, folds); });
    for (size_t i = 0; i + 1 < foldOffsets.size(); ++i) {
      const FoldSpan permutationFolds = FoldSpan(folds).subspan(foldOffsets[i], foldOffsets[i + 1] - foldOffsets[i]);
      scores.push_back(scoreFolds(permutationFolds, std::span(results).subspan(foldOffsets[i])).score());
    }
  }
  return scores;
}

}  // namespace monogene

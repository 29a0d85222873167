#include "method/tuned.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "folds/splitters.hpp"

namespace monogene {
namespace {

class TunedMethod : public Method {
 public:
  TunedMethod(std::vector<Candidate> candidates, JointValidation validateJointly, std::optional<double> tolerance)
      : candidates_(std::move(candidates)), validateJointly_(std::move(validateJointly)), tolerance_(tolerance) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    const Matrix values = training.copyValues(makeIndexRange(training.geneCount()));
    const Folds folds = makeInnerFolds(training.copyDesign(), training.seed());
    std::vector scorers(candidates_.size(), Scorer(*folds.front().design));
    for (const Fold& fold : folds) {
      for (size_t candidateIndex = 0; candidateIndex < scorers.size(); ++candidateIndex)
        addPredictions(scorers[candidateIndex], refit(*candidates_[candidateIndex].method, values, fold), fold);
    }
    const Candidate& bestCandidate = candidates_[findBestCandidate(scorers)];
    FoldResult result = bestCandidate.method->fit(training);
    result.tunedSetting = bestCandidate.name;
    return result;
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    std::vector<std::vector<int>> foldIndicesByCandidate(candidates_.size());
    ProgressScope progress(getSize(folds) * 21.0);
    int foldIndex = 0;
    forEachBatch(folds, kMaxOuterFoldsPerBatch, [&](FoldSpan batch) {
      progress.runSteps(getSize(batch) * 20.0, [&] {
        for (const int candidateIndex : chooseCandidates(values, batch))
          foldIndicesByCandidate[candidateIndex].push_back(foldIndex++);
      });
    });
    FoldResults results(folds.size());
    for (size_t candidateIndex = 0; candidateIndex < candidates_.size(); ++candidateIndex) {
      progress.runSteps(getSize(foldIndicesByCandidate[candidateIndex]), [&] {
        validateSubset(*candidates_[candidateIndex].method, values, folds, foldIndicesByCandidate[candidateIndex],
                       results);
      });
      for (const int index : foldIndicesByCandidate[candidateIndex])
        results[index].tunedSetting = candidates_[candidateIndex].name;
    }
    return results;
  }

 private:
  [[nodiscard]] int findBestCandidate(const std::vector<Scorer>& scorers) const {
    if (!tolerance_) return static_cast<int>(std::ranges::min_element(scorers, {}, &Scorer::loss) - scorers.begin());
    std::vector<double> scores;
    for (const Scorer& scorer : scorers) scores.push_back(scorer.score());
    return findSimplestAdequate(scores, *tolerance_);
  }

  /// The index of the best candidate for each of `outerFolds`. All their inner folds are validated in one batch.
  [[nodiscard]] std::vector<int> chooseCandidates(const Matrix& values, FoldSpan outerFolds) const {
    Folds innerFolds;
    std::vector<size_t> outerFoldIndices;
    for (size_t foldIndex = 0; foldIndex < outerFolds.size(); ++foldIndex) {
      std::ranges::move(makeFolds(makeInnerSplits(*outerFolds[foldIndex].design, *outerFolds[foldIndex].split),
                                  outerFolds[foldIndex].design),
                        std::back_inserter(innerFolds));
      outerFoldIndices.resize(innerFolds.size(), foldIndex);
    }
    const std::vector<FoldResults> resultsByCandidate = validateJointly_(values, innerFolds);
    std::vector<std::vector<Scorer>> scorers;
    for (const Fold& fold : outerFolds) scorers.emplace_back(candidates_.size(), Scorer(*fold.design));
    for (size_t candidateIndex = 0; candidateIndex < resultsByCandidate.size(); ++candidateIndex) {
      for (size_t foldIndex = 0; foldIndex < innerFolds.size(); ++foldIndex)
        addPredictions(scorers[outerFoldIndices[foldIndex]][candidateIndex],
                       resultsByCandidate[candidateIndex][foldIndex], innerFolds[foldIndex]);
    }
    std::vector<int> candidateIndices;
    for (const std::vector<Scorer>& foldScorers : scorers) candidateIndices.push_back(findBestCandidate(foldScorers));
    return candidateIndices;
  }

  std::vector<Candidate> candidates_;
  JointValidation validateJointly_;
  std::optional<double> tolerance_;
};

}  // namespace

int findSimplestAdequate(std::span<const double> scores, double tolerance) {
  const double minScore = getTieThreshold(scores.back() - tolerance);
  const auto simplerScores = scores.first(scores.size() - 1);
  return static_cast<int>(std::ranges::find_if(simplerScores, [&](double score) { return score >= minScore; }) -
                          simplerScores.begin());
}

MethodPtr makeTunedMethod(std::vector<Candidate> candidates, JointValidation validateJointly,
                          std::optional<double> tolerance) {
  if (!validateJointly) {
    std::vector<MethodPtr> methods;
    for (const Candidate& candidate : candidates) methods.push_back(candidate.method);
    validateJointly = makeSeparateValidation(std::move(methods));
  }
  return std::make_shared<TunedMethod>(std::move(candidates), std::move(validateJointly), tolerance);
}

}  // namespace monogene

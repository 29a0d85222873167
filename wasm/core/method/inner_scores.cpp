#include "method/inner_scores.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "folds/splitters.hpp"

namespace monogene {
namespace {

void addScores(InnerScores& scores, const FoldResult& result, const Fold& fold) {
  for (size_t i = 0; i < result.predictions.size(); ++i) {
    const double decisionScore = getDecisionScore(result.predictions[i]);
    if (!isMissing(decisionScore)) scores.push_back({decisionScore, fold.design->classLabels[fold.split->test[i]]});
  }
}

}  // namespace

InnerScores computeInnerScores(const Method& method, const TrainingSet& training) {
  const Matrix values = training.copyValues(makeIndexRange(training.geneCount()));
  InnerScores scores;
  for (const Fold& fold : makeInnerFolds(training.copyDesign(), training.seed()))
    addScores(scores, refit(method, values, fold), fold);
  std::ranges::sort(scores, {}, &Observation::value);
  return scores;
}

std::vector<InnerScores> computeInnerScores(const Method& method, const Matrix& values, FoldSpan folds) {
  const JointValidation validateMethod = [&](const Matrix& matrix, FoldSpan innerFolds) {
    std::vector<FoldResults> results;
    results.push_back(method.validate(matrix, innerFolds));
    return results;
  };
  return std::move(computeInnerScores(validateMethod, values, folds).front());
}

std::vector<std::vector<InnerScores>> computeInnerScores(const JointValidation& validateJointly, const Matrix& values,
                                                         FoldSpan folds) {
  std::vector<std::vector<InnerScores>> scoresByMethod;
  ProgressScope progress(getSize(folds));
  size_t outerFoldIndex = 0;
  forEachBatch(folds, kMaxOuterFoldsPerBatch, [&](FoldSpan batch) {
    Folds innerFolds;
    std::vector<size_t> outerFoldIndices;
    for (const Fold& fold : batch) {
      std::ranges::move(makeFolds(makeInnerSplits(*fold.design, *fold.split), fold.design),
                        std::back_inserter(innerFolds));
      outerFoldIndices.resize(innerFolds.size(), outerFoldIndex++);
    }
    std::vector<FoldResults> results;
    progress.runSteps(getSize(batch), [&] { results = validateJointly(values, innerFolds); });
    while (scoresByMethod.size() < results.size()) scoresByMethod.emplace_back(folds.size());
    for (size_t methodIndex = 0; methodIndex < results.size(); ++methodIndex) {
      for (size_t i = 0; i < innerFolds.size(); ++i)
        addScores(scoresByMethod[methodIndex][outerFoldIndices[i]], results[methodIndex][i], innerFolds[i]);
    }
  });
  for (std::vector<InnerScores>& scoresByFold : scoresByMethod) {
    for (InnerScores& scores : scoresByFold) std::ranges::sort(scores, {}, &Observation::value);
  }
  return scoresByMethod;
}

}  // namespace monogene

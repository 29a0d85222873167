#include "method/method.hpp"

#include "base/progress.hpp"

namespace monogene {

JointValidation makeSeparateValidation(std::vector<MethodPtr> methods) {
  return [methods = std::move(methods)](const Matrix& values, FoldSpan folds) {
    std::vector<FoldResults> resultsByMethod;
    ProgressScope progress(getSize(methods));
    for (const MethodPtr& method : methods) {
      resultsByMethod.push_back(method->validate(values, folds));
      progress.advance();
    }
    return resultsByMethod;
  };
}

FoldResult addTestPredictions(FoldResult result, const Matrix& values, const Fold& fold) {
  for (const int sample : fold.split->test)
    result.predictions.push_back(
        result.model->predictWithCovariates(values.col(sample), fold.design->getSampleCovariates(sample)));
  result.setGenes(result.genes, fold.shouldListAllGenes);
  if (!fold.needsModel()) result.model = nullptr;
  return result;
}

void addPredictions(Scorer& scorer, const FoldResult& result, const Fold& fold) {
  for (size_t i = 0; i < result.predictions.size(); ++i)
    scorer.add(fold.split->test[i], resolveLabel(result.predictions[i], fold));
}

Scorer scoreFolds(FoldSpan folds, std::span<const FoldResult> results) {
  Scorer scorer(*folds.front().design);
  ClassSizeTracker classSizeTracker(*folds.front().design);
  for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
    const Split& split = *folds[foldIndex].split;
    for (size_t i = 0; const Prediction& prediction : results[foldIndex].predictions) {
      scorer.add(split.test[i++], prediction.label != Prediction::kNone
                                      ? prediction.label
                                      : argmax(classSizeTracker.countTrainingClassSizes(split)));
    }
  }
  return scorer;
}

Fold makeFinalFold(const DesignPtr& design, Seed seed, SampleIndicesPtr pool) {
  const SampleIndices allSamples = makeIndexRange(getSize(design->classLabels));
  if (!pool || *pool != allSamples) pool = std::make_shared<SampleIndices>(allSamples);
  return {design, makeSplit(pool, allSamples, {}, deriveSeed(seed, RandomStream::fit, -1))};
}

void validateSubset(const Method& method, const Matrix& values, FoldSpan folds, std::span<const int> foldIndices,
                    FoldResults& results) {
  if (foldIndices.empty()) return;
  FoldResults subsetResults = method.validate(values, selectFolds(folds, foldIndices));
  for (size_t i = 0; i < foldIndices.size(); ++i) results[foldIndices[i]] = std::move(subsetResults[i]);
}

}  // namespace monogene

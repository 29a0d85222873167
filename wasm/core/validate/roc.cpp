#include "validate/roc.hpp"

#include <map>

#include "folds/splitters.hpp"

namespace monogene {
namespace {

/// Points closer than this (Manhattan distance) to their neighbours are invisible in a plot.
constexpr double kMinPointDistance = 0.004;

/// The scores at `rowIndices`, labelled 1 for the positive class.
std::vector<Observation> collectScores(const PredictionTable& predictions, std::span<const int> rowIndices,
                                       const Design& design, int positiveClass) {
  std::vector<Observation> scores;
  for (const int i : rowIndices) {
    scores.push_back({predictions.computeMargin(i, positiveClass),
                      design.classLabels[predictions.sample[i]] == positiveClass ? 1 : 0});
  }
  return scores;
}

/// The numbers of negatives and of positives above each cutoff, from the highest cutoff to the lowest.
RocCurve countAboveCutoffs(std::vector<Observation> scores) {
  std::ranges::sort(scores, std::greater(), &Observation::value);
  RocCurve curve{{0, 0}};
  for (int i = 0; i < getSize(scores); ++i) {
    if (i == 0 || scores[i].value < scores[i - 1].value) curve.push_back(curve.back());
    ++curve.back()[scores[i].label];
  }
  return curve;
}

/// Tied scores give a diagonal segment. Empty unless `scores` holds both labels.
RocCurve computeEmpiricalRoc(std::vector<Observation> scores) {
  RocCurve curve = countAboveCutoffs(std::move(scores));
  const auto [negativeCount, positiveCount] = curve.back();
  if (negativeCount == 0 || positiveCount == 0) return {};
  for (auto& point : curve) point = {point[0] / negativeCount, point[1] / positiveCount};
  return curve;
}

RocCurve simplifyCurve(const RocCurve& curve) {
  RocCurve simplified;
  for (int i = 0; i < getSize(curve); ++i) {
    const auto isDistinct = [&](const auto& point) {
      return std::abs(curve[i][0] - point[0]) + std::abs(curve[i][1] - point[1]) >= kMinPointDistance;
    };
    if (i == 0 || i + 1 == getSize(curve) || isDistinct(simplified.back()) || isDistinct(curve[i + 1]))
      simplified.push_back(curve[i]);
  }
  return simplified;
}

/// The fraction of the ascending `negativeScores` below `score`. Above their maximum it continues past 1, in units of
/// their range.
double computePlacementValue(const std::vector<double>& negativeScores, double score) {
  const double range = negativeScores.back() - negativeScores.front();
  if (score > negativeScores.back() && range > 0) return 1 + (score - negativeScores.back()) / range;
  const auto [from, to] = std::ranges::equal_range(negativeScores, score);
  return static_cast<double>((from - negativeScores.begin()) + (to - negativeScores.begin())) /
         (2 * getSize(negativeScores));
}

/// The folds that score the training samples of `fold`.
Folds makeReferenceFolds(const Fold& fold, bool needsInnerValidation) {
  const Split& split = *fold.split;
  if (needsInnerValidation) return makeFolds(makeInnerSplits(*fold.design, split), fold.design);
  return {{fold.design, std::make_shared<Split>(split.pool, split.leftOut, split.listTraining(), split.seed)}};
}

}  // namespace

double computeAuc(const PredictionTable& predictions, const Design& design, int positiveClass) {
  double aucSum = 0;
  int foldCount = 0;
  for (const std::vector<int>& rowIndices : predictions.groupRowsByFold()) {
    std::map<int, std::vector<int>> rowIndicesByStratum;
    for (const int row : rowIndices) rowIndicesByStratum[design.getStratum(predictions.sample[row])].push_back(row);
    double concordantCount = 0;
    double pairCount = 0;
    for (const auto& [stratum, stratumRowIndices] : rowIndicesByStratum) {
      const RocCurve counts = countAboveCutoffs(collectScores(predictions, stratumRowIndices, design, positiveClass));
      for (size_t i = 1; i < counts.size(); ++i)
        concordantCount += (counts[i][0] - counts[i - 1][0]) * (counts[i][1] + counts[i - 1][1]) / 2;
      pairCount += counts.back()[0] * counts.back()[1];
    }
    if (pairCount == 0) continue;
    aucSum += concordantCount / pairCount;
    ++foldCount;
  }
  return foldCount > 0 ? aucSum / foldCount : kMissing;
}

std::vector<RocCurve> computeRocCurves(const Method& method, const Matrix& values, FoldSpan folds,
                                       bool needsInnerValidation) {
  const Design& design = *folds.front().design;
  Folds allFolds(folds.begin(), folds.end());
  std::vector<size_t> foldOffsets{allFolds.size()};
  // The scores of a single fold need no common scale.
  for (const Fold& fold : folds.size() > 1 ? folds : FoldSpan()) {
    std::ranges::move(makeReferenceFolds(fold, needsInnerValidation), std::back_inserter(allFolds));
    foldOffsets.push_back(allFolds.size());
  }
  const FoldResults results = method.validate(values, allFolds);
  const auto collectFoldScores = [&](size_t first, size_t last, int positiveClass) {
    const PredictionTable predictions =
        collectPredictions(FoldSpan(allFolds).subspan(first, last - first), std::span(results).subspan(first));
    return collectScores(predictions, makeIndexRange(predictions.size()), design, positiveClass);
  };

  std::vector<RocCurve> curves;
  for (int positiveClass = 0; positiveClass < design.classCount; ++positiveClass) {
    std::vector<Observation> pooledScores;
    for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
      std::vector<double> negativeScores;
      if (folds.size() > 1) {
        for (const auto [score, label] :
             collectFoldScores(foldOffsets[foldIndex], foldOffsets[foldIndex + 1], positiveClass)) {
          if (label == 0) negativeScores.push_back(score);
        }
      }
      std::ranges::sort(negativeScores);
      for (const auto [score, label] : collectFoldScores(foldIndex, foldIndex + 1, positiveClass)) {
        pooledScores.push_back({negativeScores.empty() ? score : computePlacementValue(negativeScores, score), label});
      }
    }
    curves.push_back(simplifyCurve(computeEmpiricalRoc(std::move(pooledScores))));
  }
  return curves;
}

}  // namespace monogene

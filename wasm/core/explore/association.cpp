#include "explore/association.hpp"

#include <map>
#include <set>

#include "base/contingency.hpp"
#include "base/distributions.hpp"
#include "base/order.hpp"
#include "design/likelihood.hpp"
#include "select/t_test.hpp"

namespace monogene {
namespace {

constexpr double kAssociationAlpha = 0.01;
constexpr double kMinDuplicateStrength = 0.9;
/// The asymptotic tests need this many samples for each level, on average.
constexpr int kMinSamplesPerLevel = 4;

AssociationTest testLevelMeans(const std::vector<double>& values, const std::vector<int>& levelIndices) {
  std::map<int, MomentAccumulator> accumulatorByLevel;
  for (size_t i = 0; i < values.size(); ++i) accumulatorByLevel[levelIndices[i]].add(values[i]);
  std::vector<Moments> levelMoments;
  for (const auto& [level, accumulator] : accumulatorByLevel) levelMoments.push_back(accumulator.getMoments());
  if (levelMoments.size() < 2 || levelMoments.size() == values.size() || combineMoments(levelMoments).sumOfSquares == 0)
    return {};
  const auto [f, df] = computePooledTest(levelMoments);
  return {std::exp(-computeFMinusLogP(f, getSize(levelMoments) - 1, df)),
          std::sqrt(computeBetweenSumOfSquares(levelMoments) / combineMoments(levelMoments).sumOfSquares)};
}

}  // namespace

AssociationTest testLevelsAgainstClasses(const std::vector<int>& levelIndices, const Design& design) {
  Eigen::ArrayXXd counts = Eigen::ArrayXXd::Zero(std::ranges::max(levelIndices) + 1, design.classCount);
  for (int sample = 0; sample < getSize(levelIndices); ++sample)
    ++counts(levelIndices[sample], design.classLabels[sample]);
  const auto levelCount = static_cast<double>((counts.rowwise().sum() > 0).count());
  const auto classCount = static_cast<double>((counts.colwise().sum() > 0).count());
  if (levelCount < 2 || classCount < 2) return {};
  const double statistic = computeChiSquare(counts);
  return {computeChiSquareTail(statistic, (levelCount - 1) * (classCount - 1)),
          std::sqrt(statistic / counts.sum() / (std::min(levelCount, classCount) - 1))};
}

AssociationTest testLevelsAgainstResiduals(const std::vector<int>& levelIndices, const Design& design) {
  return testLevelMeans(toStdVector(Likelihood(design).computeNullResiduals()), levelIndices);
}

AssociationTest testRanksAgainstClasses(const std::vector<double>& values, const Design& design) {
  const std::vector<double> ranks = computeMidRanks(values);
  AssociationTest result = testLevelMeans(ranks, design.classLabels);
  const std::vector<double> labelRanks =
      computeMidRanks(std::vector<double>(design.classLabels.begin(), design.classLabels.end()));
  const double maxStrength = std::sqrt(computeMoments(labelRanks, makeIndexRange(getSize(ranks))).sumOfSquares /
                                       computeMoments(ranks, makeIndexRange(getSize(ranks))).sumOfSquares);
  if (result.strength > 0) result.strength = std::min(result.strength / maxStrength, 1.0);
  return result;
}

AssociationTest testRanksAgainstTimes(const std::vector<double>& values, const Design& design) {
  AssociationTest result = testRanksAgainstClasses(values, design);
  const std::vector<double> ranks = computeMidRanks(values);
  const auto centreAndNormalise = [](const std::vector<double>& elements) {
    const Eigen::Map<const Eigen::ArrayXd> array(elements.data(), getSize(elements));
    return Vector((array - array.mean()).matrix().normalized());
  };
  result.strength = std::max(result.strength, std::abs(centreAndNormalise(ranks).dot(centreAndNormalise(
                                                  computeMidRanks(design.times.value_or(std::vector<double>()))))));
  return result;
}

Association testColumnAssociation(const Covariate& column, const Design& design, const AssociationTests& tests) {
  SampleIndices observedSamples = makeIndexRange(getSize(column.values));
  std::erase_if(observedSamples, [&](int sample) { return isMissing(column.values[sample]); });
  if (observedSamples.size() < 3) return {};
  const Design observedDesign = design.selectSamples(observedSamples);
  std::vector<double> values;
  for (const int sample : observedSamples) values.push_back(column.values[sample]);
  if (!column.isCategory) {
    const auto [p, strength] = tests.testNumber(values, observedDesign);
    return {.p = p, .strength = strength, .duplicatesOutcome = strength > kMinDuplicateStrength};
  }
  const std::vector<int> levelIndices(values.begin(), values.end());
  const bool isTestable =
      kMinSamplesPerLevel * getSize(std::set(levelIndices.begin(), levelIndices.end())) <= getSize(column.values);
  const AssociationTest classTest = testLevelsAgainstClasses(levelIndices, observedDesign);
  const auto [p, strength] = tests.testCategory(levelIndices, observedDesign);
  return {p, strength, p < kAssociationAlpha && strength > tests.minStrength && isTestable,
          classTest.p < kAssociationAlpha && classTest.strength > kMinDuplicateStrength && isTestable,
          classTest.strength > 0.999};
}

}  // namespace monogene

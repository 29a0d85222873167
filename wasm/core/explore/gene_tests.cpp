#include "explore/gene_tests.hpp"

#include <numbers>

#include "base/distributions.hpp"
#include "infer/stratified_test.hpp"
#include "select/score_test.hpp"
#include "select/t_test.hpp"

namespace monogene {

GeneTests testResidualCorrelations(const Matrix& values, const Design& design) {
  GeneTests tests(getGeneCount(values));
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  const TrainingSet training(values, design, allSamples, 0);
  const NullModel nullModel(design);
  const double df = countCorrelationDf(design);
  for (int gene = 0; gene < training.geneCount(); ++gene) {
    tests.effectSize[gene] = computePartialCorrelation(training, gene, nullModel);
    if (isMissing(tests.effectSize[gene])) continue;
    tests.statistic[gene] = tests.effectSize[gene] * std::sqrt(df / std::max(1 - square(tests.effectSize[gene]), 0.0));
    tests.log10P[gene] = -computeFMinusLogP(square(tests.statistic[gene]), 1, df) / std::numbers::ln10;
  }
  return tests;
}

GeneTests testClassDifferences(const Matrix& values, const Design& design) {
  GeneTests tests(getGeneCount(values));
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  const TrainingSet training(values, design, allSamples, 0);
  tests.isSigned = design.classCount == 2;
  forEachEligible(training, {}, [&](int gene, const GeneValues& observed) {
    const PerClass<Moments> classMoments = computeClassMoments(observed);
    const auto recordTest = [&](double f, double minusLogP, double meanDifference) {
      const auto [lowest, highest] = std::ranges::minmax(classMoments, {}, &Moments::mean);
      tests.effectSize[gene] = design.classCount == 2 ? meanDifference : highest.mean - lowest.mean;
      tests.statistic[gene] = design.classCount == 2 ? std::copysign(std::sqrt(f), meanDifference) : f;
      tests.log10P[gene] = -minusLogP / std::numbers::ln10;
    };
    if (design.stratumIndices) {
      const StratifiedClassTest test(getRow(values, gene), design);
      recordTest(test.f, test.minusLogP, test.meanDifference);
    } else {
      const auto [f, df] = computePooledTest(classMoments);
      recordTest(f, computeFMinusLogP(f, design.classCount - 1, df), classMoments[1].mean - classMoments[0].mean);
    }
  });
  return tests;
}

SignalSummary::SignalSummary(const GeneTests& tests) {
  int largePCount = 0;
  int positiveCount = 0;
  int negativeCount = 0;
  for (int gene = 0; gene < getSize(tests.effectSize); ++gene) {
    if (isMissing(tests.effectSize[gene])) continue;
    ++testedGeneCount;
    significantCount += tests.log10P[gene] < -3 ? 1 : 0;
    largePCount += tests.log10P[gene] > std::log10(0.5) ? 1 : 0;
    positiveCount += tests.effectSize[gene] > 0 ? 1 : 0;
    negativeCount += tests.effectSize[gene] < 0 ? 1 : 0;
    if (bestGene < 0 || tests.log10P[gene] < log10P) {
      bestGene = gene;
      log10P = tests.log10P[gene];
      statistic = tests.statistic[gene];
    }
    if (maxEffectGene < 0 || std::abs(tests.effectSize[gene]) > maxEffectSize) {
      maxEffectGene = gene;
      maxEffectSize = std::abs(tests.effectSize[gene]);
    }
  }
  expectedByChance = 0.001 * testedGeneCount;
  const bool lacksNullGenes = testedGeneCount >= 10 && largePCount <= 0.01 * testedGeneCount;
  // Fewer than 20 genes may share a direction by chance.
  if (tests.isSigned && (lacksNullGenes || testedGeneCount >= 20) &&
      std::max(positiveCount, negativeCount) >= 0.95 * testedGeneCount)
    shiftedClass = positiveCount > negativeCount ? 1 : 0;
  isLikelyPrefiltered = lacksNullGenes && !shiftedClass;
}

}  // namespace monogene

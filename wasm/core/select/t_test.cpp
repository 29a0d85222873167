#include "select/t_test.hpp"

#include "base/distributions.hpp"
#include "select/moment_screen.hpp"
#include "select/pair_moment_screen.hpp"

namespace monogene {
namespace {

class TTest : public ClassPairRanker {
 public:
  explicit TTest(const TestOptions& options) : ClassPairRanker(options.eligibility), options_(options) {}

  [[nodiscard]] double computeScore(const GeneValues& geneValues) const override {
    const PerClass<Moments> classMoments = computeClassMoments(geneValues);
    const auto [f, df] = options_.isWelch ? computeWelchTest(classMoments) : computePooledTest(classMoments);
    return options_.ranksByStatistic ? std::sqrt(f) : computeFMinusLogP(f, geneValues.classCount() - 1, df);
  }

  [[nodiscard]] double computeScoreThreshold(double alpha, int /*classCount*/) const override {
    return -std::log(alpha);
  }

 private:
  [[nodiscard]] bool needsSortedValues() const override { return false; }

  [[nodiscard]] std::unique_ptr<Screen> makeScreen(const Matrix& values) const override {
    return makeMomentScreen(values, options_);
  }

  [[nodiscard]] std::unique_ptr<ClassPairScreen> makePairScreen(const Matrix& values,
                                                                const PairFolds& pairFolds) const override {
    return makePairMomentScreen(values, pairFolds, options_);
  }

  [[nodiscard]] double computeCriticalValue(double alpha, int classCount, int trainingSize) const override {
    return (classCount - 1) * computeFCritical(alpha, classCount - 1, std::max(trainingSize - classCount, 1));
  }

  TestOptions options_;
};

}  // namespace

FStatistic computePooledTest(std::span<const Moments> classMoments) {
  const double df = combineMoments(classMoments).n - getSize(classMoments);
  const double withinSumOfSquares = computeWithinSumOfSquares(classMoments);
  return {withinSumOfSquares > 0
              ? computeBetweenSumOfSquares(classMoments) / (getSize(classMoments) - 1) / (withinSumOfSquares / df)
              : kInfinity,
          df};
}

FStatistic computeWelchTest(std::span<const Moments> classMoments) {
  const auto computeSquaredError = [](const Moments& moments) {
    return moments.sumOfSquares / (moments.n * (moments.n - 1));
  };
  const double squaredError = computeSquaredError(classMoments[0]) + computeSquaredError(classMoments[1]);
  if (squaredError == 0) return {kInfinity, 1};
  const double varianceFraction = computeSquaredError(classMoments[0]) / squaredError;
  return {square(classMoments[0].mean - classMoments[1].mean) / squaredError,
          1 / (square(varianceFraction) / (classMoments[0].n - 1) +
               square(1 - varianceFraction) / (classMoments[1].n - 1))};
}

std::shared_ptr<const UnivariateRanker> makeTTest(const TestOptions& options) {
  return std::make_shared<TTest>(options);
}

}  // namespace monogene

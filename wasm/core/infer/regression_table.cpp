#include "infer/regression_table.hpp"

#include <set>

#include "folds/splitters.hpp"
#include "gene/moments.hpp"
#include "infer/maximum_likelihood.hpp"
#include "infer/wald.hpp"
#include "preprocess/standardisation.hpp"

namespace monogene {
namespace {

/// A column depends on those before it if they leave less than this fraction of its information.
constexpr double kCollinearityTolerance = 1e-9;
/// A larger standard error, for an indicator or a standardised column, belongs to a coefficient that diverges.
constexpr double kMaxCoefficientError = 100;
/// The jackknife deletes several groups at a time if there are more than this, which bounds its time.
constexpr int kMaxJackknifeBlockCount = 400;

/// A column of the model matrix.
struct ModelColumn {
  Eigen::VectorXd values{};
  /// The index in the table; negative for an intercept.
  int termIndex = -1;
  /// The column's unit, in units of the term.
  double scale = 1;
};

/// The samples with a score and every covariate, in the strata that inform the regression.
SampleIndices selectCompleteCases(std::span<const double> scores, const Design& design) {
  SampleIndices completeCases;
  for (SampleIndices samples : groupByStratum(design)) {
    std::erase_if(samples, [&](int sample) {
      return !std::isfinite(scores[sample]) || std::ranges::any_of(design.getSampleCovariates(sample), isMissing);
    });
    const std::vector<int> classSizes = countClassSizes(design, samples);
    if (std::ranges::min(std::span(classSizes).subspan(design.outcome().info().firstRequiredClass)) > 0)
      completeCases.insert(completeCases.end(), samples.begin(), samples.end());
  }
  return completeCases;
}

/// Standardises `values`, so that one tolerance serves any unit.
ModelColumn makeNumericColumn(std::span<const double> values, int termIndex) {
  const auto [n, mean, sumOfSquares] = computeMoments(values, makeIndexRange(getSize(values)));
  ModelColumn column{Eigen::VectorXd::Zero(getSize(values)), termIndex, std::sqrt(sumOfSquares / n)};
  for (int i = 0; sumOfSquares > 0 && i < getSize(values); ++i) column.values[i] = (values[i] - mean) / column.scale;
  return column;
}

/// Appends the covariates' terms to `terms`, and returns the columns: the intercepts, the covariates and, last, the
/// score. Of two collinear columns the later one is dropped, so the score is never credited for a covariate.
std::vector<ModelColumn> buildModelColumns(std::span<const double> scores, const Design& design,
                                           std::vector<RegressionTerm>& terms) {
  std::vector<ModelColumn> columns;
  const auto addIndicator = [&](int termIndex) -> Eigen::VectorXd& {
    columns.push_back({Eigen::VectorXd::Zero(getSize(scores)), termIndex});
    return columns.back().values;
  };
  const bool hasIntercepts = !design.times && !needsConditionalLikelihood(design);
  for (const SampleIndices& samples : hasIntercepts ? groupByStratum(design) : std::vector<SampleIndices>()) {
    Eigen::VectorXd& intercept = addIndicator(-1);
    for (const int sample : samples) intercept[sample] = 1;
  }
  for (int covariateIndex = 0; covariateIndex < getSize(design.getCovariates()); ++covariateIndex) {
    const auto& [values, isCategory] = design.getCovariates()[covariateIndex];
    const std::set levels(values.begin(), values.end());
    if (!isCategory || levels.size() < 2) {
      columns.push_back(makeNumericColumn(values, getSize(terms)));
      terms.push_back({covariateIndex});
      continue;
    }
    for (const double level : levels) {
      if (level == *levels.begin()) continue;
      Eigen::VectorXd& indicator = addIndicator(getSize(terms));
      for (int sample = 0; sample < getSize(values); ++sample) indicator[sample] = values[sample] == level ? 1 : 0;
      terms.push_back({covariateIndex, static_cast<int>(level), static_cast<int>(*levels.begin())});
    }
  }
  columns.push_back(makeNumericColumn(scores, 0));
  return columns;
}

RegressionLikelihood makeRegressionLikelihood(const Design& design, std::span<const ModelColumn> columns) {
  Eigen::MatrixXd matrix(design.classLabels.size(), columns.size());
  for (int j = 0; j < getSize(columns); ++j) matrix.col(j) = columns[j].values;
  return {design, std::move(matrix)};
}

std::vector<ModelColumn> selectIndependentColumns(const std::vector<ModelColumn>& columns, const Design& design) {
  const Eigen::MatrixXd information =
      makeRegressionLikelihood(design, columns).computeDerivatives(Eigen::VectorXd::Zero(getSize(columns))).information;
  const Eigen::MatrixXd inverse = invertInformation(information, kCollinearityTolerance);
  std::vector<ModelColumn> independentColumns;
  for (int j = 0; j < getSize(columns); ++j) {
    if (inverse(j, j) > 0 && information(j, j) > kCollinearityTolerance) independentColumns.push_back(columns[j]);
  }
  return independentColumns;
}

/// The jackknife variances of the `size` elements of `computeShift(isIncluded)`, the change in an estimate when some
/// samples are deleted. All zero if every one of `groups` is a single sample.
template <class ComputeShift>
Eigen::VectorXd computeJackknifeVariances(const std::vector<SampleIndices>& groups, int sampleCount, int size,
                                          ComputeShift computeShift) {
  Eigen::VectorXd variances = Eigen::VectorXd::Zero(size);
  const int blockCount = getSize(groups) < sampleCount ? std::min(getSize(groups), kMaxJackknifeBlockCount) : 0;
  for (int block = 0; block < blockCount; ++block) {
    std::vector<bool> isIncluded(sampleCount, true);
    for (int group = block; group < getSize(groups); group += blockCount) {
      for (const int sample : groups[group]) isIncluded[sample] = false;
    }
    variances += (1 - 1.0 / blockCount) * computeShift(isIncluded).cwiseAbs2();
  }
  return variances;
}

/// For each sample, 1 minus the Kaplan–Meier estimate of all samples just before its time.
std::vector<double> computeKaplanMeierTimes(const Design& design) {
  std::vector<double> transformedTimes(design.classLabels.size());
  double survival = 1;
  double atRiskCount = getSize(transformedTimes);
  forEachTime(design, orderByTime(design), [&](std::span<const int> tiedSamples) {
    double eventCount = 0;
    for (const int sample : tiedSamples) {
      transformedTimes[sample] = 1 - survival;
      eventCount += design.classLabels[sample];
    }
    survival *= 1 - eventCount / atRiskCount;
    atRiskCount -= getSize(tiedSamples);
  });
  return transformedTimes;
}

/// Grambsch and Therneau's score test for adding the product of the last column and the Kaplan–Meier time.
std::optional<double> testProportionalHazards(const RegressionLikelihood& likelihood, const LikelihoodMaximum& maximum,
                                              const Design& design, const std::vector<SampleIndices>& groups,
                                              double df) {
  const int last = likelihood.columnCount() - 1;
  const std::vector<double> times = computeKaplanMeierTimes(design);
  std::vector<double> squaredTimes(times.size());
  std::ranges::transform(times, squaredTimes.begin(), square<double>);
  const LikelihoodDerivatives weighted = likelihood.computeDerivatives(maximum.coefficients, {}, times);
  const Eigen::VectorXd crossInformation = weighted.information.col(last);
  const Eigen::VectorXd projection =
      invertInformation(maximum.derivatives.information, kPivotTolerance).lazyProduct(crossInformation);
  const double information =
      likelihood.computeDerivatives(maximum.coefficients, {}, squaredTimes).information(last, last);
  const double variance = information - crossInformation.dot(projection);
  if (!(variance > kCollinearityTolerance * information)) return std::nullopt;
  const double score = weighted.score[last];
  const auto computeShift = [&](const std::vector<bool>& isIncluded) -> Eigen::VectorXd {
    const double efficientScore = likelihood.computeDerivatives(maximum.coefficients, isIncluded, times).score[last] -
                                  projection.dot(likelihood.computeDerivatives(maximum.coefficients, isIncluded).score);
    return Eigen::VectorXd::Constant(1, efficientScore - score);
  };
  const double jackknifeVariance = computeJackknifeVariances(groups, getSize(times), 1, computeShift)[0];
  return computeWaldP(square(score) / std::max(variance, jackknifeVariance), df);
}

}  // namespace

std::vector<double> standardiseScores(std::span<const double> scores, const Design& design) {
  std::vector<double> standardScores(scores.begin(), scores.end());
  standardiseRow(standardScores, groupByStratum(design));
  return standardScores;
}

std::optional<RegressionTable> fitRegressionTable(std::span<const double> scores, const Design& design) {
  const std::vector<double> standardScores = standardiseScores(scores, design);
  const SampleIndices completeCases = selectCompleteCases(standardScores, design);
  if (completeCases.empty()) return std::nullopt;
  std::vector<double> completeScores;
  for (const int sample : completeCases) completeScores.push_back(standardScores[sample]);
  const Design completeDesign = design.selectSamples(completeCases);
  const std::vector<SampleIndices> groups = partitionByGroup(completeDesign, makeIndexRange(getSize(completeCases)));
  RegressionTable table{
      {RegressionTerm()}, getSize(completeCases), countClassSizes(design, completeCases)[1], getSize(groups)};
  table.isConditional = needsConditionalLikelihood(completeDesign);
  const std::vector<ModelColumn> columns =
      selectIndependentColumns(buildModelColumns(completeScores, completeDesign, table.terms), completeDesign);
  if (columns.empty()) return table;

  const RegressionLikelihood likelihood = makeRegressionLikelihood(completeDesign, columns);
  const LikelihoodMaximum maximum = maximiseLikelihood(likelihood);
  const Eigen::VectorXd modelVariances = invertInformation(maximum.derivatives.information, kPivotTolerance).diagonal();
  // One Newton step from the maximum approximates each refit.
  const auto computeShift = [&](const std::vector<bool>& isIncluded) -> Eigen::VectorXd {
    const LikelihoodDerivatives derivatives = likelihood.computeDerivatives(maximum.coefficients, isIncluded);
    return invertInformation(derivatives.information, kCollinearityTolerance).lazyProduct(derivatives.score);
  };
  const Eigen::VectorXd jackknifeVariances =
      computeJackknifeVariances(groups, table.sampleCount, getSize(columns), computeShift);
  const bool isGrouped = table.groupCount < table.sampleCount;
  // The intercepts count as one parameter, since each stratum may be a single group.
  const int parameterCount = static_cast<int>(std::ranges::count_if(
                                 columns, [](const ModelColumn& column) { return column.termIndex >= 0; })) +
                             (design.times ? 0 : 1);
  const double df = isGrouped ? std::max(table.groupCount - parameterCount, 1) : kInfinity;
  for (int j = 0; j < getSize(columns); ++j) {
    if (columns[j].termIndex < 0) continue;
    RegressionTerm& term = table.terms[columns[j].termIndex];
    const bool isFinite =
        maximum.hasConverged && modelVariances[j] > 0 && modelVariances[j] < square(kMaxCoefficientError);
    term.status = isFinite ? TermStatus::estimated : TermStatus::separated;
    if (!isFinite) continue;
    const double logRatio = maximum.coefficients[j] / columns[j].scale;
    const double standardError = std::sqrt(std::max(modelVariances[j], jackknifeVariances[j])) / columns[j].scale;
    const double halfWidth = computeWaldQuantile(df) * standardError;
    term.ratio = {std::exp(logRatio), std::exp(logRatio - halfWidth), std::exp(logRatio + halfWidth)};
    term.p = computeWaldP(square(logRatio / standardError), df);
  }

  RegressionTerm& scoreTerm = table.terms.front();
  if (scoreTerm.status == TermStatus::estimated && design.times)
    table.proportionalHazardsP = testProportionalHazards(likelihood, maximum, completeDesign, groups, df);
  if (scoreTerm.status == TermStatus::separated && !isGrouped) {
    const LikelihoodMaximum nullMaximum =
        maximiseLikelihood(makeRegressionLikelihood(completeDesign, std::span(columns).first(columns.size() - 1)));
    const double devianceGain = 2 * (maximum.derivatives.logLikelihood - nullMaximum.derivatives.logLikelihood);
    scoreTerm.p = computeChiSquareTail(std::max(devianceGain, 0.0), 1);
  }
  return table;
}

}  // namespace monogene

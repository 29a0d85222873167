#include "preprocess/scaling.hpp"

#include "base/input_error.hpp"
#include "base/order.hpp"

namespace monogene {
namespace {

using PerSample = Eigen::Array<double, 1, Eigen::Dynamic>;

/// The sum of `term(row)` over genes, without the missing values.
template <class Term>
PerSample sumOverGenes(const Matrix& values, Term term) {
  PerSample total = PerSample::Zero(values.cols());
  for (const auto& row : values.rowwise()) total += row.array().isNaN().select(0, term(row.array()));
  return total;
}

template <class Function>
void transformValues(Matrix& values, Function function) {
  const auto transformRow = [&](std::span<double> row) __attribute__((noinline)) {
    for (double& value : row) value = function(value);
  };
  for (auto row : values.rowwise()) transformRow({row.data(), static_cast<size_t>(row.size())});
}

/// A robust library size: the sum of one sample's `counts`, each capped at about their 90th percentile. A few genes can
/// take most of the reads, and an uncapped total would then make all other genes appear lower. Overwrites `counts`.
[[gnu::noinline]] double computeCappedTotal(std::span<double> counts) {
  // Lower counts are dominated by sampling noise, so a cap among them would not scale with sequencing depth.
  constexpr double kMinCap = 10;
  int observedCount = 0;
  int detectedCount = 0;
  for (const double readCount : counts) {
    counts[detectedCount] = readCount;
    observedCount += isMissing(readCount) ? 0 : 1;
    detectedCount += readCount > 0 ? 1 : 0;
  }
  if (detectedCount == 0) return 0;
  const int capRank = detectedCount - 1 - std::min(observedCount / 10, detectedCount / 2);
  const double cap = std::max(selectNthAndNext(counts.first(detectedCount), capRank).first, kMinCap);
  return Eigen::Map<const Eigen::ArrayXd>(counts.data(), detectedCount).min(cap).sum();
}

template <class Statistic>
PerSample computePerSample(const Matrix& values, Statistic statistic) {
  PerSample results(values.cols());
  forEachSample(values, [&](int sample, std::span<double> sampleValues) { results[sample] = statistic(sampleValues); });
  return results;
}

// std::max and std::clamp propagate NaN in their first argument, so missing values stay missing.
void applyTransform(Matrix& values, Transform transform) {
  const bool isPerMillion = transform == Transform::log_cpm || transform == Transform::log_capped_cpm;
  if (isPerMillion) {
    const PerSample librarySize = transform == Transform::log_cpm
                                      ? sumOverGenes(values, [](const auto& row) { return row.max(0); })
                                      : computePerSample(values, computeCappedTotal);
    const PerSample factors = (librarySize > 0).select(1e6 / librarySize, 0);
    const auto scaleRow = [&](int gene) __attribute__((noinline)) { values.row(gene).array() *= factors; };
    for (int gene = 0; gene < values.rows(); ++gene) scaleRow(gene);
  }
  if (transform == Transform::log2) {
    transformValues(values, [](double x) { return std::log2(std::max(x, 1.0)); });
  } else if (transform == Transform::log2p1 || isPerMillion) {
    transformValues(values, [](double x) { return std::log2(std::max(x, 0.0) + 1); });
  } else if (transform == Transform::log2_ratio) {
    transformValues(values, [](double x) { return x > 0 ? std::log2(x) : kMissing; });
  } else if (transform == Transform::log10) {
    transformValues(values, [](double x) { return std::log10(std::max(x, 1.0)); });
  }
}

}  // namespace

void applyScaling(const Scaling& scaling, Matrix& values) {
  const double floor = scaling.floor.value_or(-kInfinity);
  const double ceiling = scaling.ceiling.value_or(kInfinity);
  if (!(floor < ceiling)) throw InputError("The floor must be below the ceiling.");
  if (std::isfinite(floor) || std::isfinite(ceiling))
    transformValues(values, [&](double x) { return std::clamp(x, floor, ceiling); });
  applyTransform(values, scaling.transform);
  if (scaling.normalise == Normalisation::standardise) standardiseSamples(values);
  if (scaling.normalise == Normalisation::centre)
    values.array().rowwise() -=
        computePerSample(values, [](std::span<double> sampleValues) { return median(toStdVector(sampleValues)); });
}

void standardiseSamples(Matrix& values) {
  const PerSample observedCounts = sumOverGenes(values, [&](const auto&) { return PerSample::Ones(values.cols()); });
  values.array().rowwise() -= (sumOverGenes(values, [](const auto& row) { return row; }) / observedCounts).eval();
  const PerSample standardDeviation =
      (sumOverGenes(values, [](const auto& row) { return row.square(); }) / (observedCounts - 1)).sqrt();
  values.array().rowwise() /= (standardDeviation > 0).select(standardDeviation, 1).eval();
}

}  // namespace monogene

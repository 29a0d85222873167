#pragma once

#include <memory>
#include <optional>
#include <span>

#include "design/outcome_model.hpp"

namespace monogene {

/// Zero-based columns of the expression matrix, in ascending order. A bootstrap sample repeats some.
using SampleIndices = std::vector<int>;
using SampleIndicesPtr = std::shared_ptr<const SampleIndices>;

/// A clinical variable, with one value for each sample; NaN is missing. A category's values are the indices of its
/// levels.
struct Covariate {
  std::vector<double> values{};
  bool isCategory = false;
};
BOOST_DESCRIBE_STRUCT(Covariate, (), (values, isCategory))
template <>
inline constexpr auto kNullableMembers<Covariate> = std::tuple(&Covariate::values);

/// Everything known about the samples apart from their expression. Each vector has one element for each sample.
struct Design {
  /// The class, from 0 to `classCount` − 1; for survival, the event indicator. Folds are stratified by it.
  std::vector<int> classLabels{};
  int classCount = 2;
  /// The group, such as a patient, whose samples stay in one fold. An independent sample has a group of its own.
  std::vector<int> groupIndices{};
  /// The class that sensitivity refers to.
  int positiveClass = 1;
  /// The follow-up times, in any one unit. Present only for survival, where a prediction is 0 for low risk or 1 for
  /// high.
  std::optional<std::vector<double>> times{};
  /// Present only when testing what a gene adds to clinical variables.
  std::optional<std::vector<Covariate>> covariates{};
  /// The cohort or batch, from 0. Outcomes are permuted, and samples compared, only within a stratum.
  std::optional<std::vector<int>> stratumIndices{};
  /// The specimen that a sample replicates. Its samples share a group and an outcome, and are permuted together.
  std::optional<std::vector<int>> specimenIndices{};

  [[nodiscard]] OutcomeKind outcomeKind() const { return times ? OutcomeKind::survival : OutcomeKind::classes; }
  [[nodiscard]] const OutcomeModel& outcome() const { return getOutcomeModel(outcomeKind()); }
  /// The number of distinct groups.
  [[nodiscard]] int countGroups() const;
  /// The stratum of `sample`; zero without strata.
  [[nodiscard]] int getStratum(int sample) const { return stratumIndices ? (*stratumIndices)[sample] : 0; }
  /// The highest stratum index plus one; 1 without strata. In a subset of a design, some strata can be empty.
  [[nodiscard]] int countStrata() const;
  /// The follow-up time of `sample`; zero for classes.
  [[nodiscard]] double getTime(int sample) const { return times ? (*times)[sample] : 0; }
  [[nodiscard]] std::span<const Covariate> getCovariates() const {
    return covariates ? std::span(*covariates) : std::span<const Covariate>();
  }
  /// The value of each covariate for `sample`.
  [[nodiscard]] std::vector<double> getSampleCovariates(int sample) const;

  /// The design of `samples` alone, renumbered in their order.
  [[nodiscard]] Design selectSamples(std::span<const int> samples) const;
  /// A two-class design in which `label` becomes class 1 and all other classes become class 0.
  [[nodiscard]] Design makeOneVersusRest(int label) const;
};
BOOST_DESCRIBE_STRUCT(Design, (),
                      (classLabels, classCount, groupIndices, positiveClass, times, covariates, stratumIndices,
                       specimenIndices))

using DesignPtr = std::shared_ptr<const Design>;

/// For each class label, those of `samples` that have it.
std::vector<SampleIndices> groupByClass(const Design& design, const SampleIndices& samples);
/// For each class label, the number of `samples` that have it.
std::vector<int> countClassSizes(const Design& design, const SampleIndices& samples);

/// For each stratum index, those of `samples` that are in it, in their order.
std::vector<SampleIndices> groupByStratum(const Design& design, const SampleIndices& samples);
/// The same for all samples.
std::vector<SampleIndices> groupByStratum(const Design& design);

/// All sample indices, from the shortest time to the longest. Tied samples keep their order.
SampleIndices orderByTime(const Design& design);

/// Calls `visit(tiedSamples)` for each run of equal times in `orderedSamples`, which must be sorted by time.
template <class Visit>
void forEachTime(const Design& design, std::span<const int> orderedSamples, Visit visit) {
  for (size_t first = 0, last = 0; first < orderedSamples.size(); first = last) {
    while (last < orderedSamples.size() &&
           design.getTime(orderedSamples[last]) == design.getTime(orderedSamples[first]))
      ++last;
    visit(orderedSamples.subspan(first, last - first));
  }
}

}  // namespace monogene

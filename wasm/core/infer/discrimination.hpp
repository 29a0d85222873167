#pragma once

#include "infer/pooling.hpp"

// The AUC or C-index of a score that was fixed before the samples were seen. Throughout, `design` has two classes or
// survival, and a score has one value for each sample: higher for label 1, and NaN to omit the sample. Samples are
// compared within strata only, and a group is the unit of every variance.
namespace monogene {

/// Whether a result holds in a new cohort; `reversed` if it is significant in the opposite direction.
enum class TransferVerdict : std::uint8_t { yes, no, reversed, unclear };
BOOST_DESCRIBE_ENUM(TransferVerdict, yes, no, reversed, unclear)

/// The source of an interval. `analytic` is DeLong's variance for an AUC, and the infinitesimal jackknife of R's
/// survival package for a C-index. `jackknife` deletes one group at a time, uses Student's t, and is widened to cover
/// the `score` interval. That replaces a variance of zero: Newcombe's interval for an AUC, and Wilson's for a C-index.
enum class IntervalMethod : std::uint8_t { analytic, jackknife, score };
BOOST_DESCRIBE_ENUM(IntervalMethod, analytic, jackknife, score)

struct Discrimination {
  /// The AUC or C-index. It is never flipped.
  Estimate estimate{};
  /// Always positive; where the interval is no Wald interval, its longer side divided by the normal quantile.
  double standardError = 0;
  IntervalMethod intervalMethod = IntervalMethod::analytic;
  /// The numbers of scored samples, of those with label 1, and of their groups.
  int sampleCount = 0;
  int positiveCount = 0;
  int groupCount = 0;
  TransferVerdict verdict = TransferVerdict::unclear;

  /// The estimate as it is pooled with those of other strata.
  [[nodiscard]] Effect toEffect() const {
    return toConcordanceEffect({estimate.value, standardError}, positiveCount, sampleCount);
  }
};
BOOST_DESCRIBE_STRUCT(Discrimination, (),
                      (estimate, standardError, intervalMethod, sampleCount, positiveCount, groupCount, verdict))

/// @return Nothing if no pair is comparable, or a class has fewer than two scores.
std::optional<Discrimination> computeDiscrimination(std::span<const double> scores, const Design& design);

/// The same for one model's `predictions`, which hold each sample at most once. Nothing for more than two classes.
std::optional<Discrimination> computeDiscrimination(const PredictionTable& predictions, const Design& design);

/// The verdict on an AUC or C-index by its interval alone.
TransferVerdict decideTransferVerdict(const ConfidenceInterval& interval, const Design& design);

/// Two scores on the samples that have both.
struct PairedComparison {
  Discrimination marker{};
  Discrimination reference{};
  /// The marker's AUC or C-index minus the reference's. It has no interval if its variance is zero.
  Estimate difference{};
  /// Two-sided; NaN if a difference has a variance of zero.
  double p = kMissing;
};
BOOST_DESCRIBE_STRUCT(PairedComparison, (), (marker, reference, difference, p))
template <>
inline constexpr auto kNullableMembers<PairedComparison> = std::tuple(&PairedComparison::p);

/// DeLong's paired test, and the same test of two C-indices.
std::optional<PairedComparison> compareDiscrimination(std::vector<double> markerScores,
                                                      std::vector<double> referenceScores, const Design& design);

}  // namespace monogene

#pragma once

#include "base/record.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// Abundances are TPM and the like, and a panel holds counts with housekeeping genes.
enum class Scale : std::uint8_t { intensities, counts, abundances, ratios, logged, log_ratios, ct, panel };
BOOST_DESCRIBE_ENUM(Scale, intensities, counts, abundances, ratios, logged, log_ratios, ct, panel)

/// A table's values as they were read.
struct ValueSummary {
  double missingCount = 0;
  double mean = kMissing;
  double min = kInfinity;
  double max = -kInfinity;
  Scale scale = Scale::logged;
  /// Logs that lie where cycle thresholds do, with nothing else to tell them by.
  std::optional<bool> mayBeCycleThresholds{};
};
BOOST_DESCRIBE_STRUCT(ValueSummary, (), (missingCount, mean, min, max, scale, mayBeCycleThresholds))
template <>
inline constexpr auto kNullableMembers<ValueSummary> =
    std::tuple(&ValueSummary::mean, &ValueSummary::min, &ValueSummary::max);

/// `declaredScale` is the scale that the file names, if it names one.
ValueSummary computeValueSummary(const Matrix& values, std::optional<Scale> declaredScale);

}  // namespace monogene

#pragma once

#include <array>

#include "design/design.hpp"

namespace monogene {

/// Quartiles of time from Kaplan–Meier curves. A quartile that its curve does not reach is missing.
struct FollowUpSummary {
  /// Of the potential follow-up, by the reverse method: censoring counts as the event.
  std::array<double, 3> followUpQuartiles{};
  std::array<double, 3> eventTimeQuartiles{};
};
BOOST_DESCRIBE_STRUCT(FollowUpSummary, (), (followUpQuartiles, eventTimeQuartiles))
template <>
inline constexpr auto kNullableMembers<FollowUpSummary> =
    std::tuple(&FollowUpSummary::followUpQuartiles, &FollowUpSummary::eventTimeQuartiles);

/// Agrees with R's `quantile(survfit(...))`. `design` must be of survival; its strata and groups are ignored.
FollowUpSummary computeFollowUpSummary(const Design& design);

}  // namespace monogene

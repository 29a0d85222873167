#pragma once

#include "gene/moments.hpp"
#include "select/screen.hpp"

namespace monogene {

/// The options of `makeTTest`.
struct TestOptions {
  /// Uses Welch's unequal-variance test, for two classes only, instead of the pooled variance.
  bool isWelch = false;
  /// Ranks by |t| instead of p. The two differ when genes have different degrees of freedom.
  bool ranksByStatistic = false;
  Eligibility eligibility{};
};

struct FStatistic {
  /// With two classes, t². Infinite if the gene is constant within each class.
  double f;
  /// The denominator degrees of freedom.
  double df;
};

/// Computes the one-way analysis of variance from the moments of each class.
FStatistic computePooledTest(std::span<const Moments> classMoments);
/// Computes Welch's t² and the Welch–Satterthwaite degrees of freedom from the moments of two classes.
FStatistic computeWelchTest(std::span<const Moments> classMoments);

/// Ranks by the t-test, or the F-test for more than two classes. The score is −ln p, or |t| with `ranksByStatistic`.
std::shared_ptr<const UnivariateRanker> makeTTest(const TestOptions& options);

}  // namespace monogene

#pragma once

#include <cstdint>

#include "base/record.hpp"

namespace monogene {

/// The transformation of raw values. `ct` leaves qPCR cycle thresholds unchanged: they are already logarithmic, and a
/// lower value means higher expression.
enum class Transform : std::uint8_t { none, log2, log2p1, log2_ratio, log_capped_cpm, log_cpm, log10, ct };
BOOST_DESCRIBE_ENUM(Transform, none, log2, log2p1, log2_ratio, log_capped_cpm, log_cpm, log10, ct)

enum class Normalisation : std::uint8_t { none, median, housekeeping, quantile, centre, standardise };
BOOST_DESCRIBE_ENUM(Normalisation, none, median, housekeeping, quantile, centre, standardise)

enum class Preset : std::uint8_t { paper, dudoit };
BOOST_DESCRIBE_ENUM(Preset, paper, dudoit)

/// Preprocessing that depends on one sample only, and so can run before cross-validation without leakage.
struct Scaling {
  Transform transform = Transform::none;
  /// Limits to which the values are clamped before `transform`.
  std::optional<double> floor{};
  std::optional<double> ceiling{};
  /// `applyScaling` performs `centre` and `standardise`. The other normalisations are `PreprocessingStep`s.
  Normalisation normalise = Normalisation::none;
};
BOOST_DESCRIBE_STRUCT(Scaling, (), (transform, floor, ceiling, normalise))

/// The scaling, and the settings of the steps that are fitted in each fold.
struct Preprocessing : Scaling {
  /// Row indices of the housekeeping genes.
  std::optional<std::vector<int>> housekeeping{};
  /// The next three are `maxMissingFraction`, `topVarianceFraction` and `minFoldChange` of `FilterOptions`.
  std::optional<double> maxMissing{};
  std::optional<double> mostVariable{};
  std::optional<double> minFold{};
  /// The logarithm base of the scaled values, or zero if they are not logarithms.
  std::optional<double> logBase{};
  std::optional<Preset> preset{};
  /// Whether `standardiseWithinStrata` has been applied, which leaves only `maxMissing` to be fitted in each fold.
  std::optional<bool> isStandardisedWithinStrata{};
  /// Row indices of the genes that no method may use. Normalisation still reads them.
  std::optional<std::vector<int>> excludedGenes{};
};
BOOST_DESCRIBE_STRUCT(Preprocessing, (Scaling),
                      (housekeeping, maxMissing, mostVariable, minFold, logBase, preset, isStandardisedWithinStrata,
                       excludedGenes))

}  // namespace monogene

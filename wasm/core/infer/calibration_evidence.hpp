#pragma once

#include "base/record.hpp"

// The coverage that simulations measured for the constants of calibrated_constants.hpp, as the report cites it.
// tests/bench/calibration.js and tests/bench/calibration-prognosis.js measure it; renew it after a constant changes.
namespace monogene {

/// The lowest and the highest coverage of a nominal 95% interval over the simulated designs, as fractions.
struct CoverageRange {
  double min = 0;
  double max = 0;
};
BOOST_DESCRIBE_STRUCT(CoverageRange, (), (min, max))

/// The simulations, which had no strata, and their results.
struct CalibrationEvidence {
  /// The repeated k-fold scheme that they used. No other scheme was measured.
  int repeatCount = 10;
  int foldCount = 10;
  int studiesPerDesign = 400;

  /// With SGC-t as the rule, and DLDA on ten genes as the comparator.
  int classDesignCount = 10;
  /// Of accuracy and of balanced accuracy.
  CoverageRange accuracy{0.95, 1};
  /// Of sensitivity and of specificity. The minimum is that of specificity at 190 + 10 samples.
  CoverageRange recall{0.895, 1};
  CoverageRange auc{0.968, 1};
  CoverageRange predictiveValues{0.9, 1};
  CoverageRange classGain{0.95, 1};

  /// With SGC-logrank as the rule, and the compound covariate as the comparator.
  int survivalDesignCount = 7;
  CoverageRange concordance{0.938, 0.985};
  CoverageRange hazardRatio{0.95, 0.988};
  CoverageRange kaplanMeier{0.973, 0.995};
  CoverageRange survivalGain{0.968, 0.993};
};
BOOST_DESCRIBE_STRUCT(CalibrationEvidence, (),
                      (repeatCount, foldCount, studiesPerDesign, classDesignCount, accuracy, recall, auc,
                       predictiveValues, classGain, survivalDesignCount, concordance, hazardRatio, kaplanMeier,
                       survivalGain))

}  // namespace monogene

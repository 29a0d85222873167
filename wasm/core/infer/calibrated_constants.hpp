#pragma once

// The constants that were set by simulation rather than derived. Each states what it means and the evidence for it.
// "Classes" evidence is from tests/bench/calibration.js and "survival" evidence from
// tests/bench/calibration-prognosis.js, each with 400 studies a design; docs/calibration.md holds
// the tables. After a change, rerun both and renew calibration_evidence.hpp.
// tests/core/calibration_test.cpp is the quick guard in CI.
namespace monogene {

// Confidence intervals from repeated k-fold validation. Held-out predictions are correlated, because the folds share
// most of their training samples, so an interval on n samples uses the effective sample size weight × n.

/// The weight for accuracy, balanced accuracy and predictive values. Evidence: `CalibrationEvidence`.
inline constexpr double kOverallSampleWeight = 0.6;

/// The weight for sensitivity, specificity and the AUC. It is smaller because one class's recall also moves with the
/// cutoff, whose shifts largely cancel in a mean over the classes. Evidence: as above.
inline constexpr double kPerClassSampleWeight = 0.4;

/// The weight for the C-index, the hazard ratio and Kaplan–Meier estimates. Evidence: as above.
inline constexpr double kSurvivalSampleWeight = 0.6;

/// Effective sample size per event: under the null hypothesis, the C-index has the variance of a binomial proportion
/// with n = 2.3 × eventCount. Evidence: with the weight above, its interval covers 93.8% on noise.
inline constexpr double kEffectiveSamplesPerEvent = 2.3;

/// The model that is fitted to all samples can outperform the folds' models, most of all when it alone selects the
/// true gene. An interval is therefore widened to cover the interval at this fraction of the distance from the held-out
/// estimate to the apparent (training) one. The measured coverages include this widening.
inline constexpr double kApparentFraction = 0.4;

// The comparison of a many-gene method with the one-gene rule.

/// Nadeau and Bengio's variance is that of a difference between methods. A difference between fitted models varies
/// more, because every fold tends to select the same gene, so the variance is multiplied by this. Evidence: without it
/// the interval of the gain covered 82 to 88% in four class designs; with it, see `CalibrationEvidence`.
inline constexpr double kClassVarianceInflation = 1.8;

/// The same factor for the C-index. Evidence: `CalibrationEvidence`.
inline constexpr double kSurvivalVarianceInflation = 2.8;

/// (this / n)² is added to that variance, for effective sample size n. Two methods that agree on n samples may still
/// differ on 3/n of new ones (the rule of three), and the one-sided 95% bound is then 1.65 × 1.8/n ≈ 3/n. Evidence:
/// that bound covers the true gain in 93.3 to 100% of studies.
inline constexpr double kAgreementErrorScale = 1.8;

/// The same scale for the test of the reference panel, which claims no interval. Evidence: see docs/calibration.md.
inline constexpr double kPanelAgreementErrorScale = 1;

/// The error rate of the comparison when no gene is significant, where a gain would be a second claim of signal.
/// Evidence: on twelve noise designs, the gene test alone rejects in 5.0% of studies, and either test in 5.2%.
inline constexpr double kSecondClaimAlpha = 0.002;

/// In that case the standard error is at least this / √n, a little above the 0.5 / √n of a fair coin. On noise the rule
/// can fall below chance in every fold, which the variance among folds does not show. Evidence: as above.
inline constexpr double kChanceErrorScale = 0.6;

// The test of what a gene adds to covariates. Residuals are permuted within strata of similar predicted risk, because
// their variance depends on that risk. Evidence: type I error of 5.0% for classes and 4.5% for survival, each the
// mean of seven designs in which genes depend on the covariate alone.

inline constexpr int kSamplesPerRiskStratum = 20;
inline constexpr int kMaxRiskStratumCount = 5;

// Alternative genes.

/// A gene is listed as an alternative if it scores as well as the top gene in more than this fraction of bootstrap
/// samples, so that a one-sided test at that level does not show it to be worse. Evidence: among ten equally
/// informative genes, 73% of the other nine are listed.
inline constexpr double kAlternativeGeneMinFraction = 0.05;

}  // namespace monogene

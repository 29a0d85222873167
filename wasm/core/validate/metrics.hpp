#pragma once

#include "validate/predictions.hpp"

namespace monogene {

/// Point estimates of classification performance. Counts are of predictions, summed over all repeats.
struct Metrics {
  int correctCount = 0;
  int totalCount = 0;
  int noPredictionCount = 0;
  double accuracy = 0;
  /// The mean of `recall`, so that always guessing one class earns no more than chance.
  double balancedAccuracy = 0;
  /// The accuracy of always guessing the largest class.
  double baselineAccuracy = 0;
  /// The mean one-versus-rest AUC over the classes; NaN if no test fold holds two classes.
  double auc = kMissing;
  /// Each class's fraction of the tested samples.
  std::vector<double> classFractions;
  /// For each class, the fraction that is predicted correctly.
  std::vector<double> recall;
  /// Counts, indexed by true class and then by predicted class.
  std::vector<std::vector<int>> confusion;
  /// The .632+ estimate; present only for the bootstrap.
  std::optional<double> accuracy632;
};

BOOST_DESCRIBE_STRUCT(Metrics, (),
                      (correctCount, totalCount, noPredictionCount, accuracy, balancedAccuracy, baselineAccuracy, auc,
                       recall, confusion, accuracy632))
template <>
inline constexpr auto kNullableMembers<Metrics> = std::tuple(&Metrics::auc, &Metrics::recall);

/// Compares `predictions` with the class labels of `design`.
Metrics computeMetrics(const PredictionTable& predictions, const Design& design);
/// A scorer to which every row of `predictions` has been added.
Scorer scorePredictions(const PredictionTable& predictions, const Design& design);

/// Efron and Tibshirani's .632+ estimate of accuracy.
/// @param outOfBag The predictions of all bootstrap samples.
/// @param apparentPredictions The predictions of the model of all samples on those same samples.
double computeAccuracy632Plus(const PredictionTable& outOfBag, const PredictionTable& apparentPredictions,
                              const Design& design);

}  // namespace monogene

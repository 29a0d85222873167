#pragma once

#include "infer/survival_performance.hpp"
#include "method/method.hpp"
#include "teach/simulation.hpp"

// The experiments of the lessons. Some leak test data on purpose, and no analysis calls them.
namespace monogene {

/// Three estimates of one rule's balanced accuracy. Only the last is free of leakage.
struct LeakageEstimates {
  double resubstitution;
  double selectionBeforeValidation;
  double crossValidated;
};

BOOST_DESCRIBE_STRUCT(LeakageEstimates, (), (resubstitution, selectionBeforeValidation, crossValidated))

/// Estimates the single-gene rule if `topGeneCount` is 1, and otherwise DLDA on that many genes (at most 100).
LeakageEstimates computeLeakageEstimates(const Matrix& values, const Design& design, int topGeneCount);

/// The optimal cutoff of the best gene, evaluated against survival times that are independent of every gene.
struct NoiseCurves {
  /// On the training patients, with an asymptotic p-value that is invalid for them.
  SurvivalPerformance apparent;
  /// By repeated k-fold validation.
  SurvivalPerformance heldOut;
};
BOOST_DESCRIBE_STRUCT(NoiseCurves, (), (apparent, heldOut))

/// Replaces the outcome of `design` with random survival times. `values` is genes × samples.
NoiseCurves computeNoiseCurves(const Matrix& values, Design design, Seed seed);

/// Methods × studies: each method's accuracy on new samples, after training on each of `studyCount` simulated studies.
std::vector<std::vector<double>> estimateTrueAccuracies(const Simulation& simulation,
                                                        const std::vector<MethodPtr>& methods, int studyCount,
                                                        Seed seed);

/// The balanced accuracy of leaving out one group at a time.
double computeLeaveOneOutAccuracy(const Method& method, const Matrix& values, const Design& design);

}  // namespace monogene

#pragma once

#include "jobs/cohort.hpp"
#include "jobs/description.hpp"
#include "jobs/inference.hpp"
#include "jobs/lessons.hpp"
#include "jobs/marker.hpp"
#include "jobs/validation.hpp"

// Every job that TypeScript can request. A study job takes the expression matrix as its first argument.
// clang-format off
#define MONOGENE_STUDY_JOBS(X)                                                                                   \
  X(validateSizes)                                                                                               \
  X(fitModel) X(validateMethod) X(validatePermutations) X(computeGeneTestScores) X(testContrasts) X(computeRoc)  \
  X(testPartitionEffect) X(findSharedSamples)                                                                    \
  X(computeGeneCurve) X(summariseValues) X(computeOverview) X(findReplicates) X(analyseMissingness)              \
  X(summariseSignal) X(rankGenes) X(getGeneProfiles) X(createScaleReference) X(compareScale) X(predictSamples)   \
  X(computeGeneEffects)                                                                                          \
  X(simulateLeakageOnPermutations) X(assessCalibration) X(fitPlattScaling) X(runAddedValueTest)                  \
  X(splitClasses) X(listAlternativeGenes) X(testSimilarity) X(testMarker)

#define MONOGENE_PLAIN_JOBS(X)                                                                                   \
  X(getMethodOptions) X(checkMethod) X(estimateMemory) X(checkModel) X(planScheme)                               \
  X(computePredictionMetrics) X(evaluatePredictions) X(compareMethods) X(countPermutations) X(testSignificance)  \
  X(testAssociation) X(validateExternally) X(estimateCohortSize) X(summariseCutoffs) X(runTwoSampleTests)        \
  X(computePredictiveValues) X(simulateLeakageOnNoise) X(simulateRepeatedPatients) X(simulateTrueAccuracies)     \
  X(comparePanel) X(preselectPanel) X(simulateNoiseCurves) X(findRecallLimit) X(summariseFollowUp)
// clang-format on

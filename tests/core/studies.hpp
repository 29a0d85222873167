// Synthetic studies and predictions for the core tests.
#pragma once

#include <gtest/gtest.h>

#include "method/registry.hpp"
#include "validate/predictions.hpp"
#include "validate/scheme.hpp"

namespace monogene {

/// The size, signal and edge cases of a random study.
struct StudyParameters {
  int geneCount = 40;
  int sampleCount = 20;
  int classCount = 2;
  /// Added to each of the first 8 genes in the class `gene % classCount`. The noise has a standard deviation of 0.82.
  double effectSize = 1.5;
  double missingFraction = 0;
  /// Rounds the values to integers, so that values and scores tie.
  bool hasTies = false;
  /// Some genes are constant, constant except in one sample, duplicated, floored, or offset by 1e5.
  bool hasDegenerateGenes = false;
  /// The samples form groups of one or two.
  bool hasGroups = false;
  /// Class 1 then has the event, on average earlier than class 0 is censored.
  bool hasSurvivalTimes = false;
  /// Adds a numeric and a categorical covariate, both with missing values.
  bool hasCovariates = false;
  /// The samples form three strata of consecutive samples, whose boundaries a group may span.
  bool hasStrata = false;
};

/// An expression matrix and its design.
struct TestStudy {
  /// Generates a random study.
  TestStudy(const StudyParameters& parameters, Seed seed);
  /// Takes the values from `rows` (genes × samples; null is missing). Each sample is its own group.
  TestStudy(const Json& rows, const std::vector<int>& classLabels);

  /// Creates the method that `key` describes (see `parseMethodSpec`) for this study's shape.
  [[nodiscard]] MethodPtr createMethod(const std::string& key, const Preprocessing& preprocessing = {}) const;
  /// Splits the study by `scheme`, whose default is leave-one-out.
  [[nodiscard]] Folds createFolds(const Scheme& scheme, Seed seed = 1) const {
    return makeFolds(scheme.makeSplits(design, seed), std::make_shared<Design>(design));
  }
  /// The training set of all samples.
  [[nodiscard]] TrainingSet getTrainingSet() const { return {values, design, allSamples, 1}; }

  /// Genes × samples.
  Matrix values;
  Design design;
  SampleIndices allSamples;
};

/// Parses `key`, a method in command-line syntax such as "knn:k=5". The test-only option "regression" fits the
/// covariates with the gene ("gene") or without it ("alone").
MethodSpec parseMethodSpec(const std::string& key);

/// Two-class predictions: sample i is in fold `foldIndices[i]`, and is predicted as class 0 if `margins[i]` > 0.
PredictionTable makePredictionTable(const std::vector<int>& foldIndices, const std::vector<double>& margins);

/// Draws parameters from `seed`, so that a range of seeds covers the combinations of edge cases.
StudyParameters makeEdgeCaseParameters(Seed seed);

}  // namespace monogene

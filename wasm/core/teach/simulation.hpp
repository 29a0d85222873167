#pragma once

#include "base/record.hpp"
#include "folds/fold.hpp"

namespace monogene {

/// The parameters of a simulated study of two equal classes, in which every gene is normal with unit variance.
struct Simulation {
  int patientCount = 40;
  int geneCount = 1000;
  /// This many of the first genes differ by `effectSize` standard deviations, alternately up and down in class 1.
  int informativeGeneCount = 0;
  double effectSize = 0;
  /// Samples for each patient. The correlation between a patient's samples is 0.8.
  int replicateCount = 1;
};

BOOST_DESCRIBE_STRUCT(Simulation, (), (patientCount, geneCount, informativeGeneCount, effectSize, replicateCount))

struct SimulatedStudy {
  SimulatedStudy(const Simulation& simulation, Seed seed);

  /// Genes × samples.
  Matrix values;
  /// Each patient is a group.
  Design design;
};

}  // namespace monogene

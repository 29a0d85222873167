#include "teach/simulation.hpp"

#include <boost/random/normal_distribution.hpp>

namespace monogene {

// Each gene has its own random stream, so that changing one parameter leaves the other genes' draws unchanged.
SimulatedStudy::SimulatedStudy(const Simulation& simulation, Seed seed)
    : values(simulation.geneCount, simulation.patientCount * simulation.replicateCount) {
  for (int sample = 0; sample < values.cols(); ++sample) {
    design.groupIndices.push_back(sample / simulation.replicateCount);
    design.classLabels.push_back(design.groupIndices.back() % 2);
  }
  boost::random::normal_distribution<double> normal;
  const double replicateStandardDeviation = std::sqrt(0.2);
  const double patientStandardDeviation = std::sqrt(0.8);
  double* out = values.data();
  for (int gene = 0; gene < simulation.geneCount; ++gene) {
    Random random(deriveSeed(seed, RandomStream::simulation, gene));
    const double effect = gene < simulation.informativeGeneCount ? (gene % 2 == 0 ? 1 : -1) * simulation.effectSize : 0;
    for (int patient = 0; patient < simulation.patientCount; ++patient) {
      const double mean = effect * (patient % 2);
      const double patientEffect = normal(random);
      for (int i = 0; i < simulation.replicateCount; ++i) {
        *out++ = mean + (simulation.replicateCount == 1
                             ? patientEffect
                             : patientStandardDeviation * patientEffect + replicateStandardDeviation * normal(random));
      }
    }
  }
}

}  // namespace monogene

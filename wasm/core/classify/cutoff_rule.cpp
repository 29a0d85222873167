#include "classify/cutoff_rule.hpp"

#include "gene/entropy_cutoff.hpp"
#include "gene/moments.hpp"

namespace monogene {

CutoffRule CutoffRule::fit(const GeneValues& sortedValues) {
  const std::optional<EntropyCutoff> bestCutoff = findBestCutoff(sortedValues.observed(), 2);
  const double cutoff = bestCutoff ? bestCutoff->value : combineMoments(computeClassMoments(sortedValues)).mean;
  int correctIfFirstIsLow = 0;
  for (const auto [value, label] : sortedValues.observed())
    correctIfFirstIsLow += static_cast<int>(value <= cutoff) ^ label;
  return fromCutoff(cutoff, correctIfFirstIsLow, sortedValues.size());
}

CutoffRule CutoffRule::fromCutoff(double cutoff, int correctIfFirstIsLow, int sampleCount) {
  if (2 * correctIfFirstIsLow > sampleCount) return {cutoff, 0, correctIfFirstIsLow};
  return {cutoff, 1, sampleCount - correctIfFirstIsLow};
}

CutoffRule CutoffRule::load(const Json& json) {
  return {json.at("cut"), ModelShape::parseIndex(json.at("lowClass"), 2)};
}

Prediction CutoffRule::predict(double value) const {
  if (isMissing(value)) return {};
  Prediction prediction = Prediction::fromMargin(lowClass == 0 ? cut - value : value - cut);
  prediction.label = predictLabel(value);
  return prediction;
}

}  // namespace monogene

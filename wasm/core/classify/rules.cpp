#include "classify/rules.hpp"

namespace monogene {

RuleSet RuleSet::load(const Json& json, const ModelShape& shape) {
  constexpr int kMaxSampleCount = 1 << 24;
  RuleSet ruleSet;
  for (const Json& classSize : json.at("sizes"))
    ruleSet.classSizes.push_back(ModelShape::parseIndex(classSize, kMaxSampleCount));
  ModelShape::require(getSize(ruleSet.classSizes) == shape.classCount);
  const auto parseBound = [](const Json& value, double unbounded) {
    return value.is_null() ? unbounded : value.get<double>();
  };
  for (const Json& ruleJson : json.at("rules")) {
    IntervalRule rule{
        {}, shape.parseLabel(ruleJson.at("label")), ModelShape::parseIndex(ruleJson.at("covered"), kMaxSampleCount), 0};
    rule.correctCount = ModelShape::parseIndex(ruleJson.at("right"), rule.coveredCount + 1);
    ModelShape::require(rule.correctCount > 0);
    for (const Json& conditionJson : ruleJson.at("conditions")) {
      rule.conditions.push_back({shape.parseGeneIndex(conditionJson.at("gene")),
                                 parseBound(conditionJson.at("above"), -kInfinity),
                                 parseBound(conditionJson.at("upTo"), kInfinity)});
    }
    ruleSet.rules.push_back(std::move(rule));
  }
  return ruleSet;
}

Json RuleSet::save(const std::string& kind) const {
  const auto toJsonBound = [](double value) { return std::isinf(value) ? Json() : Json(value); };
  Json rulesJson = Json::array();
  for (const IntervalRule& rule : rules) {
    Json conditions = Json::array();
    for (const auto [gene, lowerBound, upperBound] : rule.conditions)
      conditions.push_back({{"gene", gene}, {"above", toJsonBound(lowerBound)}, {"upTo", toJsonBound(upperBound)}});
    rulesJson.push_back({{"conditions", std::move(conditions)},
                         {"label", rule.label},
                         {"covered", rule.coveredCount},
                         {"right", rule.correctCount}});
  }
  return {{"kind", kind}, {"rules", std::move(rulesJson)}, {"sizes", classSizes}};
}

GeneIndices RuleSet::compactGeneIndices() {
  GeneIndices usedGenes;
  for (IntervalRule& rule : rules) {
    for (Condition& condition : rule.conditions) condition.gene = findOrAppendGene(usedGenes, condition.gene);
  }
  return usedGenes;
}

Condition DiscreteGene::makeCondition(int interval) const {
  const std::vector<double>& cutoffs = discretisation.cutoffs;
  return {gene, interval == 0 ? -kInfinity : cutoffs[interval - 1],
          interval == getSize(cutoffs) ? kInfinity : cutoffs[interval]};
}

std::vector<DiscreteGene> discretiseGenes(const Features& features) {
  std::vector<DiscreteGene> genes;
  for (int gene = 0; gene < features.geneCount(); ++gene) {
    DiscreteGene discreteGene{gene, Discretisation(features.getSortedGene(gene)), {}};
    if (discreteGene.discretisation.cutoffs.empty()) continue;
    for (const double value : getRow(features.values, gene))
      discreteGene.intervalIndices.push_back(discreteGene.discretisation.findInterval(value));
    genes.push_back(std::move(discreteGene));
  }
  return genes;
}

}  // namespace monogene

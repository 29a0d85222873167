#pragma once

#include "classify/classifier.hpp"
#include "gene/intervals.hpp"

// IF–THEN rules over intervals of genes.
namespace monogene {

/// The condition `lowerBound` < value ≤ `upperBound` on one gene. Either bound may be infinite.
struct Condition {
  int gene;
  double lowerBound;
  double upperBound;
};

/// Predicts the class `label` for a sample that meets all `conditions`.
struct IntervalRule {
  std::vector<Condition> conditions;
  int label;
  /// The number of training samples that meet the conditions, and the number of those in class `label`.
  int coveredCount;
  int correctCount;

  /// Whether `sample` meets all conditions. A missing value meets none.
  [[nodiscard]] bool matches(const Sample& sample) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
      return sample[condition.gene] > condition.lowerBound && sample[condition.gene] <= condition.upperBound;
    });
  }
};

struct RuleSet {
  std::vector<IntervalRule> rules;
  /// The size of each training class.
  std::vector<int> classSizes;

  /// Deserialises the output of `save`. Throws InputError if it is inconsistent with `shape`.
  static RuleSet load(const Json& json, const ModelShape& shape);
  /// Serialises the rules as a model of the given `kind`.
  [[nodiscard]] Json save(const std::string& kind) const;
  /// Returns the genes that the rules use, and replaces each condition's `gene` with its index in that list.
  GeneIndices compactGeneIndices();
};

/// A gene with at least one accepted cutoff.
struct DiscreteGene {
  int gene;
  Discretisation discretisation;
  /// The interval of each training sample; −1 for a missing value.
  std::vector<int> intervalIndices;

  /// Returns the condition that the gene lies in the interval with the zero-based index `interval`.
  [[nodiscard]] Condition makeCondition(int interval) const;
};

/// Discretises each gene of `features`, omitting those with no accepted cutoff.
std::vector<DiscreteGene> discretiseGenes(const Features& features);

}  // namespace monogene

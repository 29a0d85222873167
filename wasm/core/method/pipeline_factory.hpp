#pragma once

#include "classify/cutoff_goal.hpp"
#include "method/pairwise.hpp"
#include "method/selectors.hpp"
#include "method/tuned.hpp"
#include "preprocess/preprocessing.hpp"
#include "select/search_scope.hpp"

namespace monogene {

/// The options of gene selection, followed by those of `classifier`. `selector` is null if there is none.
std::vector<Option> listMethodOptions(const ClassifierEntry& classifier, const SelectorEntry* selector);

/// Builds a method from a registry entry and its options. An option set to "tune" stands for its whole grid.
class PipelineFactory {
 public:
  /// Throws `InputError` if one of `requestedOptions` is invalid, or the classifier does not suit `shape`.
  PipelineFactory(const ClassifierEntry& classifier, const Json& requestedOptions, const Preprocessing& preprocessing,
                  const StudyShape& shape);

  /// The method, including tuning and any cutoff goal.
  [[nodiscard]] MethodPtr makePipeline() const;
  /// `makePipeline` for more than two classes, by one-versus-one voting.
  [[nodiscard]] MethodPtr makePairwisePipeline() const;
  /// Whether the method's fit is the same under any seed.
  [[nodiscard]] bool ignoresSeed() const;
  [[nodiscard]] const GeneSearch& search() const { return search_; }
  /// Validates the method with each of `geneCounts` as its number of genes, with any tuning nested in each fold.
  /// @throws InputError if the selector is a search, which decides the number of genes itself.
  [[nodiscard]] JointValidation makeGeneCountValidation(const std::vector<int>& geneCounts) const;

 private:
  /// The method that tunes over the classifiers and the cutoffs of `selectionCutoff`, without any cutoff goal.
  [[nodiscard]] MethodPtr makeTunedPipeline(const SelectionCutoff& selectionCutoff) const;
  /// The goal of a cutoff that is fitted to the scores of inner validation, if the options request one.
  [[nodiscard]] std::optional<CutoffGoal> findScoreCutoffGoal() const;
  /// Validates the candidates of `makeTunedPipeline` from one ranking for each fold. Null if they share no work.
  [[nodiscard]] JointValidation makeJointValidation(const SelectionCutoff& selectionCutoff) const;
  [[nodiscard]] SelectionCutoff getSelectionCutoff() const;
  [[nodiscard]] std::vector<double> getOptionValues(const std::string& id) const;
  void makeClassifiers();

  const ClassifierEntry& entry_;
  StudyShape shape_;
  const SelectorEntry* selectorEntry_ = nullptr;
  std::vector<Option> optionDefinitions_;
  Json options_;
  GeneSearch search_;
  SelectorPtr selector_;
  std::vector<ClassifierPtr> classifiers_;
  std::vector<std::string> classifierNames_;
};

}  // namespace monogene

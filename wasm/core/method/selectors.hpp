#pragma once

#include "classify/classifier.hpp"
#include "select/selector.hpp"

namespace monogene {

/// The arguments from which a registry entry makes its selector.
struct SelectorContext {
  const Json& options;
  StudyShape shape;
  Eligibility eligibility;
  /// Ranks by |t| rather than by p-value, as the two-gene rules do.
  bool ranksByStatistic = false;
  /// The classifier that a wrapper search evaluates subsets with.
  ClassifierPtr classifier{};
  int relativeFitCost = 1;
  /// The test that ranks the genes of a list.
  std::string defaultTest = "t";
};

/// A selector's registry entry.
struct SelectorEntry {
  enum class Kind : std::uint8_t {
    /// Gives each gene a p-value.
    test,
    /// Scores each gene independently.
    score,
    /// Scores subsets of genes.
    set,
    /// Keeps genes that were fixed in advance.
    list,
  };

  std::string id{};
  std::string name{};
  std::string summary{};
  Kind kind = Kind::score;
  /// Absent if it suits every outcome.
  std::optional<OutcomeKind> outcome = OutcomeKind::classes;
  std::vector<Option> options{};
  /// The default number of genes where α does not apply.
  int defaultTop = 50;
  bool supportsMulticlass = true;
  /// Whether a screen makes many folds cost little more than one; see docs/screens.md.
  bool isScreened = false;
  /// The index of its statistic in the gene test's `PermutationScores`, if that test has it.
  std::optional<int> statisticIndex{};
  /// Peak working memory, in multiples of the expression matrix.
  double matrixCount = 0;
  SelectorPtr (*make)(const SelectorContext& context) = nullptr;

  [[nodiscard]] bool isRanker() const { return kind == Kind::test || kind == Kind::score; }
};

/// All selectors, in the order in which they are listed.
const std::vector<SelectorEntry>& getSelectorEntries();
/// Throws `InputError` if `id` is unknown, or the selector does not support `classCount` classes.
const SelectorEntry& getSelectorEntry(const std::string& id, int classCount);
/// The selector `id` with its default options. Throws `InputError` unless it scores every gene and suits `shape`.
std::shared_ptr<const Ranker> makeRanker(const std::string& id, const StudyShape& shape);

}  // namespace monogene

#pragma once

#include "method/pipeline.hpp"
#include "preprocess/step.hpp"
#include "select/search_scope.hpp"

namespace monogene {

/// The id of the method that selects among other methods by inner validation.
inline constexpr const char* kBestMethodId = "best";

/// The preselected panel is the smallest whose balanced accuracy or C-index is within this of the reference panel's.
inline constexpr double kPreselectionTolerance = 0.02;

/// The regressions that measure what a gene adds to the covariates.
enum class Regression : std::uint8_t { covariatesAlone, withGene };
BOOST_DESCRIBE_ENUM(Regression, covariatesAlone, withGene)

/// A method as the user requested it.
struct MethodSpec {
  /// As the user wrote it, such as "svm:cost=10".
  std::string key{};
  /// The registry id, such as "svm".
  std::string id{};
  /// Only those that were set. The registry defines and checks them.
  Json::object_t options{};
  /// For `kBestMethodId`: the methods to select among, simplest first.
  std::vector<MethodSpec> candidates{};
  /// Replaces a one-gene rule with a regression on the covariates and, optionally, one of the genes that it searches.
  std::optional<Regression> regression{};
  /// Ascending values of the option "top". Inner validation selects the first whose score is within
  /// `kPreselectionTolerance` of the last one's.
  std::optional<std::vector<int>> preselectionSizes{};
};
BOOST_DESCRIBE_STRUCT(MethodSpec, (), (key, id, options, candidates, regression, preselectionSizes))

/// All classifiers, in the order in which they are listed.
const std::vector<ClassifierEntry>& getClassifierEntries();
/// Throws `InputError` if no classifier has this `id`.
const ClassifierEntry& getClassifierEntry(const std::string& id);

/// Whether `method` scans all gene pairs, comparing their values within each sample.
bool searchesAllPairs(const MethodSpec& method);
/// Those steps of `preprocessing` that can change what `method` learns.
std::vector<PreprocessingStepPtr> makeMethodSteps(const MethodSpec& method, const Preprocessing& preprocessing);

/// Builds `method` for a study of `shape`. Throws `InputError` for an invalid option or combination of options.
MethodPtr makeMethod(const MethodSpec& method, const Preprocessing& preprocessing, const StudyShape& shape);

/// The genes that the one-gene rule `method` searches, and its t-test.
GeneSearch getGeneSearch(const MethodSpec& method, const Preprocessing& preprocessing, const StudyShape& shape);

/// Validates `method` with each of the ascending `geneCounts` as its option "top", from one ranking for each fold.
/// Throws `InputError` if the method fixes its number of genes.
JointValidation makeGeneCountValidation(const MethodSpec& method, const Preprocessing& preprocessing,
                                        const StudyShape& shape, const std::vector<int>& geneCounts);

}  // namespace monogene

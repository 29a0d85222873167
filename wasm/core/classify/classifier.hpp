#pragma once

#include <optional>

#include "base/options.hpp"
#include "base/record.hpp"
#include "classify/model.hpp"

namespace monogene {

/// The input of a classifier: a copy of the selected genes (rows of `values`) in the training samples (columns).
struct Features {
  Matrix values;
  Design design;
  Seed seed = 0;
  /// The row in `values` of the gene that the selector ranked first.
  int bestGene = 0;

  [[nodiscard]] int geneCount() const { return getGeneCount(values); }
  /// The number of training samples.
  [[nodiscard]] int size() const { return getSampleCount(values); }
  /// Returns the non-missing values of row `gene` in ascending order, with their labels.
  [[nodiscard]] GeneValues getSortedGene(int gene) const;
};

/// A fitted model and the genes that it uses.
struct FitResult {
  template <class ModelType>
  FitResult(std::shared_ptr<ModelType> model, std::optional<GeneIndices> genes = {})  // NOLINT(*-explicit-constructor)
      : model(std::move(model)), genes(std::move(genes)) {}

  ModelPtr model;
  /// The rows of the input that the model uses, in the model's index order; nullopt if it uses all of them.
  std::optional<GeneIndices> genes;
  /// From a classifier that accepts missing values: the value to impute for each of `genes`; empty for no imputation.
  Vector imputedValues;
};

/// Returns the index of `gene` in `usedGenes`, appending it if absent.
int findOrAppendGene(GeneIndices& usedGenes, int gene);

/// The result of fitting and testing a method in one fold.
struct FoldResult {
  /// One per test sample, in the order of `Split::test`.
  boost::container::small_vector<Prediction, 1> predictions;
  int geneCount = 0;
  /// The row indices of the genes used; empty if `setGenes` omitted them.
  GeneIndices genes;
  /// The cutoff of a single-gene rule.
  double cutoff = kMissing;
  /// The number of genes that were tied for the best score.
  int tiedCount = 0;
  /// Whether no gene had p < α, so that the top gene was used.
  bool usedFallback = false;
  /// The setting that inner cross-validation chose.
  std::string tunedSetting;
  /// Null unless `Fold::needsModel` is true.
  ModelPtr model;

  /// Sets `geneCount`, and copies `usedGenes` to `genes` if there are at most 100 or `shouldListAllGenes` is true.
  void setGenes(std::span<const int> usedGenes, bool shouldListAllGenes);
};

using FoldResults = std::vector<FoldResult>;

/// Computes the same predictions as a refit in successive folds, reusing work between them.
class FastPath {
 public:
  FastPath() = default;
  FastPath(const FastPath&) = delete;
  FastPath& operator=(const FastPath&) = delete;
  virtual ~FastPath() = default;

  /// Appends the predictions for the test samples of `fold` to `resultsByCutoff`, which has one element per cutoff of
  /// `selection`. The caller refits any cutoff that is left without predictions, as in numerically borderline cases.
  virtual void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) = 0;
};

/// A learning algorithm with fixed options.
class Classifier {
 public:
  Classifier() = default;
  Classifier(const Classifier&) = delete;
  Classifier& operator=(const Classifier&) = delete;
  virtual ~Classifier() = default;

  /// Fits a model to `features`.
  [[nodiscard]] virtual FitResult fit(const Features& features) const = 0;
  /// Fits one model for each of `folds` directly on the study's `values` (genes × samples).
  /// @throws std::logic_error unless the classifier's selector is "none".
  [[nodiscard]] virtual std::vector<FitResult> fitPerFold(const Matrix& /*values*/, FoldSpan /*folds*/) const {
    throw std::logic_error("fitPerFold requires a classifier whose selector is 'none'");
  }
  /// Like `fitPerFold`, for each of the ascending `geneCounts` in place of the option "top", from one ranking per fold.
  /// @throws std::logic_error unless the classifier's entry has `ranksGenes`.
  [[nodiscard]] virtual std::vector<std::vector<FitResult>> fitPerGeneCount(const Matrix& /*values*/,
                                                                            FoldSpan /*folds*/,
                                                                            std::span<const int> /*geneCounts*/) const {
    throw std::logic_error("fitPerGeneCount requires a classifier that ranks genes itself");
  }
  /// Whether `fit` and the model handle missing values. If not, the caller imputes each gene's training mean.
  [[nodiscard]] virtual bool acceptsMissing() const { return false; }
  /// Creates a fast path over the study's `values`, which must outlive it; null if the classifier has none.
  [[nodiscard]] virtual std::unique_ptr<FastPath> makeFastPath(const Matrix& /*values*/) const { return nullptr; }
};

using ClassifierPtr = std::shared_ptr<const Classifier>;

/// The dimensions of a study, against which a method's settings are validated before any fitting.
struct StudyShape {
  int geneCount;
  int sampleCount;
  int classCount;
  OutcomeKind outcome = OutcomeKind::classes;
};
BOOST_DESCRIBE_STRUCT(StudyShape, (), (geneCount, sampleCount, classCount, outcome))

inline StudyShape getStudyShape(const Matrix& values, const Design& design) {
  return {getGeneCount(values), getSampleCount(values), design.classCount, design.outcomeKind()};
}

/// How a method is used when the user does not name it.
enum class Usage : std::uint8_t {
  /// It runs only if the list of methods includes it.
  onRequest,
  /// It is one of the review article's methods, which a run compares by default.
  compared,
  /// It is also a default candidate when the best method is selected.
  candidate,
  /// It is compared, and is fast enough for permutation tests and bootstrapping by default.
  verdict,
};
BOOST_DESCRIBE_ENUM(Usage, onRequest, compared, candidate, verdict)

/// How a method supports a `CutoffGoal`.
enum class CutoffSupport : std::uint8_t {
  /// Not supported, for example because a shifted cutoff would contradict the rules that the model displays.
  never,
  /// The classifier applies the goal to the gene values.
  values,
  /// A cutoff on the classifier's scores is fitted by inner cross-validation.
  scores,
};

/// A classifier's registry entry.
struct ClassifierEntry {
  std::string id{};
  std::string name{};
  std::string summary{};
  /// The source that a paper should cite.
  std::string citation{};
  OutcomeKind outcome = OutcomeKind::classes;
  Usage usage = Usage::onRequest;
  std::vector<Option> options{};

  /// The default selector; "none" gives the classifier every gene.
  std::string selector = "t";
  /// The ids of the allowed selectors; empty for all applicable ones.
  std::vector<std::string> selectors{};
  /// The number of genes if the classifier fixes it; otherwise 0.
  int fixedGeneCount = 0;
  /// The default of the option "top": a gene count or "all"; null selects by α.
  Json defaultTop{};
  /// The maximum number of genes, for a classifier whose search time grows steeply; 0 for no limit.
  int maxGeneCount = 0;
  /// If false, more than two classes are handled by one-versus-one voting.
  bool supportsMulticlass = true;
  /// Whether per-fold fitting dominates the run time, so that folds are worth distributing over workers.
  bool isParallelisable = true;
  /// Whether the model depends only on the order of gene pairs within a sample.
  bool comparesPairs = false;
  /// Whether the classifier ranks the genes itself, and reads the options "top" and "genes" in place of a selector.
  bool ranksGenes = false;
  /// Whether the model is so large that it is transferred only on request.
  bool hasLargeModel = false;
  /// The time of a fit on a few genes relative to DLDA, which scales the search budget of a wrapper selector.
  int relativeFitCost = 1;
  CutoffSupport cutoffSupport = CutoffSupport::scores;
  /// Peak working memory when it is given all genes, in multiples of the expression matrix.
  double matrixCount = 1.2;

  /// Creates the classifier from its resolved `options`. Throws InputError if they are invalid for `shape`.
  ClassifierPtr (*make)(const Json& options, const StudyShape& shape) = nullptr;
};

/// The `ClassifierEntry::make` of a classifier without options.
template <class ClassifierType>
ClassifierPtr makeWithoutOptions(const Json& /*options*/, const StudyShape& /*shape*/) {
  return std::make_shared<ClassifierType>();
}

}  // namespace monogene

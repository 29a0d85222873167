#pragma once

#include <memory>

#include "preprocess/preprocessing.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// Fits a step to successive training sets of one matrix, caching the work that depends on single samples only.
class StepLearner {
 public:
  StepLearner() = default;
  StepLearner(const StepLearner&) = delete;
  StepLearner& operator=(const StepLearner&) = delete;
  virtual ~StepLearner() = default;

  /// Returns the step's parameters, fitted to the sample indices `train`.
  virtual Vector learn(std::span<const int> train) = 0;
  /// Sets `out` (genes × samples) to the result of `PreprocessingStep::apply` with `parameters` for every sample.
  virtual void applyToAll(const Vector& parameters, Matrix& out) = 0;
};

/// Preprocessing that depends on several samples, and so is fitted in each fold. Its fitted parameters are one vector.
/// A gene that it drops becomes missing.
class PreprocessingStep {
 public:
  PreprocessingStep() = default;
  PreprocessingStep(const PreprocessingStep&) = delete;
  PreprocessingStep& operator=(const PreprocessingStep&) = delete;
  virtual ~PreprocessingStep() = default;

  /// Creates a learner for `values` (genes × samples), which must outlive it.
  [[nodiscard]] virtual std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const = 0;
  /// Returns `sample` transformed with the `parameters` from `StepLearner::learn`.
  [[nodiscard]] virtual Vector apply(const Vector& parameters, const Sample& sample) const = 0;
  /// The step's name in a saved model; empty if it only drops genes, and so need not be saved.
  [[nodiscard]] virtual std::string serialisedName() const = 0;

  struct Traits {
    /// The key in `LearnerCache`; steps with the same key share a learner. Empty if the learner is not worth caching.
    std::string learnerName{};
    /// Whether the step preserves the order of the genes within each sample.
    bool preservesOrder = false;
    /// Whether nearly every fold has different parameters, and so needs its own preprocessed matrix.
    bool differsByFold = false;
    /// Peak memory, including the preprocessed matrix, in multiples of the expression matrix.
    double matrixCount = 1;
  };
  [[nodiscard]] virtual Traits traits() const { return {}; }
};

using PreprocessingStepPtr = std::shared_ptr<const PreprocessingStep>;

/// Element-wise equality in which NaN equals NaN.
bool areParametersEqual(const Vector& a, const Vector& b);

/// Keeps the most recent learner of `values` between jobs. The matrix must not change during this object's lifetime.
class LearnerCache {
 public:
  explicit LearnerCache(const Matrix& values);
  ~LearnerCache();
  LearnerCache(const LearnerCache&) = delete;
  LearnerCache& operator=(const LearnerCache&) = delete;

  /// Returns the cached learner of `step` if `values` has a cache that holds one, and otherwise creates a learner.
  static std::shared_ptr<StepLearner> getLearner(const PreprocessingStep& step, const Matrix& values);

 private:
  const Matrix& values_;
  std::string name_;
  std::shared_ptr<StepLearner> learner_;
};

/// Subtracts from each sample its median difference from a reference array: the training sample whose median is the
/// median of all. The differences are taken over the rows `genes`, or over all rows if it is empty.
PreprocessingStepPtr makeReferenceArrayStep(std::vector<int> genes);
/// Subtracts from each sample the mean of its housekeeping genes, the rows `genes` (the ΔCt method of qPCR).
PreprocessingStepPtr makeReferenceMeanStep(std::vector<int> genes);
/// Quantile normalisation to the mean quantiles of the training samples.
PreprocessingStepPtr makeQuantileStep();

/// The thresholds of `makeGeneFilter`. The defaults disable each filter.
struct FilterOptions {
  /// The maximum fraction of a gene's training values that may be missing.
  double maxMissingFraction = 1;
  /// The fraction of genes to keep, highest variance first.
  double topVarianceFraction = 1;
  /// A gene must differ from its median by this factor in `foldChangeFraction` of the samples.
  double minFoldChange = 1;
  /// The base of the values' logarithm, or zero if they have none.
  double logBase = 2;
  double foldChangeFraction = 0.2;

  [[nodiscard]] bool isActive() const { return maxMissingFraction < 1 || topVarianceFraction < 1 || minFoldChange > 1; }
};

/// The thresholds in `preprocessing`.
/// @throws InputError if a fold-change filter follows the standardisation of each sample.
FilterOptions getFilterOptions(const Preprocessing& preprocessing);
/// The normalisation in `preprocessing`; null if it needs no fitting.
/// @throws InputError if the housekeeping genes are required but absent.
PreprocessingStepPtr makeNormalisationStep(const Preprocessing& preprocessing);

/// Drops the genes whose training values fail any threshold of `options`.
PreprocessingStepPtr makeGeneFilter(const FilterOptions& options);
/// Drops the rows `genes`.
PreprocessingStepPtr makeGeneExclusion(std::vector<int> genes);
/// Dudoit, Fridlyand and Speed's filter on clamped log10 values: keeps genes with max/min ≥ 5 and max − min ≥ 500 on
/// the linear scale, then standardises each sample.
PreprocessingStepPtr makeDudoitFilter();

/// Creates the steps that `preprocessing` specifies, in order of application.
std::vector<PreprocessingStepPtr> makeSteps(const Preprocessing& preprocessing);
/// Returns the step whose `serialisedName` is `name`, for applying saved parameters; null if there is none.
PreprocessingStepPtr findStepByName(const std::string& name);
/// Fits `steps` to all samples of `values` and applies them; returns an empty matrix if `steps` is empty. For display
/// only: in validation it would leak the test samples.
Matrix preprocessAllSamples(const Matrix& values, std::span<const PreprocessingStepPtr> steps);

/// Returns `visit(matrix)` for the result of `preprocessAllSamples`, or for `values` itself if there are no steps.
template <class Visit>
auto withPreprocessedValues(const Matrix& values, const Preprocessing& preprocessing, Visit visit) {
  const std::vector<PreprocessingStepPtr> steps = makeSteps(preprocessing);
  return steps.empty() ? visit(values) : visit(preprocessAllSamples(values, steps));
}

}  // namespace monogene

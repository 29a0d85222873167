// The linear soft-margin support vector machine, with an unpenalised offset.
#include "classify/catalogue.hpp"
#include "classify/linear_model.hpp"
#include "classify/smo.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// A smaller absolute decision value triggers a refit, since the solver converges only within a tolerance.
constexpr double kMinReliableMargin = 1e-3;

/// Starts each fold from the previous solution, and updates the kernel only for the added and removed genes. The offset
/// absorbs any centring of a gene, so centring on all samples affects only rounding.
class WarmStartFastPath : public FastPath {
 public:
  WarmStartFastPath(const Matrix& values, double cost)
      : values_(values), cost_(cost), multiplicityTracker_(getSampleCount(values)), means_(values.rows()) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    const Split& split = *fold.split;
    // The kernel covers all samples of the study, so a small part of them, such as one pair of many classes, is
    // refitted.
    if (kMaxStudyToPoolRatio * getSize(*split.pool) < getSampleCount(values_)) return;
    for (int cutoffIndex = 0; cutoffIndex < getSize(resultsByCutoff); ++cutoffIndex) {
      if (cutoffIndex == getSize(states_)) states_.push_back({{}, {Matrix(0, values_.cols()), cost_}});
      SvmSolver& solver = updateSolver(states_[cutoffIndex], selection.getGenes(cutoffIndex), split);
      solver.solve(fold.design->classLabels, multiplicityTracker_.getMultiplicities(fold.split));
      const Vector margins = solver.computeMargins(split.test);
      if (margins.cwiseAbs().minCoeff() < kMinReliableMargin || !solver.isReliable()) continue;
      for (const double margin : margins)
        resultsByCutoff[cutoffIndex].predictions.push_back(Prediction::fromMargin(margin));
    }
  }

 private:
  static constexpr int kMaxStudyToPoolRatio = 3;

  struct State {
    GeneIndices genes;
    SvmSolver solver;
  };

  /// The gene's mean over all samples; NaN if it has missing values, which are imputed again in each fold.
  double getGeneMean(int gene) {
    if (!means_[gene]) means_[gene] = values_.row(gene).mean();
    return means_[gene].value_or(0);
  }

  /// Returns the rows of `points` whose gene, from `genes`, is not in `referenceGenes` or has missing values.
  Matrix selectChangedRows(const Matrix& points, const GeneIndices& genes, const GeneIndices& referenceGenes) {
    std::vector<int> rows = makeIndexRange(getSize(genes));
    auto referenceGene = referenceGenes.begin();
    std::erase_if(rows, [&](int row) {
      while (referenceGene != referenceGenes.end() && *referenceGene < genes[row]) ++referenceGene;
      return referenceGene != referenceGenes.end() && *referenceGene == genes[row] &&
             !isMissing(getGeneMean(genes[row]));
    });
    return points(rows, Eigen::placeholders::all);
  }

  SvmSolver& updateSolver(State& state, GeneIndices genes, const Split& split) {
    if (genes == state.genes && std::ranges::none_of(genes, [&](int gene) { return isMissing(getGeneMean(gene)); }))
      return state.solver;
    const SampleIndices train = split.listTraining();
    Matrix points(genes.size(), values_.cols());
    for (int i = 0; i < getSize(genes); ++i) {
      const auto row = values_.row(genes[i]).array();
      if (const double mean = getGeneMean(genes[i]); !isMissing(mean)) {
        points.row(i) = row - mean;
      } else {
        points.row(i) = row.isNaN().select(0, row - computeMoments(getRow(values_, genes[i]), train).mean);
      }
    }
    const Matrix addedRows = selectChangedRows(points, genes, state.genes);
    const Matrix removedRows = selectChangedRows(state.solver.points(), state.genes, genes);
    state.solver.changeGenes(std::move(points), addedRows, removedRows);
    state.genes = std::move(genes);
    return state.solver;
  }

  const Matrix& values_;
  double cost_;
  MultiplicityTracker multiplicityTracker_;
  std::vector<std::optional<double>> means_;
  std::vector<State> states_;
};

class SvmClassifier : public Classifier {
 public:
  explicit SvmClassifier(double cost) : cost_(cost) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    Vector centre = features.values.rowwise().mean();
    SvmSolver solver(features.values.colwise() - centre, cost_);
    solver.solve(features.design.classLabels, std::vector(features.size(), 1));
    return std::make_shared<LinearModel>(std::move(centre), solver.computeWeights().transpose(),
                                         Vector::Constant(1, solver.computeOffset()));
  }

  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<WarmStartFastPath>(values, cost_);
  }

 private:
  double cost_;
};

}  // namespace

ClassifierEntry entries::svm() {
  return {.id = "svm",
          .name = "SVM",
          .summary = "Linear support vector machine: the maximum-margin boundary between the classes.",
          .citation = "Cortes C, Vapnik V (1995). Support-vector networks. Machine Learning 20:273.",
          .usage = Usage::candidate,
          .options = {{.id = "cost",
                       .label = "Cost for the SVM",
                       .defaultValue = 1,
                       .min = 1e-6,
                       .max = 1e6,
                       .grid = {0.001, 0.01, 0.1, 1, 10}}},
          .supportsMulticlass = false,
          .relativeFitCost = 100,
          .matrixCount = 3.3,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<SvmClassifier>(options.at("cost"));
          }};
}

}  // namespace monogene

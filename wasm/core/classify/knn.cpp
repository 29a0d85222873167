// k nearest neighbours by Euclidean distance.
#include "base/input_error.hpp"
#include "classify/catalogue.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

using Distances = Eigen::Array<double, 1, Eigen::Dynamic>;

/// Returns the `k` of the ascending `samples` with the least `squaredDistances`, as (distance, sample), nearest first.
[[gnu::noinline]] std::vector<std::pair<double, int>> findNearest(const double* squaredDistances,
                                                                  std::span<const int> samples, int k) {
  std::vector<std::pair<double, int>> nearest;
  for (const int sample : samples.first(std::min(k, getSize(samples))))
    nearest.emplace_back(squaredDistances[sample], sample);
  std::ranges::make_heap(nearest);
  double maxDistance = nearest.front().first;
  for (const int sample : samples.subspan(nearest.size())) {
    if (!(squaredDistances[sample] < maxDistance)) [[likely]]
      continue;
    std::ranges::pop_heap(nearest);
    nearest.back() = {squaredDistances[sample], sample};
    std::ranges::push_heap(nearest);
    maxDistance = nearest.front().first;
  }
  std::ranges::sort_heap(nearest);
  return nearest;
}

/// `squaredDistances` is indexed by sample. Tied distances go to the lower sample index, and tied votes to the class of
/// the nearest neighbour among those classes.
Prediction predictByNeighbourVote(const double* squaredDistances, std::span<const int> trainingSamples,
                                  const Design& design, int k) {
  const std::vector<std::pair<double, int>> nearest = findNearest(squaredDistances, trainingSamples, k);
  Prediction prediction;
  prediction.classScores.resize(design.classCount);
  for (const auto& [distance, sample] : nearest) ++prediction.classScores[design.classLabels[sample]];
  const double maxVotes = std::ranges::max(prediction.classScores);
  const auto isInTopClass = [&](const auto& neighbour) {
    return prediction.classScores[design.classLabels[neighbour.second]] == maxVotes;
  };
  prediction.label = design.classLabels[std::ranges::find_if(nearest, isInTopClass)->second];
  return prediction;
}

class NeighboursModel : public Model {
 public:
  NeighboursModel(Matrix values, Design design, int k)
      : values_(std::move(values)),
        design_(std::move(design)),
        samples_(makeIndexRange(getSampleCount(values_))),
        k_(k) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    Distances squaredDistances = Distances::Zero(values_.cols());
    for (int gene = 0; gene < values_.rows(); ++gene)
      squaredDistances += (values_.row(gene).array() - sample[gene]).square();
    return predictByNeighbourVote(squaredDistances.data(), samples_, design_, k_);
  }

  [[nodiscard]] Json save() const override {
    return {{"kind", "neighbours"}, {"k", k_}, {"values", rowsToJson(values_)}, {"labels", design_.classLabels}};
  }

 private:
  Matrix values_;
  Design design_;
  SampleIndices samples_;
  int k_;
};

/// Adds four genes' squared differences from `querySample` to `sums` in one pass, preserving the order of summation.
[[gnu::noinline]] void addFourGeneDistances(double* __restrict sums, const std::array<const double*, 4>& rows,
                                            int querySample, int sampleCount) {
  const auto [rowA, rowB, rowC, rowD] = rows;
  const auto [queryA, queryB, queryC, queryD] =
      std::array{rowA[querySample], rowB[querySample], rowC[querySample], rowD[querySample]};
  for (int i = 0; i < sampleCount; ++i)
    sums[i] = sums[i] + square(rowA[i] - queryA) + square(rowB[i] - queryB) + square(rowC[i] - queryC) +
              square(rowD[i] - queryD);
}

/// Computes distances directly on the study's matrix, without copying it, and sums the genes in the same order as a
/// refit.
class NeighboursFastPath : public FastPath {
 public:
  NeighboursFastPath(const Matrix& values, int k)
      : values_(values), k_(k), completenessByGene_(values.rows(), kUnknown) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    const Split& split = *fold.split;
    train_ = split.listTraining();
    const size_t blockSize = kMaxBlockDistanceCount / values_.cols() + 1;
    Matrix squaredDistances;
    for (int cutoffIndex = 0; cutoffIndex < getSize(resultsByCutoff); ++cutoffIndex) {
      const GeneIndices genes = selection.getGenes(cutoffIndex);
      for (size_t firstTest = 0; firstTest < split.test.size(); firstTest += blockSize) {
        const auto testBlock =
            std::span(split.test).subspan(firstTest, std::min(blockSize, split.test.size() - firstTest));
        squaredDistances.setZero(getSize(testBlock), values_.cols());
        for (int first = 0; first < getSize(genes); first += kGenesPerPass) {
          addGenes(std::span(genes).subspan(first, std::min(kGenesPerPass, getSize(genes) - first)), testBlock,
                   squaredDistances);
        }
        for (const auto& row : squaredDistances.rowwise())
          resultsByCutoff[cutoffIndex].predictions.push_back(
              predictByNeighbourVote(row.data(), train_, *fold.design, k_));
      }
    }
  }

 private:
  static constexpr int kGenesPerPass = 4;
  /// The distances of a block of test samples fit in the CPU cache.
  static constexpr size_t kMaxBlockDistanceCount = 50'000;
  static constexpr signed char kUnknown = -1;

  const double* getImputedRow(int gene, int slot) {
    const auto row = getRow(values_, gene);
    if (completenessByGene_[gene] == kUnknown) completenessByGene_[gene] = std::ranges::none_of(row, isMissing) ? 1 : 0;
    if (completenessByGene_[gene] == 1) return row.data();
    imputedRows_[slot] =
        values_.row(gene).array().isNaN().select(computeMoments(row, train_).mean, values_.row(gene).array());
    return imputedRows_[slot].data();
  }

  [[gnu::noinline]] void addGenes(std::span<const int> genes, std::span<const int> testSamples,
                                  Matrix& squaredDistances) {
    std::array<const double*, kGenesPerPass> rows{};
    for (int i = 0; i < getSize(genes); ++i) rows[i] = getImputedRow(genes[i], i);
    for (int testIndex = 0; testIndex < getSize(testSamples); ++testIndex) {
      const auto computeTerm = [&](int i) {
        return (Eigen::Map<const Distances>(rows[i], values_.cols()) - rows[i][testSamples[testIndex]]).square();
      };
      auto sum = squaredDistances.row(testIndex).array();
      if (getSize(genes) == kGenesPerPass) {
        addFourGeneDistances(sum.data(), rows, testSamples[testIndex], getSampleCount(values_));
      } else {
        for (int i = 0; i < getSize(genes); ++i) sum += computeTerm(i);
      }
    }
  }

  const Matrix& values_;
  int k_;
  SampleIndices train_;
  std::vector<signed char> completenessByGene_;
  std::array<Distances, kGenesPerPass> imputedRows_;
};

class NeighboursClassifier : public Classifier {
 public:
  explicit NeighboursClassifier(int k) : k_(k) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    return std::make_shared<NeighboursModel>(features.values, features.design, k_);
  }
  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<NeighboursFastPath>(values, k_);
  }

 private:
  int k_;
};

}  // namespace

ClassifierEntry entries::knn() {
  return {.id = "knn",
          .name = "k-NN",
          .summary = "The majority class among the k nearest training samples.",
          .citation = kDudoitCitation,
          .usage = Usage::candidate,
          .options = {{.id = "k",
                       .label = "Neighbours for k-NN",
                       .kind = Option::Kind::oddInteger,
                       .defaultValue = 3,
                       .min = 1,
                       .max = 4999,
                       .grid = {9, 7, 5, 3, 1}}},
          .hasLargeModel = true,
          .relativeFitCost = 5,
          .make = [](const Json& options, const StudyShape& shape) -> ClassifierPtr {
            const int k = options.at("k");
            if (k >= shape.sampleCount) {
              throw InputError("k-NN: k must be an odd number from 1 to " +
                               std::to_string(shape.sampleCount - 1 - shape.sampleCount % 2) + ", as the study has " +
                               std::to_string(shape.sampleCount) + " samples.");
            }
            return std::make_shared<NeighboursClassifier>(k);
          }};
}

ModelPtr loaders::neighbours(const Json& json, const ModelShape& shape) {
  Design design{.classLabels = {}, .classCount = shape.classCount, .groupIndices = {}};
  for (const Json& label : json.at("labels")) design.classLabels.push_back(shape.parseLabel(label));
  const int k = ModelShape::parseIndex(json.at("k"), 5000);
  ModelShape::require(k > 0 && !design.classLabels.empty() && getSize(json.at("values")) == shape.geneCount);
  Matrix values = ModelShape::parseMatrix(json.at("values"), getSize(design.classLabels));
  return std::make_shared<NeighboursModel>(std::move(values), std::move(design), k);
}

}  // namespace monogene

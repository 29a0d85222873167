// Kononenko's Relief-F: a gene scores highly if it differs between each sample and its nearest neighbours in other
// classes, but not those in the same class.
#include "gene/moments.hpp"
#include "select/catalogue.hpp"

namespace monogene {
namespace {

constexpr int kGeneBlockSize = 256;

/// Calls `visit(firstGene, block)` for consecutive blocks of `genes`. `block` is genes × samples, with each gene
/// divided by its training range; `firstGene` is its offset in `genes`.
template <class Visit>
void forEachScaledBlock(const TrainingSet& training, std::span<const int> genes, Visit visit) {
  for (int firstGene = 0; firstGene < getSize(genes); firstGene += kGeneBlockSize) {
    Matrix block = training.copyValues(genes.subspan(firstGene, std::min(kGeneBlockSize, getSize(genes) - firstGene)));
    imputeMeans(block);
    block.array().colwise() /= (block.rowwise().maxCoeff() - block.rowwise().minCoeff()).array().eval();
    visit(firstGene, Eigen::ArrayXXd(block));
  }
}

[[gnu::noinline]] void addDistances(const Eigen::ArrayXXd& block, int sample, Eigen::MatrixXd& distances) {
  for (int otherSample = 0; otherSample < sample; ++otherSample) {
    distances(otherSample, sample) += (block.col(sample) - block.col(otherSample)).abs().sum();
    distances(sample, otherSample) = distances(otherSample, sample);
  }
}

struct Neighbour {
  int sample;
  int neighbourSample;
  /// Negative if both samples have the same class.
  double weight;
};

std::vector<Neighbour> findNeighbours(const TrainingSet& training, const Eigen::MatrixXd& distances,
                                      int neighbourCount) {
  std::vector<SampleIndices> samplesByClass(training.classCount());
  for (int i = 0; i < training.size(); ++i) samplesByClass[training.label(i)].push_back(i);
  std::vector<Neighbour> neighbours;
  for (int sample = 0; sample < training.size(); ++sample) {
    const double otherClassSampleCount = training.size() - getSize(samplesByClass[training.label(sample)]);
    for (int classIndex = 0; classIndex < training.classCount(); ++classIndex) {
      SampleIndices nearestSamples = samplesByClass[classIndex];
      std::erase(nearestSamples, sample);
      std::ranges::stable_sort(nearestSamples, {},
                               [&](int neighbourSample) { return distances(neighbourSample, sample); });
      nearestSamples.resize(std::min(neighbourCount, getSize(nearestSamples)));
      const double classWeight =
          classIndex == training.label(sample) ? -1 : getSize(samplesByClass[classIndex]) / otherClassSampleCount;
      for (const int neighbourSample : nearestSamples)
        neighbours.push_back({sample, neighbourSample, classWeight / getSize(nearestSamples) / training.size()});
    }
  }
  return neighbours;
}

class ReliefFRanker : public Ranker {
 public:
  ReliefFRanker(int neighbourCount, const Eligibility& eligibility)
      : neighbourCount_(neighbourCount), eligibility_(eligibility) {}

  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override {
    const std::vector<int> genes = findEligibleGenes(training, eligibility_);
    Eigen::MatrixXd distances = Eigen::MatrixXd::Zero(training.size(), training.size());
    forEachScaledBlock(training, genes, [&](int, const Eigen::ArrayXXd& block) {
      for (int sample = 0; sample < training.size(); ++sample) addDistances(block, sample, distances);
    });
    const std::vector<Neighbour> neighbours = findNeighbours(training, distances, neighbourCount_);
    std::vector<ScoredGene> scoredGenes;
    forEachScaledBlock(training, genes, [&](int firstGene, const Eigen::ArrayXXd& block) {
      Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(block.rows());
      for (const auto [sample, neighbourSample, weight] : neighbours)
        weights += weight * (block.col(sample) - block.col(neighbourSample)).abs();
      for (int i = 0; i < weights.size(); ++i) scoredGenes.push_back({genes[firstGene + i], weights[i]});
    });
    return scoredGenes;
  }

 private:
  int neighbourCount_;
  Eligibility eligibility_;
};

}  // namespace

SelectorPtr makeReliefFSelector(int neighbourCount, const Eligibility& eligibility) {
  return std::make_shared<ReliefFRanker>(neighbourCount, eligibility);
}

}  // namespace monogene

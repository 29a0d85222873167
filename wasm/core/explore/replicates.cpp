#include "explore/replicates.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "explore/overview.hpp"
#include "table/gram.hpp"

namespace monogene {
namespace {

constexpr int kComparedGeneCount = 400;
constexpr int kSearchedGeneCount = 4000;
/// With fewer genes, samples come close by chance, and only copies count.
constexpr int kMinSimilarityGeneCount = 50;

// A set's squared distances, as a share of that to its nearest outsider. In public studies true duplicates lie below
// 0.05 and the closest unrelated pairs above 0.3. A milder likeness is plain too if nearly every sample has one.
constexpr double kExactCopyRatio = 1e-9;
constexpr double kStrictDistanceRatio = 0.2;
constexpr double kLenientDistanceRatio = 0.75;
constexpr double kMinCoveredFraction = 0.8;
constexpr size_t kMinReplicateSetCount = 6;
/// A set of this size may be one specimen even if its class labels differ.
constexpr int kMaxMixedSetSize = 3;
/// With more clusters than this, each could be a subject with replicated specimens.
constexpr int kMaxSampleTypeCount = 4;

struct Edge {
  double distance;
  int from;
  int to;
};

/// The inner products of samples. With few genes they are computed on demand, since a table of all pairs would be far
/// larger than the study.
class InnerProducts {
 public:
  /// `points` is samples × genes.
  explicit InnerProducts(const Eigen::MatrixXd& points)
      : points_(points),
        gram_(points.cols() > kMaxUntabulatedGeneCount ? computeGramMatrix(points) : Eigen::MatrixXd()) {}

  [[nodiscard]] double computeProduct(int first, int second) const {
    return gram_.size() > 0 ? gram_(first, second) : points_.row(first).dot(points_.row(second));
  }

 private:
  static constexpr int kMaxUntabulatedGeneCount = 100;

  Matrix points_;
  Eigen::MatrixXd gram_;
};

/// Prim's minimum spanning tree of the rows of `points`, shortest link first.
std::vector<Edge> buildSpanningTree(const Eigen::MatrixXd& points) {
  const InnerProducts products(points);
  std::vector<double> squaredNorms;
  for (int sample = 0; sample < points.rows(); ++sample)
    squaredNorms.push_back(products.computeProduct(sample, sample));
  std::vector<Edge> frontier;
  for (int sample = 1; sample < points.rows(); ++sample) frontier.push_back({kInfinity, 0, sample});
  std::vector<Edge> tree;
  for (int lastAdded = 0; !frontier.empty(); lastAdded = tree.back().to) {
    for (Edge& edge : frontier) {
      const double distance = std::max(
          squaredNorms[lastAdded] + squaredNorms[edge.to] - 2 * products.computeProduct(edge.to, lastAdded), 0.0);
      if (distance < edge.distance) edge = {distance, lastAdded, edge.to};
    }
    const auto nearest = std::ranges::min_element(frontier, {}, &Edge::distance);
    tree.push_back(*nearest);
    frontier.erase(nearest);
  }
  std::ranges::stable_sort(tree, {}, &Edge::distance);
  return tree;
}

/// Whether `clusterSizes` are at most half of `totalSizes`, class by class.
bool isClassMinority(const std::vector<int>& clusterSizes, const std::vector<int>& totalSizes) {
  return std::ranges::equal(clusterSizes, totalSizes,
                            [](int clusterSize, int totalSize) { return 2 * clusterSize <= totalSize; });
}

/// The largest single-linkage clusters that are at most `maxDistanceRatio` of their distance from the rest, and are
/// neither a class nor a cell type.
std::vector<SampleIndices> findTightClusters(const std::vector<Edge>& tree, const Design& design,
                                             double maxDistanceRatio) {
  struct Cluster {
    SampleIndices samples;
    double height = 0;
    std::vector<SampleIndices> tightSubclusters{};
  };
  const int n = getSize(design.classLabels);
  const std::vector<int> classSizes = countClassSizes(design, makeIndexRange(n));
  // Rounding keeps the distance between copies from being zero, and must not part them.
  const double roundingTolerance = kExactCopyRatio * tree.back().distance;
  const auto markIfTight = [&](Cluster& cluster, double linkageDistance) {
    if (getSize(cluster.samples) < 2 || cluster.height >= maxDistanceRatio * linkageDistance ||
        linkageDistance <= roundingTolerance)
      return;
    const std::vector<int> clusterClassSizes = countClassSizes(design, cluster.samples);
    const int size = getSize(cluster.samples);
    const int presentClassCount = design.classCount - static_cast<int>(std::ranges::count(clusterClassSizes, 0));
    // A large cluster with several samples of several classes is a cell type or a tissue, unless they are exact copies.
    const bool isSampleType = presentClassCount > 1 && size > std::max(kMaxMixedSetSize, presentClassCount) &&
                              2 * square(size) > n && cluster.height > roundingTolerance;
    if (!isSampleType) {
      if (isClassMinority(clusterClassSizes, classSizes)) cluster.tightSubclusters = {cluster.samples};
    } else if (size * kMaxSampleTypeCount >= n) {
      // Within one sample type, the class separates its samples as it would in a study of that type alone.
      std::erase_if(cluster.tightSubclusters, [&](const SampleIndices& subcluster) {
        const std::vector<int> subclusterClassSizes = countClassSizes(design, subcluster);
        const bool isOneClass = std::ranges::max(subclusterClassSizes) == getSize(subcluster);
        return isOneClass && !isClassMinority(subclusterClassSizes, clusterClassSizes);
      });
    }
  };

  std::vector<Cluster> clusters;
  for (int sample = 0; sample < n; ++sample) clusters.push_back({{sample}});
  boost::disjoint_sets_with_storage<> disjointSets(n);
  for (const auto& [distance, from, to] : tree) {
    Cluster merged = std::move(clusters[disjointSets.find_set(from)]);
    Cluster otherCluster = std::move(clusters[disjointSets.find_set(to)]);
    markIfTight(merged, distance);
    markIfTight(otherCluster, distance);
    merged.height = distance;
    std::ranges::copy(otherCluster.samples, std::back_inserter(merged.samples));
    std::ranges::move(otherCluster.tightSubclusters, std::back_inserter(merged.tightSubclusters));
    disjointSets.union_set(from, to);
    clusters[disjointSets.find_set(from)] = std::move(merged);
  }
  std::vector<SampleIndices> sets = std::move(clusters[disjointSets.find_set(0)].tightSubclusters);
  for (SampleIndices& set : sets) std::ranges::sort(set);
  std::ranges::sort(sets);
  return sets;
}

}  // namespace

std::vector<SampleIndices> findReplicateSets(const Matrix& values, const Design& design) {
  Eigen::MatrixXd points =
      selectVariableGenes(values, kComparedGeneCount, getGeneCount(values) / kSearchedGeneCount + 1);
  // Among a handful of genes, even equal values prove nothing.
  if (points.cols() < 10 || points.rows() < 2) return {};
  // A brighter array of the same specimen is still a replicate.
  points.colwise() -= points.rowwise().mean();
  const std::vector<Edge> tree = buildSpanningTree(points);
  if (points.cols() < kMinSimilarityGeneCount) return findTightClusters(tree, design, kExactCopyRatio);

  std::vector<SampleIndices> sets = findTightClusters(tree, design, kLenientDistanceRatio);
  size_t coveredCount = 0;
  for (const SampleIndices& set : sets) coveredCount += set.size();
  const bool isReplicatedDesign = sets.size() >= kMinReplicateSetCount &&
                                  static_cast<double>(coveredCount) >= kMinCoveredFraction * getSampleCount(values);
  return isReplicatedDesign ? sets : findTightClusters(tree, design, kStrictDistanceRatio);
}

}  // namespace monogene

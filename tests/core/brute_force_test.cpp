// Compares the searches that have no reference implementation with brute force.
#include <set>

#include "base/order.hpp"
#include "classify/rules.hpp"
#include "gene/entropy_cutoff.hpp"
#include "pairs/pair_search.hpp"
#include "select/catalogue.hpp"
#include "select/t_test.hpp"
#include "studies.hpp"

namespace monogene {
namespace {

/// The best `pairCount` disjoint pairs, as (first gene, second gene, the class predicted if first < second).
std::vector<std::array<int, 3>> findPairsByBruteForce(const TrainingSet& training, int pairCount) {
  std::vector<int> genes = makeIndexRange(training.geneCount());
  std::erase_if(genes, [&](int gene) { return training.copyValues({&gene, 1}).hasNaN(); });
  Matrix ranks = training.copyValues(genes);
  for (auto sample : ranks.colwise()) std::ranges::copy(computeMidRanks(toStdVector(sample)), sample.begin());
  const std::vector<int> classSizes = countClassSizes(training.copyDesign(), makeIndexRange(training.size()));
  const int geneCount = getSize(genes);
  const int sampleCount = training.size();
  const Eigen::MatrixXd ranksByGene = ranks.transpose();
  std::vector<double> sampleWeights;
  for (int k = 0; k < sampleCount; ++k)
    sampleWeights.push_back(training.label(k) == 0 ? classSizes[1] : -classSizes[0]);

  std::vector<std::array<int, 3>> pairs;
  std::vector<char> usedFlags(geneCount);
  // Tests are compiled without optimisation, so the loops use pointers instead of Eigen's accessors.
  const double* rankValues = ranksByGene.data();
  const double* weights = sampleWeights.data();
  char* isUsed = usedFlags.data();
  while (getSize(pairs) < pairCount) {
    double maxScore = -1;
    double maxRankDifference = 0;
    std::array<int, 3> topPair{};
    for (int i = 0; i < geneCount; ++i) {
      for (int j = i + 1; j < geneCount; ++j) {
        if (isUsed[i] || isUsed[j]) continue;
        double score = 0;
        double rankDifference = 0;
        for (int k = 0; k < sampleCount; ++k) {
          const double difference = rankValues[i * sampleCount + k] - rankValues[j * sampleCount + k];
          score += weights[k] * (static_cast<int>(difference < 0) - static_cast<int>(difference > 0));
          rankDifference += weights[k] * difference;
        }
        if (std::abs(score) < maxScore) continue;
        if (std::abs(score) == maxScore && std::abs(rankDifference) <= maxRankDifference) continue;
        maxScore = std::abs(score);
        maxRankDifference = std::abs(rankDifference);
        topPair = {i, j, score > 0 ? 0 : 1};
      }
    }
    if (maxScore < 0) break;
    isUsed[topPair[0]] = isUsed[topPair[1]] = 1;
    pairs.push_back({genes[topPair[0]], genes[topPair[1]], topPair[2]});
  }
  return pairs;
}

TEST(BruteForce, TopScoringPairs) {
  for (Seed seed = 0; seed < 24; ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.classCount = 2;
    parameters.missingFraction /= 10;
    // More genes than fit in one block of the pair scan.
    if (seed == 0) parameters = {.geneCount = 540, .sampleCount = 12, .effectSize = 0};
    const TestStudy study(parameters, seed);
    const Folds folds = study.createFolds({.kind = seed % 2 == 0 ? SchemeKind::loocv : SchemeKind::kfold});
    const auto pairsByFold = findTopPairs(study.values, folds, 3);
    for (size_t foldIndex = 0; foldIndex < folds.size(); foldIndex += seed == 0 ? 100 : 3) {
      std::vector<std::array<int, 3>> pairs;
      for (const auto [first, second, classIfFirstLower] : pairsByFold[foldIndex])
        pairs.push_back({first, second, classIfFirstLower});
      ASSERT_EQ(pairs, findPairsByBruteForce(folds[foldIndex].getTrainingSet(study.values), 3))
          << "seed " << seed << ", fold " << foldIndex;
    }
  }
}

// The gene means differ widely, so that most pairs have the same order in every sample and the search prunes them.
TEST(BruteForce, TopScoringPairsWithWidelySeparatedGenes) {
  for (Seed seed = 0; seed < 4; ++seed) {
    TestStudy study({.geneCount = 800,
                     .sampleCount = 15 + 4 * static_cast<int>(seed),
                     .effectSize = 0.5 * seed,
                     .hasTies = seed == 2},
                    seed);
    for (int gene = 0; gene < study.values.rows(); ++gene) study.values.row(gene).array() += gene * 37 % 23;
    Folds folds = study.createFolds({});
    std::ranges::move(makeFolds(Scheme{.kind = SchemeKind::kfold, .repeatCount = 1}.makeSplits(
                                    study.design, seed, folds.front().split->pool),
                                folds.front().design),
                      std::back_inserter(folds));
    const auto pairsByFold = findTopPairs(study.values, folds, 2);
    for (const size_t foldIndex : {static_cast<size_t>(seed), folds.size() - 1}) {
      std::vector<std::array<int, 3>> pairs;
      for (const auto [first, second, classIfFirstLower] : pairsByFold[foldIndex])
        pairs.push_back({first, second, classIfFirstLower});
      ASSERT_EQ(pairs, findPairsByBruteForce(folds[foldIndex].getTrainingSet(study.values), 2))
          << "seed " << seed << ", fold " << foldIndex;
    }
  }
}

TEST(BruteForce, ArgsortAndSelectionMatchStableSort) {
  for (Seed seed = 0; seed < 12; ++seed) {
    const TestStudy study(
        {.geneCount = 3000, .sampleCount = 4, .hasTies = seed % 3 == 0, .hasDegenerateGenes = seed % 2 == 0}, seed);
    std::vector<double> values = toStdVector(study.values.col(0));
    // Includes values that differ only in their last digits, and a periodic pattern that biases strided sampling.
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = seed % 4 == 1 ? 1 + 1e-12 * values[i] : values[i] + 9.0 * (seed == 2 && i % 11 == 0);
    std::vector<int> order = makeIndexRange(getSize(values));
    std::ranges::stable_sort(order, {}, [&](int i) { return values[i]; });
    ASSERT_EQ(argsort(values), order) << "seed " << seed;
    for (const int rank : {0, 7, 1499, 2700, 2998}) {
      std::vector<double> copy = values;
      ASSERT_EQ(selectNthAndNext(copy, rank), std::pair(values[order[rank]], values[order[rank + 1]]))
          << "seed " << seed;
    }
  }
}

TEST(BruteForce, CutoffMinimisesEntropy) {
  for (Seed seed = 0; seed < 40; ++seed) {
    const TestStudy study({.geneCount = 1, .effectSize = 1, .hasTies = seed % 2 == 0}, seed);
    const auto computeEntropy = [&](double cutoff) {
      Eigen::Array22d counts = Eigen::Array22d::Zero();
      for (const int sampleIndex : study.allSamples)
        ++counts(study.values(0, sampleIndex) <= cutoff ? 0 : 1, study.design.classLabels[sampleIndex]);
      const Eigen::Array22d fractions = counts.colwise() / counts.rowwise().sum();
      return -(counts > 0).select(counts * fractions.log2(), 0).sum() / counts.sum();
    };
    const double minEntropy = computeEntropy(study.createMethod("sgc-t")->fit(study.getTrainingSet()).cutoff);
    for (const double value : study.values.row(0))
      EXPECT_GE(computeEntropy(value), minEntropy - 1e-12) << "seed " << seed;
  }
}

/// Conditions as (gene, exclusive lower bound, inclusive upper bound).
using Itemset = std::set<std::tuple<int, double, double>>;

/// The class of the samples that satisfy all of `itemset`, or −1 if there are none or their classes differ.
int findPureClass(const TestStudy& study, const Itemset& itemset) {
  std::set<int> classes;
  for (const int sampleIndex : study.allSamples) {
    const auto isSatisfied = [&](const auto& item) {
      const auto [gene, lowerBound, upperBound] = item;
      return study.values(gene, sampleIndex) > lowerBound && study.values(gene, sampleIndex) <= upperBound;
    };
    if (std::ranges::all_of(itemset, isSatisfied)) classes.insert(study.design.classLabels[sampleIndex]);
  }
  return classes.size() == 1 ? *classes.begin() : -1;
}

/// The minimal pure itemsets of at most 4 conditions.
std::set<Itemset> findPatternsByBruteForce(const TestStudy& study) {
  std::set<Itemset> itemsets{{}};
  for (const DiscreteGene& gene : discretiseGenes({study.values, study.design})) {
    for (const Itemset& subset : std::set(itemsets)) {
      for (int interval = 0; subset.size() < 4 && interval < gene.discretisation.size(); ++interval) {
        Itemset superset = subset;
        superset.emplace(gene.gene, gene.makeCondition(interval).lowerBound, gene.makeCondition(interval).upperBound);
        itemsets.insert(superset);
      }
    }
  }
  std::erase_if(itemsets, [&](const Itemset& itemset) { return findPureClass(study, itemset) < 0; });
  const std::set<Itemset> pureItemsets = itemsets;
  std::erase_if(itemsets, [&](const Itemset& itemset) {
    return std::ranges::any_of(pureItemsets, [&](const Itemset& pureItemset) {
      return pureItemset != itemset && std::ranges::includes(itemset, pureItemset);
    });
  });
  return itemsets;
}

TEST(BruteForce, EmergingPatterns) {
  for (Seed seed = 0; seed < 6; ++seed) {
    const TestStudy study(
        {.geneCount = 7, .sampleCount = 70, .classCount = 2 + static_cast<int>(seed % 2), .effectSize = 1.4}, seed);
    const Json savedModel = study.createMethod("ep")->fit(study.getTrainingSet()).model->save();
    std::set<Itemset> patterns;
    for (const IntervalRule& rule : RuleSet::load(savedModel.at("model"), {7, study.design.classCount}).rules) {
      Itemset itemset;
      for (const auto [gene, lowerBound, upperBound] : rule.conditions)
        itemset.emplace(savedModel.at("genes")[gene], lowerBound, upperBound);
      EXPECT_EQ(rule.label, findPureClass(study, itemset));
      patterns.insert(itemset);
    }
    EXPECT_FALSE(patterns.empty());
    EXPECT_EQ(patterns, findPatternsByBruteForce(study)) << "seed " << seed;
  }
}

TEST(BruteForce, DldaAndCentroidMatchTheirFormulas) {
  const TestStudy study({.geneCount = 15}, 1);
  const Eigen::ArrayXd newSample = TestStudy({.geneCount = 15}, 2).values.col(0);
  std::array<SampleIndices, 2> samplesByClass;
  for (const int sample : study.allSamples) samplesByClass[study.design.classLabels[sample]].push_back(sample);
  Eigen::ArrayXXd means(15, 2);
  Eigen::ArrayXd variances = Eigen::ArrayXd::Zero(15);
  for (const int label : {0, 1}) {
    const Eigen::ArrayXXd values = study.values(Eigen::placeholders::all, samplesByClass[label]);
    means.col(label) = values.rowwise().mean();
    variances += (values.colwise() - means.col(label)).square().rowwise().sum() / (getSize(study.allSamples) - 2);
  }
  const Eigen::ArrayXd terms = (means.col(0) - means.col(1)) * (newSample - means.rowwise().mean());
  const auto predictMargin = [&](const char* key) {
    return study.createMethod(key)->fit(study.getTrainingSet()).model->predict(Vector(newSample)).classScores[0];
  };
  EXPECT_NEAR(predictMargin("centroid:top=all"), terms.sum(), 1e-9);
  EXPECT_NEAR(predictMargin("dlda:top=all"), (terms / variances).sum(), 1e-9);
}

TEST(BruteForce, GreedyPairsMaximiseProjectedT) {
  for (Seed seed = 0; seed < 10; ++seed) {
    const TestStudy study({.geneCount = 15, .effectSize = 1}, seed);
    const auto computeRowMoments = [&](const Matrix& row) {
      GeneValues gene;
      gene.read({row, study.design, study.allSamples, 0}, 0);
      return computeClassMoments(gene);
    };
    const auto projectGene = [&](int gene) -> Matrix {
      const PerClass<Moments> classes = computeRowMoments(study.values.row(gene));
      return study.values.row(gene) * (classes[0].mean - classes[1].mean) / computeWithinSumOfSquares(classes);
    };
    const Selection pair = makeGreedyPairsSelector()->select(study.getTrainingSet(), {.geneCounts = {2}});
    std::vector<double> scores;
    for (const int gene : makeIndexRange(15)) {
      scores.push_back(gene == pair.bestGene
                           ? 0
                           : computePooledTest(computeRowMoments(projectGene(pair.bestGene) + projectGene(gene))).f);
    }
    EXPECT_EQ(pair.bestGene, makeTTest({})->select(study.getTrainingSet(), {.geneCounts = {1}}).bestGene);
    EXPECT_EQ(pair.genes[0] + pair.genes[1] - pair.bestGene, argmax(scores)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace monogene

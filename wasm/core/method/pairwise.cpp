#include "method/pairwise.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "method/grid_accumulator.hpp"
#include "method/pipeline.hpp"
#include "select/class_pair_screen.hpp"

namespace monogene {
namespace {

/// Majority vote over `pairLabels`, one for each of `pairs`. Tied classes are ranked by their votes against each other;
/// a second tie gives no prediction. A class's score is its number of votes plus one.
Prediction tallyVotes(std::span<const int> pairLabels, std::span<const ClassPair> pairs) {
  const int classCount = pairs.back()[1] + 1;
  std::vector<int> votes(classCount, 1);
  for (size_t pairIndex = 0; pairIndex < pairs.size(); ++pairIndex) {
    if (pairLabels[pairIndex] != Prediction::kNone) ++votes[pairs[pairIndex][pairLabels[pairIndex]]];
  }
  Prediction prediction{argmax(votes), {votes.begin(), votes.end()}};
  const int maxVoteCount = votes[prediction.label];
  if (std::ranges::count(votes, maxVoteCount) == 1) return prediction;
  std::vector<int> tieBreakVotes(classCount);
  for (size_t pairIndex = 0; pairIndex < pairs.size(); ++pairIndex) {
    const ClassPair& pair = pairs[pairIndex];
    if (votes[pair[0]] == maxVoteCount && votes[pair[1]] == maxVoteCount && pairLabels[pairIndex] != Prediction::kNone)
      ++tieBreakVotes[pair[pairLabels[pairIndex]]];
  }
  const int label = argmax(tieBreakVotes);
  prediction.label = std::ranges::count(tieBreakVotes, tieBreakVotes[label]) == 1 ? label : Prediction::kNone;
  return prediction;
}

class VoteModel : public Model {
 public:
  VoteModel(std::vector<ModelPtr> members, int classCount)
      : members_(std::move(members)), pairs_(listClassPairs(classCount)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override { return predictWithCovariates(sample, {}); }
  [[nodiscard]] Prediction predictWithCovariates(const Sample& sample,
                                                 std::span<const double> covariates) const override {
    std::vector<int> pairLabels;
    for (const ModelPtr& member : members_)
      pairLabels.push_back(member->predictWithCovariates(sample, covariates).label);
    return tallyVotes(pairLabels, pairs_);
  }

  [[nodiscard]] Json save() const override {
    Json members = Json::array();
    for (const ClassPair& pair : pairs_)
      members.push_back({{"classes", pair}, {"model", members_[members.size()]->save()}});
    return {{"kind", "vote"}, {"members", std::move(members)}};
  }

 private:
  std::vector<ModelPtr> members_;
  std::vector<ClassPair> pairs_;
};

/// Merges one method's results on the folds of a `PairFolds` into those of the multiclass folds.
class VoteCollector {
 public:
  /// `pairFolds` and `pairResults`, which has one element for each of its folds, must outlive the collector.
  VoteCollector(const PairFolds& pairFolds, const FoldResults& pairResults, int geneCount)
      : pairFolds_(pairFolds),
        pairResults_(pairResults),
        nextPredictionIndices_(pairResults.size()),
        lastFoldByGene_(geneCount, -1) {}

  /// The result of `fold`, which must be the next multiclass fold. A gene or tuned setting counts once, and the tie
  /// count is the maximum over the pairs.
  [[gnu::noinline]] FoldResult collectNext(const Fold& fold) {
    const size_t pairCount = pairFolds_.pairs.size();
    const size_t testCount = fold.split->test.size();
    FoldResult result;
    std::vector<ModelPtr> models;
    std::vector<std::string> tunedSettings;
    genes_.clear();
    labels_.resize(testCount * pairCount);
    for (size_t pairIndex = 0; pairIndex < pairCount; ++pairIndex) {
      const int pairFoldIndex = pairFolds_.foldIndices[foldIndex_ * pairCount + pairIndex];
      const FoldResult& member = pairResults_[pairFoldIndex];
      for (const int gene : member.genes) {
        if (std::exchange(lastFoldByGene_[gene], foldIndex_) != foldIndex_) genes_.push_back(gene);
      }
      result.usedFallback = result.usedFallback || member.usedFallback;
      result.tiedCount = std::max(result.tiedCount, member.tiedCount);
      if (!member.tunedSetting.empty() && std::ranges::count(tunedSettings, member.tunedSetting) == 0) {
        result.tunedSetting += (tunedSettings.empty() ? "" : " or ") + member.tunedSetting;
        tunedSettings.push_back(member.tunedSetting);
      }
      if (member.model) models.push_back(member.model);
      for (size_t i = 0; i < testCount; ++i)
        labels_[i * pairCount + pairIndex] = member.predictions[nextPredictionIndices_[pairFoldIndex]++].label;
    }
    result.setGenes(genes_, fold.shouldListAllGenes);
    std::ranges::sort(result.genes);
    if (!models.empty()) result.model = makeVoteModel(std::move(models), fold.design->classCount);
    for (size_t i = 0; i < testCount; ++i)
      result.predictions.push_back(tallyVotes(std::span(labels_).subspan(i * pairCount, pairCount), pairFolds_.pairs));
    ++foldIndex_;
    return result;
  }

 private:
  const PairFolds& pairFolds_;
  const FoldResults& pairResults_;
  int foldIndex_ = 0;
  std::vector<int> nextPredictionIndices_;
  /// For each gene, the last multiclass fold that used it.
  std::vector<int> lastFoldByGene_;
  std::vector<int> genes_;
  /// The current fold's test samples × pairs, row-major.
  std::vector<int> labels_;
};

/// The votes that `fold` casts, counting the fit of each pair as one.
size_t countVotes(const Fold& fold) {
  return (fold.split->test.size() + 1) * fold.design->classCount * (fold.design->classCount - 1) / 2;
}

/// The number of leading `folds` that cast about `maxVoteCount` votes. It does not divide a fold set without need.
size_t chooseBatchSize(FoldSpan folds, size_t maxVoteCount) {
  size_t lastFoldSetStart = 0;
  for (size_t size = 1, voteCount = countVotes(folds.front()); size < folds.size(); ++size) {
    if (!folds[size].sharesPool(folds[size - 1])) lastFoldSetStart = size;
    voteCount += countVotes(folds[size]);
    if (voteCount > maxVoteCount) return 2 * lastFoldSetStart > size ? lastFoldSetStart : size;
  }
  return folds.size();
}

/// Approximately the peak memory of validating `pairFolds`, whose results are `resultsByMethod`.
size_t estimateBytes(const PairFolds& pairFolds, const std::vector<FoldResults>& resultsByMethod) {
  // A fold's split, candidate set and selection.
  constexpr size_t kBytesPerFold = 400;
  constexpr size_t kGeneListCopyCount = 3;
  size_t byteCount = 0;
  for (const Fold& fold : pairFolds.folds)
    byteCount += kBytesPerFold + sizeof(int) * (fold.split->leftOut.size() + fold.split->test.size());
  for (const FoldResults& results : resultsByMethod) {
    for (const FoldResult& result : results)
      byteCount += sizeof(FoldResult) + sizeof(Prediction) * result.predictions.size() +
                   kGeneListCopyCount * sizeof(int) * result.geneCount;
  }
  return byteCount;
}

std::vector<FoldResults> validateByVoting(const PairValidation& pairValidation, const Matrix& values, FoldSpan folds) {
  std::vector<FoldResults> resultsByMethod;
  ProgressScope progress(getSize(folds));
  size_t batchSize = chooseBatchSize(folds.first(std::min(folds.size(), kInitialVoteBatchSize)), kInitialVoteCount);
  while (true) {
    const FoldSpan batch = folds.first(batchSize);
    const PairFolds pairFolds(batch, pairValidation.ignoresSeed);
    std::vector<FoldResults> pairResultsByMethod;
    progress.runSteps(getSize(batch), [&] { pairResultsByMethod = pairValidation.validate(values, pairFolds); });
    resultsByMethod.resize(pairResultsByMethod.size());
    for (size_t methodIndex = 0; methodIndex < resultsByMethod.size(); ++methodIndex) {
      VoteCollector collector(pairFolds, pairResultsByMethod[methodIndex], getGeneCount(values));
      for (const Fold& fold : batch) resultsByMethod[methodIndex].push_back(collector.collectNext(fold));
    }
    folds = folds.subspan(batchSize);
    if (folds.empty()) return resultsByMethod;
    size_t voteCount = 0;
    for (const Fold& fold : batch) voteCount += countVotes(fold);
    batchSize =
        chooseBatchSize(folds, kMaxVoteBytesPerBatch / (estimateBytes(pairFolds, pairResultsByMethod) / voteCount + 1));
  }
}

/// `validateGrid` on `pairFolds.folds`, with a gene selection that shares work among the pairs of classes.
std::vector<FoldResults> validateClassPairGrid(const Selector& selector, const SelectionCutoff& selectionCutoff,
                                               std::span<const ClassifierPtr> classifiers, const Matrix& values,
                                               const PairFolds& pairFolds) {
  const Folds& folds = pairFolds.folds;
  const auto* ranker = dynamic_cast<const ClassPairRanker*>(&selector);
  if (ranker == nullptr || !ClassPairRanker::isPairScreenFaster(values, pairFolds, selectionCutoff))
    return validateGrid(selector, selectionCutoff, classifiers, values, folds);
  ProgressScope progress(2.0 * getSize(folds));
  std::vector<Selection> selections;
  progress.runSteps(getSize(folds),
                    [&] { selections = ranker->selectPerClassPair(values, pairFolds, selectionCutoff); });
  GridAccumulator grid(classifiers, values, selectionCutoff.getCutoffCount(), folds.size());
  for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex, progress.advance())
    grid.addFold(folds[foldIndex], std::exchange(selections[foldIndex], {}));
  return std::move(grid).takeResults();
}

class PairwiseMethod : public Method {
 public:
  PairwiseMethod(MethodPtr binaryMethod, PairValidation pairValidation)
      : binaryMethod_(std::move(binaryMethod)), pairValidation_(std::move(pairValidation)) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    const Matrix values = training.copyValues(makeIndexRange(training.geneCount()));
    const Fold fullFold{std::make_shared<Design>(training.copyDesign()),
                        makeFullSplit(makeIndexRange(training.size()), {}, training.seed()), true};
    const PairFolds pairFolds({&fullFold, 1}, false);
    FoldResults members;
    for (const Fold& fold : pairFolds.folds) members.push_back(refit(*binaryMethod_, values, fold));
    return VoteCollector(pairFolds, members, training.geneCount()).collectNext(fullFold);
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    return std::move(validateByVoting(pairValidation_, values, folds).front());
  }

 private:
  MethodPtr binaryMethod_;
  PairValidation pairValidation_;
};

}  // namespace

PairValidation makePairValidation(JointValidation validateJointly, bool ignoresSeed) {
  return {[validateJointly = std::move(validateJointly)](const Matrix& values, const PairFolds& pairFolds) {
            return validateJointly(values, pairFolds.folds);
          },
          ignoresSeed};
}

PairValidation makePipelinePairValidation(SelectorPtr selector, SelectionCutoff selectionCutoff,
                                          ClassifierPtr classifier) {
  return {[selector = std::move(selector), selectionCutoff = std::move(selectionCutoff),
           classifier = std::move(classifier)](const Matrix& values, const PairFolds& pairFolds) {
            return validateClassPairGrid(*selector, selectionCutoff, {&classifier, 1}, values, pairFolds);
          },
          true};
}

MethodPtr makePairwiseMethod(MethodPtr binaryMethod, PairValidation pairValidation) {
  return std::make_shared<PairwiseMethod>(std::move(binaryMethod), std::move(pairValidation));
}

JointValidation makePairwiseValidation(PairValidation pairValidation) {
  return [pairValidation = std::move(pairValidation)](const Matrix& values, FoldSpan folds) {
    return validateByVoting(pairValidation, values, folds);
  };
}

ModelPtr makeVoteModel(std::vector<ModelPtr> members, int classCount) {
  ModelShape::require(getSize(members) == classCount * (classCount - 1) / 2);
  return std::make_shared<VoteModel>(std::move(members), classCount);
}

}  // namespace monogene

// Prediction by collective likelihood of emerging patterns (Li and Wong 2002).
#include <boost/dynamic_bitset.hpp>

#include "classify/catalogue.hpp"
#include "classify/rules.hpp"

namespace monogene {
namespace {

constexpr int kMaxPatternLength = 4;
constexpr size_t kScoredPatternCount = 20;

/// The rules must be in descending order of frequency.
class PatternsModel : public Model {
 public:
  explicit PatternsModel(RuleSet ruleSet) : ruleSet_(std::move(ruleSet)), topFrequencies_(ruleSet_.classSizes.size()) {
    for (const IntervalRule& rule : ruleSet_.rules) {
      if (topFrequencies_[rule.label].size() < kScoredPatternCount)
        topFrequencies_[rule.label].push_back(rule.correctCount);
    }
  }

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    Vector scores = Vector::Zero(getSize(topFrequencies_));
    std::vector<size_t> matchCounts(topFrequencies_.size());
    for (const IntervalRule& rule : ruleSet_.rules) {
      size_t& matchCount = matchCounts[rule.label];
      if (matchCount < kScoredPatternCount && rule.matches(sample))
        scores[rule.label] += 1.0 * rule.correctCount / topFrequencies_[rule.label][matchCount++];
    }
    Prediction prediction = Prediction::fromClassScores(scores);
    if ((scores.array() >= getTieThreshold(scores.maxCoeff())).count() > 1) prediction.label = Prediction::kNone;
    return prediction;
  }

  [[nodiscard]] Json save() const override { return ruleSet_.save("patterns"); }

 private:
  RuleSet ruleSet_;
  std::vector<std::vector<int>> topFrequencies_;
};

using SampleBitset = boost::dynamic_bitset<std::uint64_t>;

/// Finds the minimal sets of items that occur in one class only, by a depth-first search.
class PatternMiner {
 public:
  explicit PatternMiner(const Features& features)
      : classLabels_(features.design.classLabels),
        samplesByClass_(features.design.classCount, SampleBitset(features.size())) {
    for (int sample = 0; sample < features.size(); ++sample) samplesByClass_[classLabels_[sample]].set(sample);
    for (const DiscreteGene& gene : discretiseGenes(features)) {
      for (int interval = 0; interval < gene.discretisation.size(); ++interval) {
        Item& item = items_.emplace_back(gene.makeCondition(interval), SampleBitset(features.size()));
        for (int sample = 0; sample < features.size(); ++sample)
          item.cover[sample] = gene.intervalIndices[sample] == interval;
      }
    }
    covers_.assign(kMaxPatternLength + 1, SampleBitset(features.size()).set());
  }

  std::vector<IntervalRule> minePatterns() && {
    extendPattern(0);
    std::ranges::stable_sort(patterns_, std::greater(), &IntervalRule::correctCount);
    return std::move(patterns_);
  }

 private:
  struct Item {
    Condition condition;
    SampleBitset cover;
  };

  [[nodiscard]] bool isPure(const SampleBitset& cover) const {
    return cover.is_subset_of(samplesByClass_[classLabels_[cover.find_first()]]);
  }

  /// Whether no subset that omits one item is pure. The subset without the last item is already known to be impure.
  bool isMinimal() {
    for (size_t skippedIndex = 0; skippedIndex + 1 < currentItems_.size(); ++skippedIndex) {
      scratch_ = covers_[skippedIndex];
      for (size_t i = skippedIndex + 1; i < currentItems_.size(); ++i) scratch_ &= items_[currentItems_[i]].cover;
      if (isPure(scratch_)) return false;
    }
    return true;
  }

  // Two intervals of one gene are disjoint, so no pattern contains both.
  void extendPattern(size_t firstItem) {
    const size_t depth = currentItems_.size();
    for (size_t item = firstItem; item < items_.size(); ++item) {
      SampleBitset& cover = covers_[depth + 1];
      cover = covers_[depth];
      cover &= items_[item].cover;
      if (cover.none()) continue;
      currentItems_.push_back(item);
      if (!isPure(cover)) {
        if (depth + 1 < kMaxPatternLength) extendPattern(item + 1);
      } else if (isMinimal()) {
        const auto supportCount = static_cast<int>(cover.count());
        IntervalRule& rule = patterns_.emplace_back(std::vector<Condition>(), classLabels_[cover.find_first()],
                                                    supportCount, supportCount);
        for (const size_t itemIndex : currentItems_) rule.conditions.push_back(items_[itemIndex].condition);
      }
      currentItems_.pop_back();
    }
  }

  const std::vector<int>& classLabels_;
  std::vector<SampleBitset> samplesByClass_;
  std::vector<Item> items_;
  std::vector<size_t> currentItems_;
  /// Element d holds the samples that match the first d of `currentItems_`.
  std::vector<SampleBitset> covers_;
  SampleBitset scratch_;
  std::vector<IntervalRule> patterns_;
};

class EmergingPatterns : public Classifier {
 public:
  [[nodiscard]] FitResult fit(const Features& features) const override {
    RuleSet ruleSet{PatternMiner(features).minePatterns(),
                    countClassSizes(features.design, makeIndexRange(features.size()))};
    GeneIndices usedGenes = ruleSet.compactGeneIndices();
    return {std::make_shared<PatternsModel>(std::move(ruleSet)), std::move(usedGenes)};
  }
  [[nodiscard]] bool acceptsMissing() const override { return true; }
};

}  // namespace

ClassifierEntry entries::ep() {
  return {.id = "ep",
          .name = "Emerging patterns",
          .summary = "Short combinations of gene intervals that occur in one class only.",
          .citation =
              "Li and Wong's emerging patterns, as described in the review: Identification of marker genes for cancer "
              "based on microarrays using a computational biology approach.",
          .selector = "info-gain",
          .defaultTop = 20,
          .maxGeneCount = 40,
          .relativeFitCost = 30,
          .cutoffSupport = CutoffSupport::never,
          .make = makeWithoutOptions<EmergingPatterns>};
}

ModelPtr loaders::patterns(const Json& json, const ModelShape& shape) {
  return std::make_shared<PatternsModel>(RuleSet::load(json, shape));
}

}  // namespace monogene

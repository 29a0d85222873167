// The validation schemes of docs/validation.md.
#include <algorithm>
#include <stdexcept>

#include "base/input_error.hpp"
#include "validate/scheme.hpp"

namespace monogene {
namespace {

class LeaveOneOutSplitter : public Splitter {
 public:
  LeaveOneOutSplitter()
      : Splitter({.id = SchemeKind::loocv,
                  .title = "Leave-one-out",
                  .name = "leave-one-out",
                  .isLabelIndependent = true,
                  .leavesOutFew = true}) {}

  [[nodiscard]] Splits makeSplits(const Scheme& /*scheme*/, const Design& design, const SampleIndicesPtr& pool,
                                  Seed seed, int /*repeatIndex*/) const override {
    return makeLeaveOneOutSplits(design, pool, seed);
  }
  [[nodiscard]] std::string describe(const Scheme& /*scheme*/, const Design& design, int splitCount) const override {
    return splitCount < getSize(design.classLabels) ? "leave-one-group-out" : info().name;
  }
};

class KFoldSplitter : public Splitter {
 public:
  KFoldSplitter()
      : Splitter({.id = SchemeKind::kfold,
                  .title = "Repeated k-fold",
                  .name = "k-fold",
                  .estimator = Estimator::crossValidated,
                  .settingNames = {"folds", "repeats"},
                  .defaultRepeatCount = 10,
                  .comparisonRank = 0,
                  .leavesOutFew = true}) {}

  [[nodiscard]] Splits makeSplits(const Scheme& scheme, const Design& design, const SampleIndicesPtr& pool, Seed seed,
                                  int repeatIndex) const override {
    const int foldCount =
        scheme.foldCount ? *scheme.foldCount : std::clamp(getMaxFoldCount(design, *pool), 2, kDefaultFoldCount);
    return makeStratifiedFolds(design, pool, *pool, foldCount, deriveSeed(seed, RandomStream::folds, repeatIndex));
  }
  [[nodiscard]] std::string describe(const Scheme& scheme, const Design& /*design*/, int splitCount) const override {
    return std::to_string(scheme.repeatCount) + " × " +
           std::to_string(std::lround(1.0 * splitCount / scheme.repeatCount)) + "-fold";
  }

 private:
  static constexpr int kDefaultFoldCount = 10;
};

/// Repeated stratified splits that train on a fixed fraction of each class.
class RandomSplitter : public Splitter {
 public:
  RandomSplitter(SchemeKind kind, std::string title, std::string name, double trainingFraction, int comparisonRank)
      : Splitter({.id = kind,
                  .title = std::move(title),
                  .name = std::move(name),
                  .settingNames = {"repeats"},
                  .defaultRepeatCount = 100,
                  .comparisonRank = comparisonRank}),
        trainingFraction_(trainingFraction) {}

  [[nodiscard]] Splits makeSplits(const Scheme& scheme, const Design& design, const SampleIndicesPtr& pool, Seed seed,
                                  int repeatIndex) const override {
    return {makeStratifiedSplit(design, pool, scheme.trainingFraction.value_or(trainingFraction_),
                                deriveSeed(seed, RandomStream::folds, repeatIndex))};
  }
  [[nodiscard]] std::string describe(const Scheme& scheme, const Design& /*design*/,
                                     int /*splitCount*/) const override {
    return std::to_string(scheme.repeatCount) + " " + info().name;
  }

 private:
  double trainingFraction_;
};

/// The one split that a column of the sample sheet defines.
class PredefinedSplitter : public Splitter {
 public:
  PredefinedSplitter()
      : Splitter({.id = SchemeKind::given,
                  .title = "The split in a column",
                  .name = "the given split",
                  .estimator = Estimator::testSet,
                  .settingNames = {"splitColumn"},
                  .isLabelIndependent = true}) {}

  [[nodiscard]] Splits makeSplits(const Scheme& scheme, const Design& /*design*/, const SampleIndicesPtr& pool,
                                  Seed seed, int /*repeatIndex*/) const override {
    const SampleIndices testSamples = scheme.testSamples.value_or(SampleIndices());
    SampleIndices trainingSamples;
    std::ranges::set_difference(*pool, testSamples, std::back_inserter(trainingSamples));
    return {makeSplit(pool, trainingSamples, testSamples, deriveSeed(seed, RandomStream::fit))};
  }
  [[nodiscard]] std::string describe(const Scheme& /*scheme*/, const Design& /*design*/,
                                     int /*splitCount*/) const override {
    return info().name;
  }
};

class BootstrapSplitter : public Splitter {
 public:
  BootstrapSplitter()
      : Splitter({.id = SchemeKind::bootstrap,
                  .title = ".632+ bootstrap",
                  .name = "bootstrap",
                  .estimator = Estimator::bootstrap,
                  .settingNames = {"bootstraps"},
                  .defaultRepeatCount = 200}) {}

  [[nodiscard]] Splits makeSplits(const Scheme& /*scheme*/, const Design& design, const SampleIndicesPtr& pool,
                                  Seed seed, int repeatIndex) const override {
    const Seed repeatSeed = deriveSeed(seed, RandomStream::bootstrap, repeatIndex);
    SplitPtr split = makeBootstrapSplit(design, *pool, repeatSeed);
    for (int redraw = 0; redraw < kMaxRedrawCount && split->test.empty(); ++redraw)
      split = makeBootstrapSplit(design, *pool, deriveSeed(repeatSeed, RandomStream::bootstrap, redraw));
    return {split};
  }
  /// The .632+ correction applies to accuracy only.
  [[nodiscard]] std::string describe(const Scheme& /*scheme*/, const Design& design,
                                     int /*splitCount*/) const override {
    return design.outcome().info().predictsClassLabel ? info().title : "out-of-bag bootstrap";
  }

 private:
  /// A bootstrap sample that leaves no sample out of bag is drawn again, at most this many times.
  static constexpr int kMaxRedrawCount = 100;
};

class LeaveOneCohortOutSplitter : public Splitter {
 public:
  LeaveOneCohortOutSplitter()
      : Splitter({.id = SchemeKind::cohort,
                  .title = "Leave-one-cohort-out",
                  .name = "leave-one-cohort-out",
                  .estimator = Estimator::leftOutStrata,
                  .comparisonRank = 3,
                  .isLabelIndependent = true}) {}

  [[nodiscard]] Splits makeSplits(const Scheme& /*scheme*/, const Design& design, const SampleIndicesPtr& pool,
                                  Seed seed, int /*repeatIndex*/) const override {
    if (design.countStrata() < 2) {
      throw InputError(
          "Leave-one-cohort-out needs at least two cohorts or batches. Open several studies together, or choose the "
          "column that holds the strata.");
    }
    return makeLeaveOneStratumOutSplits(design, pool, seed);
  }
  [[nodiscard]] std::string describe(const Scheme& /*scheme*/, const Design& /*design*/,
                                     int /*splitCount*/) const override {
    return info().name;
  }
};

}  // namespace

const std::vector<std::shared_ptr<const Splitter>>& getSplitters() {
  static const std::vector<std::shared_ptr<const Splitter>> kSplitters{
      std::make_shared<LeaveOneOutSplitter>(),
      std::make_shared<KFoldSplitter>(),
      std::make_shared<RandomSplitter>(SchemeKind::split1, "Half splits", "half splits", 0.5, 2),
      std::make_shared<RandomSplitter>(SchemeKind::split2, "Two-thirds splits", "two-thirds splits", 2.0 / 3, 1),
      std::make_shared<PredefinedSplitter>(),
      std::make_shared<BootstrapSplitter>(),
      std::make_shared<LeaveOneCohortOutSplitter>(),
  };
  return kSplitters;
}

const Splitter& getSplitter(SchemeKind kind) {
  const auto& splitters = getSplitters();
  const auto found = std::ranges::find(splitters, kind, [](const auto& splitter) { return splitter->info().id; });
  if (found == splitters.end()) throw std::logic_error("No splitter is registered for this SchemeKind.");
  return **found;
}

}  // namespace monogene

#pragma once

#include "folds/splitters.hpp"

namespace monogene {

/// The values of `--validation`. Each has a `Splitter` in splitter_registry.cpp.
enum class SchemeKind : std::uint8_t { loocv, kfold, split1, split2, given, bootstrap, cohort };
BOOST_DESCRIBE_ENUM(SchemeKind, loocv, kfold, split1, split2, given, bootstrap, cohort)

/// How held-out predictions are turned into estimates.
enum class Estimator : std::uint8_t {
  /// Point estimates only, because no interval of known coverage exists.
  pooled,
  /// Intervals for the model that is fitted to all samples, calibrated by simulation.
  crossValidated,
  /// Ordinary intervals for one model on independent samples.
  testSet,
  /// Out-of-bag point estimates, and the .632+ accuracy.
  bootstrap,
  /// Ordinary intervals in each left-out stratum, and overall ones that allow for the differences between strata.
  leftOutStrata,
};
BOOST_DESCRIBE_ENUM(Estimator, pooled, crossValidated, testSet, bootstrap, leftOutStrata)

/// The constant properties of a validation scheme. TypeScript reads them from the catalogue.
struct SchemeInfo {
  SchemeKind id{};
  /// As a menu lists it.
  std::string title{};
  /// As a sentence names it.
  std::string name{};
  Estimator estimator = Estimator::pooled;
  /// The settings that it reads: "folds", "repeats", "bootstraps" or "splitColumn".
  std::vector<std::string> settingNames{};
  int defaultRepeatCount = 1;
  /// Methods are compared on the requested scheme with the lowest rank. Absent if it cannot serve for that.
  std::optional<int> comparisonRank{};
  /// Whether the splits stay the same when the labels are permuted.
  bool isLabelIndependent = false;
  /// Whether every training set holds nearly all samples, so that one scan of the data can serve all folds.
  bool leavesOutFew = false;
};
BOOST_DESCRIBE_STRUCT(SchemeInfo, (),
                      (id, title, name, estimator, settingNames, defaultRepeatCount, comparisonRank, leavesOutFew))

/// What a scheme amounts to on one design.
struct SchemePlan {
  /// Such as "10 × 10-fold".
  std::string name{};
  int splitCount = 0;
};
BOOST_DESCRIBE_STRUCT(SchemePlan, (), (name, splitCount))

/// A validation scheme with its parameters. All methods of a run share its splits.
struct Scheme {
  SchemeKind kind = SchemeKind::loocv;
  /// By default ten, or fewer if a class is smaller.
  std::optional<int> foldCount{};
  int repeatCount = 1;
  /// The test samples of a given split, in ascending order.
  std::optional<SampleIndices> testSamples{};
  /// The fraction that a random split trains on, in place of its kind's default.
  std::optional<double> trainingFraction{};

  /// All splits of `design`, repeat after repeat. `pool`, if given, lists every sample; two schemes that share it can
  /// share work.
  [[nodiscard]] Splits makeSplits(const Design& design, Seed seed, SampleIndicesPtr pool = nullptr) const;
  /// Throws an input error, which names classes by `classNames`, if some split could not be fitted or tested.
  [[nodiscard]] SchemePlan makePlan(const Design& design, const std::vector<std::string>& classNames, Seed seed) const;
};
BOOST_DESCRIBE_STRUCT(Scheme, (), (kind, foldCount, repeatCount, testSamples, trainingFraction))

/// One kind of validation scheme.
class Splitter {
 public:
  explicit Splitter(SchemeInfo info) : info_(std::move(info)) {}
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  virtual ~Splitter() = default;

  [[nodiscard]] const SchemeInfo& info() const { return info_; }

  /// The splits of repeat `repeatIndex`, which divide the samples in `pool` and keep each group on one side. `seed` is
  /// that of the whole run.
  [[nodiscard]] virtual Splits makeSplits(const Scheme& scheme, const Design& design, const SampleIndicesPtr& pool,
                                          Seed seed, int repeatIndex) const = 0;
  /// The name of a validation of `design` that has `splitCount` splits in all.
  [[nodiscard]] virtual std::string describe(const Scheme& scheme, const Design& design, int splitCount) const = 0;

 private:
  SchemeInfo info_;
};

/// Every scheme, in display order.
const std::vector<std::shared_ptr<const Splitter>>& getSplitters();

/// The registered splitter of `kind`.
const Splitter& getSplitter(SchemeKind kind);

}  // namespace monogene

#pragma once

#include <memory>
#include <span>

#include "base/record.hpp"

namespace monogene {

struct Design;
class LikelihoodModel;

enum class OutcomeKind : std::uint8_t { classes, survival };
BOOST_DESCRIBE_ENUM(OutcomeKind, classes, survival)

/// The constant properties of a kind of outcome. TypeScript reads them from the catalogue.
struct OutcomeInfo {
  OutcomeKind id = OutcomeKind::classes;
  /// Whether a prediction names the sample's own class label, so that it is either correct or incorrect.
  bool predictsClassLabel = true;
  /// A training set needs samples of every class label from this one on. Survival needs no censored sample.
  int firstRequiredClass = 0;
  /// The id of the selector that gives each gene a p-value by default.
  std::string defaultSelector{};
  /// The rest of the error message for a method that was written for another outcome, after the method's name.
  std::string unsuitableMethodMessage{};
};
BOOST_DESCRIBE_STRUCT(OutcomeInfo, (), (id, predictsClassLabel, firstRequiredClass, defaultSelector))

/// Counts of held-out predictions, from which a `Scorer` computes its score. The outcome defines what a tally covers.
struct Tally {
  int predictionCount = 0;
  int hitCount = 0;
};

/// The part of a kind of outcome that fitting depends on. `Outcome`, in outcomes/, adds the statistics that are
/// reported.
class OutcomeModel {
 public:
  OutcomeModel() = default;
  OutcomeModel(const OutcomeModel&) = delete;
  OutcomeModel& operator=(const OutcomeModel&) = delete;
  virtual ~OutcomeModel() = default;

  [[nodiscard]] virtual const OutcomeInfo& info() const = 0;

  /// The number of tallies that scoring predictions on `design` needs.
  [[nodiscard]] virtual int countTallies(const Design& design) const = 0;
  /// Adds `predictedLabel`, the prediction for the sample at `sampleIndex`, to `tallies`.
  virtual void addPrediction(const Design& design, int sampleIndex, int predictedLabel,
                             std::span<Tally> tallies) const = 0;
  /// The score of the tallied predictions, from 0 to 1. Higher is better, and guessing gives chance level.
  [[nodiscard]] virtual double computeScore(const Design& design, std::span<const Tally> tallies) const = 0;

  /// The regression likelihood of the outcome in `design`, which must outlive the result.
  [[nodiscard]] virtual std::shared_ptr<const LikelihoodModel> makeLikelihood(const Design& design) const = 0;
};

/// The implementation of `kind`, as registered in outcomes/outcome.cpp.
const OutcomeModel& getOutcomeModel(OutcomeKind kind);

}  // namespace monogene

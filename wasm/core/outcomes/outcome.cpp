#include "outcomes/outcome.hpp"

namespace monogene {

const Outcome& getOutcome(OutcomeKind kind) {
  switch (kind) {
    case OutcomeKind::classes: return getClassOutcome();
    case OutcomeKind::survival: return getSurvivalOutcome();
  }
  throw std::invalid_argument("kind is not an OutcomeKind");
}

const OutcomeModel& getOutcomeModel(OutcomeKind kind) { return getOutcome(kind); }

}  // namespace monogene

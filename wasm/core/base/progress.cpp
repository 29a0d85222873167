#include "base/progress.hpp"

#include <algorithm>
#include <utility>

namespace monogene {
namespace {

constexpr double kMinReportedIncrement = 0.004;

struct ProgressTracker {
  ProgressScope* currentScope = nullptr;
  double reportedPosition = 0;
  std::function<void(double)> listener;
};

ProgressTracker& getProgressTracker() {
  static ProgressTracker instance;
  return instance;
}

}  // namespace

ProgressScope::ProgressScope(double totalStepCount)
    : parent_(std::exchange(getProgressTracker().currentScope, this)),
      position_(parent_ ? parent_->position_ : 0),
      stepSize_((parent_ ? parent_->stepSize_ * parent_->activeStepCount_ : 1) / std::max(totalStepCount, 1.0)) {
  if (!parent_) getProgressTracker().reportedPosition = 0;
}

ProgressScope::~ProgressScope() { getProgressTracker().currentScope = parent_; }

void ProgressScope::advance(double stepCount) {
  position_ += stepCount * stepSize_;
  ProgressTracker& tracker = getProgressTracker();
  if (position_ < tracker.reportedPosition + kMinReportedIncrement || !tracker.listener) return;
  tracker.reportedPosition = position_;
  tracker.listener(std::min(position_, 1.0));
}

void setProgressListener(std::function<void(double)> listener) { getProgressTracker().listener = std::move(listener); }

}  // namespace monogene

#pragma once

#include <functional>

namespace monogene {

/// Reports the progress of a task of `totalStepCount` equal steps. Scopes nest: an inner scope subdivides the current
/// step of the enclosing one.
class ProgressScope {
 public:
  explicit ProgressScope(double totalStepCount);
  ~ProgressScope();
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;

  /// Marks `stepCount` more steps as complete.
  void advance(double stepCount = 1);

  /// Runs `task`, whose nested scopes subdivide the next `stepCount` steps, and then advances by `stepCount`.
  template <class Task>
  void runSteps(double stepCount, Task task) {
    activeStepCount_ = stepCount;
    task();
    activeStepCount_ = 1;
    advance(stepCount);
  }

 private:
  ProgressScope* parent_;
  double position_;
  double stepSize_;
  double activeStepCount_ = 1;
};

/// Sets the global callback that receives the completed fraction, from 0 to 1, of the outermost scope.
void setProgressListener(std::function<void(double)> listener);

}  // namespace monogene

#include "gene/class_moment_downdater.hpp"

namespace monogene {

bool ClassMomentDowndater::isWorthwhile(const Fold& fold) {
  constexpr int kMinSavedSampleCount = 40;
  const int leftOutCount = getSize(fold.split->leftOut);
  return leftOutCount > 0 && fold.split->trainingSize() >= 3 * leftOutCount + kMinSavedSampleCount;
}

std::optional<ClassMomentDowndater::ClassMoments> ClassMomentDowndater::downdate(std::span<const double> row,
                                                                                 const ClassMoments& poolMoments,
                                                                                 const Fold& fold) {
  std::array<MomentAccumulator, 2> accumulators;
  for (int label = 0; label < 2; ++label)
    accumulators[label] = {poolMoments[label].mean, poolMoments[label].n, 0, poolMoments[label].sumOfSquares};
  for (const int sample : fold.split->leftOut) {
    if (!isMissing(row[sample])) accumulators[fold.design->classLabels[sample]].add(row[sample], -1);
  }
  const ClassMoments moments{accumulators[0].getMoments(), accumulators[1].getMoments()};
  const double sumOfSquares = moments[0].sumOfSquares + moments[1].sumOfSquares;
  for (int label = 0; label < 2; ++label) {
    const bool isAccurate = moments[label].sumOfSquares >= 1e-4 * poolMoments[label].sumOfSquares &&
                            sumOfSquares >= 1e-12 * square(moments[label].mean) * poolMoments[label].n;
    if (!isAccurate) return std::nullopt;
  }
  return moments;
}

}  // namespace monogene

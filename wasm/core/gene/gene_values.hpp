#pragma once

#include <boost/container/small_vector.hpp>

#include "folds/fold.hpp"
#include "table/sample_order.hpp"

namespace monogene {

/// A vector indexed by class, stored inline for up to four classes.
template <class T>
using PerClass = boost::container::small_vector<T, 4>;

/// One sample's value of a gene, and the sample's zero-based class index.
struct Observation {
  double value;
  int label;
};

/// One gene's non-missing training values with their class labels. Reuse an instance across genes to avoid allocations.
class GeneValues {
 public:
  /// Loads row `gene` of `training`, in sample order.
  void read(const TrainingSet& training, int gene);
  /// Loads the training values in ascending order, without sorting.
  /// @param row The gene's value in every sample of the study.
  /// @param order The gene's non-missing samples in ascending order of value.
  /// @param multiplicities How many times each sample occurs in the training set; they sum to `trainingSize`.
  void readSorted(std::span<const double> row, SampleOrder order, const Design& design,
                  std::span<const int> multiplicities, int trainingSize);
  /// Sorts the observations by ascending value.
  void sort();

  [[nodiscard]] std::span<const Observation> observed() const { return {storage_.data(), size_}; }
  [[nodiscard]] int size() const { return static_cast<int>(size_); }
  /// The number of training samples, including those in which the gene is missing.
  [[nodiscard]] int trainingSize() const { return trainingSize_; }
  [[nodiscard]] int classCount() const { return classCount_; }
  /// Counts the non-missing observations of each class.
  [[nodiscard]] PerClass<int> countClassSizes() const;

 private:
  void reset(int trainingSize, int classCount);

  std::vector<Observation> storage_;
  size_t size_ = 0;
  int trainingSize_ = 0;
  int classCount_ = 0;
};

/// Tracks how many times each sample occurs in the training set of successive splits. For splits that share a pool, an
/// update takes time proportional to the number of left-out samples.
class MultiplicityTracker {
 public:
  explicit MultiplicityTracker(int sampleCount) : multiplicities_(sampleCount) {}

  /// Returns the multiplicity in the training set of `split` of each sample of the study; valid until the next call.
  std::span<const int> getMultiplicities(const SplitPtr& split);

 private:
  SplitPtr currentSplit_;
  std::vector<int> multiplicities_;
};

}  // namespace monogene

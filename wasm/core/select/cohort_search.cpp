// The screening score is a training set's centred class sum divided by the root of its sum of squares. Within one
// training set and permutation, that orders the genes as the t-test does.
#include "select/cohort_search.hpp"

#include "base/progress.hpp"
#include "gene/moments.hpp"
#include "select/moment_tile.hpp"
#include "select/t_test.hpp"

namespace monogene {
namespace {

/// One cohort's samples, and the loaded tile's values in them. Each gene is scaled to a unit sum of squares in the
/// study.
struct CohortTile {
  CohortTile(const SampleIndices& cohortSamples, std::span<const Design> permutedDesigns)
      : samples(cohortSamples), rows(Matrix::Zero(kLaneCount, getSize(samples))), deviations(samples.size()) {
    std::vector<SampleIndices> classMembers(permutedDesigns.size());
    std::vector<const SampleIndices*> permutations;
    for (const Design& design : permutedDesigns) {
      SampleIndices& members = classMembers[permutations.size()];
      members.resize(samples.size());
      size_t memberCount = 0;
      for (int i = 0; i < getSize(samples); ++i) {
        members[memberCount] = i;
        memberCount += design.classLabels[samples[i]];
      }
      members.resize(memberCount);
      permutations.push_back(&members);
      classSizes.push_back(static_cast<float>(memberCount));
    }
    prefilter = std::make_unique<PermutationPrefilter>(permutations, getSize(samples));
  }

  /// Copies the cohort's values of a gene from `row` to lane `lane`, and returns their moments.
  [[gnu::noinline]] Moments loadLane(int lane, std::span<const double> row) {
    const double origin = row[samples.front()];
    std::ranges::transform(samples, &rows(lane, 0), [&](int sample) { return row[sample] - origin; });
    return MomentAccumulator{origin, 1.0 * getSize(samples), rows.row(lane).sum(), rows.row(lane).squaredNorm()}
        .getMoments();
  }

  /// Computes the class sums of `rows`, which must be centred and scaled, under every permutation.
  void computeClassSums() {
    std::array<const double*, kLaneCount> laneRows{};
    for (int lane = 0; lane < kLaneCount; ++lane) laneRows[lane] = &rows(lane, 0);
    transposeToLanes(laneRows, {}, deviations);
    prefilter->load({deviations, splat(1), FloatVector{}});
  }

  /// The cohort's mean minus the study's, and the same for the training set without the cohort.
  FloatVector mean{};
  FloatVector trainingMean{};
  /// One over the root of that training set's sum of squares; zero for a gene that is constant in it.
  FloatVector inverseTrainingNorm{};
  /// The sum of class 1 about the study's mean, under the permutation that is being screened.
  FloatVector classSum{};
  const SampleIndices& samples;
  /// The number of samples of class 1 under each permutation.
  std::vector<float> classSizes;
  Matrix rows;
  std::vector<FloatVector> deviations;
  std::unique_ptr<PermutationPrefilter> prefilter;
};

class CohortScreen {
 public:
  CohortScreen(const Matrix& values, std::span<const Design> permutedDesigns, std::span<const SplitPtr> splits)
      : values_(values), classSizes_(permutedDesigns.size()) {
    for (const SplitPtr& split : splits) {
      const CohortTile& cohort = cohorts_.emplace_back(split->leftOut, permutedDesigns);
      std::ranges::transform(classSizes_, cohort.classSizes, classSizes_.begin(), std::plus());
    }
  }

  /// Whether every training set has at least two samples of each class, under every permutation.
  [[nodiscard]] bool hasEligibleClassSizes() const {
    for (const CohortTile& cohort : cohorts_) {
      const auto trainingSize = static_cast<float>(getSampleCount(values_) - getSize(cohort.samples));
      for (size_t i = 0; i < classSizes_.size(); ++i) {
        const float classSize = classSizes_[i] - cohort.classSizes[i];
        if (std::min(classSize, trainingSize - classSize) < 2) return false;
      }
    }
    return true;
  }

  /// Loads the rows `genes`; false if one has a missing value or is out of range.
  [[nodiscard]] bool load(std::span<const int> genes) {
    genes_ = genes;
    for (int lane = 0; lane < getSize(genes); ++lane) {
      if (!loadLane(lane)) return false;
    }
    // The cohorts' means are added in single precision.
    error_ = 0x1p-20F * static_cast<float>(getSize(cohorts_) * std::sqrt(values_.cols()));
    for (CohortTile& cohort : cohorts_) {
      cohort.computeClassSums();
      error_ += cohort.prefilter->getSumError();
    }
    return true;
  }

  /// Adds the loaded genes' bounds under one permutation to `candidateSets`, which has one element for each cohort.
  [[gnu::noinline]] void screenPermutation(size_t permutationIndex, CandidateSet* candidateSets) {
    FloatVector totalSum{};
    for (CohortTile& cohort : cohorts_) {
      cohort.classSum = cohort.prefilter->getSums(permutationIndex) + cohort.classSizes[permutationIndex] * cohort.mean;
      totalSum += cohort.classSum;
    }
    for (const CohortTile& cohort : cohorts_) {
      CandidateSet& candidateSet = *candidateSets++;
      const float classSize = classSizes_[permutationIndex] - cohort.classSizes[permutationIndex];
      const FloatVector sum = elementwiseAbs(totalSum - cohort.classSum - classSize * cohort.trainingMean);
      const FloatVector high = (sum + error_) * cohort.inverseTrainingNorm;
      const unsigned laneMask = toLaneMask(high > static_cast<float>(candidateSet.minScore()) * kRoundDownFactor);
      if (laneMask != 0) addLanes(laneMask, (sum - error_) * cohort.inverseTrainingNorm, high, candidateSet);
    }
  }

 private:
  [[nodiscard]] bool loadLane(int lane) {
    std::vector<Moments> moments;
    moments.reserve(cohorts_.size());
    for (CohortTile& cohort : cohorts_) moments.push_back(cohort.loadLane(lane, getRow(values_, genes_[lane])));
    const Moments total = combineMoments(moments);
    if (!std::isfinite(total.mean) || (total.sumOfSquares != 0 && !std::isnormal(total.sumOfSquares))) return false;
    const double scale = total.sumOfSquares > 0 ? 1 / std::sqrt(total.sumOfSquares) : 0;
    for (size_t i = 0; i < cohorts_.size(); ++i) {
      CohortTile& cohort = cohorts_[i];
      cohort.rows.row(lane).array() = (cohort.rows.row(lane).array() - cohort.rows.row(lane).mean()) * scale;
      const Moments training =
          combineMoments(std::span(moments).first(i)) + combineMoments(std::span(moments).subspan(i + 1));
      cohort.mean[lane] = static_cast<float>((moments[i].mean - total.mean) * scale);
      cohort.trainingMean[lane] = static_cast<float>((training.mean - total.mean) * scale);
      cohort.inverseTrainingNorm[lane] = static_cast<float>(
          training.sumOfSquares > 0 ? std::min(std::sqrt(total.sumOfSquares / training.sumOfSquares), 1e30) : 0);
    }
    return true;
  }

  [[gnu::noinline]] void addLanes(unsigned laneMask, const FloatVector& low, const FloatVector& high,
                                  CandidateSet& candidateSet) const {
    forEachLane(laneMask & ((1U << genes_.size()) - 1), [&](int lane) {
      candidateSet.addCandidate(
          {genes_[lane], std::max(low[lane] * kRoundDownFactor, 0.0F), high[lane] * kRoundUpFactor});
    });
  }

  const Matrix& values_;
  std::vector<CohortTile> cohorts_;
  /// The number of samples of class 1 under each permutation.
  std::vector<float> classSizes_;
  std::span<const int> genes_;
  /// A bound on the rounding error of a training set's class sum.
  float error_ = 0;
};

}  // namespace

std::optional<std::vector<int>> findBestGenesWithoutEachCohort(const Matrix& values,
                                                               std::span<const Design> permutedDesigns,
                                                               std::span<const SplitPtr> splits) {
  CohortScreen screen(values, permutedDesigns, splits);
  if (!screen.hasEligibleClassSizes()) return std::nullopt;
  const SelectionCutoff selectionCutoff{.geneCounts = {1}};
  std::vector candidateSets(permutedDesigns.size() * splits.size(), CandidateSet(selectionCutoff, {}));
  ProgressScope progress(getGeneCount(values));
  bool isScreened = true;
  forEachTile(makeIndexRange(getGeneCount(values)), [&](std::span<const int> genes) {
    isScreened = isScreened && screen.load(genes);
    if (!isScreened) return;
    for (size_t i = 0; i < permutedDesigns.size(); ++i) screen.screenPermutation(i, &candidateSets[i * splits.size()]);
    progress.advance(getSize(genes));
  });
  if (!isScreened) return std::nullopt;

  const std::shared_ptr<const UnivariateRanker> test = makeTTest({});
  std::vector<SampleIndices> trainingSamples;
  for (const SplitPtr& split : splits) trainingSamples.push_back(split->listTraining());
  std::vector<int> bestGenes;
  GeneValues geneValues;
  const CandidateSet::ExactScore computeExactScore = [&](const ScoreBounds& bounds) {
    const Design& design = permutedDesigns[bestGenes.size() / splits.size()];
    geneValues.read({values, design, trainingSamples[bestGenes.size() % splits.size()], 0}, bounds.gene);
    return test->computeScore(geneValues);
  };
  for (CandidateSet& candidateSet : candidateSets) {
    bestGenes.push_back(candidateSet.finishSelection(computeExactScore, {}).bestGene);
    if (bestGenes.back() < 0) return std::nullopt;
  }
  return bestGenes;
}

}  // namespace monogene

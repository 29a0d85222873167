#include "jobs/validation.hpp"

#include "base/input_error.hpp"
#include "infer/cohort_permutations.hpp"
#include "outcomes/outcome.hpp"
#include "preprocess/step.hpp"
#include "validate/resampling.hpp"

namespace monogene::jobs {
namespace {

MethodPtr makeJobMethod(const Matrix& values, const MethodJob& job) {
  return makeMethod(job.method, job.preprocessing, getStudyShape(values, job.design));
}

Folds makeJobFolds(const SchemeJob& job) {
  return makeFolds(job.scheme.makeSplits(job.design, job.seed), std::make_shared<Design>(job.design));
}

HeldOutResult makeHeldOutResult(FoldSpan folds, std::span<const FoldResult> results, int firstFold) {
  HeldOutResult heldOut{collectPredictions(folds, results, firstFold)};
  std::ranges::transform(results.first(folds.size()), std::back_inserter(heldOut.fits), summariseFit);
  return heldOut;
}

FinalFit makeFinalFit(const FoldResult& result, bool includesModel) {
  FinalFit fit{summariseFit(result)};
  if (includesModel) fit.model = SavedModel{result.model->save()};
  return fit;
}

/// Runs `validateJointly` on the folds that `job` requests, and returns one result for each of its methods.
std::vector<ValidationResult> runValidation(const JointValidation& validateJointly, const Matrix& values,
                                            const ValidateJob& job) {
  const Folds allFolds = makeJobFolds(job);
  if (job.first < 0 || job.first >= job.last || job.last > getSize(allFolds))
    throw std::out_of_range("job.first and job.last are not a range of the folds");
  Folds folds(allFolds.begin() + job.first, allFolds.begin() + job.last);
  const auto& [design, split, shouldListAllGenes] = allFolds.front();
  const Folds secondFolds =
      job.secondScheme ? makeFolds(job.secondScheme->makeSplits(job.design, job.seed, split->pool), design) : Folds();
  folds.insert(folds.end(), secondFolds.begin(), secondFolds.end());
  if (job.finalFit) folds.push_back(makeFinalFold(design, job.seed, split->pool));
  const size_t foldCount = job.last - job.first;
  std::vector<ValidationResult> validations;
  for (const FoldResults& results : validateJointly(values, folds)) {
    ValidationResult validation{makeHeldOutResult(FoldSpan(folds).first(foldCount), results, job.first)};
    if (job.secondScheme)
      validation.secondResult = makeHeldOutResult(secondFolds, std::span(results).subspan(foldCount), 0);
    if (job.finalFit) {
      validation.finalFit = makeFinalFit(results.back(), job.finalFit->includesModel);
      if (job.finalFit->includesApparent)
        validation.apparent = predictAllSamples(*results.back().model, values, job.design);
    }
    validations.push_back(std::move(validation));
  }
  return validations;
}

}  // namespace

FinalFit fitModel(const Matrix& values, const MethodJob& job) {
  const Fold finalFold = makeFinalFold(std::make_shared<Design>(job.design), job.seed);
  return makeFinalFit(makeJobMethod(values, job)->validate(values, {&finalFold, 1}).front(), true);
}

ValidationResult validateMethod(const Matrix& values, const ValidateJob& job) {
  const MethodPtr method = makeJobMethod(values, job);
  const JointValidation refitEachFold = [&](const Matrix& matrix, FoldSpan folds) {
    std::vector<FoldResults> results(1);
    for (const Fold& fold : folds) results.front().push_back(refit(*method, matrix, fold));
    return results;
  };
  const JointValidation validation = job.shouldRefit.value_or(false) ? refitEachFold : makeSeparateValidation({method});
  return std::move(runValidation(validation, values, job).front());
}

std::vector<ValidationResult> validateSizes(const Matrix& values, const ValidateSizesJob& job) {
  const StudyShape shape = getStudyShape(values, job.design);
  return runValidation(makeGeneCountValidation(job.method, job.preprocessing, shape, job.geneCounts), values, job);
}

std::vector<double> validatePermutations(const Matrix& values, const PermuteJob& job) {
  const LabelPermutations permutations(job.design, job.permutationCount, job.seed);
  const MethodPtr method = makeJobMethod(values, job);
  if (auto scores = computeCohortPermutationScores(job.method, job.preprocessing, job.scheme, values, permutations,
                                                   job.first, job.last))
    return std::move(*scores);
  return computePermutationScores(*method, values, permutations.makeDesigns(job.first, job.last), job.scheme, job.seed,
                                  job.first);
}

PermutationScores computeGeneTestScores(const Matrix& values, const MaxStatisticsJob& job) {
  GeneSearch search = getGeneSearch(job.method, job.preprocessing, getStudyShape(values, job.design));
  const std::vector<int> searchedGenes = search.genes.empty() ? makeIndexRange(getGeneCount(values)) : search.genes;
  if (job.first < 0 || job.first >= job.last || job.last > getSize(searchedGenes))
    throw std::out_of_range("job.first and job.last are not a range of the searched genes");
  search.genes.assign(searchedGenes.begin() + job.first, searchedGenes.begin() + job.last);
  const LabelPermutations permutations(job.design, job.permutationCount, job.seed);
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return computeMaxStatistics(preprocessedValues, search, permutations,
                                getOutcome(job.design).getGeneTestStatistics());
  });
}

AddedValueTest runAddedValueTest(const Matrix& values, const AddedValueJob& job) {
  const GeneSearch search = getGeneSearch(job.method, job.preprocessing, getStudyShape(values, job.design));
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return testAddedValue(preprocessedValues, search.genes, job.design, job.permutationCount, job.seed, job.ruleGene);
  });
}

ClassContrasts testContrasts(const Matrix& values, const GeneTestJob& job) {
  const GeneSearch search = getGeneSearch(job.method, job.preprocessing, getStudyShape(values, job.design));
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return testClassContrasts(preprocessedValues, search, job.design, job.permutationCount, job.seed);
  });
}

std::vector<RocCurve> computeRoc(const Matrix& values, const RocJob& job) {
  return computeRocCurves(*makeJobMethod(values, job), values, makeJobFolds(job), job.needsInnerValidation);
}

Calibration assessCalibration(const Matrix& values, const SchemeJob& job) {
  return computeCalibration(*makeJobMethod(values, job), values, makeJobFolds(job));
}

PlattScaling fitPlattScaling(const Matrix& values, const MethodJob& job) {
  const Fold finalFold = makeFinalFold(std::make_shared<Design>(job.design), job.seed);
  return PlattScaling::fit(computeInnerScores(*makeJobMethod(values, job), values, {&finalFold, 1}).front());
}

std::vector<Metrics> computeGeneCurve(const Matrix& values, const GeneCurveJob& job) {
  const StudyShape shape = getStudyShape(values, job.design);
  if (!job.design.outcome().info().predictsClassLabel) throw InputError("Accuracy by number of genes needs classes.");
  const JointValidation validateCounts = makeGeneCountValidation(job.method, job.preprocessing, shape, job.geneCounts);
  if (const ClassifierEntry& entry = getClassifierEntry(job.method.id);
      shape.classCount > 2 && !entry.supportsMulticlass)
    throw InputError(entry.name + " has no fixed number of genes with more than two classes.");
  const Folds folds = makeJobFolds(job);
  std::vector<Metrics> points;
  for (const FoldResults& results : validateCounts(values, folds))
    points.push_back(computeMetrics(collectPredictions(folds, results), job.design));
  return points;
}

}  // namespace monogene::jobs

// The sentences of the methods section on the permutation tests, and on what a gene adds to the covariates.

import { formatCount, formatThousands, joinList, quoteText } from "../common/text.ts";
import { findSelector } from "../engine/methods.ts";
import { getPrimaryResult, type PermutationTest, type StudyResults } from "../engine/results.ts";
import { CATALOGUE, type Significance } from "../engine/types.ts";
import { CITATIONS, type Cite, mergeSentences, type Sentences } from "./cited-text.ts";
import { formatP } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { isGrouped, type MethodRun } from "./procedures.ts";
import { describePermutations, describeRepetition, formatSchemeName } from "./validation-text.ts";

/** The number of permutations of `test`. Random ones are counted without the observed labels. */
const countPermutations = ({ permutationCount, isExhaustive }: Significance) =>
  isExhaustive ? permutationCount : permutationCount - 1;

function describeGeneTest(studyResults: StudyResults, runs: MethodRun[], cite: Cite): Sentences {
  const { study, results } = studyResults;
  const { test, strata } = results;
  if (!test || test.validation) return [];
  const oneGeneRuns = runs.filter(({ info }) => info.fixedGeneCount === 1);
  const getStatisticIndex = (run?: MethodRun) => findSelector(run?.ranker)?.statisticIndex;
  const primaryRun = oneGeneRuns.find(({ result }) => result === getPrimaryResult(results));
  const wasSelected =
    getStatisticIndex(primaryRun) === test.bestStatisticIndex &&
    oneGeneRuns.some(
      (run) =>
        getStatisticIndex(run) === 1 - test.bestStatisticIndex && String(run.geneList) === String(primaryRun?.geneList),
    );
  const [searchRun] = oneGeneRuns;
  const usesWelch =
    study.labels.names.length === 2 &&
    (searchRun?.ranker === "welch" || (results.preprocessing.preset === "paper" && searchRun?.options.select !== "t"));
  const scopeText = test.listedGeneCount
    ? `the ${formatCount(test.listedGeneCount, "gene")} fixed in advance`
    : "all eligible genes";
  const statisticsText = `${getOutcomeText(study).genes.describeTest(study).summary}${usesWelch ? " (with Welch's t)" : ""}`;
  return [
    test.listedGeneCount === 1
      ? `To test whether the gene fixed in advance was associated with the outcome, the ${statisticsText} were each compared with those from ${describePermutations(test, strata)}.`
      : `To test whether any gene was associated with the outcome, the ${statisticsText} were each maximised over ${scopeText}, and compared with the maxima from ${describePermutations(test, strata)}, which controls the family-wise error rate${cite(CITATIONS.search)}.`,
    "The reported p-value is the permutation p-value of the smaller of the two statistics' p-values.",
    wasSelected &&
      (test.pByStatistic[0] === test.pByStatistic[1]
        ? `Those two were equal, so ${primaryRun?.result.name} was the primary rule by default.`
        : `${primaryRun?.result.name} was the primary rule because its statistic had the smaller p-value; that choice was made once, on all samples, and was not cross-validated.`),
  ];
}

function describeClassContrasts({ study, results: { pairs = [], markers } }: StudyResults): Sentences {
  if (pairs.length === 0) return [];
  const counts = new Set(pairs.map(({ significance }) => countPermutations(significance)));
  return [
    `The same test was applied to each of the ${pairs.length} pairs of classes, with ${counts.size > 1 ? "up to " : ""}${formatCount(Math.max(...counts), "permutation")} and no correction for the number of pairs.`,
    `A class had a marker gene if that test was significant against each other class and against all of them together, which held for ${markers.length} of the ${study.labels.names.length} classes.`,
    markers.length > 0 && `Each marker's rule was validated by ${formatSchemeName(markers[0].validation)}.`,
  ];
}

/** Describes the permutation tests of the genes, of the pairs of classes and of the validations. */
export function describeSignificanceTests(studyResults: StudyResults, runs: MethodRun[], cite: Cite): Sentences {
  const { study, results } = studyResults;
  const { test, methods, strata, grouping } = results;
  const primaryName = getPrimaryResult(results).name;
  const validationTests = [
    ...(test?.validation ? [{ name: primaryName, permutation: test }] : []),
    ...methods.flatMap(({ name, permutation }) =>
      permutation && !(name === primaryName && permutation.validation === test?.validation)
        ? [{ name, permutation }]
        : [],
    ),
  ];
  const tests: PermutationTest[] = [...(test ? [test] : []), ...validationTests.map(({ permutation }) => permutation)];
  if (tests.length === 0) return runs.length > 0 ? ["No rule was tested against chance by permutation."] : [];
  return [
    ...describeGeneTest(studyResults, runs, cite),
    ...describeClassContrasts(studyResults),
    ...mergeSentences(
      validationTests.map(({ name, permutation }) => [
        name,
        `${describeRepetition(permutation.validation)} in full on ${describePermutations(permutation, strata)}`,
      ]),
      (names, phrase) =>
        `For ${names}, ${phrase}, with ${getOutcomeText(study).metric.permutationStatistic} as the statistic${cite(CITATIONS.permutation)}.`,
    ),
    isGrouped(study) && "Outcomes were permuted within a group that had several, and otherwise between whole groups.",
    tests.some(({ isExhaustive }) => !isExhaustive) &&
      "With B random permutations, of which b were at least as extreme as the data, p = (b + 1) / (B + 1).",
    "The significance level was 5%.",
    test?.signal === "tooFewSamples" &&
      `The study was too small to reach it: the smallest attainable p-value was ${formatP(test.minAttainableP)}.`,
    test?.signal === "tooFewPermutations" && "The permutations were too few to reach it.",
    grouping.confoundingBatchColumn &&
      `One batch in ${quoteText(grouping.confoundingBatchColumn)} held all samples of a class, so no test can separate the class from the batch.`,
  ];
}

/** Describes the regressions on the covariates, and the test of what a gene adds to them; empty without covariates. */
export function describeAddedValue({ study, results }: StudyResults, cite: Cite): Sentences {
  const { addedValue, strata } = results;
  if (!addedValue) return [];
  const { metrics, test } = addedValue;
  const { terms } = getOutcomeText(study);
  const { samplesPerRiskStratum, maxRiskStratumCount } = CATALOGUE.constants;
  const covariateTexts = study.covariates.map(
    ({ name, levels }) => `${quoteText(name)} (${levels ? `${levels.length} categories` : "numeric"})`,
  );
  const isIncomplete = study.covariates.some(({ values }) => values.includes(null));
  const blockText =
    study.labels.names.length > 2
      ? "among samples with the same most probable class, for each class against the others"
      : `within up to ${maxRiskStratumCount} quantile groups of the predicted risk (one for every ${samplesPerRiskStratum} samples)`;
  return [
    `The ${covariateTexts.length > 1 ? "covariates were" : "covariate was"} ${joinList(covariateTexts)}.`,
    study.covariates.some(({ levels }) => !levels) &&
      "A numeric covariate with 30 or more values entered as a restricted cubic spline, with knots at its 10th, 50th and 90th percentiles if those differed, and otherwise linearly.",
    metrics &&
      `Three ${terms.regression.replace("Logistic", "logistic")} regressions were validated on the same folds of ${formatSchemeName(metrics.validation)}: the covariates alone, the best gene alone, and the covariates with the gene that had the largest partial correlation with the outcome given them. Each gene was selected within the training set.`,
    "A ridge penalty, equal to a normal prior with standard deviation 2 on each coefficient, kept the coefficients finite.",
    metrics && isIncomplete && "For those regressions, a missing covariate was imputed from the training samples.",
    test &&
      (test.permutationCount === 0
        ? `Too few samples (${test.sampleCount}) had every covariate to test what a gene adds.`
        : `Added value was tested on the ${formatCount(test.sampleCount, "sample")} with every covariate. The largest partial correlation of any gene's values, and of its ranks, was compared with those from ${test.isExhaustive ? "all " : ""}${formatThousands(countPermutations(test))} permutations of the residuals${cite(CITATIONS.residuals)}, ${blockText}${strata ? `, in each ${strata.kind}` : ""}.`),
    test?.ruleGene &&
      `The primary rule's own gene was compared with the same maxima.${test.ruleGene.ratio === undefined ? "" : " Its adjusted ratio, per standard deviation, came from an unpenalised regression with linear terms; it has no CI, because the gene was selected on the same samples."}`,
  ];
}

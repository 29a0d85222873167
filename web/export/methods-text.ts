// Generates the methods section of a paper, with citations, from the study and the provenance of its results.

import { version } from "../../package.json";
import { formatCount, formatThousands, joinList } from "../common/text.ts";
import type { Engine } from "../engine/engine.ts";
import { getOutcome } from "../engine/outcomes.ts";
import type { ReportData } from "../engine/report-data.ts";
import { getPrimaryResult, type StudyResults } from "../engine/results.ts";
import type { Settings } from "../engine/settings.ts";
import { describeGrouping } from "../import/groups/grouping.ts";
import { buildCitedText, type CitedText, type Sentences } from "./cited-text.ts";
import { describeComparisons } from "./comparison-methods.ts";
import { describePreprocessing, describeSamples } from "./data-methods.ts";
import { describeClassifiers, describeMissingData, describeValidation } from "./fitting-methods.ts";
import { describePerformance } from "./interval-methods.ts";
import { getTestName } from "./method-phrases.ts";
import { describeOmissions } from "./omission-text.ts";
import { describePanelMethods } from "./panel-methods.ts";
import { getReferencePanel } from "./panel-text.ts";
import { findProvenance, isGrouped, listSchemeRuns, resolveMethodRun } from "./procedures.ts";
import { describeAddedValue, describeSignificanceTests } from "./significance-methods.ts";
import { describeStandardisation } from "./strata-methods.ts";
import { formatSchemeName } from "./validation-text.ts";

/** Describes the gene curves, and the analyses that were computed for the report. */
function describeFurtherAnalyses({ study, results }: StudyResults, reportData?: ReportData): Sentences {
  const { roc, ranking, alternativeGenes, learningCurves, topGeneEffects } = reportData ?? {};
  const { curves, strata } = results;
  const primaryName = getPrimaryResult(results).name;
  return [
    roc &&
      `The ROC curve of ${primaryName} came from the held-out scores of ${formatSchemeName(roc.validation)}${roc.isPooled ? ", which were pooled as quantiles of the scores of each fold's training negatives" : ""}.`,
    roc?.calibration &&
      `Its probabilities were obtained by Platt scaling of scores from inner cross-validation, and assessed by a calibration plot and the Brier score under ${formatSchemeName(roc.calibration.validation)}.`,
    ranking &&
      `For description, genes were ranked on all samples by ${getTestName(ranking.selector, study.labels.names.length > 2)}, with p-values ${strata ? `that allowed for the ${strata.kind} and ` : ""}${isGrouped(study) ? "that took the samples as independent and " : ""}that were adjusted by Benjamini and Hochberg's method${ranking.permutationCount > 0 ? " and by the permutation maxima" : ""}.`.replaceAll(
        " and that ",
        " and ",
      ),
    topGeneEffects &&
      strata &&
      `The top gene's effect was estimated in each ${strata.kind}, and pooled in a random-effects model.`,
    alternativeGenes &&
      `Alternative genes were sought among the top-ranked genes in ${formatThousands(alternativeGenes.resampleCount)} bootstrap resamples.`,
    curves.length > 0 &&
      `${joinList(curves.map(({ name }) => name))} ${curves.length > 1 ? "were" : "was"} also validated with a range of gene counts, by ${formatSchemeName(curves[0].scheme)}.`,
    learningCurves &&
      `Learning curves used ${formatCount(learningCurves.repeatCount, "random split")} at each size of training set.`,
  ];
}

/** Credits each result to the version that computed it. `hasReportData` is whether this version added analyses. */
function describeSoftware({ results }: StudyResults, storedSeed: number, hasReportData: boolean): Sentences {
  const seed = results.methods.map(findProvenance).find(Boolean)?.seed ?? storedSeed;
  if (results.generator === `Monogene ${version}`) return [`All analyses used ${results.generator} with seed ${seed}.`];
  return [
    `The models, their validation, and the tests and comparisons were computed by ${results.generator} with seed ${seed}.`,
    hasReportData &&
      `When the saved analysis was reopened, Monogene ${version} computed the tables of samples, the gene ranking, the sample size and the other further analyses${results.curves.length > 0 ? " (except the validation by gene count)" : ""}, and worded the conclusions.`,
  ];
}

/**
 * Builds the methods section of an analysis.
 * @param settings Supplies only the panel size that the user selected and, for results of formats 1 and 2, which have
 *   no provenance, the methods' options and the seed.
 * @param reportData The further results that the report shows, if any.
 */
export function buildMethodsText(
  engine: Engine,
  studyResults: StudyResults,
  settings: Settings,
  reportData?: ReportData,
): CitedText {
  const { study, results } = studyResults;
  const runs = results.methods
    .filter(({ validations }) => Object.keys(validations).length > 0)
    .map((method) => resolveMethodRun(engine, studyResults, method, settings));
  const panelRuns = [
    ...runs.filter(({ info }) => info.id === getOutcome(study).panelMethodId),
    ...(results.panels ? [resolveMethodRun(engine, studyResults, getReferencePanel(results.panels), settings)] : []),
  ];
  const schemes = listSchemeRuns(studyResults);
  return buildCitedText((cite) => ({
    "Samples and outcome": [
      ...describeSamples(engine, study, cite),
      describeGrouping(results.grouping)?.replace(
        / stay in one fold: ([\d,]+) groups/,
        " formed a group, which gave $1 groups",
      ),
    ],
    Preprocessing: [
      ...describePreprocessing(studyResults, cite),
      ...describeStandardisation(studyResults),
      ...describeMissingData(studyResults, runs),
    ],
    Models: [
      ...describeClassifiers(studyResults, runs, schemes, cite),
      describeOmissions(results),
      ...results.failures.map((error) => `A part of the analysis could not be completed: ${error}`),
    ],
    Panels: describePanelMethods(studyResults, panelRuns, settings.panelSize),
    Validation: runs.length > 0 ? describeValidation(studyResults, runs, schemes, cite) : [],
    "Performance and confidence intervals": describePerformance(studyResults, schemes, cite),
    "Tests against chance": describeSignificanceTests(studyResults, runs, cite),
    "Comparison of methods": describeComparisons(studyResults, schemes, cite),
    "Clinical covariates": describeAddedValue(studyResults, cite),
    "Further analyses": describeFurtherAnalyses(studyResults, reportData),
    Software: describeSoftware(studyResults, settings.seed, reportData !== undefined),
  }));
}

// The sentences of the methods section on the classifiers and their validation, with the fallbacks that occurred.

import { formatCount, formatThousands, joinList } from "../common/text.ts";
import { getOutcome } from "../engine/outcomes.ts";
import { getPrimaryResult, type MethodResult, type StudyResults, type Validation } from "../engine/results.ts";
import { findPreset } from "../engine/scales.ts";
import { CITATIONS, type Cite, mergeSentences, type Sentences } from "./cited-text.ts";
import { describeMissingCount } from "./data-methods.ts";
import { describeMethod, usesInnerValidation } from "./method-phrases.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { describeExcludedGenes } from "./panel-text.ts";
import { isFirstRelease, isGrouped, type MethodRun, type SchemeRun } from "./procedures.ts";
import { describeStratifiedValidation } from "./strata-methods.ts";

/** Describes the missing expression values, and how the methods of `runs` treated them. */
export function describeMissingData({ study, results }: StudyResults, runs: MethodRun[]): Sentences {
  const countText = describeMissingCount(study, results.summary);
  if (results.summary.missingCount === 0) return [countText];
  const { predictsClassLabel } = getOutcome(study);
  const describeHandling = ({ info, options }: MethodRun) => {
    if (info.comparesPairs) return "considered only genes without a missing training value";
    if (info.id === "best") return undefined;
    return info.fixedGeneCount > 0 ||
      (info.id === "panel" && options.top === 1) ||
      ["rough-set", "ep"].includes(info.id)
      ? "did not impute a value to make a prediction"
      : "replaced a missing value with the gene's training mean";
  };
  return [
    countText,
    `A gene was eligible in a training set if it varied and was observed in at least half of the samples${predictsClassLabel ? ", and in two of each class" : ""}.`,
    ...mergeSentences(
      runs.map((run) => [run.result.name, describeHandling(run)]),
      (names, phrase) => `${names} ${phrase}.`,
    ),
  ];
}

/** Lists the non-zero results of `count` by scheme, each out of `countTotal`: "3 of 58 in leave-one-out …". */
function listCounts(
  { validations }: MethodResult,
  schemes: SchemeRun[],
  count: (validation: Validation) => [count: number, total: number],
  noun: string,
): string[] {
  return schemes.flatMap(({ kind, name }) => {
    const [occurrenceCount, totalCount] = validations[kind] ? count(validations[kind]) : [0, 0];
    return occurrenceCount > 0
      ? [`${formatThousands(occurrenceCount)} of ${formatCount(totalCount, noun)} of ${name}`]
      : [];
  });
}

/** States how often no gene passed a method's p-value threshold. */
function describeEmptySelections({ study }: StudyResults, runs: MethodRun[], schemes: SchemeRun[]): Sentences {
  const describeOccurrences = ({ result, info }: MethodRun) => {
    const occurrences = [
      ...listCounts(
        result,
        schemes,
        ({ fits }) => [fits.filter(({ usedFallback }) => usedFallback).length, fits.length],
        "training set",
      ),
      ...(result.rule?.usedFallback ? ["the fit to all samples"] : []),
    ];
    const pairText = study.labels.names.length > 2 && !info.supportsMulticlass ? " for some pair of classes" : "";
    return occurrences.length > 0 && `${pairText} in ${joinList(occurrences)}`;
  };
  return mergeSentences(
    runs.map((run) => [run.result.name, describeOccurrences(run)]),
    (names, phrase) => `No gene passed the p-value threshold${phrase}, and ${names} then used the best gene alone.`,
  );
}

/** Describes each method of `runs`, and what it did where its own definition gave no gene or no vote. */
export function describeClassifiers(
  studyResults: StudyResults,
  runs: MethodRun[],
  schemes: SchemeRun[],
  cite: Cite,
): Sentences {
  const { study, results } = studyResults;
  const { preprocessing } = results;
  const classCount = study.labels.names.length;
  const tunedSettings = runs.flatMap(({ result: { name, rule } }) =>
    rule?.tunedSetting ? `${rule.tunedSetting} for ${name}` : [],
  );
  const pairwiseNames = [
    ...new Set(runs.flatMap(({ info }) => (classCount > 2 && !info.supportsMulticlass ? [info.name] : []))),
  ];
  const { rule, name: primaryName } = getPrimaryResult(results);
  const isTuned = runs.some(({ info, options }) => info.id === "best" || Object.values(options).includes("tune"));
  const criterion = isFirstRelease(results) ? "accuracy" : getOutcomeText(study).metric.permutationStatistic;
  return [
    ...mergeSentences(
      runs.map((run) => {
        const { name, predicate } = describeMethod(run, studyResults);
        return [name + cite(run.info.citation), predicate];
      }),
      (names, predicate) => `${names} ${predicate}.`,
    ),
    runs.some(({ info }) => info.id === "tgc-1") &&
      "TGC-1 kept the gene whose cut-off classified more training samples correctly.",
    runs.some(({ info }) => info.id === "tgc-2") &&
      "For each sample, TGC-2 followed the gene whose distance from its cut-off, divided by its mean absolute training value, was larger.",
    runs.some(({ options }) => ["sensitivity", "specificity"].includes(String(options.cut))) &&
      "For a target S in a class of m training samples, the cut-off lay midway between that class's ⌊(m + 1)(1 − S)⌋-th value, counted from the side of the other class, and the next distinct training value on that side.",
    preprocessing.preset === "paper" &&
      runs.some(({ info }) => info.fixedGeneCount > 0) &&
      `To follow the published analysis${cite(findPreset(preprocessing)?.citation ?? "")}, the one-gene and two-gene rules considered only genes that were observed${preprocessing.transform === "log2" ? " and above 1" : ""} in every training sample.`,
    runs.some(({ ranker }) => ranker === "logrank") &&
      "The log-rank scores were the martingale residuals of a Cox model without covariates.",
    ...describeEmptySelections(studyResults, runs, schemes),
    runs.some(usesInnerValidation) &&
      `Tuning used inner cross-validation, with up to 10 folds of each training set${isTuned ? `, and maximised ${criterion}; ties went to the simpler model` : ""}.`,
    tunedSettings.length > 0 && `On all samples, it selected ${tunedSettings.join("; ")}.`,
    runs.some(({ options }) => options.lambda === "auto") &&
      "The lasso's penalty was the largest whose inner deviance lay within one standard error of the minimum.",
    describeExcludedGenes(studyResults),
    pairwiseNames.length > 0 &&
      `${joinList(pairwiseNames)} ${pairwiseNames.length > 1 ? "were" : "was"} fitted to each of the ${(classCount * (classCount - 1)) / 2} pairs of classes, and the pairs voted. Classes with equally many votes were ranked by their votes against each other, and a vote that remained undecided gave no prediction.`,
    Boolean(rule && rule.tiedCount > 1) &&
      `In the fit of ${primaryName} to all samples, ${rule?.tiedCount} candidates tied for the best score${classCount > 2 ? " in one pair of classes" : ""}, and the first in the table was taken.`,
    ...mergeSentences(
      results.methods.map(({ name, error }) => [name, error]),
      (names, error) => `${names} could not be completed: ${error}`,
    ),
  ];
}

/** Names a scheme, with the design of its splits. */
function describeScheme({ study }: StudyResults, scheme: SchemeRun, cite: Cite): string {
  const { kind, name, splitCount, repeatCount, validations } = scheme;
  const stratificationText = `stratified by ${getOutcomeText(study).terms.label}`;
  const [{ predictions, metrics }] = validations;
  const testCount = predictions.sample.length;
  const detailByKind: Partial<Record<SchemeRun["kind"], string>> = {
    kfold: `${formatCount(repeatCount, "random partition")} into ${Math.round(splitCount / repeatCount)} folds, ${stratificationText}`,
    split1: `random, ${stratificationText}, with half of the samples for training`,
    split2: `random, ${stratificationText}, with two thirds of the samples for training`,
    given: `${formatThousands(study.samples.length - testCount)} training and ${formatThousands(testCount)} test samples`,
    bootstrap: `${formatCount(splitCount, "resample")}, ${stratificationText}`,
  };
  const citation = metrics.accuracy632 === undefined ? "" : cite(CITATIONS.bootstrap);
  return `${name}${citation}${detailByKind[kind] ? ` (${detailByKind[kind]})` : ""}`;
}

/** Names the steps that were repeated in each training set of a study without strata. */
function describeRefitting({ results: { preprocessing } }: StudyResults, runs: MethodRun[]): string {
  const { normalise, maxMissing = 1, mostVariable = 1, minFold = 1 } = preprocessing;
  const steps = [
    (["median", "quantile"].includes(normalise) ||
      (normalise === "housekeeping" && preprocessing.transform !== "ct")) &&
      "normalisation",
    (maxMissing < 1 || mostVariable < 1 || minFold > 1 || findPreset(preprocessing)?.scaling) && "gene filtering",
    "gene selection",
    runs.some(usesInnerValidation) && "tuning",
    "fitting",
  ].flatMap((step) => step || []);
  return `Within each training set, ${joinList(steps)} were repeated without the held-out samples.`;
}

/** Describes the `schemes`, which methods of `runs` each validated, and the held-out samples without a prediction. */
export function describeValidation(
  studyResults: StudyResults,
  runs: MethodRun[],
  schemes: SchemeRun[],
  cite: Cite,
): Sentences {
  const { study, results } = studyResults;
  const listValidatedNames = ({ kind }: SchemeRun) => {
    const names = runs.flatMap(({ result }) => (result.validations[kind] ? [result.name] : []));
    if (names.length === 0) return "The panels were";
    if (names.length > 1 && names.length === runs.length) return "The methods were";
    return `${joinList(names)} ${names.length > 1 ? "were" : "was"}`;
  };
  const abstentions = mergeSentences(
    runs.map(({ result }) => [
      result.name,
      joinList(
        listCounts(
          result,
          schemes,
          ({ metrics }) => [metrics.noPredictionCount, metrics.totalCount],
          "held-out sample",
        ),
      ),
    ]),
    (names, counts) => `${names} made no prediction for ${counts}.`,
  );
  return [
    ...mergeSentences(
      schemes.map((scheme) => [describeScheme(studyResults, scheme, cite), listValidatedNames(scheme)]),
      (schemeNames, subject) => `${subject} validated by ${schemeNames}.`,
    ),
    runs.length > 1 && "Under each scheme, the methods shared the same splits.",
    isGrouped(study) && "No group was divided between a training set and its held-out samples.",
    describeStratifiedValidation(results) ?? describeRefitting(studyResults, runs),
    abstentions.length > 0 &&
      `A model made no prediction if it had no gene, if a value that it needed was missing, or if its decision was tied. Such a sample stayed in the analysis, and was assigned to ${getOutcomeText(study).terms.fallbackPrediction}.`,
    ...abstentions,
    runs.some(({ result }) => result.rule) &&
      `The reported ${runs.length > 1 ? "models were" : "model was"} then fitted to all ${formatCount(study.samples.length, "sample")}${schemes.some(({ kind }) => kind === "given") ? ", including the test samples" : ""}.`,
  ];
}

// The output of `monogene run --json`, and of the library's `runSummary`.

import { getMethodInfo } from "../engine/methods.ts";
import { getOutcome, getPredictionNames } from "../engine/outcomes.ts";
import {
  findStratifiedValidation,
  findSurvivalValidation,
  findValidation,
  type GeneCurve,
  getAccuracy,
  getGradedValidation,
  getMainValidation,
  getMethodResult,
  getPrimaryResult,
  listReportedSchemes,
  type MethodResult,
  type Results,
  type StudyResults,
  type Validation,
} from "../engine/results.ts";
import type { Estimate, OutcomeKind } from "../engine/types.ts";
import { describeAddedValue, listAddedValueCautions } from "../export/added-value.ts";
import { formatStatement, getStudyVocabulary, listStatements } from "../export/rule-text.ts";
import { getStudyTimePoint } from "../export/survival-text.ts";
import { buildVerdict, FILTER_CAVEAT, getSignal } from "../export/verdict.ts";
import { applyFindings } from "../import/setup/findings.ts";
import type { Study } from "../import/setup/study.ts";
import { toDataJson } from "./data-json.ts";
import { toIntervalJson, toSurvivalJson } from "./estimate-json.ts";
import type {
  AddedValueJson,
  ClassificationJson,
  EstimateJson,
  GeneCurveJson,
  HeldOutPredictionJson,
  IntervalsJson,
  MarkerJson,
  MethodJson,
  PanelsJson,
  PanelTestJson,
  PredictiveValuesJson,
  RunJson,
  ValidationJson,
  VerdictJson,
} from "./json-types.ts";
import { toStratifiedJson } from "./stratified-json.ts";

const MAX_STABILITY_GENES = 20;

function toIntervalsJson({ performance }: Validation, study: Study): IntervalsJson | undefined {
  if (!performance) return undefined;
  const classNames = study.labels.names;
  return {
    accuracy: toIntervalJson(performance.accuracy),
    balancedAccuracy: toIntervalJson(performance.balancedAccuracy),
    auc: toIntervalJson(performance.auc),
    recall: Object.fromEntries(
      classNames.map((name, classIndex) => [name, toIntervalJson(performance.recall[classIndex])]),
    ),
    ...(classNames.length === 2 && {
      sensitivity: toIntervalJson(performance.recall[study.positiveClass]),
      specificity: toIntervalJson(performance.recall[1 - study.positiveClass]),
      positivePredictiveValue: toIntervalJson(performance.positivePredictiveValue),
      negativePredictiveValue: toIntervalJson(performance.negativePredictiveValue),
    }),
  };
}

function toPredictiveValuesJson({ performance, name }: Validation): PredictiveValuesJson | undefined {
  if (!performance?.prevalence) return undefined;
  return {
    validation: name,
    prevalence: performance.prevalence,
    positive: performance.positivePredictiveValue.value,
    negative: performance.negativePredictiveValue.value,
    accuracy: performance.accuracyAtPrevalence,
  };
}

function toClassificationJson(validation: Validation, study: Study): ClassificationJson {
  const { metrics } = validation;
  return {
    correct: metrics.correctCount,
    accuracy: getAccuracy(validation),
    balancedAccuracy: metrics.balancedAccuracy,
    ...(metrics.recall.length === 2 && {
      sensitivity: metrics.recall[study.positiveClass],
      specificity: metrics.recall[1 - study.positiveClass],
    }),
    auc: metrics.auc ?? undefined,
    predictiveValues: toPredictiveValuesJson(validation),
    intervals: toIntervalsJson(validation, study),
    baseline: metrics.baselineAccuracy,
    confusion: metrics.confusion,
  };
}

function toCohortsJson({ stratified, fits, provenance }: Validation, { study, results }: StudyResults) {
  const genesByStratum =
    provenance?.scheme?.kind === "cohort"
      ? fits.map((fit) => fit.genes.map((geneIndex) => study.assembly.genes.ids[geneIndex]))
      : undefined;
  return stratified && results.strata && toStratifiedJson(stratified, results.strata.names, genesByStratum);
}

function toValidationJson(validation: Validation, findings: StudyResults): ValidationJson {
  const geneIds = findings.study.assembly.genes.ids;
  return {
    validation: validation.name,
    total: validation.metrics.totalCount,
    ...(validation.survivalPerformance
      ? toSurvivalJson(validation.survivalPerformance, getStudyTimePoint(findings).time)
      : toClassificationJson(validation, findings.study)),
    ...toCohortsJson(validation, findings),
    noCalls: validation.metrics.noPredictionCount,
    fallbacks: validation.fits.filter((fit) => fit.usedFallback).length,
    meanGenes: validation.geneUsage.meanGeneCount,
    stability: validation.geneUsage.stability
      .slice(0, MAX_STABILITY_GENES)
      .map((entry) => ({ gene: geneIds[entry.gene], share: entry.fraction })),
  };
}

/** The estimates that the main validation may lack, each with the name of the validation that provides it. */
function toMethodEstimatesJson(method: MethodResult, findings: StudyResults): Partial<MethodJson> {
  const { results, study } = findings;
  const survivalSource = findSurvivalValidation(results, method);
  if (survivalSource?.survivalPerformance) {
    // The log-rank statistic stays that of the main validation.
    const { logRankChiSquare, logRankP, ...estimates } = toSurvivalJson(
      survivalSource.survivalPerformance,
      getStudyTimePoint(findings).time,
    );
    return { ...estimates, intervalValidation: survivalSource.name };
  }
  const aucSource = findValidation(results, method, ({ metrics }) => metrics.auc !== null);
  const intervalSource = findValidation(results, method, ({ performance }) => performance);
  return {
    ...(study.labels.names.length === 2 && { positive: study.labels.names[study.positiveClass] }),
    auc: aucSource?.metrics.auc,
    aucValidation: aucSource?.name,
    interval: toIntervalJson(intervalSource?.performance?.accuracy),
    intervals: intervalSource && toIntervalsJson(intervalSource, study),
    intervalValidation: intervalSource?.name,
    predictiveValues: intervalSource && toPredictiveValuesJson(intervalSource),
  };
}

function toPredictionsJson({ predictions, fits }: Validation, study: Study, shouldListGenes: boolean) {
  const { labels } = study;
  const predictionNames = getPredictionNames(study);
  return predictions.sample.map((sampleIndex, i): HeldOutPredictionJson => {
    const fit = fits[predictions.fold[i]];
    return {
      sample: study.samples[sampleIndex],
      ...(labels.times
        ? { time: labels.times[sampleIndex], event: labels.classLabels[sampleIndex] === 1 }
        : { truth: labels.names[labels.classLabels[sampleIndex]] }),
      predicted: predictionNames[predictions.predicted[i]],
      fold: predictions.fold[i] + 1,
      ...(predictions.hasPrediction[i] === 0 && { noCall: true }),
      ...(shouldListGenes && { genes: fit.genes.map((geneIndex) => study.assembly.genes.ids[geneIndex]) }),
      cut: fit.cutoff,
      ...(fit.cutoff !== undefined && { tied: fit.tiedCount }),
      choice: fit.tunedSetting,
    };
  });
}

function toMethodJson(method: MethodResult, findings: StudyResults): MethodJson {
  const mainValidation = getMainValidation(findings.results, method);
  const header: MethodJson = { id: method.key, name: method.name, error: method.error };
  if (!mainValidation) return header;
  const { rule } = method;
  const stratifiedSource = findStratifiedValidation(findings.results, method);
  const vocabulary = getStudyVocabulary(findings, rule);
  const statements = listStatements(rule?.model, vocabulary);
  return {
    ...header,
    ...toValidationJson(mainValidation, findings),
    ...toMethodEstimatesJson(method, findings),
    ...(stratifiedSource && { ...toCohortsJson(stratifiedSource, findings), cohortValidation: stratifiedSource.name }),
    permutationP: method.permutation?.p,
    seconds: method.seconds,
    rule: rule && {
      text: statements.map((statement) => formatStatement(statement, vocabulary)).join("; ") || undefined,
      geneCount: rule.geneCount,
      genes: rule.genes.map((geneIndex) => vocabulary.genes.ids[geneIndex]),
      cut: rule.cutoff,
      tied: rule.tiedCount,
      choice: rule.tunedSetting,
    },
    validations: Object.fromEntries(
      listReportedSchemes(findings.results).flatMap((kind) => {
        const validation = method.validations[kind];
        return validation ? [[kind, toValidationJson(validation, findings)]] : [];
      }),
    ),
    predictions: toPredictionsJson(
      mainValidation,
      findings.study,
      statements.length > 0 || getMethodInfo(method.key).id === "panel",
    ),
  };
}

function toPanelsJson(findings: StudyResults): PanelsJson | undefined {
  const { panels, schemes } = findings.results;
  if (!panels) return undefined;
  const results = { ...findings.results, schemes: [...new Set([panels.scheme, ...schemes])] };
  return {
    validation: panels.sizes[0].validations[panels.scheme]?.name ?? panels.scheme,
    reference: panels.referenceKey,
    preselected: panels.preselectedKey,
    nested: panels.nested && toValidationJson(panels.nested, findings),
    sizes: panels.sizes.map((panel) => ({
      size: panel.size,
      ...toMethodJson(panel, { ...findings, results }),
      predictions: undefined,
    })),
  };
}

function toPanelTestJson(results: Results): PanelTestJson | undefined {
  if (!results.panels?.comparison) return undefined;
  const { referenceKey, scheme, comparison } = results.panels;
  return {
    id: referenceKey,
    validation: getMethodResult(results, referenceKey).validations[scheme]?.name ?? scheme,
    result: comparison.verdict,
    gain: comparison.gain,
    p: comparison.p,
    mostGain: comparison.gainUpperBound,
    samplesNeeded: comparison.requiredSampleCount,
    permutationP: comparison.permutation?.p,
  };
}

function toVerdictJson({ results, study }: StudyResults): VerdictJson {
  const verdict = buildVerdict(results, study);
  const { comparison } = results;
  const classNames = study.labels.names;
  const grades = classNames.length > 2 ? getGradedValidation(getPrimaryResult(results))?.grades : undefined;
  return {
    signal: verdict.signal,
    p: verdict.p,
    lead: verdict.primaryMethodKey,
    strength: verdict.strength,
    moreGenes: verdict.moreGenes,
    headline: verdict.headline,
    sentences: verdict.sentences,
    cautions: verdict.cautions,
    caveat: FILTER_CAVEAT,
    differences: comparison?.differences.map((difference, i) => ({
      key: comparison.comparators[i],
      mean: difference.mean,
      low: difference.low,
      high: difference.high,
      p: difference.p,
      level: comparison.confidenceLevel,
      significant: difference.isSignificant,
    })),
    mostGain: comparison?.gainUpperBound,
    panel: toPanelTestJson(results),
    pairs: grades?.map((grade) => ({
      classes: [classNames[grade.firstClass], classNames[grade.secondClass]],
      balancedAccuracy: grade.balancedAccuracy,
      strength: grade.strength,
      p: results.pairs?.find((pair) => pair.firstClass === grade.firstClass && pair.secondClass === grade.secondClass)
        ?.significance.p,
    })),
  };
}

const toEstimateJson = (estimate: Estimate): EstimateJson => ({
  value: estimate.value,
  low: estimate.low,
  high: estimate.high,
});

/** The values of `addedValue.measure`, which do not follow the wording on screen. */
const MEASURE_BY_OUTCOME: Record<OutcomeKind, string> = { classes: "auc", survival: "concordance" };

/** Converts what a gene adds to the covariates to the `addedValue` object; undefined for a study without covariates. */
export function toAddedValueJson(findings: StudyResults): AddedValueJson | undefined {
  const { study, results } = findings;
  if (!results.addedValue) return undefined;
  const { test, metrics } = results.addedValue;
  const signal = getSignal(test);
  return {
    signal,
    p: signal === "untested" ? undefined : test?.p,
    gene: study.assembly.genes.ids[test?.gene ?? -1],
    ruleGene: test?.ruleGene && {
      gene: study.assembly.genes.ids[test.ruleGene.gene],
      p: test.ruleGene.p,
      ratio: test.ruleGene.ratio,
    },
    testedSamples: test?.sampleCount,
    covariates: study.covariates.map((covariate) => covariate.name),
    measure: MEASURE_BY_OUTCOME[getOutcome(study).id],
    models: metrics && {
      validation: metrics.validation,
      covariates: toEstimateJson(metrics.covariates),
      gene: toEstimateJson(metrics.geneOnly),
      both: toEstimateJson(metrics.combined),
    },
    restating: results.addedValue.outcomeProxies,
    sentence: describeAddedValue(findings),
    cautions: listAddedValueCautions(findings),
  };
}

const toGeneCurveJson = (curve: GeneCurve): GeneCurveJson => ({
  key: curve.key,
  name: curve.name,
  scheme: curve.scheme,
  points: curve.points.map((point) => ({
    genes: point.geneCount,
    accuracy: point.accuracy,
    balanced: point.balancedAccuracy,
  })),
});

/**
 * Converts an analysis to the object that `monogene run --json` prints.
 * @param results From `analyse`, or from a saved analysis.
 * @param requestedStudy The study that was analysed, before or after `Engine.prepare`, which names the genes, samples and classes that `results` indexes.
 */
export function runSummary(results: Results, requestedStudy: Study): RunJson {
  const study = applyFindings(requestedStudy, results);
  const findings = { study, results };
  const geneIds = study.assembly.genes.ids;
  const { difficulty } = results;
  return {
    madeBy: results.generator,
    data: toDataJson({
      study,
      summary: results.summary,
      preprocessing: results.preprocessing,
      isTransformSet: results.isTransformSet,
    }),
    verdict: toVerdictJson(findings),
    addedValue: toAddedValueJson(findings),
    methods: results.methods.map((method) => toMethodJson(method, findings)),
    omitted: results.omittedParts?.map(({ id, name, seconds }) => ({ id, name, estimatedSeconds: seconds })),
    panels: toPanelsJson(findings),
    difficulty: difficulty && {
      tested: difficulty.testedGeneCount,
      bestGene: geneIds[difficulty.bestGene],
      log10P: difficulty.log10P,
      statistic: difficulty.statistic,
      widestGene: geneIds[difficulty.maxEffectGene],
      largestGap: difficulty.maxEffectSize,
      significant: difficulty.significantCount,
      expected: difficulty.expectedByChance,
      looksFiltered: difficulty.isLikelyPrefiltered,
    },
    markers: results.markers.map(
      (marker): MarkerJson => ({
        p: marker.p,
        validation: marker.validation,
        class: study.labels.names[marker.label],
        gene: geneIds[marker.rule.genes[0]],
        cut: marker.rule.cutoff,
        correct: marker.metrics.correctCount,
        balancedAccuracy: marker.metrics.balancedAccuracy,
      }),
    ),
    curves: results.curves.map(toGeneCurveJson),
    duplicates: results.duplicates.map((pair) => pair.map((sampleIndex) => study.samples[sampleIndex])),
    confounded: results.confounders.map((entry) => ({ column: entry.column, p: entry.p, strength: entry.strength })),
    failures: results.failures,
  };
}

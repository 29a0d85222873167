// The output of `monogene evaluate --json`, and the evaluation of a score that `predict --json` shares with it.

import { getOutcomeKind } from "../engine/design.ts";
import type { MarkerTest } from "../engine/marker.ts";
import type { Estimate, OutcomeKind, PairedComparison } from "../engine/types.ts";
import {
  buildMarkerVerdict,
  describeScore,
  getReferenceName,
  listGeneCautions,
  listMarkerCautions,
  listMarkerNotes,
} from "../export/marker-text.ts";
import { type DescribedScore, getTermNames } from "../export/score-evaluation.ts";
import { toDataJson } from "./data-json.ts";
import { toIntervalJson } from "./estimate-json.ts";
import type { DiscriminationJson, EvaluateJson, ReferenceJson, RegressionJson, ScoreJson } from "./json-types.ts";
import { toPooledJson } from "./stratified-json.ts";

const toDiscriminationJson = (estimate: Estimate, outcome: OutcomeKind): DiscriminationJson =>
  outcome === "survival"
    ? { concordance: estimate.value, concordanceInterval: toIntervalJson(estimate) }
    : { auc: estimate.value, aucInterval: toIntervalJson(estimate) };

function toRegressionJson({ evaluation: { regression }, covariates }: DescribedScore): RegressionJson | undefined {
  if (!regression) return undefined;
  return {
    samples: regression.sampleCount,
    groups: regression.groupCount,
    terms: regression.terms.map((term) => {
      const { covariate = "marker", level, referenceLevel } = getTermNames(term, covariates);
      const { value: ratio, low, high } = term.ratio;
      const name = level === undefined ? covariate : `${covariate}=${level}`;
      return { term: name, referenceLevel, status: term.status, ratio, low, high, p: term.p };
    }),
    proportionalHazardsP: regression.proportionalHazardsP,
  };
}

/** Converts the evaluation of a fixed score. */
export function toScoreJson(score: DescribedScore): ScoreJson {
  const { evaluation, outcome, strata } = score;
  const { estimate, roc, stratified } = evaluation;
  return {
    ...toDiscriminationJson(estimate, outcome),
    direction: (estimate.value ?? 1) < 0.5 ? "opposite" : "expected",
    cohorts: stratified?.strata.map(({ discrimination, classSizes }, stratumIndex) => ({
      cohort: strata?.names[stratumIndex] ?? "",
      samples: classSizes[0] + classSizes[1],
      ...toDiscriminationJson(discrimination, outcome),
    })),
    pooled: stratified && { [outcome === "survival" ? "concordance" : "auc"]: toPooledJson(stratified.discrimination) },
    regression: toRegressionJson(score),
    roc: roc.length > 0 ? roc : undefined,
  };
}

const toReferenceJson = ({ reference, difference, p }: PairedComparison, outcome: OutcomeKind): ReferenceJson => ({
  ...toDiscriminationJson(reference.estimate, outcome),
  samples: reference.sampleCount,
  difference: difference.value,
  differenceInterval: toIntervalJson(difference),
  p,
});

/** Converts the result of `testMarker` to the output of `monogene evaluate --json`. */
export function toEvaluateJson(test: MarkerTest): EvaluateJson {
  const { study, usedGenes, unusedGenes, randomSignatures, comparison, reversedComparison } = test;
  const [score, outcome] = [describeScore(test), getOutcomeKind(study)];
  const { headline, sentences, answers } = buildMarkerVerdict(test);
  return {
    data: toDataJson(test),
    genes: usedGenes.map(({ name, row, side }) => ({ name, id: study.assembly.genes.ids[row], side })),
    absent: unusedGenes.flatMap(({ name, candidates }) => (candidates ? [] : [name])),
    ambiguous: unusedGenes.flatMap(({ name, candidates }) => (candidates ? [{ name, candidates }] : [])),
    withheld: test.isWithheld,
    positive: study.labels.times ? undefined : study.labels.names[study.positiveClass],
    ...(score && toScoreJson(score)),
    randomP: randomSignatures?.p,
    randomSignatures: randomSignatures?.signatureCount,
    reference: comparison && {
      name: getReferenceName(test) ?? "",
      ...toReferenceJson(comparison, outcome),
      reversed: reversedComparison && toReferenceJson(reversedComparison, outcome),
    },
    verdict: {
      headline,
      sentences: answers ? Object.values(answers).flatMap((answer) => answer.sentences) : sentences,
      answers: answers && Object.fromEntries(Object.entries(answers).map(([id, { verdict }]) => [id, verdict])),
      cautions: [...listGeneCautions(test), ...listMarkerCautions(test)],
    },
    scores: study.samples.map((sample, i) => ({ sample, score: test.scores[i] })),
    notes: listMarkerNotes(test),
  };
}

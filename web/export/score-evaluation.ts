// Text and tables on a fixed score, which a tested marker and an external validation share.

import { formatCount, formatNameList, joinList } from "../common/text.ts";
import type { Estimate, OutcomeKind, RegressionTerm, ScoreEvaluation } from "../engine/types.ts";
import { describeGrouping, type Grouping } from "../import/groups/grouping.ts";
import type { ClinicalVariable } from "../import/setup/covariates.ts";
import type { Strata } from "../import/setup/strata.ts";
import { describeConsistency, describePooledEstimate, getConsistency, type StratumEstimates } from "./cohort-text.ts";
import { formatAuc, formatP, formatRange } from "./numbers.ts";
import { AUC_METRIC } from "./outcomes/classes-strata.ts";
import { formatRatio } from "./survival-text.ts";
import { capitalise, type TextTable } from "./tables.ts";

/** The significance level of every test. */
export const ALPHA = 0.05;
/** With fewer samples of the rarer outcome for each term, a regression's estimates are unstable. */
const MIN_EVENTS_PER_TERM = 5;
const MAX_RATIO_DECIMALS = 8;

/** A score's evaluation, with the names that its text needs. */
export interface DescribedScore {
  evaluation: ScoreEvaluation;
  outcome: OutcomeKind;
  /** The name of the positive class; unused for survival. */
  positiveName: string;
  covariates: ClinicalVariable[];
  strata?: Pick<Strata, "kind" | "names">;
}

/** The short answer to a question, and the sentences that support it. */
export interface Answer {
  verdict: "yes" | "no" | "unclear" | "untested";
  sentences: string[];
}

/** The statistical terms of each kind of outcome, in the case that they have within a sentence. */
export const SCORE_TERMS = {
  classes: {
    metric: "AUC",
    ratio: "odds ratio",
    regression: "logistic regression",
    analytic: "DeLong's interval",
    score: "Newcombe's score interval, since DeLong's has no width",
  },
  survival: {
    metric: "C-index",
    ratio: "hazard ratio",
    regression: "Cox regression",
    analytic: "the infinitesimal jackknife's interval",
    score: "Wilson's score interval, since its variance is zero here",
  },
} satisfies Record<OutcomeKind, object>;

/** Formats an estimate with its interval, if it has one, followed by `details` in the same brackets. */
export function formatEstimate(estimate: Estimate, format: typeof formatAuc, ...details: string[]): string {
  const parts = [...(estimate.low === null ? [] : [`95% CI ${formatRange(estimate, format)}`]), ...details];
  return format(estimate.value) + (parts.length > 0 ? ` (${parts.join("; ")})` : "");
}

/** Formats the independent units behind a figure: "72 samples in 12 groups". */
export const formatUnits = (
  { sampleCount, groupCount }: { sampleCount: number; groupCount: number },
  noun = "sample",
) => formatCount(sampleCount, noun) + (groupCount < sampleCount ? ` in ${formatCount(groupCount, "group")}` : "");

/** Returns the sentence on which samples are not independent; undefined if all are. */
export const describeIndependentUnits = (grouping: Grouping) =>
  describeGrouping(grouping)?.replace(" stay in one fold", " count as one unit");

/** Whether the evaluation's figure is a random-effects mean of its strata. */
export const isPooled = ({ stratified }: ScoreEvaluation) => Boolean(stratified?.discrimination.weights.length);

/** Names the interval of the evaluation's AUC or C-index: "DeLong's interval". */
export function getIntervalName({ evaluation, outcome }: Pick<DescribedScore, "evaluation" | "outcome">): string {
  const { intervalMethod } = evaluation.discrimination;
  if (isPooled(evaluation)) return "the interval of a random-effects mean";
  return intervalMethod === "jackknife" ? "a jackknife interval over groups" : SCORE_TERMS[outcome][intervalMethod];
}

/** Returns the AUC or C-index in each stratum; undefined without strata, or if most are too small for their own. */
export function getStratumEstimates({ evaluation, outcome, strata }: DescribedScore): StratumEstimates | undefined {
  const { stratified } = evaluation;
  if (!stratified || !strata || (!isPooled(evaluation) && strata.kind === "batch")) return undefined;
  return {
    kind: strata.kind,
    metric: { ...AUC_METRIC, name: SCORE_TERMS[outcome].metric },
    rows: stratified.strata.map(({ discrimination }, i) => ({ name: strata.names[i], estimate: discrimination })),
    pooled: stratified.discrimination,
  };
}

/** Returns the sentences on the pooled figure and on whether `subject` holds in every stratum; none without strata. */
export function describeScoreByStratum(subject: string, score: DescribedScore): string[] {
  const estimates = getStratumEstimates(score);
  return estimates ? [describePooledEstimate(estimates) ?? [], describeConsistency(subject, estimates)].flat() : [];
}

/** Returns the clause that qualifies a headline if some stratum contradicts the score; otherwise "". */
export function describeContradiction(score: DescribedScore): string {
  const estimates = getStratumEstimates(score);
  return estimates && getConsistency(estimates) === "contradicted" ? `, but not in every ${estimates.kind}` : "";
}

/** Returns the headline for an inconclusive pooled estimate, if `subject` nevertheless holds in every stratum. */
export function describeUncertainPooling(subject: string, score: DescribedScore): string | undefined {
  const estimates = getStratumEstimates(score);
  return estimates && getConsistency(estimates) === "all"
    ? `${subject} holds in each ${estimates.kind}, but the pooled ${estimates.metric.name} is uncertain`
    : undefined;
}

/** Builds the table of each stratum's AUC or C-index; it has no rows if `getStratumEstimates` gives none. */
export function buildScoreByStratumTable(score: DescribedScore): TextTable {
  const estimates = getStratumEstimates(score);
  if (!estimates) return { header: [], rows: [] };
  const rows = [...estimates.rows, { name: "Pooled", estimate: estimates.pooled.estimate }];
  return {
    header: [capitalise(estimates.kind), estimates.metric.name, "95% CI"],
    rows: rows.map(({ name, estimate }) => [name, formatAuc(estimate.value), formatRange(estimate, formatAuc)]),
  };
}

/** Returns a term's covariate and, for a category, its level and reference level. The score has none of them. */
export function getTermNames(
  { covariateIndex, level, referenceLevel }: RegressionTerm,
  covariates: ClinicalVariable[],
) {
  const covariate: ClinicalVariable | undefined = covariates[covariateIndex ?? -1];
  return {
    covariate: covariate?.name,
    level: covariate?.levels?.[level ?? -1],
    referenceLevel: covariate?.levels?.[referenceLevel ?? -1],
  };
}

/** Formats a term with its unit or its comparison: "grade: 2 vs 1". */
export function formatTerm(term: RegressionTerm, covariates: ClinicalVariable[]): string {
  const { covariate, level, referenceLevel } = getTermNames(term, covariates);
  if (covariate === undefined) return "Score, per SD";
  return level === undefined ? `${covariate}, per unit` : `${covariate}: ${level} vs ${referenceLevel}`;
}

/** Returns the format of the ratios of `terms`, with enough decimals to show the narrowest interval. */
export function createRatioFormat(terms: RegressionTerm[]): typeof formatRatio {
  const minWidth = Math.min(
    ...terms.map(({ ratio: { low, high } }) => (low === null || high === null ? 1 : high - low)),
  );
  const decimalCount = Math.min(Math.ceil(-Math.log10(minWidth / 2)), MAX_RATIO_DECIMALS);
  return (ratio) =>
    decimalCount > 2 && ratio && Math.abs(ratio - 1) < 0.1 ? ratio.toFixed(decimalCount) : formatRatio(ratio);
}

/** Returns the name of the model that `regression` is, such as "Cox regression". */
export const getRegressionName = (outcome: OutcomeKind, regression: { isConditional: boolean }) =>
  `${regression.isConditional ? "conditional " : ""}${SCORE_TERMS[outcome].regression}`;

/** Builds the regression table; it has no rows if no regression could be fitted. */
export function buildRegressionTable({
  evaluation,
  outcome,
  positiveName,
  covariates,
  strata,
}: DescribedScore): TextTable {
  const { regression, discrimination } = evaluation;
  if (!regression) return { header: [], rows: [] };
  const terms = SCORE_TERMS[outcome];
  const hasStatus = (status: RegressionTerm["status"]) => regression.terms.some((term) => term.status === status);
  const [scoreTerm] = regression.terms;
  const formatTermRatio = createRatioFormat(regression.terms);
  const omittedCount = discrimination.sampleCount - regression.sampleCount;
  const countText =
    outcome === "survival"
      ? `with ${formatCount(regression.positiveCount, "event")}`
      : `with ${formatCount(regression.positiveCount, "sample")} in the class ${positiveName}`;
  const notes = [
    `${capitalise(getRegressionName(outcome, regression))} on ${formatUnits(regression)}, ${countText}${strata ? `, within each ${strata.kind}` : ""}.`,
    omittedCount > 0 &&
      `It omits ${formatCount(omittedCount, "sample")} with a missing covariate${strata ? ` or from a ${strata.kind} with one outcome` : ""}.`,
    `A higher score indicates ${outcome === "survival" ? "a higher risk" : positiveName}, and SD is its standard deviation${strata ? ` in each ${strata.kind}` : ""}.`,
    regression.groupCount < regression.sampleCount
      ? "The CIs treat the group as the unit."
      : "The CIs are Wald intervals.",
    hasStatus("separated") && "A term that separates the outcomes has no finite estimate.",
    scoreTerm.status === "separated" && scoreTerm.p !== null && "The score's p is that of the likelihood-ratio test.",
    hasStatus("redundant") && "A redundant term is constant, or collinear with the other terms.",
    regression.proportionalHazardsP !== undefined &&
      `Test of proportional hazards for the score: p = ${formatP(regression.proportionalHazardsP)}.`,
  ];
  return {
    header: ["Term", capitalise(terms.ratio), "95% CI", "p"],
    rows: regression.terms.map((term) => [
      formatTerm(term, covariates),
      { estimated: formatTermRatio(term.ratio.value), separated: "not finite", redundant: "redundant" }[term.status],
      formatRange(term.ratio, formatTermRatio),
      term.p === null ? "–" : formatP(term.p),
    ]),
    note: notes.filter(Boolean).join(" "),
  };
}

/** Answers whether the score holds beside the covariates. Without any, it gives the score's own ratio as "untested". */
export function describeAdjustedScore({ evaluation, outcome, covariates }: DescribedScore): Answer {
  const { ratio: ratioName } = SCORE_TERMS[outcome];
  const names = joinList(covariates.map(({ name }) => name));
  const term = evaluation.regression?.terms[0];
  if (!term) return { verdict: "untested", sentences: [`Too few samples have ${names} for a regression.`] };
  const { status, ratio, p } = term;
  const isSignificant = p !== null && p <= ALPHA;
  const isOpposite = status === "estimated" ? (ratio.value ?? 1) < 1 : (evaluation.estimate.value ?? 1) < 0.5;
  const lead = names ? `Adjusted for ${names}` : "Without covariates";
  const sentence = {
    estimated: `${lead}, the ${ratioName} per standard deviation of the score is ${formatEstimate(ratio, formatRatio, `p = ${formatP(p ?? 1)}`)}${isSignificant && isOpposite ? ", in the opposite direction" : ""}.`,
    separated: `${names ? `The score and ${names} together separate` : "The score separates"} the outcomes, so its ${ratioName} has no finite estimate.${p === null ? "" : ` The likelihood-ratio test of the score gives p = ${formatP(p)}.`}`,
    redundant: `The score is constant${names ? `, or collinear with ${names}` : ""}, so it has no ${ratioName}.`,
  }[status];
  const verdict = isSignificant ? (isOpposite ? "no" : "yes") : "unclear";
  return { verdict: names ? verdict : "untested", sentences: [sentence] };
}

/** Returns the warnings on the regression's assumptions. `outcomeProxies` names covariates that restate the outcome. */
export function listRegressionCautions(
  { evaluation, outcome }: DescribedScore,
  outcomeProxies: string[] = [],
): string[] {
  const { regression } = evaluation;
  if (!regression) return [];
  const { terms, sampleCount, positiveCount, groupCount, proportionalHazardsP = 1 } = regression;
  const rarerCount = outcome === "survival" ? positiveCount : Math.min(positiveCount, sampleCount - positiveCount);
  return [
    proportionalHazardsP <= ALPHA &&
      `The hazards are not proportional (p = ${formatP(proportionalHazardsP)}): the score's hazard ratio changes with time, and the table gives its average over the follow-up.`,
    terms.length > 1 &&
      Math.min(rarerCount, groupCount) < MIN_EVENTS_PER_TERM * terms.length &&
      `The regression has ${terms.length} terms for only ${groupCount < rarerCount ? formatCount(groupCount, "group") : outcome === "survival" ? formatCount(rarerCount, "event") : `${formatCount(rarerCount, "sample")} of the smaller class`}, so its estimates are unstable.`,
    outcomeProxies.length > 0 &&
      `${formatNameList(outcomeProxies)} nearly ${outcomeProxies.length > 1 ? "duplicate" : "duplicates"} the outcome, which leaves the score little to add.`,
  ].filter((text) => text !== false);
}

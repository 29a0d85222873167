// States whether a marker holds in every cohort or batch, from the estimates that a forest plot shows.

import { formatCount, formatNameList, formatThousands, joinList, quoteText } from "../common/text.ts";
import type { Estimate, PooledEstimate } from "../engine/types.ts";
import type { Strata } from "../import/setup/strata.ts";
import { formatPercent, formatRange } from "./numbers.ts";

/** A metric that is estimated in each stratum. A marker that works has values above `reference`. */
export interface StratumMetric {
  /** Its name within a sentence: "AUC". */
  name: string;
  /** Its name where it is first reported, if that says more. */
  longName?: string;
  /** Its value under the null hypothesis. */
  reference: number;
  isLogarithmic?: boolean;
  /** The range of its possible values, if that is bounded. */
  limits?: [number, number];
  formatValue(value: number | null | undefined): string;
}

/** One metric in each stratum, with its pooled estimate. */
export interface StratumEstimates {
  kind: Strata["kind"];
  metric: StratumMetric;
  rows: { name: string; estimate: Estimate; sampleCount?: number }[];
  pooled: PooledEstimate;
}

/**
 * How consistently a marker holds:
 * - "all": every stratum's confidence interval lies above the reference;
 * - "pooled": the pooled interval does, and no more strata have theirs below it than chance explains;
 * - "contradicted": more strata than that have their interval below the reference;
 * - "unconfirmed": the pooled interval includes the reference or lies below it;
 * - "untested": there is no pooled interval.
 */
export type Consistency = "all" | "pooled" | "contradicted" | "unconfirmed" | "untested";

const MAX_NAMED_STRATA = 3;
/** The significance level of Cochran's Q. */
const HETEROGENEITY_ALPHA = 0.05;
/** The probability that a 95% CI lies entirely below the true value. */
const TAIL_PROBABILITY = 0.025;

/** Returns the plural of `kind`. */
export const getStrataNoun = (kind: Strata["kind"]) => (kind === "batch" ? "batches" : "cohorts");

/** Formats `count` strata of `kind`: "4 cohorts". */
export const formatStratumCount = (count: number, kind: Strata["kind"]) =>
  formatCount(count, kind, getStrataNoun(kind));

/** Formats "I² = 40%"; undefined if `pooled` has no I². */
export const formatISquared = ({ iSquared }: PooledEstimate) =>
  iSquared === null ? undefined : `I² = ${formatPercent(iSquared)}`;

/** Whether the confidence interval of `estimate` lies entirely above the metric's reference. */
const isAboveReference = ({ low }: Estimate, { reference }: StratumMetric) => low !== null && low > reference;

/** Whether the confidence interval of `estimate` lies entirely below the metric's reference. */
export const isBelowReference = ({ high }: Estimate, { reference }: StratumMetric) => high !== null && high < reference;

const isHeterogeneous = ({ heterogeneityP }: PooledEstimate) =>
  heterogeneityP !== null && heterogeneityP < HETEROGENEITY_ALPHA;

/** Classifies how consistently the `rows` and the `pooled` estimate exceed the reference of `metric`. */
export function getConsistency({ rows, pooled, metric }: StratumEstimates): Consistency {
  if (rows.every(({ estimate }) => isAboveReference(estimate, metric))) return "all";
  const isPooledConfirmed = isAboveReference(pooled.estimate, metric);
  const oppositeCount = rows.filter(({ estimate }) => isBelowReference(estimate, metric)).length;
  const chanceCount = isPooledConfirmed && !isHeterogeneous(pooled) ? Math.round(TAIL_PROBABILITY * rows.length) : 0;
  if (oppositeCount > chanceCount) return "contradicted";
  if (pooled.estimate.low === null) return "untested";
  return isPooledConfirmed ? "pooled" : "unconfirmed";
}

type Rows = StratumEstimates["rows"];

/** Names `subset` if it is small, and otherwise counts it. */
const formatStrata = (subset: Rows, { rows, kind }: StratumEstimates) =>
  subset.length > MAX_NAMED_STRATA
    ? `${subset.length} of the ${formatStratumCount(rows.length, kind)}`
    : formatNameList(subset.map(({ name }) => name));

/** Names the few strata whose interval includes the reference, or which have no estimate. */
function describeInconclusiveStrata(inconclusiveRows: Rows, estimates: StratumEstimates): string[] {
  const { reference, name } = estimates.metric;
  const selectRows = (predicate: (value: number | null) => boolean) =>
    inconclusiveRows.filter(({ estimate }) => predicate(estimate.value));
  const subsets: [Rows, string][] = [
    [
      selectRows((value) => value !== null && value > reference),
      "the effect has the same direction, but is not significant",
    ],
    [selectRows((value) => value !== null && value <= reference), "it does no better than chance"],
    [selectRows((value) => value === null), `the ${name} cannot be estimated`],
  ];
  const formatRow = (row: Rows[number]) =>
    quoteText(row.name) + (row.sampleCount === undefined ? "" : ` (n = ${formatThousands(row.sampleCount)})`);
  return subsets.flatMap(([subset, clause]) =>
    subset.length > 0 ? [`In ${joinList(subset.map(formatRow))} ${clause}.`] : [],
  );
}

/** Counts the strata that point in the expected direction, and those that confirm or contradict the marker. */
function describeStratumCounts(
  { rows, metric }: StratumEstimates,
  confirmedCount: number,
  oppositeCount: number,
): string {
  const values = rows.flatMap(({ estimate }) => estimate.value ?? []);
  if (values.length === 0) return `None is large enough for a separate estimate.`;
  const agreeingCount = values.filter((value) => value > metric.reference).length;
  const totalText = values.length < rows.length ? `the ${values.length} with an estimate` : "them";
  if (rows.every(({ estimate }) => estimate.low === null))
    return `The effect has the same direction in ${agreeingCount} of ${totalText}, but each is too small for a separate CI.`;
  const oppositeText =
    oppositeCount > 0
      ? `in ${oppositeCount} it is significantly opposite, as expected by chance among so many`
      : "in none is it significantly opposite";
  return `The effect has the same direction in ${agreeingCount} of ${totalText}, significantly in ${confirmedCount || "none"}, and ${oppositeText}.`;
}

/**
 * Returns the sentences on whether a marker holds in every stratum. It "holds" where its 95% CI lies above the reference.
 * @param subject The marker, capitalised: "AMACR" or "The rule".
 */
export function describeConsistency(subject: string, estimates: StratumEstimates): string {
  const { rows, kind, metric } = estimates;
  const consistency = getConsistency(estimates);
  const confirmedRows = rows.filter(({ estimate }) => isAboveReference(estimate, metric));
  const oppositeRows = rows.filter(({ estimate }) => isBelowReference(estimate, metric));
  const inconclusiveRows = rows.filter((row) => !confirmedRows.includes(row) && !oppositeRows.includes(row));
  // A random-effects mean omits the strata without an estimate, whereas one stratified estimate uses them all.
  const pooledRows = rows.filter(({ estimate }) => estimate.value !== null || estimates.pooled.iSquared === null);
  const countText = `${formatStratumCount(pooledRows.length, kind)}${pooledRows.length < rows.length ? " with an estimate" : ""}`;
  const togetherText = `${countText}${pooledRows.length < rows.length ? "," : ""} taken together`;
  const allText = rows.length === 2 ? `both ${getStrataNoun(kind)}` : `all ${countText}`;
  if (consistency === "all") return `${subject} holds in ${allText}.`;
  if (consistency === "contradicted")
    return `${subject} does not hold in every ${kind}: its direction is reversed in ${formatStrata(oppositeRows, estimates)}${confirmedRows.length > 0 ? `, and holds in ${formatStrata(confirmedRows, estimates)}` : ""}.`;
  if (consistency === "untested") return `Whether it holds in every ${kind} cannot be tested.`;
  if (consistency === "unconfirmed")
    return `${subject} is not shown to hold across the ${countText}: ${confirmedRows.length > 0 ? `it is confirmed only in ${formatStrata(confirmedRows, estimates)}` : `no ${kind} confirms it`}.`;
  if (inconclusiveRows.length > MAX_NAMED_STRATA || oppositeRows.length > 0)
    return `${subject} holds in the ${togetherText}. ${describeStratumCounts(estimates, confirmedRows.length, oppositeRows.length)}`;
  const summaryText =
    confirmedRows.length > 0
      ? `${subject} holds in the ${togetherText}, and in ${formatStrata(confirmedRows, estimates)} ${confirmedRows.length > 1 ? "separately" : "by itself"}.`
      : `${subject} holds in the ${togetherText}, though no ${kind} confirms it by itself.`;
  return [summaryText, ...describeInconclusiveStrata(inconclusiveRows, estimates)].join(" ");
}

/**
 * Returns the sentence with the pooled estimate and I²; undefined if there is no pooled estimate.
 * @param validationName The validation that gave the estimates, if any.
 */
export function describePooledEstimate({ pooled, metric, kind }: StratumEstimates, validationName?: string) {
  const { estimate } = pooled;
  if (estimate.value === null) return undefined;
  const details = [
    estimate.low !== null && `95% CI ${formatRange(estimate, metric.formatValue)}`,
    formatISquared(pooled),
  ]
    .filter(Boolean)
    .join("; ");
  return `The pooled ${metric.longName ?? metric.name}${validationName ? ` by ${validationName}` : ""} is ${metric.formatValue(estimate.value)}${details && ` (${details})`}${isHeterogeneous(pooled) ? `, and the ${getStrataNoun(kind)} show significant heterogeneity` : ""}.`;
}

/** Returns the note under a forest plot on what its pooled row is. */
export const describePooling = ({ pooled, kind }: Pick<StratumEstimates, "pooled" | "kind">) =>
  pooled.iSquared === null
    ? `The pooled estimate compares samples of one ${kind} only.`
    : `The pooled estimate is a random-effects mean, and I² is the proportion of the variation among ${getStrataNoun(kind)} that is due to heterogeneity.`;

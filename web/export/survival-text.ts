// Text and tables of survival by predicted risk group.

import { RISK_GROUPS } from "../engine/outcomes.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import { selectLabelledPredictions } from "../engine/predict.ts";
import type { StudyResults } from "../engine/results.ts";
import type { Estimate, SurvivalPerformance, SurvivalStep } from "../engine/types.ts";
import { type EndpointColumns, getCurveName, getEndpointName } from "../import/setup/endpoint-name.ts";
import { formatTime, TIME_UNITS_PER_YEAR, type TimeUnit } from "../import/setup/times.ts";
import { formatAuc, formatNumber, formatP, formatPercent, formatRange } from "./numbers.ts";
import { capitalise, type TextTable } from "./tables.ts";

/** A time in its study's unit. */
export interface TimePoint {
  time: number;
  unit?: TimeUnit;
}

/** Creates the phrases of `OutcomeTerms` that name `outcome`, such as "overall survival". */
export const createEndpointTerms = (outcome: string) => ({
  outcome,
  predicts: `predicts ${outcome}`,
  predictsInPart: `is a moderate predictor of ${outcome}`,
  isAssociated: `is associated with ${outcome}`,
  areAssociated: `are associated with ${outcome}`,
  confounded: `also associated with ${outcome}`,
});

const STANDARD_YEARS = [5, 3, 2, 1];

/**
 * Selects the time at which survival is reported: `requestedTime`, or else a round time that does not exceed the upper
 * quartile of the follow-up `times`. All times are in `unit`.
 */
export function selectTimePoint(times: number[], unit?: TimeUnit, requestedTime?: number): TimePoint {
  const upperQuartileTime = times.toSorted((a, b) => b - a)[Math.floor(times.length / 4)] || 1;
  const decade = 10 ** Math.floor(Math.log10(upperQuartileTime));
  const roundTimes = [
    ...(unit ? STANDARD_YEARS.map((years) => Math.round(years * TIME_UNITS_PER_YEAR[unit])) : []),
    ...[5, 2, 1].map((step) => Number((step * decade).toPrecision(1))),
  ];
  return { time: requestedTime ?? roundTimes.find((time) => time <= upperQuartileTime) ?? upperQuartileTime, unit };
}

/** Returns the time at which the survival of a study's risk groups is reported. */
export const getStudyTimePoint = ({ study, results }: StudyResults) =>
  selectTimePoint(study.labels.times ?? [], study.followUp?.unit, results.reportTime);

/** Returns the time at which the survival of new samples is reported. */
export const getCohortTimePoint = ({ samplePredictions, unit, reportTime }: CohortPrediction) =>
  selectTimePoint(
    selectLabelledPredictions(samplePredictions).flatMap(({ followUp }) => followUp?.time ?? []),
    unit,
    reportTime,
  );

/** Formats a time in years if it is an integer number of years, and otherwise in its own unit. */
export function formatTimePoint({ time, unit }: TimePoint): string {
  const years = unit ? Math.round(time / TIME_UNITS_PER_YEAR[unit]) : 0;
  const isIntegerYears = unit && years > 0 && Math.round(years * TIME_UNITS_PER_YEAR[unit]) === time;
  return isIntegerYears ? formatTime(years, "years") : formatTime(formatNumber(time, 6), unit);
}

/** An estimate that could not be computed. */
export const UNKNOWN_ESTIMATE: Estimate = { value: null, low: null, high: null };

/**
 * Evaluates the Kaplan–Meier `curve` at `time`. The estimate is unknown after the last follow-up, unless the curve has
 * reached 0. Before the first step it is 1, with that step's lower confidence bound.
 */
export function estimateSurvival(curve: SurvivalStep[], time: number): Estimate {
  const lastStep = curve.at(-1);
  if (!lastStep || (time > lastStep.time && lastStep.survival.value !== 0)) return UNKNOWN_ESTIMATE;
  const { low } = curve[0].survival;
  return curve.findLast((step) => step.time <= time)?.survival ?? { value: 1, low, high: low === null ? null : 1 };
}

/** Formats a hazard ratio with two decimals from 0.1 to 10, and otherwise with two significant digits. */
export const formatRatio = (value?: number | null) =>
  value && value >= 0.1 && value < 10 ? value.toFixed(2) : formatNumber(value, 2);

/** Lists the hazard ratio, the C-index and each risk group's estimate of `endpoint` at `timePoint`, with formats. */
export function listSurvivalMetrics(
  { hazardRatio, concordance, curves }: SurvivalPerformance,
  timePoint: TimePoint,
  endpoint?: EndpointColumns,
) {
  return [
    { name: "Hazard ratio, high vs low risk", estimate: hazardRatio, format: formatRatio },
    { name: "C-index", estimate: concordance, format: formatAuc },
    ...curves.map((curve, group) => ({
      name: `${getCurveName(getEndpointName(endpoint))} at ${formatTimePoint(timePoint)}, ${RISK_GROUPS[group]}`,
      estimate: estimateSurvival(curve, timePoint.time),
      format: formatPercent,
    })),
  ];
}

/**
 * Builds the table of the hazard ratio, the C-index and each risk group's survival at `timePoint`.
 * @param heading The heading of the column of estimates.
 */
export function buildSurvivalTable(
  survivalPerformance: SurvivalPerformance,
  heading: string,
  timePoint: TimePoint,
  endpoint?: EndpointColumns,
): TextTable {
  const metrics = listSurvivalMetrics(survivalPerformance, timePoint, endpoint);
  const hasIntervals = metrics.some(({ estimate }) => estimate.low !== null);
  return {
    header: ["Measure", capitalise(heading), ...(hasIntervals ? ["95% CI"] : [])],
    rows: metrics.map(({ name, estimate, format }) => [
      name,
      format(estimate.value),
      ...(hasIntervals ? [formatRange(estimate, format)] : []),
    ]),
  };
}

/** Formats the log-rank χ², noting if the high-risk group survived longer. */
const formatChiSquare = ({ logRank }: SurvivalPerformance) =>
  `log-rank χ² = ${formatNumber(logRank ** 2, 3)}${logRank < 0 ? " (reversed: the low-risk group did worse)" : ""}`;

/** Formats the log-rank χ², followed by its p-value if it has one. */
export const formatLogRank = (survivalPerformance: SurvivalPerformance) =>
  formatChiSquare(survivalPerformance) +
  (survivalPerformance.p === undefined ? "" : `, p = ${formatP(survivalPerformance.p)}`);

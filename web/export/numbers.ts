// Number formatting for display. A missing value is shown as "–".

import { formatThousands } from "../common/text.ts";
import { MAX_PLAIN_NUMBER, roundToSignificant } from "../engine/scales.ts";
import type { Estimate } from "../engine/types.ts";

/** Formats `fraction` (0 to 1) as an integer percentage. */
export const formatPercent = (fraction: number | null | undefined) =>
  fraction === null || fraction === undefined ? "–" : `${Math.round(100 * fraction)}%`;

/** Formats the bounds of an interval with `format`, by default as percentages: "81 to 95%". */
export const formatRange = ({ low, high }: { low: number | null; high: number | null }, format = formatPercent) =>
  low === null || high === null ? "–" : `${format(low).replace("%", "")} to ${format(high)}`;

/** Formats an AUC or C-index with two decimals, or with up to four above 0.99, so that only 1 is shown as 1.00. */
export function formatAuc(auc: number | null | undefined): string {
  if (typeof auc !== "number") return "–";
  return auc > 0.99 && auc < 1 - 1e-9 ? Math.min(auc, 0.9999).toFixed(auc < 0.9995 ? 3 : 4) : auc.toFixed(2);
}

/** Formats the confidence level `fraction` (below 1) as a percentage, with enough digits not to round to 100%. */
export const formatConfidenceLevel = (fraction: number) =>
  `${formatNumber(100 * fraction, Math.max(Math.ceil(-Math.log10(1 - fraction) - 1e-9) + 1, 4))}%`;

/** Formats a `difference` of two fractions as signed integer percentage points: 0.04 gives "+4". */
export const formatPoints = (difference: number) => {
  const rounded = Math.round(100 * difference);
  return `${rounded < 0 ? "−" : rounded > 0 ? "+" : ""}${Math.abs(rounded)}`;
};

/** Formats a `difference` of two AUCs or C-indices with a sign and two decimals. */
export function formatSigned(difference: number): string {
  const magnitude = Math.abs(difference).toFixed(2);
  return Number(magnitude) === 0 ? magnitude : `${difference < 0 ? "−" : "+"}${magnitude}`;
}

/**
 * Formats `value` with `digits` significant digits, without rounding its integer part. Magnitudes below 1e-4 or from
 * 1e9 use exponential notation.
 */
export function formatNumber(value: number | null | undefined, digits = 3): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  const magnitude = Math.abs(value);
  const sign = value < 0 ? "−" : "";
  if (magnitude === Number.POSITIVE_INFINITY) return `${sign}∞`;
  if (magnitude !== 0 && (magnitude < 1e-4 || magnitude >= MAX_PLAIN_NUMBER))
    return sign + magnitude.toExponential(digits - 1);
  return (
    sign +
    String(roundToSignificant(magnitude, digits)).replace(/^\d{5,}/, (integerPart) =>
      integerPart.replace(/\B(?=(\d{3})+$)/g, ","),
    )
  );
}

/** Formats `value` with two decimals, or with two significant digits if it is below 0.005 or at least 100 in size. */
export const formatTwoDecimals = (value: number | null | undefined) =>
  typeof value === "number" && (value === 0 || (Math.abs(value) < 100 && Math.abs(value) >= 0.005))
    ? value.toFixed(2).replace("-", "−")
    : formatNumber(value, 2);

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Formats a p-value from its base-10 logarithm, since p itself may underflow. A null `log10P` means p = 0. */
export function formatLog10P(log10P: number | null): string {
  if (log10P === null || log10P === Number.NEGATIVE_INFINITY) return "0";
  if (Number.isNaN(log10P)) return "–";
  if (log10P >= -3.01) return formatNumber(10 ** log10P, 2);
  const exponent = Math.floor(log10P + 0.003);
  return `${(10 ** (log10P - exponent)).toFixed(1)} × 10⁻${String(-exponent).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

/** Formats the p-value `p` with two significant digits, as a power of ten below about 0.001. */
export const formatP = (p: number) => formatLog10P(Math.log10(p));

/** Formats an estimated duration, without more precision than an estimate has. */
export function formatRoughDuration(seconds: number): string {
  if (seconds < 55) return `${seconds < 10 ? Math.max(Math.round(seconds), 1) : 5 * Math.round(seconds / 5)} s`;
  const minutes = seconds / 60;
  if (minutes < 90) return `${minutes < 20 ? Math.round(minutes) : 5 * Math.round(minutes / 5)} min`;
  return `${Number((minutes / 60).toPrecision(2))} h`;
}

/** Formats a probability as a percentage, clamped to 1–99%: a few hundred samples support no greater certainty. */
export const formatProbability = (fraction: number | null | undefined) =>
  typeof fraction === "number" && Math.abs(fraction - 0.5) > 0.49
    ? fraction > 0.5
      ? "over 99%"
      : "under 1%"
    : formatPercent(fraction);

/** Formats an estimate, followed by its 95% confidence interval if it has one. */
export const formatWithInterval = (estimate: Estimate, format: typeof formatAuc) =>
  format(estimate.value) + (estimate.low === null ? "" : ` (${formatInterval(estimate, format)})`);

/** Formats the 95% confidence interval of `estimate` with its label; undefined if it has none. */
export const formatInterval = (estimate: Estimate | undefined, format: typeof formatAuc) =>
  estimate && estimate.low !== null ? `95% CI ${formatRange(estimate, format)}` : undefined;

/** Formats `count` rounded up to two significant digits, the precision of a sample size estimate. */
export function formatApproximateCount(count: number): string {
  const step = 10 ** Math.max(Math.floor(Math.log10(count)) - 1, 0);
  return formatThousands(Math.ceil(count / step) * step);
}

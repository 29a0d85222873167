// A forest plot: a row per estimate with its confidence interval, and an optional pooled estimate as a diamond.
import { range } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import type { Estimate } from "../../engine/types.ts";
import { formatNumber, formatRange, formatTwoDecimals } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { FIRST_NON_CLASS_SERIES } from "./accuracy-plots.tsx";
import { Canvas } from "./canvas.tsx";
import { estimateTextWidth, GuideLine, TooltipTarget, truncateText } from "./marks.tsx";

/** A row of a forest plot. */
export interface ForestRow {
  label: string;
  /** Muted text beside the label, such as the sample size. */
  note?: string;
  /** A null `value` is shown as "not estimable". A null bound omits the interval. */
  estimate: Estimate;
  /** Scales the marker's area relative to the largest weight of the plot. By default all markers are equal. */
  weight?: number;
  /** Draws the row in the warning colour with a hollow marker, for example for an effect in the opposite direction. */
  isFlagged?: boolean;
}

/** The horizontal axis of a forest plot. */
export interface ForestAxis {
  label: string;
  /** Whether the axis is logarithmic, as for hazard and odds ratios. */
  isLogarithmic?: boolean;
  /** The value under the null hypothesis, marked by a dashed line: 0.5 for an AUC, 1 for a ratio. */
  reference?: number;
  /** The limits of the axis, such as [0, 1] for an AUC. An interval that exceeds them ends in an arrow. */
  limits?: [number, number];
  /** Formats an estimate or a bound; by default with two decimals. */
  formatValue?(value: number | null | undefined): string;
}

interface Props {
  /** The accessible name of the plot. */
  label: string;
  rows: ForestRow[];
  /** Drawn below `rows`, as a diamond that spans its interval. */
  pooled?: ForestRow;
  axis: ForestAxis;
}

/** The default limits of a logarithmic axis. They keep one unstable ratio from compressing all other rows. */
const LOG_LIMITS = [1 / 64, 64];
/** The minimum width in pixels of the plot area. Below it, each row's text moves above its interval. */
const MIN_AREA_WIDTH = 150;
const [COLUMN_GAP, HEADER_HEIGHT, POOLED_GAP, AXIS_HEIGHT] = [16, 20, 6, 46];
/** Bold text is wider than `estimateTextWidth` gives, by about this factor. */
const BOLD_WIDTH_FACTOR = 1.1;
const FLAGGED_SERIES = 1;

/** Returns the range of the axis: all estimates and the reference, padded by 4% and clamped to the limits. */
function computeDomain(rows: ForestRow[], { isLogarithmic, reference, limits }: ForestAxis): [number, number] {
  const [min, max] = limits ?? (isLogarithmic ? LOG_LIMITS : [-Number.MAX_VALUE, Number.MAX_VALUE]);
  const clampValue = (value: number) => Math.min(Math.max(value, min), max);
  const [toLinear, fromLinear] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  const positions = [reference, ...rows.flatMap(({ estimate }) => [estimate.value, estimate.low, estimate.high])]
    .filter((value): value is number => Number.isFinite(value))
    .map((value) => toLinear(clampValue(value)));
  const [low, high] = positions.length > 0 ? [Math.min(...positions), Math.max(...positions)] : [0, 0];
  const padding = 0.04 * (high - low) || 0.5;
  return [clampValue(fromLinear(low - padding)), clampValue(fromLinear(high + padding))];
}

/** Returns at most about `tickCount` ticks: powers of 2 on a logarithmic axis, unless it spans too few of them. */
function computeTicks([low, high]: [number, number], tickCount: number, isLogarithmic?: boolean): number[] {
  if (!isLogarithmic || high < 4 * low) return scaleLinear([low, high], [0, 1]).ticks(tickCount);
  const step = Math.ceil(Math.log2(high / low) / tickCount);
  return range(step * Math.ceil(Math.log2(low) / step), Math.log2(high) + 1e-9, step).map((power) => 2 ** power);
}

interface IntervalProps {
  row: ForestRow;
  /** Maps a value to pixels, clamped to `domain`. */
  x(value: number): number;
  y: number;
  domain: [number, number];
  /** Half the side of the square marker, in pixels. If undefined, the row is drawn as a diamond. */
  radius?: number;
}

function IntervalMark({ row: { estimate, isFlagged }, x, y, domain, radius }: IntervalProps) {
  const { palette } = useRenderTarget();
  const { value } = estimate;
  if (value === null) return null;
  const [low, high] = [estimate.low ?? value, estimate.high ?? value];
  const colour = getSeriesColour(palette, isFlagged ? FLAGGED_SERIES : FIRST_NON_CLASS_SERIES);
  const [left, centre, right] = [x(low), x(value), x(high)];
  if (radius === undefined)
    return (
      <path
        d={`M${Math.min(left, centre - 3)} ${y}L${centre} ${y - 8}L${Math.max(right, centre + 3)} ${y}L${centre} ${y + 8}Z`}
        fill={palette.foreground}
      />
    );
  return (
    <g stroke={colour} stroke-width={2} fill="none">
      <line x1={left} x2={right} y1={y} y2={y} />
      {low < domain[0] && <path d={`M${left + 6} ${y - 4}l-6 4l6 4`} />}
      {high > domain[1] && <path d={`M${right - 6} ${y - 4}l6 4l-6 4`} />}
      {value >= domain[0] && value <= domain[1] && (
        <rect
          x={centre - radius}
          y={y - radius}
          width={2 * radius}
          height={2 * radius}
          fill={isFlagged ? palette.background : colour}
        />
      )}
    </g>
  );
}

/** Plots each row's estimate and 95% CI between its label and its formatted values. Wrap it in a `Figure`. */
export function ForestPlot({ label, rows, pooled, axis }: Props) {
  const { width: availableWidth, palette, actions } = useRenderTarget();
  const { formatValue = formatTwoDecimals, reference } = axis;
  const allRows = pooled ? [...rows, pooled] : rows;
  const valueTexts = allRows.map(({ estimate }) =>
    estimate.value === null
      ? "not estimable"
      : formatValue(estimate.value) + (estimate.low === null ? "" : ` (${formatRange(estimate, formatValue)})`),
  );
  const measureColumn = (texts: string[]) => Math.max(0, ...texts.map(estimateTextWidth));
  const valueWidth = BOLD_WIDTH_FACTOR * measureColumn(valueTexts);
  // The page truncates text to fit the plot; a standalone file enlarges the plot to fit its text.
  const maxTextWidth = actions ? 0.25 * availableWidth : Number.POSITIVE_INFINITY;
  const labelWidth = Math.min(BOLD_WIDTH_FACTOR * measureColumn(allRows.map((row) => row.label)), maxTextWidth);
  const noteWidth = Math.min(measureColumn(allRows.map(({ note = "" }) => note)), maxTextWidth);
  const textWidth = labelWidth + (noteWidth > 0 ? noteWidth + COLUMN_GAP : 0) + valueWidth + 2 * COLUMN_GAP;
  const width = actions ? availableWidth : Math.ceil(Math.max(availableWidth, textWidth + MIN_AREA_WIDTH));
  const isStacked = width < textWidth + MIN_AREA_WIDTH;
  const [left, right] = isStacked
    ? [14, width - 14]
    : [textWidth - valueWidth - COLUMN_GAP, width - valueWidth - COLUMN_GAP];
  const rowHeight = isStacked ? 40 : rows.length > 12 ? 21 : 28;
  const getRowTop = (rowIndex: number) =>
    HEADER_HEIGHT + rowIndex * rowHeight + (rowIndex >= rows.length && pooled ? POOLED_GAP : 0);
  const bottom = getRowTop(allRows.length) + 4;
  const domain = computeDomain(allRows, axis);
  const x = (axis.isLogarithmic ? scaleLog(domain, [left, right]) : scaleLinear(domain, [left, right])).clamp(true);
  const ticks = computeTicks(domain, Math.max((right - left) / 70, 3), axis.isLogarithmic);
  const maxWeight = Math.max(0, ...rows.map(({ weight = 0 }) => weight));
  const computeRadius = ({ weight }: ForestRow) =>
    weight === undefined || maxWeight === 0 ? 4 : Math.max(6 * Math.sqrt(weight / maxWeight), 2);
  // In the stacked layout, vertical lines are interrupted by each row's text.
  const lineSpans = isStacked
    ? allRows.map((_, rowIndex) => [getRowTop(rowIndex) + 19, getRowTop(rowIndex) + rowHeight])
    : [[HEADER_HEIGHT, bottom]];
  const axisLabel = axis.label + (axis.isLogarithmic ? " (log scale)" : "");
  const axisLabelHalfWidth = Math.min(estimateTextWidth(axisLabel), width) / 2;
  return (
    <Canvas label={label} width={width} height={bottom + AXIS_HEIGHT}>
      <text x={width} y={13} text-anchor="end" fill={palette.muted}>
        Estimate (95% CI)
      </text>
      {lineSpans.map(([y1, y2]) => (
        <g key={y1}>
          {ticks.map((tick) => (
            <line key={tick} x1={x(tick)} x2={x(tick)} y1={y1} y2={y2} stroke={palette.grid} />
          ))}
          {reference !== undefined && <GuideLine x1={x(reference)} x2={x(reference)} y1={y1} y2={y2} isFaint />}
        </g>
      ))}
      {allRows.map((row, rowIndex) => {
        const top = getRowTop(rowIndex);
        const markY = top + (isStacked ? 29 : rowHeight / 2);
        const textY = isStacked ? top + 14 : markY + 4.5;
        const isPooled = row === pooled;
        const stackedWidth = width - valueWidth - 8;
        const labelText = truncateText(row.label, isStacked ? stackedWidth : labelWidth);
        const noteX = isStacked ? BOLD_WIDTH_FACTOR * estimateTextWidth(labelText) + 8 : labelWidth + COLUMN_GAP;
        const availableNoteWidth = isStacked ? stackedWidth - noteX : noteWidth;
        const isTruncated = labelText !== row.label || estimateTextWidth(row.note ?? "") > availableNoteWidth;
        return (
          <TooltipTarget
            key={rowIndex}
            tip={isTruncated ? [row.label, row.note].filter(Boolean).join("\n") : undefined}
          >
            <rect y={top} width={width} height={rowHeight} opacity={0} />
            {isPooled && <line x2={width} y1={top - POOLED_GAP / 2} y2={top - POOLED_GAP / 2} stroke={palette.grid} />}
            <g font-weight={isPooled ? "bold" : undefined}>
              <text y={textY}>{labelText}</text>
              <text x={width} y={textY} text-anchor="end">
                {valueTexts[rowIndex]}
              </text>
            </g>
            {row.note && (!isStacked || availableNoteWidth > 30) && (
              <text x={noteX} y={textY} fill={palette.muted}>
                {truncateText(row.note, availableNoteWidth)}
              </text>
            )}
            <IntervalMark
              row={row}
              x={x}
              y={markY}
              domain={domain}
              radius={isPooled ? undefined : computeRadius(row)}
            />
          </TooltipTarget>
        );
      })}
      <line x1={left} x2={right} y1={bottom} y2={bottom} stroke={palette.muted} />
      {ticks.map((tick) => (
        <text key={tick} x={x(tick)} y={bottom + 18} text-anchor="middle" fill={palette.muted}>
          {formatNumber(tick)}
        </text>
      ))}
      <text
        x={Math.min(Math.max((left + right) / 2, axisLabelHalfWidth), width - axisLabelHalfWidth)}
        y={bottom + AXIS_HEIGHT - 6}
        text-anchor="middle"
      >
        {truncateText(axisLabel, width)}
      </text>
    </Canvas>
  );
}

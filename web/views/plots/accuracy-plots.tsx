// Plots of performance estimates: accuracies, confidence intervals, histograms and calibration.
import { max, pairs } from "d3-array";
import { formatCount } from "../../common/text.ts";
import type { CalibrationBin, Estimate } from "../../engine/types.ts";
import { formatAuc, formatNumber, formatPercent } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { Dot, estimateTextWidth, GuideLine, TooltipTarget } from "./marks.tsx";
import { createPercentAxis, createRowAxis, type Frame, Plot } from "./plot.tsx";

/** Returns an axis domain from a multiple of 0.1 below the minimum of `fractions` to just above 1. */
export const computeFractionDomain = (fractions: number[]): [number, number] => [
  Math.max(Math.floor(10 * Math.min(...fractions, 0.9) - 0.3) / 10, 0) - 0.005,
  1.01,
];

/** The first two series colours are reserved for classes, so estimates start at this index. */
export const FIRST_NON_CLASS_SERIES = 2;

/** A labelled line at `position`, in the units of its axis. */
export interface ReferenceLine {
  position: number;
  text: string;
}

/** A vertical line across `frame`, with its label at the top. */
export function VerticalReference({
  position,
  text,
  frame: { x, top, bottom, right },
  isFaint,
}: ReferenceLine & { frame: Frame; isFaint?: boolean }) {
  const { palette } = useRenderTarget();
  const fitsOnRight = x(position) + estimateTextWidth(text) < right + 10;
  return (
    <>
      <GuideLine x1={x(position)} x2={x(position)} y1={top} y2={bottom} isFaint={isFaint} />
      <text
        x={x(position) + (fitsOnRight ? 6 : -6)}
        y={top + 12}
        text-anchor={fitsOnRight ? "start" : "end"}
        fill={isFaint ? palette.muted : palette.foreground}
      >
        {text}
      </text>
    </>
  );
}

/**
 * Plots a row per method, with a dot per validation scheme. `estimates` names the schemes in the order of `accuracies`,
 * and `baseline` is the majority-class accuracy. Accuracies are fractions from 0 to 1.
 */
export function AccuracyPlot({
  rows,
  estimates,
  baseline,
}: {
  rows: { name: string; accuracies: (number | undefined)[] }[];
  estimates: string[];
  baseline: number;
}) {
  const { palette } = useRenderTarget();
  const allAccuracies = rows.flatMap(({ accuracies }) => accuracies.filter((accuracy) => accuracy !== undefined));
  const axis = createRowAxis(rows.map(({ name }) => name));
  return (
    <Plot
      label="Accuracy by method"
      height={28 * rows.length + 18}
      x={createPercentAxis("Accuracy", computeFractionDomain([...allAccuracies, baseline]))}
      y={{ ...axis, domain: [axis.domain[0], -1.1] }}
      legend={estimates.map((name, k) => ({ name, series: FIRST_NON_CLASS_SERIES + k }))}
    >
      {(frame) => (
        <>
          <VerticalReference position={baseline} text="Majority class" frame={frame} isFaint />
          {rows.map(({ name, accuracies }, row) => (
            <g key={row}>
              <line x1={frame.left} x2={frame.right} y1={frame.y(row)} y2={frame.y(row)} stroke={palette.grid} />
              {accuracies.map(
                (accuracy, k) =>
                  accuracy !== undefined && (
                    <Dot
                      key={k}
                      x={frame.x(accuracy)}
                      y={frame.y(row) + 6 * (k - (accuracies.length - 1) / 2)}
                      radius={5.5}
                      series={FIRST_NON_CLASS_SERIES + k}
                      tip={`${name}\n${estimates[k]}: ${formatPercent(accuracy)}`}
                    />
                  ),
              )}
            </g>
          ))}
        </>
      )}
    </Plot>
  );
}

/** Plots a row per model with its AUC or C-index and its confidence interval. `label` labels the x axis. */
export function IntervalPlot({ rows, label }: { rows: { name: string; estimate: Estimate }[]; label: string }) {
  const { palette } = useRenderTarget();
  const axis = createRowAxis(rows.map(({ name }) => name));
  const lowerBounds = rows.map(({ estimate }) => estimate.low ?? estimate.value ?? 0.5);
  return (
    <Plot
      label={label}
      height={30 * rows.length + 18}
      x={{ label, domain: computeFractionDomain([...lowerBounds, 0.5]) }}
      y={{ ...axis, domain: [axis.domain[0], -1.1] }}
    >
      {(frame) => (
        <>
          <VerticalReference position={0.5} text="Chance" frame={frame} isFaint />
          {rows.map(({ name, estimate: { value, low, high } }, row) => (
            <g key={row} stroke={getSeriesColour(palette, FIRST_NON_CLASS_SERIES)} stroke-width={2}>
              {low !== null && high !== null && (
                <line x1={frame.x(low)} x2={frame.x(high)} y1={frame.y(row)} y2={frame.y(row)} />
              )}
              {value !== null && (
                <Dot
                  x={frame.x(value)}
                  y={frame.y(row)}
                  radius={5.5}
                  series={FIRST_NON_CLASS_SERIES}
                  tip={`${name}: ${formatAuc(value)}`}
                />
              )}
            </g>
          ))}
        </>
      )}
    </Plot>
  );
}

const MIN_BIN_WIDTH = 0.025;

/** Returns a multiple of the smallest step between `fractions`, so that discrete accuracies leave no empty bins. */
function computeBinWidth(fractions: number[]): number {
  const steps = pairs(
    [...new Set(fractions.map((fraction) => Math.round(1e6 * fraction)))].sort((a, b) => a - b),
    (a, b) => (b - a) / 1e6,
  );
  const step = Math.min(...steps, 0.1);
  return step > 0.004 ? step * Math.ceil(MIN_BIN_WIDTH / step - 0.2) : MIN_BIN_WIDTH;
}

interface HistogramProps {
  values: number[];
  label: string;
  /** The singular and plural noun for what is counted. */
  nouns: [string, string];
  marker: ReferenceLine;
  /** If true, `values` are non-negative scores; otherwise they are fractions from 0 to 1. */
  isScore?: boolean;
  /** The colour index of the bars; grey if undefined. */
  series?: number;
  height?: number;
}

/** A histogram of `values`, with a vertical line at `marker`. */
export function Histogram({ values, label, nouns, marker, isScore, series, height = 200 }: HistogramProps) {
  const { palette } = useRenderTarget();
  const maxValue = isScore ? 1.05 * Math.max(max(values) ?? 0, marker.position, 1) : 1;
  const binWidth = isScore ? maxValue / 60 : computeBinWidth(values);
  const getBinIndex = (value: number) => Math.round(value / binWidth + 1e-3);
  const counts = Array<number>(getBinIndex(maxValue) + 1).fill(0);
  for (const value of values) counts[getBinIndex(value)]++;
  const domain: [number, number] = [-binWidth / 2, (counts.length - 0.5) * binWidth];
  return (
    <Plot
      label={`Histogram. ${label}`}
      height={height}
      x={isScore ? { label, domain } : createPercentAxis(label, domain)}
      y={{ domain: [0, Math.max(1.25 * Math.max(...counts), 4)], label: `Number of ${nouns[1]}` }}
    >
      {(frame) => (
        <>
          {counts.map(
            (count, binIndex) =>
              count > 0 && (
                <TooltipTarget
                  key={binIndex}
                  tip={`About ${(isScore ? formatNumber : formatPercent)(binIndex * binWidth)}: ${formatCount(count, ...nouns)}`}
                >
                  <rect
                    x={frame.x((binIndex - 0.45) * binWidth)}
                    width={frame.x(0.9 * binWidth) - frame.x(0)}
                    y={frame.y(count)}
                    height={frame.bottom - frame.y(count)}
                    fill={series === undefined ? palette.muted : getSeriesColour(palette, series)}
                    opacity={0.75}
                  />
                </TooltipTarget>
              ),
          )}
          <VerticalReference {...marker} frame={frame} />
        </>
      )}
    </Plot>
  );
}

/** Plots the observed fraction of class `name` against its predicted probability, in the colour of `series`. */
export function CalibrationPlot({ bins, name, series }: { bins: CalibrationBin[]; name: string; series: number }) {
  const { palette } = useRenderTarget();
  return (
    <Plot
      label="Calibration plot"
      height={222}
      x={createPercentAxis(`Predicted probability of ${name}`)}
      y={createPercentAxis("Observed proportion", [-0.02, 1.02])}
    >
      {({ x, y }) => (
        <>
          <GuideLine x1={x(0)} y1={y(0)} x2={x(1)} y2={y(1)} isFaint />
          {bins.map(({ predicted, observed: { value, low, high } }, i) => (
            <g key={i}>
              <line
                x1={x(predicted)}
                x2={x(predicted)}
                y1={y(low ?? 0)}
                y2={y(high ?? 1)}
                stroke={getSeriesColour(palette, series)}
              />
              <Dot
                x={x(predicted)}
                y={y(value ?? 0)}
                radius={5}
                series={series}
                tip={`Predicted ${formatPercent(predicted)}, observed ${formatPercent(value)}`}
              />
            </g>
          ))}
        </>
      )}
    </Plot>
  );
}

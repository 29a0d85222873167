// A dot plot of one gene's values, with a row per class and the cutoff.
import type { CutoffRule } from "../../engine/saved-model.ts";
import type { Units } from "../../engine/scales.ts";
import { formatNumber } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { estimateTextWidth, GuideLine, truncateText } from "./marks.tsx";
import { computePaddedRange, createExpressionAxis, createRowAxis, type Legend, Plot } from "./plot.tsx";
import { SampleDots } from "./sample-marks.tsx";

/** The samples of a plot. `ids`, `classLabels` and `highlight.flags` are indexed by sample. */
export interface PlotSamples {
  ids: string[];
  /** Indices into `classNames`. */
  classLabels: number[];
  classNames: string[];
  /** Indices of the classes to draw; all by default. */
  visibleClasses?: number[];
  /** Which samples to circle, and the legend text for the circle. */
  highlight?: { flags: boolean[]; description: string };
}

/** Creates the point of the sample with index `i`. `describeValue` returns the second line of its tooltip. */
export const createPoint = (
  { ids, classLabels, classNames, highlight }: PlotSamples,
  i: number,
  describeValue: () => string,
) => ({
  series: classLabels[i],
  sample: ids[i],
  isHighlighted: highlight?.flags[i],
  getTip: () =>
    [
      `${ids[i]} (${classNames[classLabels[i]]})`,
      describeValue(),
      ...(highlight?.flags[i] ? [highlight.description] : []),
    ].join("\n"),
});

/** Returns `values`, one per sample, with null for the samples whose class is not visible. */
export const maskHiddenClasses = <Value,>({ visibleClasses, classLabels }: PlotSamples, values: Value[]) =>
  values.map((value, i) => (!visibleClasses || visibleClasses.includes(classLabels[i]) ? value : null));

/** Returns the legend entry for highlighted samples; an empty legend if none is visible. */
export const createHighlightLegend = ({ highlight, ...samples }: PlotSamples): Legend =>
  highlight && maskHiddenClasses(samples, highlight.flags).includes(true)
    ? [{ name: highlight.description, series: -1, isHighlighted: true }]
    : [];

/**
 * Returns the vertical offsets of a beeswarm: dots whose x `positions` share a bin are stacked `spacing` apart, or
 * closer if they would exceed `maxOffset`. All values are in pixels.
 */
export function computeSwarmOffsets(positions: number[], spacing: number, maxOffset: number): number[] {
  const countByBin = new Map<number, number>();
  const slots = positions.map((position) => {
    const bin = Math.round(position / spacing);
    countByBin.set(bin, (countByBin.get(bin) ?? 0) + 1);
    return { bin, stackIndex: (countByBin.get(bin) ?? 0) - 1 };
  });
  return slots.map(({ bin, stackIndex }) => {
    const size = countByBin.get(bin) ?? 1;
    return (stackIndex - (size - 1) / 2) * Math.min(spacing, (2 * maxOffset) / size);
  });
}

interface Props {
  /** The gene's display name. */
  gene: string;
  /** One transformed value per sample; null if missing. */
  values: (number | null)[];
  samples: PlotSamples;
  units: Units;
  rule?: CutoffRule;
  /** The cutoff as the rule's statement prints it. Without it, the legend gives no value. */
  cutoffText?: string;
  /** Maps the rule's classes 0 and 1 to indices into `predictionNames`. A negative index means all other classes. */
  ruleClasses?: number[];
  /** The names of the predictions; by default the class names. */
  predictionNames?: string[];
  /** Indices of the samples that were excluded from fitting, which are drawn hollow. */
  heldOutSamples?: number[];
  domain?: [number, number];
  /** Receives the transformed value under the pointer during a drag. */
  onDrag?(value: number): void;
}

/** Plots one gene's values as a beeswarm per class, with the regions that `rule` assigns to each prediction. */
export function DotPlot({
  gene,
  values,
  samples,
  units,
  rule,
  cutoffText,
  ruleClasses = [0, 1],
  predictionNames = samples.classNames,
  heldOutSamples = [],
  domain = computePaddedRange(maskHiddenClasses(samples, values)),
  onDrag,
}: Props) {
  const { palette, actions } = useRenderTarget();
  // The page truncates a region's label. A standalone file omits it, since its legend states the rule.
  const fitLabel = (text: string, width: number) =>
    actions || estimateTextWidth(text) <= width ? truncateText(text, width) : "";
  const { classLabels } = samples;
  const labels = samples.visibleClasses ?? [...samples.classNames.keys()];
  const classes = labels.map((label) => samples.classNames[label]);
  const getPredictionName = (side: number) => predictionNames[ruleClasses[side]] ?? "the rest";
  const rowHeight = classes.length === 2 ? 104 : 48;
  const radius = values.length > 400 ? 2.5 : values.length > 120 || classes.length > 2 ? 3.8 : 5;
  const headerHeight = rule ? 24 : 0;
  const yAxis = createRowAxis(classes);
  const formatValue = (value: number) => formatNumber(units.toDisplay(value), units.isLogarithmic ? 3 : 4);
  return (
    <Plot
      label={`${gene} in each sample, by class${rule ? ", with the cut-off" : ""}`}
      height={rowHeight * classes.length + headerHeight}
      x={createExpressionAxis(gene, domain, units)}
      y={{ ...yAxis, domain: [yAxis.domain[0], yAxis.domain[1] - headerHeight / rowHeight] }}
      legend={[
        ...(heldOutSamples.length === 0
          ? []
          : [{ name: "Held-out sample", series: classLabels[heldOutSamples[0]], isHollow: true }]),
        ...createHighlightLegend(samples),
        ...(!actions && rule
          ? [
              {
                name: `Cut-off${cutoffText ? ` at ${cutoffText}` : ""}: ${getPredictionName(rule.lowClass)} up to it, ${getPredictionName(1 - rule.lowClass)} above`,
                series: -1,
                line: "solid" as const,
              },
            ]
          : []),
      ]}
      onDrag={onDrag}
    >
      {({ x, y, left, right, top, bottom }) => {
        const cutoffX = rule && Math.min(Math.max(x(rule.cut), left), right);
        const renderRegion = (label: number, from: number, to: number, isLow: boolean) => (
          <>
            <rect
              x={from}
              y={top}
              width={to - from}
              height={bottom - top}
              fill={label < 0 ? palette.muted : getSeriesColour(palette, label)}
              opacity={0.08}
            />
            {to - from > 70 && (
              <text
                x={isLow ? to - 8 : from + 8}
                y={top + 17}
                text-anchor={isLow ? "end" : "start"}
                fill={palette.muted}
              >
                {fitLabel(
                  isLow ? `← ${predictionNames[label] ?? "the rest"}` : `${predictionNames[label] ?? "the rest"} →`,
                  to - from - 10,
                )}
              </text>
            )}
          </>
        );
        return (
          <>
            {rule && cutoffX !== undefined && (
              <>
                {renderRegion(ruleClasses[rule.lowClass], left, cutoffX, true)}
                {renderRegion(ruleClasses[1 - rule.lowClass], cutoffX, right, false)}
                <GuideLine x1={cutoffX} x2={cutoffX} y1={top} y2={bottom} />
              </>
            )}
            <SampleDots
              dots={labels.flatMap((label, rowIndex) => {
                const members = values.flatMap((value, i) =>
                  classLabels[i] === label && value !== null ? [{ i, value }] : [],
                );
                const offsets = computeSwarmOffsets(
                  members.map(({ value }) => x(value)),
                  2 * radius + 1,
                  rowHeight / 2 - 6,
                );
                return members.map(({ i, value }, memberIndex) => ({
                  x: x(value),
                  y: y(rowIndex) + (heldOutSamples.includes(i) ? 12 - rowHeight / 2 : offsets[memberIndex]),
                  radius: heldOutSamples.includes(i) ? radius + 5 : radius,
                  isHollow: heldOutSamples.includes(i),
                  ...createPoint(samples, i, () => formatValue(value) + units.suffix),
                }));
              })}
            />
          </>
        );
      }}
    </Plot>
  );
}

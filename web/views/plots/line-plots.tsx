// Line plots: ROC curves, performance by panel size or gene count, and learning curves.
import { line } from "d3-shape";
import { formatCount } from "../../common/text.ts";
import type { LearningCurveSet } from "../../engine/learning-curves.ts";
import type { RocCurve } from "../../engine/types.ts";
import { formatPercent } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { computeFractionDomain, FIRST_NON_CLASS_SERIES, type ReferenceLine } from "./accuracy-plots.tsx";
import { Dot, GuideLine, TooltipTarget } from "./marks.tsx";
import { type Axis, createPercentAxis, type Frame, Plot } from "./plot.tsx";

interface Line {
  name: string;
  series: number;
  points: { x: number; y: number; tip: string }[];
}

function Lines({ lines, frame: { x, y }, radius }: { lines: Line[]; frame: Frame; radius?: number }) {
  const { palette } = useRenderTarget();
  return lines.map(({ points, series }) => (
    <g key={series}>
      <path
        d={line()(points.map((point) => [x(point.x), y(point.y)])) ?? ""}
        fill="none"
        stroke={getSeriesColour(palette, series)}
        stroke-width={2.25}
      />
      {points.map((point, i) =>
        radius ? (
          <Dot key={i} x={x(point.x)} y={y(point.y)} radius={radius} series={series} tip={point.tip} />
        ) : (
          <TooltipTarget key={i} tip={point.tip}>
            <circle cx={x(point.x)} cy={y(point.y)} r={4} opacity={0} />
          </TooltipTarget>
        ),
      )}
    </g>
  ));
}

/** Plots ROC `curves`, whose corners are [1 − specificity, sensitivity], and the rule's operating `point`. */
export function RocPlot({
  curves,
  point,
}: {
  curves: { name: string; series: number; corners: RocCurve }[];
  point?: { name: string; sensitivity: number; specificity: number };
}) {
  const lines = curves.map(({ name, series, corners }) => ({
    name,
    series,
    points: corners.map(([x, y]) => ({
      x,
      y,
      tip: `Sensitivity ${formatPercent(y)} at specificity ${formatPercent(1 - x)}`,
    })),
  }));
  return (
    <Plot
      label="ROC curve"
      height={200}
      x={createPercentAxis("False-positive rate (1 − specificity)")}
      y={createPercentAxis("Sensitivity", [0, 1.02])}
      legend={[...lines, ...(point ? [{ name: point.name, series: -1 }] : [])]}
    >
      {(frame) => (
        <>
          <GuideLine x1={frame.x(0)} y1={frame.y(0)} x2={frame.x(1)} y2={frame.y(1)} isFaint />
          <Lines lines={lines} frame={frame} />
          {point && (
            <Dot
              x={frame.x(1 - point.specificity)}
              y={frame.y(point.sensitivity)}
              radius={6}
              series={-1}
              tip={`Sensitivity ${formatPercent(point.sensitivity)} at specificity ${formatPercent(point.specificity)}`}
            />
          )}
        </>
      )}
    </Plot>
  );
}

/** A dashed line across the plot, with its text at the right end. */
function HorizontalReference({ position, text, frame: { left, right, y } }: ReferenceLine & { frame: Frame }) {
  const { palette } = useRenderTarget();
  return (
    <>
      <GuideLine x1={left} x2={right} y1={y(position)} y2={y(position)} isFaint />
      <text x={right} y={y(position) + 16} text-anchor="end" fill={palette.muted}>
        {text}
      </text>
    </>
  );
}

interface PanelSizeProps extends Pick<LearningProps, "format" | "createAxis"> {
  /** In ascending order of size. They are evenly spaced. */
  points: { size: number; score: number }[];
  selectedSize: number;
  reference?: ReferenceLine;
  /** The label of the x axis. */
  label: string;
  /** Receives the size that is nearest to a click. */
  onSelect?(size: number): void;
}

/** Plots the primary metric of each panel size, and shades the selected one. */
export function PanelSizePlot({
  points,
  selectedSize,
  reference,
  label,
  format,
  createAxis,
  onSelect,
}: PanelSizeProps) {
  const { palette } = useRenderTarget();
  const curve = {
    name: "Panel",
    series: FIRST_NON_CLASS_SERIES,
    points: points.map(({ size, score }, x) => ({
      x,
      y: score,
      tip: `${formatCount(size, "gene")}: ${format(score)}`,
    })),
  };
  const scores = [...points.map(({ score }) => score), ...(reference ? [reference.position] : [])];
  const [minScore] = computeFractionDomain(scores);
  const selectedIndex = points.findIndex(({ size }) => size === selectedSize);
  const selectNearest = (x: number, _y: number, frame: Frame) =>
    onSelect?.(points[Math.min(Math.max(Math.round(frame.x.invert(x)), 0), points.length - 1)].size);
  return (
    <Plot
      label="Cross-validated performance against the size of the panel"
      height={170}
      x={{
        domain: [-0.5, points.length - 0.5],
        label,
        ticks: () => points.map(({ size }, position) => ({ position, text: String(size) })),
        hidesGrid: true,
      }}
      y={createAxis([minScore, Math.min(Math.ceil(10 * Math.max(...scores, minScore + 0.15)) / 10, 1) + 0.01])}
      onClick={onSelect && selectNearest}
    >
      {(frame) => (
        <>
          <rect
            x={frame.x(selectedIndex - 0.4)}
            width={frame.x(0.8) - frame.x(0)}
            y={frame.top}
            height={frame.bottom - frame.top}
            fill={getSeriesColour(palette, curve.series)}
            opacity={0.12}
          />
          {reference && <HorizontalReference {...reference} frame={frame} />}
          <Lines lines={[curve]} frame={frame} radius={5} />
        </>
      )}
    </Plot>
  );
}

/** Plots accuracy against gene count on a log axis. `series` is the colour index of the first curve. */
export function GeneCurvePlot({
  curves,
  reference,
  series,
}: {
  series: number;
  curves: { name: string; points: { geneCount: number; accuracy: number }[] }[];
  reference?: ReferenceLine;
}) {
  const lines = curves.map(({ name, points }, k) => ({
    name,
    series: series + k,
    points: points.map(({ geneCount, accuracy }) => ({
      x: Math.log10(geneCount),
      y: accuracy,
      tip: `${name}, ${formatCount(geneCount, "gene")}: ${formatPercent(accuracy)}`,
    })),
  }));
  const allPoints = lines.flatMap(({ points }) => points);
  const maxX = Math.max(...allPoints.map(({ x }) => x), 0.5);
  const geneAxis: Axis = {
    domain: [-0.1, maxX + 0.1],
    label: "Number of genes (log scale)",
    ticks: () =>
      [1, 3, 10, 30, 100, 300, 1000]
        .map((count) => ({ position: Math.log10(count), text: String(count) }))
        .filter(({ position }) => position <= maxX),
  };
  return (
    <Plot
      label="Accuracy against the number of genes"
      height={270}
      x={geneAxis}
      y={createPercentAxis(
        "Cross-validated accuracy",
        computeFractionDomain([...allPoints.map(({ y }) => y), reference?.position ?? 1]),
      )}
      legend={lines}
    >
      {(frame) => (
        <>
          {reference && <HorizontalReference {...reference} frame={frame} />}
          <Lines lines={lines} frame={frame} radius={4} />
        </>
      )}
    </Plot>
  );
}

interface LearningProps extends Pick<LearningCurveSet, "curves"> {
  sampleCount: number;
  /** Formats a value of the primary metric. */
  format(value: number): string;
  /** Creates the y axis over `domain`. */
  createAxis(domain: [number, number]): Axis;
}

/** Plots the primary metric against the number of training samples, up to `sampleCount`. */
export function LearningPlot({ curves, sampleCount, format, createAxis }: LearningProps) {
  const lines = curves.map(({ name, points }, k) => ({
    name,
    series: FIRST_NON_CLASS_SERIES + k,
    points: points.map(({ sampleCount, score }) => ({
      x: sampleCount,
      y: score,
      tip: `${name}, trained on ${sampleCount}: ${format(score)}`,
    })),
  }));
  const domain = computeFractionDomain(lines.flatMap(({ points }) => points.map(({ y }) => y)));
  return (
    <Plot
      label="Cross-validated performance against the number of training samples"
      height={240}
      x={{ domain: [0, sampleCount], label: "Training samples" }}
      y={createAxis(domain)}
      legend={lines}
    >
      {(frame) => <Lines lines={lines} frame={frame} radius={4} />}
    </Plot>
  );
}

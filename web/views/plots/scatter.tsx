// Scatter plots of samples: two genes, or two principal components.
import type { Units } from "../../engine/scales.ts";
import type { SampleOverview } from "../../engine/types.ts";
import { formatNumber, formatPercent } from "../../export/numbers.ts";
import { useRenderTarget } from "../render-target.ts";
import { createHighlightLegend, createPoint, type PlotSamples } from "./dot-plot.tsx";
import { GuideLine, truncateText } from "./marks.tsx";
import { computePaddedRange, createExpressionAxis, type Legend, Plot } from "./plot.tsx";
import { SampleDots } from "./sample-marks.tsx";

const getDotRadius = ({ ids }: PlotSamples) => (ids.length > 400 ? 3 : 4.5);

/** Creates a legend with an entry for each of the class names `classes`. */
export const createClassLegend = (classes: string[]): Legend => classes.map((name, series) => ({ name, series }));

interface GeneSeries {
  name: string;
  values: (number | null)[];
  cutoff?: number;
}

interface PairProps {
  xGene: GeneSeries;
  yGene: GeneSeries;
  samples: PlotSamples;
  units: Units;
  /** For a gene-pair rule: the names of the classes predicted above and below the diagonal. */
  diagonal?: [string, string];
  domain?: [number, number];
}

/** Plots two genes against each other, with their cutoffs or the diagonal y = x. */
export function PairPlot({ xGene, yGene, samples, units, diagonal, domain }: PairProps) {
  const { palette, actions } = useRenderTarget();
  const ruleLabel = diagonal ? `Predicted ${diagonal[0]} above the line, ${diagonal[1]} below` : "Cut-off";
  const sharedDomain = domain ?? (diagonal && computePaddedRange([...xGene.values, ...yGene.values]));
  const createAxis = ({ name, values }: GeneSeries) =>
    createExpressionAxis(name, sharedDomain ?? computePaddedRange(values), units);
  return (
    <Plot
      label={`${yGene.name} against ${xGene.name}, with the rule`}
      height={320}
      x={createAxis(xGene)}
      y={createAxis(yGene)}
      legend={[
        ...createClassLegend(samples.classNames).filter(
          ({ series }) => samples.visibleClasses?.includes(series) ?? true,
        ),
        ...createHighlightLegend(samples),
        ...(actions ? [] : [{ name: ruleLabel, series: -1, line: "solid" as const }]),
      ]}
    >
      {({ x, y, left, right, top, bottom }) => (
        <>
          {diagonal && <GuideLine x1={left} y1={bottom} x2={right} y2={top} />}
          {diagonal && actions && (
            <g fill={palette.muted}>
              <text x={left + 8} y={top + 16}>
                {truncateText(`Predicted ${diagonal[0]}`, right - left - 60)}
              </text>
              <text x={right - 8} y={bottom - 8} text-anchor="end">
                {truncateText(`Predicted ${diagonal[1]}`, right - left - 60)}
              </text>
            </g>
          )}
          {xGene.cutoff !== undefined && <GuideLine x1={x(xGene.cutoff)} x2={x(xGene.cutoff)} y1={top} y2={bottom} />}
          {yGene.cutoff !== undefined && <GuideLine x1={left} x2={right} y1={y(yGene.cutoff)} y2={y(yGene.cutoff)} />}
          <SampleDots
            dots={xGene.values.flatMap((xValue, i) => {
              const yValue = yGene.values[i];
              if (xValue === null || yValue === null) return [];
              const describeValues = () =>
                [xValue, yValue].map((value) => formatNumber(units.toDisplay(value))).join(", ");
              return {
                x: x(xValue),
                y: y(yValue),
                radius: getDotRadius(samples),
                ...createPoint(samples, i, describeValues),
              };
            })}
          />
        </>
      )}
    </Plot>
  );
}

/** Plots the samples on their first two principal components. */
export function ComponentsPlot({
  overview: { components, explainedVariance },
  samples,
}: {
  overview: SampleOverview;
  samples: PlotSamples;
}) {
  const createAxis = (k: number) => ({
    domain: computePaddedRange(components.map((point) => point[k])),
    label: `Component ${k + 1} (${formatPercent(explainedVariance[k])} of variance)`,
  });
  return (
    <Plot
      label="The samples on their first two principal components"
      height={280}
      x={createAxis(0)}
      y={createAxis(1)}
      legend={createClassLegend(samples.classNames)}
    >
      {({ x, y }) => (
        <SampleDots
          dots={components.map(([first, second], i) => ({
            x: x(first),
            y: y(second),
            radius: getDotRadius(samples),
            ...createPoint(samples, i, () => `${formatNumber(first)}, ${formatNumber(second)}`),
          }))}
        />
      )}
    </Plot>
  );
}

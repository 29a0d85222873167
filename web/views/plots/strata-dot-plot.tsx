// A dot plot of one gene's values, with a row per cohort or batch and a swarm per class.
import { group } from "d3-array";
import type { Units } from "../../engine/scales.ts";
import { formatNumber } from "../../export/numbers.ts";
import type { Strata } from "../../import/setup/strata.ts";
import { useRenderTarget } from "../render-target.ts";
import { computeSwarmOffsets, createPoint, type PlotSamples } from "./dot-plot.tsx";
import { GuideLine } from "./marks.tsx";
import { computePaddedRange, createExpressionAxis, createRowAxis, Plot } from "./plot.tsx";
import { SampleDots } from "./sample-marks.tsx";
import { createClassLegend } from "./scatter.tsx";

const SWARM_HEIGHT = 26;
/** The space between the swarms of two strata, in pixels. */
const ROW_GAP = 10;

interface Props {
  /** The gene's display name. */
  gene: string;
  /** One preprocessed value per sample; null if missing. */
  values: (number | null)[];
  samples: PlotSamples;
  strata: Strata;
  units: Units;
  /** The cutoff to draw, on the scale of `values`. */
  cutoff?: number;
}

/** Plots one gene's values in each stratum, with the classes as separate beeswarms. */
export function StrataDotPlot({ gene, values, samples, strata, units, cutoff }: Props) {
  const { palette } = useRenderTarget();
  const { classNames, classLabels } = samples;
  const radius = values.length > 400 ? 2.2 : 3.2;
  const observedSamples = values.flatMap((value, i) => (value === null ? [] : [{ i, value }]));
  const swarms = group(observedSamples, ({ i }) => strata.stratumIndices[i] * classNames.length + classLabels[i]);
  return (
    <Plot
      label={`${gene} in each sample, by ${strata.kind} and class`}
      height={strata.names.length * (classNames.length * SWARM_HEIGHT + ROW_GAP)}
      x={createExpressionAxis(gene, computePaddedRange(values), units)}
      y={createRowAxis(strata.names)}
      legend={[
        ...createClassLegend(classNames),
        ...(cutoff === undefined ? [] : [{ name: "Cut-off", series: -1, line: "solid" as const }]),
      ]}
    >
      {({ x, y, left, right, top, bottom }) => (
        <>
          {strata.names.map((name, row) => (
            <line key={name} x1={left} x2={right} y1={y(row - 0.5)} y2={y(row - 0.5)} stroke={palette.grid} />
          ))}
          {cutoff !== undefined && <GuideLine x1={x(cutoff)} x2={x(cutoff)} y1={top} y2={bottom} />}
          <SampleDots
            dots={[...swarms.values()].flatMap((members) => {
              const positions = members.map(({ value }) => x(value));
              const offsets = computeSwarmOffsets(positions, 2 * radius + 1, SWARM_HEIGHT / 2 - 1);
              return members.map(({ i, value }, memberIndex) => ({
                x: positions[memberIndex],
                y:
                  y(strata.stratumIndices[i]) +
                  SWARM_HEIGHT * (classLabels[i] - (classNames.length - 1) / 2) +
                  offsets[memberIndex],
                radius,
                ...createPoint(samples, i, () => formatNumber(units.toDisplay(value)) + units.suffix),
              }));
            })}
          />
        </>
      )}
    </Plot>
  );
}

// Plots with a column for each sample, sorted by class.
import { group } from "d3-array";
import type { Units } from "../../engine/scales.ts";
import type { SampleOverview } from "../../engine/types.ts";
import { formatNumber } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { createPoint, type PlotSamples } from "./dot-plot.tsx";
import { TooltipTarget } from "./marks.tsx";
import { type Axis, computePaddedRange, createExpressionAxis, createRowAxis, type Frame, Plot } from "./plot.tsx";
import { SampleMarks, toRectPath } from "./sample-marks.tsx";
import { createClassLegend } from "./scatter.tsx";

const sortSamplesByClass = ({ classLabels }: PlotSamples) =>
  [...classLabels.keys()].sort((a, b) => classLabels[a] - classLabels[b]);
const createSampleAxis = (sampleCount: number, label: string): Axis => ({
  domain: [0, sampleCount],
  label,
  ticks: () => [],
});

/** One of a sample's rectangles, in pixels. */
type Bar = Record<"x" | "y" | "width" | "height", number> & { fill: string; opacity: number };

interface ColumnsProps {
  frame: Frame;
  samples: PlotSamples;
  /** The sample indices, from left to right. */
  order: number[];
  /** Returns the bars of the sample `i`, whose column starts at the pixel `x`. Later bars cover earlier ones. */
  listBars(i: number, x: number): Bar[];
  describeSample(i: number): string;
}

/** Draws a column of bars for each sample, with its tooltip. */
function SampleColumns({ frame: { x, top, bottom }, samples, order, listBars, describeSample }: ColumnsProps) {
  const { palette, selectedSampleId } = useRenderTarget();
  const width = x(1) - x(0);
  const marks = order.map((i, columnIndex) => ({ i, sample: samples.ids[i], x: x(columnIndex + 0.5) }));
  const renderColumn = ({ i, sample, x: centre }: (typeof marks)[number]) => (
    <TooltipTarget key={i} sample={sample} tip={createPoint(samples, i, () => describeSample(i)).getTip()}>
      <rect
        x={centre - Math.max(width, 3) / 2}
        width={Math.max(width, 3)}
        y={top}
        height={bottom - top}
        fill={palette.foreground}
        opacity={sample === selectedSampleId ? 0.25 : 0}
        data-selected={sample === selectedSampleId || undefined}
      />
      {listBars(i, centre - width / 2).map((bar, barIndex) => (
        <rect key={barIndex} {...bar} />
      ))}
    </TooltipTarget>
  );
  const buildLayers = () => {
    const bars = marks.flatMap(({ i, x: centre }) => listBars(i, centre - width / 2));
    const isForeground = ([{ fill }]: Bar[]) => Number(fill === palette.foreground);
    return [...group(bars, ({ fill, opacity }) => `${fill} ${opacity.toFixed(1)}`).values()]
      .sort((a, b) => isForeground(a) - isForeground(b))
      .map((layerBars) => ({
        d: layerBars.map(toRectPath).join(""),
        fill: layerBars[0].fill,
        opacity: layerBars[0].opacity,
      }));
  };
  return <SampleMarks marks={marks} renderMark={renderColumn} buildLayers={buildLayers} />;
}

/** Draws a box plot of each sample's 5th, 25th, 50th, 75th and 95th percentiles. */
export function DistributionPlot({
  overview: { percentiles },
  samples,
  units,
}: {
  overview: SampleOverview;
  samples: PlotSamples;
  units: Units;
}) {
  const { palette } = useRenderTarget();
  return (
    <Plot
      label="The 5th, 25th, 50th, 75th and 95th percentile of each sample"
      height={280}
      x={createSampleAxis(percentiles.length, "Samples")}
      y={createExpressionAxis(
        "",
        computePaddedRange(percentiles.flatMap((samplePercentiles) => [samplePercentiles[0], samplePercentiles[4]])),
        units,
      )}
      legend={createClassLegend(samples.classNames)}
    >
      {(frame) => {
        const { x, y } = frame;
        const columnWidth = x(1) - x(0);
        const listBars = (i: number, left: number): Bar[] => {
          if (percentiles[i].includes(null)) return [];
          const [p5, p25, median, p75, p95] = percentiles[i] as number[];
          const colour = getSeriesColour(palette, samples.classLabels[i]);
          const createBar = (from: number, to: number, fill: string, opacity = 1) => ({
            x: left + 0.1 * columnWidth,
            width: 0.8 * columnWidth,
            y: y(to),
            height: Math.max(y(from) - y(to), 1.5),
            fill,
            opacity,
          });
          return [
            createBar(p5, p95, colour, 0.3),
            createBar(p25, p75, colour),
            createBar(median, median, palette.foreground),
          ];
        };
        const describeSample = (i: number) => {
          const median = percentiles[i][2];
          return median === null ? "No values" : `Median ${formatNumber(units.toDisplay(median))}`;
        };
        return <SampleColumns order={sortSamplesByClass(samples)} {...{ frame, samples, listBars, describeSample }} />;
      }}
    </Plot>
  );
}

const ROW_HEIGHT = 22;

/** A grid of methods × samples, shaded by `errorRates`: the fraction of a sample's predictions that were incorrect. */
export function ErrorMap({ rows, samples }: { rows: { name: string; errorRates: number[] }[]; samples: PlotSamples }) {
  const { palette } = useRenderTarget();
  const errorSums = samples.ids.map((_, i) => rows.reduce((sum, { errorRates }) => sum + errorRates[i], 0));
  const order = sortSamplesByClass(samples).sort(
    (a, b) => samples.classLabels[a] - samples.classLabels[b] || errorSums[b] - errorSums[a],
  );
  return (
    <Plot
      label="Misclassified samples of each method"
      height={ROW_HEIGHT * (rows.length + 1)}
      x={createSampleAxis(order.length, "Samples, by class and error rate")}
      y={createRowAxis([...rows.map(({ name }) => name), "Class"])}
      legend={[
        ...createClassLegend(samples.classNames),
        { name: "Misclassified", series: -1, swatch: palette.foreground },
      ]}
    >
      {(frame) => {
        const { x, y, left, right } = frame;
        const columnWidth = x(1) - x(0);
        const createCell = (cellX: number, row: number, fill: string, opacity = 1) => ({
          x: cellX,
          width: columnWidth > 4 ? columnWidth - 1 : columnWidth,
          y: y(row) - ROW_HEIGHT / 2 + 2,
          height: ROW_HEIGHT - 4,
          fill,
          opacity,
        });
        const listBars = (i: number, cellX: number) => [
          ...rows.flatMap(({ errorRates }, row) =>
            errorRates[i] > 0 ? createCell(cellX, row, palette.foreground, 0.15 + 0.85 * errorRates[i]) : [],
          ),
          createCell(cellX, rows.length, getSeriesColour(palette, samples.classLabels[i])),
        ];
        const describeSample = (i: number) => {
          const incorrectMethods = rows.filter(({ errorRates }) => errorRates[i] > 0).map(({ name }) => name);
          return incorrectMethods.length > 0 ? `Incorrect: ${incorrectMethods.join(", ")}` : "Every method is correct";
        };
        return (
          <>
            {rows.map((_, row) => (
              <rect key={row} {...createCell(left, row, palette.grid, 0.6)} width={right - left} />
            ))}
            <SampleColumns {...{ frame, samples, order, listBars, describeSample }} />
          </>
        );
      }}
    </Plot>
  );
}

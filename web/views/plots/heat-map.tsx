import { deviation, groups, mean, range } from "d3-array";
import { scaleLinear } from "d3-scale";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { TooltipTarget } from "./marks.tsx";
import { createRowAxis, Plot } from "./plot.tsx";
import { createClassLegend } from "./scatter.tsx";

const ROW_HEIGHT = 16;
const MAX_COLUMNS = 200;
/** The number of colour steps on each side of the mean. One step is half a standard deviation. */
const COLOUR_STEP_COUNT = 4;
/** Purple and green, which differ from the class colours. */
const [LOW_COLOUR, HIGH_COLOUR] = ["#9142b8", "#1f9248"];

/** The order of the columns: by label, and then by `compareWithinLabel`. */
export interface SampleOrder {
  /** Completes "Samples, by …". */
  description: string;
  /** Compares two sample indices that have the same label. */
  compareWithinLabel(a: number, b: number): number;
}

interface Props {
  /** One row per gene, with a value per sample. A higher value means higher expression; null is missing. */
  genes: { name: string; values: (number | null)[] }[];
  classLabels: number[];
  classes: string[];
  /** The heading of the row that shows `classLabels`. */
  labelHeading: string;
  sampleOrder: SampleOrder;
  selectedRow?: number;
  onSelect?(row: number): void;
}

/** Returns the sample indices of each column. Beyond `MAX_COLUMNS` samples, a column averages several of one class. */
function groupSamplesIntoColumns({ classLabels, sampleOrder }: Props): number[][] {
  const sortedSamples = [...classLabels.keys()].sort(
    (a, b) => classLabels[a] - classLabels[b] || sampleOrder.compareWithinLabel(a, b),
  );
  const samplesPerColumn = Math.ceil(sortedSamples.length / MAX_COLUMNS);
  return groups(sortedSamples, (sample) => classLabels[sample]).flatMap(([, classSamples]) =>
    range(0, classSamples.length, samplesPerColumn).map((startIndex) =>
      classSamples.slice(startIndex, startIndex + samplesPerColumn),
    ),
  );
}

/** A heat map of genes × samples, each gene standardised, above a row of class labels. */
export function HeatMap(props: Props) {
  const { genes, classLabels, classes, labelHeading, sampleOrder, selectedRow, onSelect } = props;
  const { palette } = useRenderTarget();
  const columns = groupSamplesIntoColumns(props);
  const colourScale = scaleLinear([-COLOUR_STEP_COUNT, 0, COLOUR_STEP_COUNT], [LOW_COLOUR, palette.grid, HIGH_COLOUR]);
  const cells = genes.flatMap(({ values }, row) => {
    const [geneMean = 0, standardDeviation] = [mean(values), deviation(values)];
    return columns.flatMap((samples, column) => {
      const value = mean(samples, (sample) => values[sample]);
      const step = Math.round((2 * ((value ?? 0) - geneMean)) / (standardDeviation || 1));
      return value === undefined
        ? []
        : [{ row, column, step: Math.max(-COLOUR_STEP_COUNT, Math.min(step, COLOUR_STEP_COUNT)) || 0 }];
    });
  });
  const legendSteps = [
    { name: "−2 SD", step: -COLOUR_STEP_COUNT },
    { name: "Mean", step: 0 },
    { name: "+2 SD", step: COLOUR_STEP_COUNT },
  ];
  const binningText = columns[0]?.length > 1 ? `, ${columns[0].length} to a column` : "";
  return (
    <Plot
      label="Heat map of the top-ranked genes"
      height={ROW_HEIGHT * (genes.length + 1)}
      x={{
        domain: [0, columns.length],
        ticks: () => [],
        label: `Samples, by ${sampleOrder.description}${binningText}`,
      }}
      y={createRowAxis([...genes.map(({ name }) => name), labelHeading])}
      legend={[
        ...createClassLegend(classes),
        ...legendSteps.map(({ name, step }) => ({ name, series: -1, swatch: colourScale(step) })),
      ]}
      onClick={
        onSelect &&
        ((_, pointerY, { y }) => genes[Math.round(y.invert(pointerY))] && onSelect(Math.round(y.invert(pointerY))))
      }
    >
      {({ x, y, left, right }) => {
        const buildCellPath = (groupCells: { row: number; column: number }[]) =>
          groupCells
            .map(
              ({ row, column }) =>
                `M${x(column).toFixed(2)} ${y(row - 0.5).toFixed(1)}H${x(column + 1).toFixed(2)}v${ROW_HEIGHT - 1}H${x(column).toFixed(2)}z`,
            )
            .join("");
        const labelCells = columns.map(([sample], column) => ({
          row: genes.length,
          column,
          label: classLabels[sample],
        }));
        return (
          <>
            <g shape-rendering="crispEdges">
              {groups(cells, ({ step }) => step).map(([step, groupCells]) => (
                <path key={step} d={buildCellPath(groupCells)} fill={colourScale(step)} />
              ))}
              {groups(labelCells, ({ label }) => label).map(([label, groupCells]) => (
                <path key={label} d={buildCellPath(groupCells)} fill={getSeriesColour(palette, label)} />
              ))}
            </g>
            {onSelect &&
              genes.map(({ name }, row) => (
                <TooltipTarget key={row} tip={name}>
                  <rect
                    x={left}
                    width={right - left}
                    y={y(row - 0.5) - 0.5}
                    height={ROW_HEIGHT}
                    fill="transparent"
                    stroke={row === selectedRow ? palette.foreground : undefined}
                    stroke-width={2}
                  />
                </TooltipTarget>
              ))}
          </>
        );
      }}
    </Plot>
  );
}

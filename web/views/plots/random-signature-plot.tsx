import { formatCount } from "../../common/text.ts";
import { formatAuc } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { FIRST_NON_CLASS_SERIES, VerticalReference } from "./accuracy-plots.tsx";
import { TooltipTarget } from "./marks.tsx";
import { Plot } from "./plot.tsx";

interface Props {
  /** The numbers of random signatures in equal bins from 0 to 1. */
  histogram: number[];
  /** The marker's own AUC or C-index. */
  value: number;
  metricName: string;
  /** The singular noun for what is counted. */
  noun: string;
}

/** A histogram of random signatures with a line at the marker. The bins that lie further from 0.5 are coloured. */
export function RandomSignaturePlot({ histogram, value, metricName, noun }: Props) {
  const { palette } = useRenderTarget();
  const binWidth = 1 / histogram.length;
  return (
    <Plot
      label={`Histogram of the ${metricName} of each ${noun}`}
      height={200}
      x={{ label: metricName, domain: [0, 1] }}
      y={{ label: `Number of ${noun}s`, domain: [0, Math.max(1.2 * Math.max(...histogram), 4)] }}
    >
      {(frame) => (
        <>
          {histogram.map((count, binIndex) => {
            const low = binIndex * binWidth;
            const isAsExtreme = Math.abs(low + binWidth / 2 - 0.5) >= Math.abs(value - 0.5);
            const height = Math.max(frame.bottom - frame.y(count), 1.5);
            return (
              count > 0 && (
                <TooltipTarget
                  key={binIndex}
                  tip={`${formatAuc(low)} to ${formatAuc(low + binWidth)}: ${formatCount(count, noun)}`}
                >
                  <rect
                    x={frame.x(low + 0.05 * binWidth)}
                    width={frame.x(0.9 * binWidth) - frame.x(0)}
                    y={frame.bottom - height}
                    height={height}
                    fill={isAsExtreme ? getSeriesColour(palette, FIRST_NON_CLASS_SERIES) : palette.muted}
                    opacity={0.75}
                  />
                </TooltipTarget>
              )
            );
          })}
          <VerticalReference position={value} text={`The marker, ${formatAuc(value)}`} frame={frame} />
        </>
      )}
    </Plot>
  );
}

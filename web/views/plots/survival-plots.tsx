import { range } from "d3-array";
import { scaleLinear } from "d3-scale";
import { curveStepAfter, line } from "d3-shape";
import { RISK_GROUPS } from "../../engine/outcomes.ts";
import type { CutoffRule } from "../../engine/saved-model.ts";
import type { Units } from "../../engine/scales.ts";
import type { SurvivalPerformance, SurvivalStep } from "../../engine/types.ts";
import { formatNumber, formatPercent } from "../../export/numbers.ts";
import { capitalise } from "../../export/tables.ts";
import { type EndpointColumns, getCurveName, getEndpointName } from "../../import/setup/endpoint-name.ts";
import { STATUSES } from "../../import/setup/follow-up.ts";
import { formatTime, type TimeUnit } from "../../import/setup/times.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { Dot, estimateTextWidth, GuideLine, TooltipTarget } from "./marks.tsx";
import { type Axis, computePaddedRange, createExpressionAxis, createPercentAxis, Plot } from "./plot.tsx";
import { SampleMarks, toRectPath } from "./sample-marks.tsx";

const ROW_HEIGHT = 19;

/** Creates a time axis. Beyond 36 months, an axis in months has its ticks at multiples of 12. */
function createTimeAxis(maxTime: number, unit?: TimeUnit): Axis {
  const createTicks = (tickCount: number) => {
    const usesYearTicks = unit === "months" && maxTime > 36;
    const tickValues = usesYearTicks
      ? range(0, maxTime, 12 * Math.ceil(maxTime / 12 / tickCount))
      : scaleLinear().domain([0, maxTime]).ticks(tickCount);
    return tickValues.map((position) => ({ position, text: formatNumber(position, 6) }));
  };
  return { domain: [0, 1.02 * maxTime || 1], label: unit ? `Time (${unit})` : "Time", ticks: createTicks };
}

/** Returns the numbers at risk at `time`, rounding fractional counts so that the two groups sum to the total. */
function countAtRisk(curves: SurvivalStep[][], time: number): number[] {
  const [low, high] = curves.map((curve) => curve.find((step) => step.time >= time)?.atRisk ?? 0);
  return [Math.round(low), Math.round(low + high) - Math.round(low)];
}

/** Kaplan–Meier curves of the two risk groups, with a mark for each censored patient and the numbers at risk. */
export function SurvivalPlot({
  curves,
  unit,
  endpoint,
  groupNames = RISK_GROUPS,
}: Pick<SurvivalPerformance, "curves"> & {
  unit?: TimeUnit;
  endpoint?: EndpointColumns;
  groupNames?: readonly string[];
}) {
  const { palette } = useRenderTarget();
  const endpointName = getEndpointName(endpoint);
  const names = groupNames.map(capitalise);
  return (
    <Plot
      label={`Kaplan–Meier curves of ${endpointName} in the two groups`}
      height={240}
      x={createTimeAxis(Math.max(...curves.map((curve) => curve.at(-1)?.time ?? 0)), unit)}
      y={createPercentAxis(getCurveName(endpointName), [0, 1.03])}
      legend={names.map((name, series) => ({ name, series }))}
      footer={{ height: 3 * ROW_HEIGHT, indent: estimateTextWidth(names[1]) + 22 }}
    >
      {({ x, y, ticks, footerTop }) => (
        <>
          <text y={footerTop + ROW_HEIGHT - 8} fill={palette.muted}>
            At risk
          </text>
          {curves.map((curve, group) => {
            const colour = getSeriesColour(palette, group);
            const corners = curve.map(({ time, survival }): [number, number] => [x(time), y(survival.value ?? 0)]);
            const marks = curve.map((step, i) => ({ step, x: corners[i][0], y: corners[i][1] }));
            const getTickRect = (mark: { x: number; y: number }) => ({
              x: mark.x - 0.6,
              y: mark.y - 5,
              width: 1.2,
              height: 10,
            });
            const renderStep = (mark: (typeof marks)[number]) => (
              <TooltipTarget
                key={mark.step.time}
                tip={`${names[group]}: ${formatPercent(mark.step.survival.value)} at ${formatTime(formatNumber(mark.step.time, 4), unit)}`}
              >
                {mark.step.censored >= 0.5 && <rect {...getTickRect(mark)} />}
                <circle cx={mark.x} cy={mark.y} r={4} opacity={0} />
              </TooltipTarget>
            );
            const curvePath = line().curve(curveStepAfter)([[x(0), y(1)], ...corners]) ?? "";
            const buildLayers = () => [
              { d: marks.flatMap((mark) => (mark.step.censored >= 0.5 ? toRectPath(getTickRect(mark)) : [])).join("") },
              { d: curvePath, fill: "none", stroke: "transparent", "stroke-width": 8 },
            ];
            const rowY = footerTop + (group + 2) * ROW_HEIGHT - 8;
            return (
              <g key={group} fill={colour}>
                <path d={curvePath} fill="none" stroke={colour} stroke-width={2.25} />
                <SampleMarks marks={marks} renderMark={renderStep} buildLayers={buildLayers} />
                <text y={rowY} fill={palette.foreground}>
                  {names[group]}
                </text>
                {ticks.map((time) => (
                  <text key={time} x={x(time)} y={rowY} text-anchor="middle" fill={palette.foreground}>
                    {countAtRisk(curves, time)[group]}
                  </text>
                ))}
              </g>
            );
          })}
        </>
      )}
    </Plot>
  );
}

interface TimeProps {
  gene: string;
  values: (number | null)[];
  ids: string[];
  classLabels: number[];
  times: number[];
  units: Units;
  unit?: TimeUnit;
  rule?: CutoffRule;
}

/**
 * Plots each patient's follow-up time against one gene, with the cutoff. `classLabels` is 1 for an event and 0 if
 * censored; `units` is the gene's scale and `unit` that of `times`.
 */
export function TimePlot({ gene, values, ids, classLabels, times, units, unit, rule }: TimeProps) {
  const { palette } = useRenderTarget();
  const maxTime = Math.max(...times);
  const statusStyles = STATUSES.map((name, status) => ({
    name: capitalise(name),
    series: 2 + status,
    isHollow: status === 0,
  }));
  return (
    <Plot
      label={`Each patient's follow-up time against ${gene}`}
      height={260}
      x={createExpressionAxis(gene, computePaddedRange(values), units)}
      y={{ ...createTimeAxis(maxTime, unit), domain: [-0.03 * maxTime, 1.14 * maxTime || 1] }}
      legend={statusStyles}
    >
      {({ x, y, top, bottom }) => (
        <>
          {rule && (
            <g fill={palette.muted}>
              <GuideLine x1={x(rule.cut)} x2={x(rule.cut)} y1={top} y2={bottom} />
              <text x={x(rule.cut) - 8} y={top + 12} text-anchor="end">{`← ${RISK_GROUPS[rule.lowClass]}`}</text>
              <text x={x(rule.cut) + 8} y={top + 12}>{`${RISK_GROUPS[1 - rule.lowClass]} →`}</text>
            </g>
          )}
          {values.map(
            (value, i) =>
              value !== null && (
                <Dot
                  key={i}
                  {...statusStyles[classLabels[i]]}
                  x={x(value)}
                  y={y(times[i])}
                  radius={values.length > 300 ? 2.8 : 3.8}
                  sample={ids[i]}
                  tip={`${ids[i]}: ${formatNumber(units.toDisplay(value))}${units.suffix}\n${statusStyles[classLabels[i]].name} at ${formatTime(formatNumber(times[i], 4), unit)}`}
                />
              ),
          )}
        </>
      )}
    </Plot>
  );
}

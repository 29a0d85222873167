// The axes, grid and legend that all plots share.
import { range } from "d3-array";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import type { Units } from "../../engine/scales.ts";
import { formatNumber, formatPercent } from "../../export/numbers.ts";
import { capitalise } from "../../export/tables.ts";
import { useRenderTarget } from "../render-target.ts";
import { Canvas } from "./canvas.tsx";
import { Dot, estimateTextWidth, GuideLine, type Point, truncateText } from "./marks.tsx";

interface Tick {
  position: number;
  text: string;
}

/** A linear axis. `domain` holds the values at its left and right, or bottom and top, ends. */
export interface Axis {
  domain: [number, number];
  label?: string;
  /** Returns about `tickCount` ticks; by default they are at round numbers. */
  ticks?(tickCount: number): Tick[];
  hidesGrid?: boolean;
}

/** The plot area: scales from data values to pixels, and its edges in pixels. */
export interface Frame {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The tick positions of the x axis, in data units. */
  ticks: number[];
  /** The y coordinate in pixels below the x axis label. */
  footerTop: number;
}

/** Legend entries. An entry is drawn as a dot, unless it has a `swatch` colour or a `line` style. */
export type Legend = (Point & { name: string; swatch?: string; line?: "solid" | "dashed" })[];

const createRoundTicks = (domain: number[], tickCount: number, format: (value: number) => string = formatNumber) =>
  scaleLinear()
    .domain(domain)
    .ticks(tickCount)
    .map((position) => ({ position, text: format(position) }));

/** Returns the range of the non-null `values`, extended by 5% at each end, or by 1 if they are all equal. */
export function computePaddedRange(values: (number | null)[]): [number, number] {
  const observedValues = values.filter((value) => value !== null);
  const [min, max] = observedValues.length > 0 ? [Math.min(...observedValues), Math.max(...observedValues)] : [0, 1];
  const margin = 0.05 * (max - min) || 1;
  return [min - margin, max + margin];
}

/** Creates an axis that shows fractions as percentages, without ticks above 100%. */
export const createPercentAxis = (label: string, domain: [number, number] = [0, 1]): Axis => ({
  domain,
  label,
  ticks: (tickCount) => createRoundTicks(domain, tickCount, formatPercent).filter(({ position }) => position <= 1),
});

/** Creates a categorical y axis with `names` at the positions 0, 1, 2, … from the top. */
export const createRowAxis = (names: string[]): Axis => ({
  domain: [names.length - 0.5, -0.5],
  ticks: () => names.map((text, position) => ({ position, text })),
  hidesGrid: true,
});

/** Creates the axis of the gene `name`. `domain` is on the transformed scale, and tick labels are in display units. */
export function createExpressionAxis(name: string, domain: [number, number], units: Units): Axis {
  const label = `${name ? `${name}, ${units.name}` : capitalise(units.name)}${units.isLogarithmic ? " (log scale)" : ""}`;
  const createTicks = (tickCount: number) => {
    const [low, high] = domain.map(units.toDisplay);
    if (!units.isLogarithmic) return createRoundTicks(domain, tickCount, (value) => formatNumber(value, 5));
    const min = low > 0 ? low : Math.min(1, high / 10);
    const decades = range(
      Math.floor(Math.log10(min)),
      Math.log10(high),
      Math.max(Math.round(Math.log10(high / min) / tickCount), 1),
    );
    const steps = [
      [1, 2, 5],
      [1, 3],
    ].find((multipliers) => multipliers.length * Math.log10(high / min) <= 1.3 * tickCount) ?? [1];
    const tickValues =
      high < 6 * low || high < 4
        ? scaleLinear()
            .domain([Math.max(low, 0), high])
            .ticks(tickCount - 1)
        : decades
            .flatMap((power) => steps.map((step) => step * 10 ** power))
            .filter((value) => value >= min && value <= high);
    return [...new Set([...(low <= 0 ? [0] : []), ...tickValues])].map((value) => ({
      position: units.toScaled(value),
      text: formatNumber(value, 4),
    }));
  };
  return { domain, label, ticks: createTicks };
}

const LEGEND_LINE_HEIGHT = 22;

function layOutLegend(legend: Legend, width: number) {
  let [x, y] = [0, 0];
  return legend.map((entry) => {
    const name = truncateText(entry.name, width - 40);
    if (x > 0 && x + estimateTextWidth(name) + 24 > width) [x, y] = [0, y + LEGEND_LINE_HEIGHT];
    const positionedEntry = { ...entry, name, x: x + 10, y: y + LEGEND_LINE_HEIGHT / 2 };
    x += estimateTextWidth(name) + 34;
    return positionedEntry;
  });
}

function LegendSymbol({ swatch, line, ...dot }: Legend[number] & { x: number; y: number }) {
  const { x, y } = dot;
  const { palette } = useRenderTarget();
  if (swatch) return <rect x={x - 6} y={y - 6} width={12} height={12} fill={swatch} stroke={palette.grid} />;
  return line ? <GuideLine x1={x} x2={x} y1={y - 8} y2={y + 8} isFaint={line === "dashed"} /> : <Dot {...dot} />;
}

interface Props {
  /** The accessible name of the plot. */
  label: string;
  /** The height of the plot area, in pixels. */
  height: number;
  x: Axis;
  y: Axis;
  legend?: Legend;
  /** Space in pixels for a table below the x axis: its height, and the width of its row headings. */
  footer?: { height: number; indent: number };
  /** Receives the x value under the pointer during a drag. */
  onDrag?(value: number): void;
  /** Receives the position of a click, in pixels. */
  onClick?(x: number, y: number, frame: Frame): void;
  children(frame: Frame): ComponentChildren;
}

/** The minimum width in pixels of a standalone plot, excluding its y tick labels. */
const MIN_PLOT_WIDTH = 420;

/** Lays out and draws the axes, grid and legend, then calls `children` with the frame to draw the data in. */
export function Plot({
  label,
  height: requestedHeight,
  x: xAxis,
  y: yAxis,
  legend = [],
  footer,
  onDrag,
  onClick,
  children,
}: Props) {
  const { width: availableWidth, palette, actions } = useRenderTarget();
  const getTicks = (axis: Axis, tickCount: number) =>
    axis.ticks?.(tickCount) ?? createRoundTicks(axis.domain, tickCount);
  // The page truncates labels to fit the plot; a standalone file enlarges the plot to fit its labels.
  const height = actions ? requestedHeight : Math.max(requestedHeight, estimateTextWidth(yAxis.label ?? "") - 40);
  const yTicks = getTicks(yAxis, Math.max(height / 60, 2));
  const maxLabelWidth = Math.max(0, ...yTicks.map(({ text }) => estimateTextWidth(text)));
  const labelWidth = actions ? Math.min(maxLabelWidth, 0.38 * availableWidth) : maxLabelWidth;
  const texts = [xAxis.label ?? "", ...legend.map(({ name }) => name)];
  const width = actions
    ? availableWidth
    : Math.ceil(
        Math.max(availableWidth, labelWidth + MIN_PLOT_WIDTH, ...texts.map((text) => estimateTextWidth(text) + 41)),
      );
  const entries = layOutLegend(legend, width);
  const [left, right] = [Math.max(labelWidth + (yAxis.label ? 34 : 12), footer?.indent ?? 0), width - 20];
  const top = (entries.at(-1)?.y ?? -LEGEND_LINE_HEIGHT / 2) + LEGEND_LINE_HEIGHT;
  const bottom = top + height;
  const x = scaleLinear(xAxis.domain, [left, right]);
  const y = scaleLinear(yAxis.domain, [bottom, top]);
  const xTicks = getTicks(xAxis, Math.max((right - left) / 90, 3));
  const axisBottom = bottom + (xTicks.length > 0 ? 24 : 4) + (xAxis.label ? 22 : 0);
  const frame = {
    x,
    y,
    left,
    right,
    top,
    bottom,
    ticks: xTicks.map(({ position }) => position),
    footerTop: axisBottom,
  };
  const handleClick = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const bounds = (currentTarget as SVGElement).getBoundingClientRect();
    onClick?.(clientX - bounds.left, clientY - bounds.top, frame);
  };
  const onPointerDrag = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    const canvas = event.currentTarget as SVGElement;
    canvas.setPointerCapture(event.pointerId);
    onDrag?.(
      x
        .copy()
        .clamp(true)
        .invert(event.clientX - canvas.getBoundingClientRect().left),
    );
  };
  return (
    <Canvas
      label={label}
      width={width}
      height={axisBottom + (footer?.height ?? 0)}
      {...(onDrag && { class: "draggable", onPointerDown: onPointerDrag, onPointerMove: onPointerDrag })}
      {...(onClick && { class: "clickable", onClick: handleClick })}
    >
      {entries.map((entry) => (
        <>
          <LegendSymbol {...entry} />
          <text x={entry.x + 12} y={entry.y + 4.5}>
            {entry.name}
          </text>
        </>
      ))}
      {xTicks.map(({ position, text }) => (
        <>
          {!xAxis.hidesGrid && <line x1={x(position)} x2={x(position)} y1={top} y2={bottom} stroke={palette.grid} />}
          <text x={x(position)} y={bottom + 18} text-anchor="middle" fill={palette.muted}>
            {text}
          </text>
        </>
      ))}
      {yTicks.map(({ position, text }) => (
        <>
          {!yAxis.hidesGrid && <line x1={left} x2={right} y1={y(position)} y2={y(position)} stroke={palette.grid} />}
          <text
            x={left - 8}
            y={y(position) + 4.5}
            text-anchor="end"
            fill={yAxis.hidesGrid ? palette.foreground : palette.muted}
          >
            {truncateText(text, labelWidth)}
          </text>
        </>
      ))}
      <line x1={left} x2={right} y1={bottom} y2={bottom} stroke={palette.muted} />
      {xAxis.label && (
        <text
          x={Math.min((left + right) / 2, Math.max(width - estimateTextWidth(xAxis.label) / 2, width / 2))}
          y={axisBottom - 6}
          text-anchor="middle"
        >
          {truncateText(xAxis.label, width)}
        </text>
      )}
      {yAxis.label && (
        <text transform={`translate(13 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
          {truncateText(yAxis.label, height + 40)}
        </text>
      )}
      {children(frame)}
    </Canvas>
  );
}

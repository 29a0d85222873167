// SVG primitives that the plots share: text measurement, tooltips, dots and guide lines.
import { symbolsFill } from "d3-shape";
import type { ComponentChildren } from "preact";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";

export const FONT_SIZE = 13;

const estimateCharacterWidth = (character: string) =>
  FONT_SIZE *
  (/[%MW]|[^ -˿]/.test(character)
    ? 0.98
    : /[A-Zmw]/.test(character)
      ? 0.74
      : /[ .,:()ijlrtf]/.test(character)
        ? 0.35
        : 0.62);

/** Estimates the width of `text` in pixels. It cannot be measured, since a report is rendered without a browser. */
export const estimateTextWidth = (text: string) =>
  [...text].reduce((sum, character) => sum + estimateCharacterWidth(character), 0);

/** Truncates `text` with an ellipsis to fit `width` pixels. */
export function truncateText(text: string, width: number): string {
  if (estimateTextWidth(text) <= width) return text;
  let usedWidth = estimateCharacterWidth("…");
  const fitsInWidth = (character: string) => {
    usedWidth += estimateCharacterWidth(character);
    return usedWidth <= width;
  };
  return `${[...text].filter(fitsInWidth).join("")}…`;
}

/** Breaks `text` at spaces into lines of at most `width` pixels; a longer word gets its own line. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const extendedLine = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && estimateTextWidth(extendedLine) <= width) lines[lines.length - 1] = extendedLine;
    else lines.push(word);
  }
  return lines;
}

/**
 * Gives its children the tooltip `tip`: as a data attribute on the page, where a click also selects the sample with the
 * id `sample`, and as an SVG `<title>` in a standalone file.
 */
export function TooltipTarget({
  tip,
  sample,
  children,
}: {
  tip?: string;
  sample?: string;
  children: ComponentChildren;
}) {
  return useRenderTarget().actions ? (
    <g data-tip={tip} data-sample={sample}>
      {children}
    </g>
  ) : (
    <g>
      {tip && <title>{tip}</title>}
      {children}
    </g>
  );
}

// Circle, square and triangle are the easiest to distinguish, so they come first.
const SHAPES = [0, 3, 5, 2, 1, 4, 6].map((symbolIndex) => symbolsFill[symbolIndex]);

const symbolPathCache = new Map<number, string>();

/** Returns the path data of the symbol of `series`, relative to the current point, which is its centre. */
export function getRelativeSymbolPath(series: number, radius: number): string {
  const shape = Math.max(series, 0) % SHAPES.length;
  const key = 1000 * radius + shape;
  const cachedPath = symbolPathCache.get(key);
  if (cachedPath) return cachedPath;
  let [path, lastX, lastY] = ["", 0, 0];
  const appendPoint = (command: string, x: number, y: number) => {
    path += `${command}${(x - lastX).toFixed(2)} ${(y - lastY).toFixed(2)}`;
    [lastX, lastY] = [x, y];
  };
  // The subset of the canvas API that the symbols use. Their only arc is a full circle around the origin.
  const context = {
    moveTo: (x: number, y: number) => appendPoint("m", x, y),
    lineTo: (x: number, y: number) => appendPoint("l", x, y),
    arc(_x: number, _y: number, r: number) {
      for (const x of [-r, r]) appendPoint(`a${r.toFixed(2)} ${r.toFixed(2)} 0 0 1 `, x, 0);
    },
    rect(x: number, y: number, width: number, height: number) {
      appendPoint("m", x, y);
      for (const [dx, dy] of [
        [width, 0],
        [width, height],
        [0, height],
      ])
        appendPoint("l", x + dx, y + dy);
    },
    closePath() {},
  };
  SHAPES[shape].draw(context as unknown as CanvasPath, 3 * radius * radius);
  symbolPathCache.set(key, `${path}z`);
  return `${path}z`;
}

/** The appearance of a dot, and the sample that it represents. */
export interface Point {
  /** The index of the colour and shape, usually a class index. A negative index is grey. */
  series: number;
  /** The sample's id. */
  sample?: string;
  /** The tooltip's text. */
  tip?: string;
  isHighlighted?: boolean;
  isHollow?: boolean;
}

/** Draws a point at `x`, `y` (pixels), with a halo if its sample is selected. */
export function Dot({
  x,
  y,
  radius = 4.5,
  series,
  sample,
  tip,
  isHighlighted,
  isHollow,
}: Point & { x: number; y: number; radius?: number }) {
  const { palette, selectedSampleId } = useRenderTarget();
  const colour = series < 0 ? palette.muted : getSeriesColour(palette, series);
  return (
    <TooltipTarget tip={tip} sample={sample}>
      {sample !== undefined && sample === selectedSampleId && (
        <circle cx={x} cy={y} r={radius + 9} fill={palette.foreground} opacity={0.25} data-selected />
      )}
      {isHighlighted && (
        <circle cx={x} cy={y} r={radius + 3.5} fill="none" stroke={palette.foreground} stroke-width={1.5} />
      )}
      <path
        d={`M${x.toFixed(1)} ${y.toFixed(1)}${getRelativeSymbolPath(series, radius)}`}
        fill={isHollow ? palette.background : colour}
        stroke={isHollow ? colour : palette.background}
        stroke-width={isHollow ? 2 : 0.6}
      />
    </TooltipTarget>
  );
}

/** A line between pixel coordinates: solid for a cutoff, or dashed (`isFaint`) for a reference value. */
export function GuideLine({
  isFaint,
  ...endpoints
}: {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
  isFaint?: boolean;
}) {
  const { palette } = useRenderTarget();
  return (
    <line
      {...endpoints}
      stroke={isFaint ? palette.muted : palette.foreground}
      stroke-width={isFaint ? 1 : 1.75}
      stroke-dasharray={isFaint ? "4 4" : undefined}
    />
  );
}

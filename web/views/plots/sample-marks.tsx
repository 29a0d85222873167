// Draws a mark for each sample. On the page many marks are merged into a few paths, since an element for each would
// block the main thread. The mark under the pointer and the selected one are then drawn in full on top.
import { group, minIndex } from "d3-array";
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { Dot, getRelativeSymbolPath, type Point } from "./marks.tsx";

const MAX_SEPARATE_MARKS = 300;

/** A sample's mark at `x`, `y`, in pixels. A column that spans the plot has no `y`. */
interface Mark {
  sample?: string;
  x: number;
  y?: number;
}

/** One path that draws a part of many marks, as its attributes. */
export type Layer = JSX.IntrinsicElements["path"];

interface Props<T> {
  marks: T[];
  /** Draws one mark with its tooltip. */
  renderMark(mark: T): ComponentChildren;
  /** Draws all marks together. */
  buildLayers(): Layer[];
}

function MergedMarks<T extends Mark>({ marks, renderMark, buildLayers }: Props<T>) {
  const { selectedSampleId } = useRenderTarget();
  const [hoveredIndex, setHoveredIndex] = useState(-1);
  const layers = useMemo(buildLayers, [marks]);
  const hoverNearestMark = ({ currentTarget, clientX, clientY }: PointerEvent) => {
    const { left = 0, top = 0 } = (currentTarget as SVGElement).ownerSVGElement?.getBoundingClientRect() ?? {};
    const [pointerX, pointerY] = [clientX - left, clientY - top];
    setHoveredIndex(minIndex(marks, ({ x, y = pointerY }) => Math.hypot(x - pointerX, y - pointerY)));
  };
  return (
    <g onPointerMove={hoverNearestMark} onPointerDown={hoverNearestMark}>
      {layers.map((layer, i) => (
        <path key={i} {...layer} />
      ))}
      {marks.filter(({ sample }, i) => i === hoveredIndex || (sample && sample === selectedSampleId)).map(renderMark)}
    </g>
  );
}

/** Draws `marks` one by one, or merged if there are many on the page. */
export function SampleMarks<T extends Mark>(props: Props<T>) {
  const isMerged = useRenderTarget().actions && props.marks.length > MAX_SEPARATE_MARKS;
  return isMerged ? <MergedMarks {...props} /> : props.marks.map(props.renderMark);
}

/** Returns the path data of a rectangle. */
export const toRectPath = ({ x, y, width, height }: Record<"x" | "y" | "width" | "height", number>) =>
  `M${x.toFixed(2)} ${y.toFixed(1)}h${width.toFixed(2)}v${height.toFixed(1)}h${(-width).toFixed(2)}z`;

/** A sample's dot. Its tooltip is computed only if it is drawn in full. */
export interface SampleDot extends Omit<Point, "tip"> {
  x: number;
  y: number;
  radius: number;
  getTip(): string;
}

/** Draws the `dots` of samples. */
export function SampleDots({ dots }: { dots: SampleDot[] }) {
  const { palette } = useRenderTarget();
  const buildPath = (layerDots: SampleDot[], getShape: (dot: SampleDot) => string) =>
    layerDots.map((dot) => `M${dot.x.toFixed(1)} ${dot.y.toFixed(1)}${getShape(dot)}`).join("");
  const buildLayers = (): Layer[] => [
    {
      d: buildPath(
        dots.filter(({ isHighlighted }) => isHighlighted),
        ({ radius }) => getRelativeSymbolPath(0, radius + 2),
      ),
      fill: "none",
      stroke: palette.foreground,
      "stroke-width": 0.75,
    },
    ...[...group(dots, ({ series, isHollow }) => `${series} ${isHollow}`).values()].map((layerDots) => {
      const [{ series, isHollow }] = layerDots;
      const colour = getSeriesColour(palette, series);
      return {
        d: buildPath(layerDots, ({ radius }) => getRelativeSymbolPath(series, radius)),
        ...(isHollow
          ? { fill: palette.background, stroke: colour, "stroke-width": 2 }
          : { fill: colour, "fill-opacity": 0.75 }),
      };
    }),
  ];
  const renderDot = ({ getTip, ...dot }: SampleDot) => <Dot key={dot.sample} {...dot} tip={getTip()} />;
  return <SampleMarks marks={dots} renderMark={renderDot} buildLayers={buildLayers} />;
}

import type { ComponentChildren } from "preact";
import { useRenderTarget } from "../render-target.ts";
import { FONT_SIZE, wrapText } from "./marks.tsx";

const [LINE_HEIGHT, MARGIN] = [18, 14];
/** Reduces the wrapping width of the title, since bold text is wider than estimated. */
const BOLD_WIDTH_FACTOR = 0.92;

interface Props {
  label: string;
  height: number;
  width: number;
  children: ComponentChildren;
}

/** The SVG root of a plot, sized in pixels. A standalone file also gets a background, a title and a note. */
export function Canvas({ label, height, width, children, ...events }: Props) {
  const { palette, caption } = useRenderTarget();
  const contentWidth = caption ? Math.max(width, 420) : width;
  const title = caption ? wrapText(caption.title, BOLD_WIDTH_FACTOR * contentWidth) : [];
  const note = caption?.note ? wrapText(caption.note, contentWidth) : [];
  const margin = caption ? MARGIN : 0;
  const top = caption ? margin + LINE_HEIGHT * title.length + 6 : 0;
  const outerSize = {
    width: contentWidth + 2 * margin,
    height: Math.ceil(top + height + (note.length > 0 ? LINE_HEIGHT * note.length + 6 : 0) + margin),
  };
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      role="img"
      aria-label={label}
      {...outerSize}
      viewBox={`0 0 ${outerSize.width} ${outerSize.height}`}
      font-family={caption ? "Arial, Helvetica, sans-serif" : "Inter, system-ui, Helvetica, Arial, sans-serif"}
      font-size={FONT_SIZE}
      fill={palette.foreground}
      {...events}
    >
      {caption ? (
        <>
          <rect {...outerSize} fill={palette.background} />
          {title.map((line, i) => (
            <text key={i} x={margin} y={margin + LINE_HEIGHT * i + FONT_SIZE} font-weight="bold">
              {line}
            </text>
          ))}
          <g transform={`translate(${margin} ${top})`}>{children}</g>
          {note.map((line, i) => (
            <text key={i} x={margin} y={top + height + LINE_HEIGHT * (i + 1)} fill={palette.muted}>
              {line}
            </text>
          ))}
        </>
      ) : (
        children
      )}
    </svg>
  );
}

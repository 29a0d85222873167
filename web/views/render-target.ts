// The context that tells a view whether it renders to the interactive page or to a standalone file.
import { createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Sheet } from "../export/tables.ts";

/** Literal colours rather than CSS variables, so that a standalone SVG keeps them. */
export interface Palette {
  background: string;
  foreground: string;
  muted: string;
  grid: string;
  /** Colour-blind-safe colours after Okabe and Ito. Classes also differ in marker shape. */
  series: string[];
}

export const LIGHT_PALETTE: Palette = {
  background: "#ffffff",
  foreground: "#17212b",
  muted: "#55626f",
  grid: "#e2e7ec",
  series: ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a6a00", "#6b6b6b"],
};

export const DARK_PALETTE: Palette = {
  background: "#171e26",
  foreground: "#e7ecf1",
  muted: "#a3b0bd",
  grid: "#2c3743",
  series: ["#56b4e9", "#f58a3c", "#2fc79b", "#e49ac3", "#f0e442", "#7d8cf5", "#c9a94a", "#b5b5b5"],
};

/** The text above and below a plot. */
export interface Caption {
  title: string;
  note?: string;
}

/** The properties and capabilities of the output that a view renders to. */
export interface RenderTarget {
  palette: Palette;
  /** The width available to a plot, in pixels. */
  width: number;
  /** The id of the sample that every plot highlights. */
  selectedSampleId?: string;
  /** Set only when a plot is rendered as a standalone SVG. */
  caption?: Caption;
  /** Defined only on the interactive page. `name` is a file name without the extension. */
  actions?: {
    savePlot(name: string, plot: VNode, caption: Caption, format: "svg" | "png"): void;
    saveSheet(name: string, sheet: Sheet): void;
    /** A hook for whether the section `id` is expanded, which outlasts a visit to another screen. */
    useExpansion(id: string): [boolean, (isExpanded: boolean) => void];
  };
  /** Called for each figure as it is rendered, so that a report's plots can be collected. */
  onPlot?(name: string, plot: VNode, caption: Caption): void;
}

/** The target of reports and exported plots. */
export const PRINT_TARGET: RenderTarget = { palette: LIGHT_PALETTE, width: 680 };
export const RenderTargetContext = createContext(PRINT_TARGET);
/** Returns the current render target; `PRINT_TARGET` outside a provider. */
export const useRenderTarget = () => useContext(RenderTargetContext);

/** Returns the colour of the series `index` (0-based), cycling through the palette. */
export const getSeriesColour = ({ series }: Palette, index: number) => series[index % series.length];

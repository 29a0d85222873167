// A column of the table of ranked genes.

import type { PreparedStudy } from "../engine/engine.ts";

/** A study with the scale of its values. */
export type StudyWithScale = Pick<PreparedStudy, "study" | "summary" | "preprocessing">;

/** A column whose cells are looked up by gene index. */
export interface GeneColumn {
  heading: string;
  /** The heading in an exported table, if that is not `heading`. */
  field?: string;
  formatCell(gene: number): string;
  /** Returns the exported value, at full precision. */
  getValue(gene: number): string | number;
}

/** Creates a column of `values`, which are indexed by gene and NaN where missing. */
export const createNumberColumn = (
  heading: string,
  values: Float64Array,
  format: (value: number) => string,
): GeneColumn => ({
  heading,
  formatCell: (gene) => (Number.isNaN(values[gene]) ? "–" : format(values[gene])),
  getValue: (gene) => values[gene],
});

// Access to a table by gene and sample axis, whichever its orientation.

import { type Axis, type Document, type Field, getColumnValues, getRowValues, type Table } from "../document.ts";
import type { Orientation } from "../plan.ts";

/** The name of the sample column that says which of several tables a sample came from. */
export const SOURCE_COLUMN = "source file";

export type TableDocument = Document & { table: Table };

export interface OrientedTable {
  document: TableDocument;
  genesIn: Orientation;
}

export const hasTable = (document: Document): document is TableDocument => document.table !== undefined;

/** Returns the gene axis and the sample axis of a table in the orientation `genesIn`. */
export const getAxes = ({ rows, columns }: Table, genesIn: Orientation) =>
  genesIn === "rows" ? { genes: rows, samples: columns } : { genes: columns, samples: rows };

/** Returns the values of the row or column at `lineIndex` of `axis`, with NaN for missing ones. */
export const getLineValues = (table: Table, axis: Axis, lineIndex: number) =>
  axis === table.rows ? getRowValues(table, lineIndex) : getColumnValues(table, lineIndex);

/** Converts the values of a line to a sample column. */
export const toField = (name: string, values: number[]): Field => ({
  name,
  values: values.map((value) => (Number.isNaN(value) ? "" : String(value))),
});

/** Returns the first and the last `count` indices of a list of `length` elements. */
export const listEndIndices = (length: number, count: number) =>
  Array.from({ length: Math.min(length, 2 * count) }, (_, i) => (i < count ? i : i + Math.max(length - 2 * count, 0)));

/** Returns at most `maxCount` evenly spaced elements of `items`. */
export function selectEvenly<Item>(items: readonly Item[], maxCount: number): Item[] {
  return selectEvenIndices(items.length, maxCount).map((index) => items[index]);
}

/** Returns at most `maxCount` evenly spaced indices below `length`. */
export function selectEvenIndices(length: number, maxCount: number): number[] {
  const count = Math.min(length, maxCount);
  return Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * length) / count));
}

/** Returns the fraction of `items` that satisfy `predicate`; 0 if there are none. */
export const computeFraction = <Item>(items: readonly Item[], predicate: (item: Item) => boolean) =>
  items.filter(predicate).length / Math.max(items.length, 1);

/** Concatenates lists of fields by name. `counts[i]` is the number of values in each field of `fieldLists[i]`. */
export function concatenateFields(fieldLists: Field[][], counts: number[]): Field[] {
  return [...new Set(fieldLists.flat().map(({ name }) => name))].map((name) => ({
    name,
    values: fieldLists.flatMap(
      (fields, i) => fields.find((field) => field.name === name)?.values ?? Array<string>(counts[i]).fill(""),
    ),
  }));
}

/** Concatenates the sample axes of `tables`. If there are several, the result has the field `SOURCE_COLUMN`. */
export function concatenateSampleAxes(tables: OrientedTable[]): Axis {
  const axes = tables.map(({ document, genesIn }) => getAxes(document.table, genesIn).samples);
  if (axes.length === 1) return axes[0];
  const fields = concatenateFields(
    axes.map((axis) => axis.fields),
    axes.map(({ ids }) => ids.length),
  );
  const sources = axes.flatMap(({ ids }, i) => ids.map(() => tables[i].document.name));
  return {
    ids: axes.flatMap(({ ids }) => ids),
    heading: axes[0].heading,
    lines: axes.flatMap(({ ids, lines }) => ids.map((_, i) => lines[i])),
    fields: [...fields, { name: SOURCE_COLUMN, values: sources }],
  };
}

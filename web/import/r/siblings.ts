// A matrix often has its labels beside it in the same workspace or list, as in `list(x = matrix, y = factor)`.

import { formatNameList } from "../../common/text.ts";
import { matchIds } from "../assemble/match.ts";
import type { Axis, Field, Note, Table } from "../document.ts";
import { type Frame, formatColumns, parseFrame } from "./frames.ts";
import { getAttribute, getLength, type NamedValue, type RValue } from "./values.ts";
import { formatNames } from "./vectors.ts";

/** A workspace with more annotation objects than this is a whole session, in which most fit only by chance. */
const MAX_SIBLING_COUNT = 200;
/** A data frame of more columns is another expression table. */
const MAX_SIBLING_COLUMN_COUNT = 500;
const MAX_SIBLING_CELL_COUNT = 3_000_000;

/** A vector, or a matrix of one column, as a data frame of one column. */
function convertToFrame([name, value]: NamedValue): Frame | undefined {
  const frame = parseFrame(value);
  if (frame || value.items || getLength(value) < 2 || value.kind === "symbol") return frame;
  const dimensions = getAttribute(value, "dim")?.numbers;
  if (dimensions && !dimensions.includes(getLength(value))) return undefined;
  return { rowCount: getLength(value), rowNames: getAttribute(value, "names"), columns: [[name || "labels", value]] };
}

/** For each id, its row among `keys`, or −1. Undefined unless the keys are distinct and match most of the ids. */
function findKeyRows(ids: string[], keys: string[]): number[] | undefined {
  if (new Set(keys).size < keys.length) return undefined;
  const distinctIds = [...new Set(ids)];
  const { sheetIndices } = matchIds(distinctIds, keys);
  const rowById = new Map(distinctIds.map((id, i) => [id, sheetIndices[i]]));
  const rows = ids.map((id) => rowById.get(id) ?? -1);
  return 2 * rows.filter((row) => row >= 0).length > ids.length ? rows : undefined;
}

/** The fields of `frame` in the order of `axis`, if its row names or one of its text columns name that axis. */
function joinById(axis: Axis, frame: Frame): Field[] | undefined {
  if (axis.hasGeneratedIds || 2 * frame.rowCount <= axis.ids.length) return undefined;
  const isText = (value?: RValue) => value?.kind === "character" || getAttribute(value, "levels") !== undefined;
  const keyColumns: NamedValue[] = frame.columns.filter(([, column]) => isText(column));
  if (frame.rowNames && isText(frame.rowNames)) keyColumns.unshift(["", frame.rowNames]);
  for (const column of keyColumns) {
    const [keys] = formatColumns({ rowCount: frame.rowCount, columns: [column] });
    const rows = keys && findKeyRows(axis.ids, keys.values);
    if (!rows) continue;
    const fields = formatColumns({ ...frame, columns: frame.columns.filter((other) => other !== column) });
    return fields.map(({ name, values }) => ({ name, values: rows.map((row) => values[row] ?? "") }));
  }
  return undefined;
}

/**
 * Adds the vectors and data frames among `siblings` to the fields of the table's rows or columns.
 * @param canJoinByPosition Also takes those without matching ids whose length is that of exactly one axis.
 * @returns Notes that say what was taken.
 */
export function annotateFromSiblings(table: Table, siblings: NamedValue[], canJoinByPosition: boolean): Note[] {
  const [namesById, namesByPosition]: string[][] = [[], []];
  const axes = [table.columns, table.rows];
  for (const sibling of siblings.slice(0, MAX_SIBLING_COUNT)) {
    const frame = convertToFrame(sibling);
    if (!frame || frame.columns.length > MAX_SIBLING_COLUMN_COUNT) continue;
    if (frame.rowCount * Math.max(frame.columns.length, 1) > MAX_SIBLING_CELL_COUNT) continue;
    // A copy of the table, such as its normalised values, shares both sets of ids.
    const headings = new Set(frame.columns.map(([name]) => name));
    if (axes.some(({ ids }) => 2 * ids.filter((id) => headings.has(id)).length > ids.length)) continue;
    const [join] = axes.flatMap((axis) => {
      const fields = joinById(axis, frame);
      return fields ? [{ axis, fields }] : [];
    });
    const [axis, otherAxis] = axes.filter(({ ids }) => ids.length === frame.rowCount);
    // Row names that differ from the ids contradict a join by position.
    const hasOtherIds = frame.rowNames?.kind === "character" && !axis?.hasGeneratedIds && !hasRowNumbers(frame);
    const isByPosition = !join && canJoinByPosition && axis && !otherAxis && !hasOtherIds;
    const fields = join?.fields ?? (isByPosition ? formatColumns(frame) : []);
    if (fields.length === 0) continue;
    (join?.axis ?? axis).fields.push(...fields);
    (join ? namesById : namesByPosition).push(sibling[0] || "labels");
  }
  const notes: Note[] = [];
  if (namesById.length > 0) notes.push({ text: `Annotation was joined by id from ${formatNameList(namesById)}.` });
  if (namesByPosition.length > 0) {
    const text = `Annotation was joined by position from ${formatNameList(namesByPosition)}, as no ids match. Check that the order is that of the table.`;
    notes.push({ isWarning: true, text });
  }
  return notes;
}

function hasRowNumbers({ rowNames, rowCount }: Frame): boolean {
  return formatNames(rowNames, rowCount)?.every((name) => /^\d+$/.test(name)) ?? false;
}

// GEO's series matrix, and its SOFT files for data sets (GDS) and platforms (GPL).

import { formatNameList } from "../../common/text.ts";
import type { Field, FormatResult } from "../document.ts";
import { createInputError, toErrorData } from "../input-error.ts";
import { createIndexRange, createTable, createTableDocument } from "../layout/create-table.ts";
import { isSymbolHeading } from "../names.ts";
import type { Grid, Row } from "../read/grid.ts";
import type { ReadOptions } from "../read/options.ts";
import type { Format } from "./formats.ts";

/** Returns the error for a file that ends at `line`, before its table's end marker. */
export const createTruncationError = (file: string, line?: number) =>
  createInputError(file, line, "the file ends before its table does, so it is incomplete. Download it again.");

/** Returns the rows between the table's markers, and those before them. */
function splitAtMarkers(grid: Grid): { preamble: Row[]; table: Row[] } {
  const findMarker = (suffix: string) =>
    grid.findRow(grid, (row) => row.getText(0)[0] === "!" && row.getText(0).endsWith(suffix))?.index ?? -1;
  const [begin, end] = [findMarker("_table_begin"), findMarker("_table_end")];
  if (begin < 0 || end <= begin) throw createTruncationError(grid.name, grid.getRow(grid.end - 1).line);
  return { preamble: grid.listRows({ start: 0, end: begin }), table: grid.listRows({ start: begin + 1, end }) };
}

function createValueTable(grid: Grid, [headerRow, ...rows]: Row[]) {
  const header = headerRow.listTrimmedTexts();
  const columns = createIndexRange(1, header.length);
  const isSample = (column: number) =>
    /^GSM\d+$/.test(header[column]) ||
    !(isSymbolHeading(header[column]) || header.some((name) => name.startsWith("GSM")));
  const table = createTable(grid, {
    header,
    headerLine: headerRow.line,
    rows,
    width: header.length,
    idColumn: 0,
    annotationColumns: columns.filter((column) => isSymbolHeading(header[column])),
    valueColumns: columns.filter(isSample),
  });
  return Object.assign(table, { genesIn: "rows" as const, hasDeclaredAnnotations: true });
}

/** Accumulates sample annotations one value at a time, keyed by lower-case field name. */
export class SampleFields extends Map<string, Field> {
  constructor(private readonly sampleCount: number) {
    super();
  }

  /** Sets field `name` at the index `sample`. If it is already set, `value` is stored in "`name` (2)", and so on. */
  add(name: string, sample: number, value: string, occurrence = 1): void {
    const title = occurrence === 1 ? name : `${name} (${occurrence})`;
    const field = this.get(title.toLowerCase()) ?? { name: title, values: Array<string>(this.sampleCount).fill("") };
    this.set(title.toLowerCase(), field);
    if (sample < 0 || sample >= this.sampleCount || !value) return;
    if (field.values[sample]) this.add(name, sample, value, occurrence + 1);
    else field.values[sample] = value;
  }
}

/**
 * A metadata line, such as "!Sample_title", for the sample with the index `sample`. `position` is the number used to
 * name a characteristic that has no key.
 */
export interface SampleLine {
  key: string;
  sample: number;
  text: string;
  position: number;
}

/** Matches a semicolon that precedes another "key: ", except within parentheses, where it is part of a key. */
const CHARACTERISTIC_SEPARATOR = /;(?![^():]*\))\s*(?=[^;:]+:\s)/;

const ANY_SEPARATOR = /;\s*(?=[^;:]+:\s)/;

/**
 * Converts `lines` to fields of `sampleCount` values each. Characteristics are "key: value" cells, grouped by key
 * because a key's row may differ between samples.
 */
export function parseSampleLines(lines: SampleLine[], sampleCount: number, { profile }: ReadOptions): Field[] {
  const [characteristics, general] = [new SampleFields(sampleCount), new SampleFields(sampleCount)];
  for (const { key, sample, text, position } of lines) {
    const [, kind, channel = ""] =
      /^!Sample_(characteristics|title|source_name|description)(?:_ch1|(_ch2))?$/.exec(key) ?? [];
    if (kind && kind !== "characteristics") general.add(kind.replace("_", " ") + channel, sample, text);
    if (kind !== "characteristics") continue;
    for (const part of text.split(profile === "none" ? ANY_SEPARATOR : CHARACTERISTIC_SEPARATOR).filter(Boolean)) {
      const [, name = `characteristics ${position}`, value = part] = /^([^:]+):\s*(.*)$/s.exec(part) ?? [];
      characteristics.add(name.trim() + channel, sample, value.trim());
    }
  }
  return [...characteristics.values(), ...general.values()];
}

function parseSeriesFields(preamble: Row[], samples: string[], options: ReadOptions): Field[] {
  const accessions =
    preamble
      .find((row) => row.getText(0) === "!Sample_geo_accession")
      ?.listTexts()
      .slice(1) ?? samples;
  const sampleIndices = accessions.map((id) => samples.indexOf(id));
  const lines = preamble.flatMap((row, index) =>
    sampleIndices.map((sample, i) => ({ key: row.getText(0), sample, text: row.getText(i + 1), position: index + 1 })),
  );
  return parseSampleLines(lines, samples.length, options);
}

/**
 * Returns the document for a series without values: a sample sheet of `ids` and `fields`, which can annotate a
 * supplementary table, and an `inputError` that names the supplementary files at `urls`.
 */
export function createMetadataDocument(
  name: string,
  format: string,
  ids: string[],
  fields: Field[],
  urls: string[],
): FormatResult {
  const fileListText = urls.length > 0 ? `: ${formatNameList(urls.map((url) => url.replace(/^.*\//, "")))}` : "";
  const cause = `this series holds no values. They are in its supplementary files on GEO${fileListText}. Download the table of counts, and add it beside this file.`;
  const rows = [
    ["ID_REF", ...fields.map((field) => field.name)],
    ...ids.map((id, i) => [id, ...fields.map(({ values }) => values[i])]),
  ];
  return {
    name,
    format,
    size: 0,
    isMetadataOnly: true,
    inputError: toErrorData(createInputError(name, undefined, cause)),
    sheet: { rows, lines: rows.map(() => 1) },
  };
}

export const GEO_SERIES_MATRIX_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*"?!(Series_|Sample_|series_matrix_table_begin)/.test(head),
  async readFile(file) {
    const grid = await file.readGrid("\t");
    const { preamble, table: rows } = splitAtMarkers(grid);
    if (rows.length < 2) {
      const urls = preamble
        .filter((row) => row.getText(0) === "!Series_supplementary_file")
        .map((row) => row.getText(1));
      const ids = rows[0]?.listTexts().slice(1) ?? [];
      return createMetadataDocument(
        grid.name,
        "GEO series matrix",
        ids,
        parseSeriesFields(preamble, ids, file.options),
        urls,
      );
    }
    const table = createValueTable(grid, rows);
    table.columns.fields = parseSeriesFields(preamble, table.columns.ids, file.options);
    return createTableDocument(grid, "GEO series matrix", table);
  },
};

function parseSubsetFields(preamble: Row[], samples: string[]): Field[] {
  const fields = new SampleFields(samples.length);
  const entries = preamble.map((row) => /^[!^#]([^=]+?)\s*=\s*(.*)$/.exec(row.getText(0)) ?? []);
  let subset: Record<string, string> = {};
  for (const [, key, value] of entries) {
    if (key === "SUBSET") subset = {};
    if (!key?.startsWith("subset_")) continue;
    subset[key] = value;
    const { subset_type: type, subset_description: description, subset_sample_id: ids } = subset;
    if (type && description && ids)
      for (const id of ids.split(",")) fields.add(type, samples.indexOf(id.trim()), description);
  }
  return [...fields.values()];
}

function readPlatform(grid: Grid, rows: Row[]): FormatResult {
  const symbolColumn = rows[0]?.listTexts().findIndex(isSymbolHeading) ?? -1;
  if (symbolColumn < 0)
    throw createInputError(
      grid.name,
      rows[0]?.line,
      "this platform has no column of gene symbols. Use its .annot file.",
    );
  const sheet = {
    rows: rows.map((row) => [row.getText(0), row.getText(symbolColumn)]),
    lines: rows.map((row) => row.line),
  };
  return { name: grid.name, format: "GEO platform annotation", size: 0, sheet };
}

export const GEO_SOFT_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*\^(DATABASE|DATASET|Annotation|PLATFORM|SERIES)/.test(head),
  async readFile(file) {
    const grid = await file.readGrid("\t");
    const { preamble, table: rows } = splitAtMarkers(grid);
    if (!preamble.some((row) => row.getText(0).startsWith("^DATASET"))) return readPlatform(grid, rows);
    if (rows.length === 0) throw createInputError(grid.name, undefined, "this data set holds no values.");
    const table = createValueTable(grid, rows);
    table.columns.fields = parseSubsetFields(preamble, table.columns.ids);
    return createTableDocument(grid, "GEO data set", table);
  },
};

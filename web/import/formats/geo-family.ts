// GEO's family SOFT file: a platform table, followed by one table per sample.

import { quoteText } from "../../common/text.ts";
import { countTableCells, createSampleTable, type FormatResult } from "../document.ts";
import { createInputError, InputError } from "../input-error.ts";
import { chooseMeasure, describeMeasure } from "../layout/measures.ts";
import { LIMITS } from "../limits.ts";
import { isSymbolHeading, isUnknownValue } from "../names.ts";
import type { Decision } from "../plan.ts";
import type { TextFile } from "../read/text-file.ts";
import type { Format } from "./formats.ts";
import { createMetadataDocument, createTruncationError, parseSampleLines, type SampleLine } from "./geo.ts";

const FORMAT_NAME = "GEO family";

interface Sample {
  id: string;
  lines: Omit<SampleLine, "sample">[];
  platform: string;
  values?: Float64Array;
}

class FamilyParser {
  private readonly samples: Sample[] = [];
  /** Each platform's probes, in the order in which its samples first list them. */
  private readonly probes = new Map<string, Map<string, number>>();
  private readonly symbols = new Map<string, string>();
  private readonly urls: string[] = [];
  private measure?: Decision;
  private line = 0;
  private cellCount = 0;
  /** The row handler of the table being parsed; undefined outside a table. */
  private table?: { addRow(cells: string[]): void; close?(): void };

  constructor(private readonly file: TextFile) {}

  parseLine(text: string): void {
    this.line++;
    if (this.table && !text.startsWith("!")) {
      if (text) this.table.addRow(text.split("\t"));
      return;
    }
    const [, key = text.trim(), value = ""] = /^(\S+)\s*=\s*(.*)$/s.exec(text) ?? [];
    const sample = this.samples.at(-1);
    if (/_table_end$/i.test(key)) this.table = void this.table?.close?.();
    else if (/^!platform_table_begin$/i.test(key)) this.table = this.openPlatformTable();
    else if (/^!sample_table_begin$/i.test(key) && sample) this.table = this.openSampleTable(sample);
    else if (key === "^SAMPLE") this.samples.push({ id: value.trim(), lines: [], platform: "" });
    else if (key === "!Series_supplementary_file") this.urls.push(value);
    else if (key === "!Sample_platform_id" && sample) sample.platform = value;
    else
      sample?.lines.push({
        key,
        text: value.trim(),
        position: sample.lines.filter((line) => line.key === key).length + 1,
      });
  }

  listDocuments(): FormatResult[] {
    const { name } = this.file;
    if (this.table) throw createTruncationError(name, this.line);
    const parseFields = (samples: Sample[]) =>
      parseSampleLines(
        samples.flatMap(({ lines }, sample) => lines.map((line) => ({ ...line, sample }))),
        samples.length,
        this.file.options,
      );
    const listIds = (samples: Sample[]) => samples.map(({ id }) => id);
    const { measure } = this;
    if (!measure)
      return [createMetadataDocument(name, FORMAT_NAME, listIds(this.samples), parseFields(this.samples), this.urls)];
    return [...this.probes].map(([platform, probes]) => {
      const samples = this.samples.filter((sample) => sample.platform === platform && sample.values);
      const ids = [...probes.keys()];
      const fields =
        this.symbols.size > 0 ? [{ name: "Gene symbol", values: ids.map((id) => this.symbols.get(id) ?? "") }] : [];
      // A sample's array may be shorter than `ids`; the remaining values are read as missing.
      const rows = samples.flatMap(({ values }) => (values ? [values] : []));
      const table = {
        ...createSampleTable(
          listIds(samples),
          parseFields(samples),
          { ids, heading: "ID_REF", lines: [], fields },
          rows,
        ),
        notes: describeMeasure(measure),
      };
      return {
        name: this.probes.size > 1 ? `${name} [${platform}]` : name,
        format: FORMAT_NAME,
        size: countTableCells(table),
        table,
        decisions: [measure],
      };
    });
  }

  private openPlatformTable() {
    let column: number | undefined;
    return {
      addRow: (cells: string[]) => {
        if (column === undefined) column = cells.findIndex(isSymbolHeading);
        else if (cells[column]) this.symbols.set(cells[0], cells[column]);
      },
    };
  }

  private openSampleTable(sample: Sample) {
    const { name, options } = this.file;
    const probes = this.probes.get(sample.platform) ?? new Map<string, number>();
    this.probes.set(sample.platform, probes);
    const values = Array<number>(probes.size).fill(Number.NaN);
    let column: number | undefined;
    const addRow = (cells: string[]) => {
      if (column === undefined) {
        this.measure ??= chooseMeasure(name, cells.slice(1), options.measure);
        column = cells.indexOf(this.measure.value);
        if (column < 0)
          throw createInputError(name, this.line, `${sample.id} has no column ${quoteText(this.measure.value)}.`);
        return;
      }
      const text = cells[column] ?? "";
      const value = text.trim() === "" ? Number.NaN : Number(text);
      if (Number.isNaN(value) && !isUnknownValue(text) && !/^-?inf/i.test(text))
        throw createInputError(name, this.line, `${quoteText(text)} in ${sample.id} is not a number.`);
      if (++this.cellCount > LIMITS.maxCells) throw new InputError("it holds more values than the limit");
      values[probes.get(cells[0]) ?? probes.set(cells[0], probes.size).size - 1] = Number.isFinite(value)
        ? value
        : Number.NaN;
    };
    return { addRow, close: () => Object.assign(sample, { values: Float64Array.from(values) }) };
  }
}

export const GEO_FAMILY_FORMAT: Format = {
  matchesFile: ({ head }) =>
    /^\s*\^/.test(head) && (/^\^SAMPLE\b/m.test(head) || /^\^(?!DATABASE)\w+/m.exec(head)?.[0] === "^SERIES"),
  async readFile(file) {
    const parser = new FamilyParser(file);
    for await (const lines of file.readLines()) for (const line of lines) parser.parseLine(line);
    return parser.listDocuments();
  },
};

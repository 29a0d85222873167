// Combines per-sample files, such as those of Salmon, kallisto, RSEM, STAR and HTSeq, into one table.

import { formatCount } from "../../common/text.ts";
import {
  type Axis,
  countTableCells,
  createSampleTable,
  type Document,
  getColumnValues,
  type Table,
} from "../document.ts";
import { createInputError, isRefusal, toErrorData } from "../input-error.ts";
import { internLevel } from "../layout/factor.ts";
import type { Mapping } from "../layout/mapping.ts";
import { chooseMeasure, describeMeasure, getMeasureScale, isMeasureHeading } from "../layout/measures.ts";
import {
  CLASS_HEADING_MATCHERS,
  isGeneAnnotationHeading,
  isGeneHeading,
  isSampleAnnotationHeading,
  isSampleHeading,
  isStatusHeading,
  isTimeHeading,
} from "../names.ts";
import type { Decision } from "../plan.ts";
import type { Row } from "../read/grid.ts";
import type { ReadOptions } from "../read/options.ts";
import type { ReadingCore } from "../read/scanner.ts";
import { deriveSampleNames } from "./sample-names.ts";

const MAX_MEASURES = 12;
/** The minimum file count for combining, unless headings name measures. Two numeric files could be sample sheets. */
const MIN_FILES = 3;
/** A longer file whose id heading names neither samples nor genes lists genes. */
const MAX_SHEET_ROWS = 2000;
const LINE_FEED = 10;
const STAR_COLUMNS = ["unstranded", "stranded_first", "stranded_second"];
const STAR_SUMMARY_ROW_COUNT = 4;
/** A library is stranded if one strand has more than this fraction of the reads. */
const MIN_STRAND_FRACTION = 0.8;

export type SampleFile = Document & { table: Table };
/** Returns the values of a column of a file's table. */
type ColumnReader = (column: number) => Float64Array;

const isStar = ({ rows, columns }: Table) =>
  columns.hasGeneratedIds && columns.ids.length === 3 && rows.ids[0] === "N_unmapped";

/** Returns the indices of the candidate value columns of `table`, keyed by heading. */
function listMeasures(table: Table): Map<string, number> {
  const headings = isStar(table) ? STAR_COLUMNS : table.columns.ids;
  return new Map(headings.flatMap((heading, column) => (isGeneAnnotationHeading(heading) ? [] : [[heading, column]])));
}

/** Returns the entry of `STAR_COLUMNS` that matches the library's strandedness, inferred from the read counts. */
function detectStrand(readColumn: ColumnReader): string {
  const [first, second] = [1, 2].map((column) =>
    readColumn(column)
      .subarray(STAR_SUMMARY_ROW_COUNT)
      .reduce((a, b) => a + b, 0),
  );
  return STAR_COLUMNS[Math.max(first, second) > MIN_STRAND_FRACTION * (first + second) ? (first > second ? 1 : 2) : 0];
}

/** Whether the headings of `table` say that its rows are samples, as those of a sample sheet with one numeric column do. */
function hasSampleRows({ rows, columns }: Table): boolean {
  const isOutcomeHeading = (heading: string) =>
    CLASS_HEADING_MATCHERS.some((isMatch) => isMatch(heading)) || isTimeHeading(heading) || isStatusHeading(heading);
  const hasOutcome = [...columns.ids, ...rows.fields.map(({ name }) => name)].some(isOutcomeHeading);
  return isSampleHeading(rows.heading)
    ? hasOutcome || rows.fields.length > 0
    : hasOutcome && !isGeneHeading(rows.heading) && rows.ids.length <= MAX_SHEET_ROWS && hasOnlyAnnotations(columns);
}

/** A numbered heading, such as "relapse 2", may be the name of a sample. */
const hasOnlyAnnotations = ({ ids }: Axis) => ids.every((id) => isSampleAnnotationHeading(id) && !/\d$/.test(id));

/** Whether `table` has the shape of one sample's file. */
export function couldBeOneSample(table: Table): boolean {
  const { genesIn, rows, columns, offsets } = table;
  if (genesIn === "columns" || (genesIn && offsets.length > 1)) return false;
  if (rows.hasGeneratedIds || offsets.length > MAX_MEASURES || rows.ids.length <= offsets.length) return false;
  if (hasSampleRows(table)) return false;
  const names = [...listMeasures(table).keys()];
  return names.length === 1 || (names.length > 1 && (columns.hasGeneratedIds === true || names.some(isMeasureHeading)));
}

/** Returns a key of the headings of `measures`. It is "" for a single column, whose heading may be the sample name. */
const getSignature = (measures: Map<string, number>) => (measures.size === 1 ? "" : [...measures.keys()].join("\t"));

/** Per-sample files with the same headings and genes. From file number `MIN_FILES` on, only the values are retained. */
export class SampleCollection {
  private readonly firstFiles: SampleFile[] = [];
  private readonly paths: string[] = [];
  private readonly sources = new Set<string>();
  private readonly samples: Float64Array[] = [];
  /** The first file's genes, and any that the option `absentGenes` lets later files add. */
  private readonly indexById: Map<string, number>;
  private readonly measures: Map<string, number>;
  /** The first file's ids, as `extractColumn` takes them. */
  private idBytes?: Uint8Array;
  private measure?: Decision;
  private error?: unknown;

  /** `template` is the column mapping of `first`, with which `addBytes` reads later files without layout detection. */
  constructor(
    private readonly first: SampleFile,
    private readonly options: ReadOptions,
    private readonly template?: Mapping,
  ) {
    this.measures = listMeasures(first.table);
    this.indexById = new Map(first.table.rows.ids.map((id, index) => [id, index]));
  }

  acceptsTable(table: Table): boolean {
    const ids = table.rows.ids.slice(0, 100);
    const sharedCount = ids.filter((id) => this.indexById.has(id)).length;
    return getSignature(listMeasures(table)) === getSignature(this.measures) && 2 * sharedCount > ids.length;
  }

  /** Adds a file that was read as a table. Returns whether only its values were kept. */
  addFile(file: SampleFile): boolean {
    const measures = listMeasures(file.table);
    const readColumn = (column: number) => Float64Array.from(getColumnValues(file.table, column));
    this.addSample(file.name, file.sources[0], readColumn, (measure) =>
      this.alignGenes(file, readColumn(measures.get(measure) ?? [...measures.values()][0])),
    );
    if (this.paths.length < MIN_FILES) this.firstFiles.push(file);
    return this.paths.length >= MIN_FILES;
  }

  /** Returns whether a file that starts with `head` and has `options` is a candidate for `addBytes`. */
  canExtract(head: string, options: ReadOptions): boolean {
    const { template, first } = this;
    const hasReplacedValues = first.table.scale === "ct" || first.decisions?.some(({ setting }) => setting === "zeros");
    return (
      this.paths.length >= MIN_FILES &&
      !hasReplacedValues &&
      head.includes(first.table.rows.ids[0]) &&
      JSON.stringify(options) === JSON.stringify(template?.grid.options)
    );
  }

  /**
   * Adds the file `bytes` if its rows and columns equal those of the first file. Returns the number of values added.
   */
  addBytes(core: ReadingCore, path: string, source: string, bytes: Uint8Array): number {
    const { region, roles, grid } = this.template as Mapping;
    const { rows, offsets } = this.first.table;
    const idColumn = roles.findIndex((role) => role === "id" || role === "gene");
    let dataOffset = 0;
    for (let line = 1; line < rows.lines[0]; line++) dataOffset = bytes.indexOf(LINE_FEED, dataOffset) + 1;
    const preamble = new TextDecoder().decode(bytes.subarray(0, dataOffset)).replaceAll('"', "");
    const hasHeader = (row: Row) => preamble.includes(row.listTexts().join(grid.dialect.separator));
    if (!this.measure || (this.measures.size > 1 && !region.headerRows.every(hasHeader))) return 0;
    this.idBytes ??= new TextEncoder().encode(`${rows.ids.join("\n")}\n`);
    const { idBytes } = this;
    const layout = { ...grid.dialect, columnCount: grid.getRow(region.start).width, idColumn };
    const readColumn = (column: number) =>
      core.extractColumn(bytes.subarray(dataOffset), idBytes, { ...layout, valueColumn: offsets[column] });
    const values = readColumn(this.measures.get(this.measure.value) ?? 0);
    if (values.length > 0) this.addSample(path, source, readColumn, () => values);
    return values.length;
  }

  /** Returns one combined document, or one per file if there are too few to identify them as per-sample files. */
  listDocuments(): Document[] {
    const { first, measure, paths, options } = this;
    const names = [...this.measures.keys()];
    const hasQuantifierLayout =
      names.every(isMeasureHeading) && (names.length > 1 || first.table.rows.ids.length > 500);
    if (paths.length < MIN_FILES && !hasQuantifierLayout)
      return this.firstFiles.map((file) => ({
        ...file,
        isPerSample: file.table.offsets.length === 1 || file.table.columns.hasGeneratedIds,
      }));
    const { name, ids, fields } = deriveSampleNames(paths);
    const preview = first.preview && { ...first.preview, files: paths };
    const base = { name, sources: [...this.sources], format: "one file for each sample", isPerSample: true, preview };
    if (this.error || !measure)
      return [{ ...base, size: paths.length * this.indexById.size, inputError: toErrorData(this.error) }];
    const genes = options.absentGenes ? this.listAllGenes() : first.table.rows;
    const samples = this.samples.map((values) => (values.length < genes.ids.length ? this.padValues(values) : values));
    const table = {
      ...createSampleTable(ids, fields, genes, samples),
      scale: getMeasureScale(measure.value) ?? first.table.scale,
      notes: describeMeasure(measure),
    };
    return [{ ...base, size: countTableCells(table), table, decisions: measure.options.length > 1 ? [measure] : [] }];
  }

  private addSample(
    path: string,
    source: string,
    readColumn: ColumnReader,
    readMeasure: (measure: string) => Float64Array,
  ) {
    this.paths.push(path);
    this.sources.add(source);
    try {
      const strand = isStar(this.first.table) && !this.options.measure ? detectStrand(readColumn) : undefined;
      this.measure ??= {
        ...chooseMeasure(this.first.name, [...this.measures.keys()], this.options.measure),
        ...(strand && { value: strand, evidence: "The fraction of the reads on each strand" }),
      };
      if (strand && strand !== this.measure.value)
        throw createInputError(
          path,
          undefined,
          `its library is ${strand}, but that of ${this.first.name} is ${this.measure.value}.`,
          [{ label: "Count the reads of both strands", setting: "measure", value: STAR_COLUMNS[0], file: undefined }],
        );
      this.samples.push(readMeasure(this.measure.value));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.error ??= error;
    }
  }

  /** Returns `values` with the value of absent genes appended, up to the number of genes seen so far. */
  private padValues(values: Float64Array): Float64Array {
    const paddedValues = new Float64Array(this.indexById.size).fill(
      this.options.absentGenes === "zero" ? 0 : Number.NaN,
    );
    paddedValues.set(values);
    return paddedValues;
  }

  private listAllGenes(): Axis {
    const { rows } = this.first.table;
    const ids = [...rows.ids, ...[...this.indexById.keys()].slice(rows.ids.length)];
    const fields = rows.fields.map(({ name, values }) => ({ name, values: ids.map((_, i) => values[i] ?? "") }));
    return { ...rows, ids, fields };
  }

  /** Returns the `values` of `file` in the order of the collection's genes. */
  private alignGenes({ name, table: { rows } }: SampleFile, values: Float64Array): Float64Array {
    const { ids } = this.first.table.rows;
    if (rows.ids.length === ids.length && rows.ids.every((id, i) => id === ids[i])) return values;
    const areUnique = new Set(rows.ids).size === rows.ids.length && this.indexById.size >= ids.length;
    const isPermutation = rows.ids.length === ids.length && rows.ids.every((id) => this.indexById.has(id));
    if (!areUnique || !(isPermutation || this.options.absentGenes)) {
      const cause =
        rows.ids.length === ids.length
          ? "its genes differ from"
          : `it has ${formatCount(rows.ids.length, "gene")} against the ${ids.length} of`;
      const fixes = ["missing", "zero"].map((value) => ({
        label: `Absent genes are ${value}`,
        setting: "absentGenes" as const,
        value,
        file: undefined,
      }));
      const advice = "Either a file is cut off, or each lists only the genes that were detected.";
      throw createInputError(name, undefined, `${cause} ${this.first.name}. ${advice}`, areUnique ? fixes : []);
    }
    const indices = rows.ids.map((id) => internLevel(this.indexById, id));
    const alignedValues = this.padValues(new Float64Array());
    for (const [row, index] of indices.entries()) alignedValues[index] = values[row];
    return alignedValues;
  }
}

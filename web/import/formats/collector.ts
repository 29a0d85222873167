// Collects documents as they are read, and combines those that are parts of one table: samples, plates and arrays.

import type { Document } from "../document.ts";
import { getPoolKey, type LongDocument, poolDocuments } from "../layout/pivot.ts";
import type { GridDocument } from "../layout/read-grid.ts";
import type { ReadOptions } from "../read/options.ts";
import type { ReadingCore } from "../read/scanner.ts";
import { combineArrays, type Spots } from "./arrays.ts";
import { couldBeOneSample, SampleCollection } from "./sample-files.ts";

/** Transcript-level output, which RSEM and Salmon write in addition to gene-level output. */
const TRANSCRIPT_FILE = /(\.isoforms\.results|quant\.sf)(\.gz)?( and \d+ more)?$/;
const GENE_FILE = /(\.genes\.results|quant\.genes\.sf)(\.gz)?( and \d+ more)?$/;

/** Accumulates parsed files, grouping per-sample files, long tables and two-colour arrays until `listDocuments`. */
/** Whether two worksheets of one workbook measure mostly the same genes in the same samples, as in two tissues. */
function repeatsWorksheet(document: LongDocument, other: LongDocument): boolean {
  const isMostlyShared = (axisName: "genes" | "samples") => {
    const [{ levels }, otherLevels] = [document.measurements[axisName], new Set(other.measurements[axisName].levels)];
    return 2 * levels.filter((level) => otherLevels.has(level)).length > levels.length;
  };
  const isSameWorkbook = document.worksheets !== undefined && document.worksheets === other.worksheets;
  return isSameWorkbook && isMostlyShared("genes") && isMostlyShared("samples");
}

export class DocumentCollector {
  readonly collections: SampleCollection[] = [];
  private readonly entries: (Document | SampleCollection | LongDocument[])[] = [];
  private readonly pools = new Map<string, LongDocument[]>();
  private readonly arrays: Spots[] = [];

  constructor(private readonly options: ReadOptions) {}

  /**
   * Adds a parsed document or array.
   * @param restoreBudget Called with the number of retained cells if only one column of `part` is retained.
   */
  add(part: (GridDocument & Document) | Spots, restoreBudget?: (retainedCellCount: number) => void): void {
    if ("positions" in part) return void this.arrays.push(part);
    const { mapping, measurements, ...document } = part;
    const { table } = document;
    if (measurements) {
      const poolKey = getPoolKey(measurements);
      const isRepeat = this.pools
        .get(poolKey ?? "")
        ?.some((other) => repeatsWorksheet({ ...document, measurements }, other));
      const key = isRepeat ? undefined : poolKey;
      const pool = (key && this.pools.get(key)) || [];
      if (pool.push({ ...document, measurements }) === 1) this.entries.push(pool);
      if (key) this.pools.set(key, pool);
    } else if (table && !document.worksheets && couldBeOneSample(table)) {
      let collection = this.collections.find((candidate) => candidate.acceptsTable(table));
      if (!collection) {
        collection = new SampleCollection({ ...document, table }, this.options, mapping);
        this.collections.push(collection);
        this.entries.push(collection);
      }
      if (collection.addFile({ ...document, table })) restoreBudget?.(table.rows.ids.length);
    } else this.entries.push(document);
  }

  /** Returns all documents, with the parts of each table combined. */
  listDocuments(core: ReadingCore): Document[] {
    const documents = this.entries.flatMap((entry) => {
      if (entry instanceof SampleCollection) return entry.listDocuments();
      return Array.isArray(entry) ? poolDocuments(entry) : entry;
    });
    // The largest table is selected by default, so set transcript tables to size 0 to prefer the gene table.
    if (this.options.profile !== "none" && documents.some(({ name }) => GENE_FILE.test(name)))
      for (const document of documents) if (TRANSCRIPT_FILE.test(document.name)) document.size = 0;
    return [...combineArrays(this.arrays, this.options, core), ...documents];
  }
}

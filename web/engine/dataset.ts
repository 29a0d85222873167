import type { Assembly, SourceTable } from "../import/assemble/assemble.ts";
import { getMissingSentinel } from "../import/cells.ts";
import { findPartColumns, listTableParts } from "../import/cohorts/table-parts.ts";
import type { Block } from "../import/document.ts";
import { getScaleHint } from "../import/setup/scale-hint.ts";
import type { Core } from "./core.ts";
import type { TaskOptions, Worker, WorkerPayload, WorkerPool } from "./pool.ts";
import { SCALES } from "./scales.ts";
import type { MemoryEstimateJob, Scaling, Standardisation, StudyJobs, Transform, ValueSummary } from "./types.ts";
import type { MappedBlock } from "./worker.ts";

/** Indices of an assembly's samples and genes, in the order of the matrix to build. */
export interface MatrixSubset {
  assembly: Assembly;
  samples: number[];
  /** By default all genes. A negative index gives a row of missing values. */
  genes?: number[];
  /** The transform of each of `listTableParts(assembly)`, which is applied to all of that table's genes. */
  tableTransforms?: Transform[];
}

export type RequestedScaling = Omit<Scaling, "transform"> & { transform: Transform | "auto" };

/** A job's result, and the seconds that it took in its worker. */
export interface Timed<Value> {
  value: Value;
  seconds: number;
}

const MAX_CACHED_RESULTS = 500;
/** Small enough that copying a message does not block the main thread. */
const CELLS_PER_MESSAGE = 2 ** 18;

/** Up to this fraction of a table's columns are extracted before sending, so that many small subsets cost one pass. */
const MAX_EXTRACTED_COLUMN_FRACTION = 0.2;

/** Returns a block whose rows hold only the cells of `block` at `offsets`, in that order. */
function extractColumns(block: Block, offsets: Int32Array): Block {
  const { starts, widths } = block;
  const ValueArray = block.values.constructor as new (length: number) => Block["values"];
  const values = new ValueArray(starts.length * offsets.length);
  const missingValue = getMissingSentinel(block);
  for (let row = 0, target = 0; row < starts.length; row++) {
    for (const offset of offsets)
      values[target++] = offset < widths[row] ? block.values[starts[row] + offset] : missingValue;
  }
  return {
    ...block,
    values,
    starts: starts.map((_, row) => row * offsets.length),
    widths: widths.map(() => offsets.length),
  };
}

/**
 * Batches the `blocks` that hold a requested row.
 * @param targets Each row's offset in the matrix, or −1.
 * @param extractedOffsets If given, each block is reduced to the cells at these offsets in its rows.
 */
function* batchBlocks(blocks: Block[], targets: Int32Array, extractedOffsets?: Int32Array): Iterable<MappedBlock[]> {
  let [batch, cellCount, firstRow] = [[] as MappedBlock[], 0, 0];
  for (const block of blocks) {
    const blockTargets = targets.slice(firstRow, firstRow + block.starts.length);
    firstRow += blockTargets.length;
    if (!blockTargets.some((target) => target >= 0)) continue;
    const sentBlock = extractedOffsets ? extractColumns(block, extractedOffsets) : block;
    batch.push({ block: sentBlock, targets: blockTargets });
    cellCount += sentBlock.values.length;
    if (cellCount < CELLS_PER_MESSAGE) continue;
    yield batch;
    [batch, cellCount] = [[], 0];
  }
  yield batch;
}

/** Runs a job in `worker`. Each panel size's result has its own message, since one for all would block the main thread. */
async function runJob<Name extends keyof StudyJobs>(
  worker: Worker,
  name: Name,
  job: StudyJobs[Name]["job"],
): Promise<Timed<unknown>> {
  if (name !== "validateSizes") return worker.run(name, job);
  const { sizeCount, seconds } = await worker.validateSizes(job as StudyJobs["validateSizes"]["job"]);
  return { value: await Promise.all(Array.from({ length: sizeCount }, () => worker.takeSizeResult())), seconds };
}

/** A transformed matrix that is loaded into workers on demand. It caches the results of the jobs that run on it. */
export class Dataset implements WorkerPayload {
  readonly bytes: number;
  /** For a dataset from `standardise`: the one that it was made from. */
  unstandardised?: Dataset;
  private summary?: ValueSummary;
  private standardisedDataset?: Dataset;
  private readonly resultCache = new Map<string, Timed<unknown>>();

  constructor(
    private readonly pool: WorkerPool,
    private readonly core: Core,
    readonly subset: MatrixSubset,
    readonly scaling: RequestedScaling,
    private readonly standardisation?: Standardisation,
  ) {
    this.bytes = 8 * subset.samples.length * (subset.genes ?? subset.assembly.genes.ids).length;
  }

  get workerCount(): number {
    return this.pool.getWorkerLimit(this);
  }

  /** The same matrix, standardised within strata. The latest such dataset is reused, with its cached results. */
  standardise(standardisation: Standardisation): Dataset {
    const previous = this.standardisedDataset;
    if (previous && JSON.stringify(previous.standardisation) === JSON.stringify(standardisation)) return previous;
    this.standardisedDataset = new Dataset(this.pool, this.core, this.subset, this.scaling, standardisation);
    this.standardisedDataset.summary = this.summary;
    this.standardisedDataset.unstandardised = this;
    return this.standardisedDataset;
  }

  /** Loads a second worker alongside the first, since an analysis needs both from its start. */
  preloadSecondWorker(options?: TaskOptions): void {
    if (!this.summary && this.workerCount > 1) this.pool.run(this, async () => {}, options).catch(() => {});
  }

  /** The summary of the untransformed values, and the transform that was applied to them. */
  async getSummary(options?: TaskOptions): Promise<{ summary: ValueSummary; transform: Transform }> {
    const summary = this.summary ?? (await this.pool.run(this, async () => this.summary as ValueSummary, options));
    return { summary, transform: this.resolveTransform(summary) };
  }

  async run<Name extends keyof StudyJobs>(
    name: Name,
    job: StudyJobs[Name]["job"],
    options?: TaskOptions,
  ): Promise<Timed<StudyJobs[Name]["result"]>> {
    const isUncached = name === "predictSamples" || name === "rankGenes" || name === "fitModel";
    const key = isUncached ? "" : name + JSON.stringify(job);
    const result =
      this.resultCache.get(key) ??
      (await this.pool.run(this, (worker) => runJob(worker, name, job), {
        ...options,
        matrixCount: this.countWorkingMatrices(job),
      }));
    if (key) this.resultCache.set(key, result);
    if (this.resultCache.size > MAX_CACHED_RESULTS) this.resultCache.delete(this.resultCache.keys().next().value ?? "");
    return result as Timed<StudyJobs[Name]["result"]>;
  }

  /** Copies the matrix into `worker`, and transforms it there. */
  async load(worker: Worker): Promise<void> {
    const { assembly, tableTransforms } = this.subset;
    if (tableTransforms) await this.sendTransformedTables(worker, tableTransforms);
    else await this.sendMatrix(worker, this.subset);
    const hintedScale = this.scaling.transform === "ct" ? "ct" : getScaleHint(assembly)?.scale;
    this.summary ??= await worker.computeSummary({ declaredScale: tableTransforms ? "logged" : hintedScale });
    await worker.scaleMatrix(
      tableTransforms
        ? { transform: "none", normalise: this.scaling.normalise }
        : { ...this.scaling, transform: this.resolveTransform(this.summary) },
    );
    if (this.standardisation) await worker.standardiseMatrix(this.standardisation);
  }

  /** Transforms each table alone, and joins the results. Cycle thresholds among other scales are negated. */
  private async sendTransformedTables(worker: Worker, transforms: Transform[]): Promise<void> {
    const { assembly, samples, genes = [...assembly.genes.ids.keys()] } = this.subset;
    await worker.discardJoinedMatrix();
    for (const [i, part] of listTableParts(assembly).entries()) {
      const columns = findPartColumns(part, samples);
      if (columns.length === 0) continue;
      const partSamples = columns.map((column) => samples[column] - part.sampleStart);
      await this.sendMatrix(worker, { assembly: part.assembly, samples: partSamples });
      await worker.scaleMatrix({ ...this.scaling, transform: transforms[i], normalise: "none" });
      await worker.copyToJoinedMatrix({
        rows: genes.map((gene) => part.geneIndices[gene] ?? -1),
        columns,
        sampleCount: samples.length,
        sign: transforms[i] === "ct" && this.scaling.transform !== "ct" ? -1 : 1,
      });
    }
    await worker.loadJoinedMatrix(genes.length, samples.length);
  }

  private async sendMatrix(worker: Worker, subset: MatrixSubset): Promise<void> {
    const { assembly, samples, genes } = subset;
    await worker.allocateMatrix({
      geneCount: (genes ?? assembly.genes.ids).length,
      sampleCount: samples.length,
      hasAbsentGenes: genes?.some((gene) => gene < 0) ?? false,
    });
    let start = 0;
    for (const sourceTable of assembly.sourceTables) {
      const sampleMappings = samples.flatMap((sample, target) =>
        sourceTable.sampleIndices[sample - start] === undefined
          ? []
          : [{ sourceIndex: sourceTable.sampleIndices[sample - start], target }],
      );
      start += sourceTable.sampleIndices.length;
      await this.sendTable(worker, subset, sourceTable, sampleMappings);
    }
  }

  private async sendTable(
    worker: Worker,
    { samples, genes }: MatrixSubset,
    { table, genesIn, geneIndices }: SourceTable,
    sampleMappings: { sourceIndex: number; target: number }[],
  ): Promise<void> {
    const sampleMapping = {
      sourceIndices: Int32Array.from(sampleMappings, ({ sourceIndex }) => sourceIndex),
      targets: Int32Array.from(sampleMappings, ({ target }) => target),
    };
    const geneMapping = {
      sourceIndices: new Int32Array((genes ?? geneIndices).length),
      targets: new Int32Array((genes ?? geneIndices).length),
    };
    let mappedGeneCount = 0;
    for (let row = 0; row < geneMapping.sourceIndices.length; row++) {
      const gene = genes ? genes[row] : row;
      if (gene < 0) continue;
      geneMapping.sourceIndices[mappedGeneCount] = geneIndices[gene];
      geneMapping.targets[mappedGeneCount++] = row * samples.length;
    }
    const trimmedGeneMapping = {
      sourceIndices: geneMapping.sourceIndices.slice(0, mappedGeneCount),
      targets: geneMapping.targets.slice(0, mappedGeneCount),
    };
    const [rows, columns] =
      genesIn === "rows" ? [trimmedGeneMapping, sampleMapping] : [sampleMapping, trimmedGeneMapping];
    const targets = new Int32Array(table.rows.ids.length).fill(-1);
    rows.sourceIndices.forEach((sourceIndex, i) => {
      targets[sourceIndex] = rows.targets[i];
    });
    const offsets = columns.sourceIndices.map((sourceIndex) => table.offsets[sourceIndex]);
    const isExtracted = offsets.length <= MAX_EXTRACTED_COLUMN_FRACTION * table.offsets.length;
    // One message is in flight while the next is built.
    let pendingMessage = worker.setColumnMapping({
      offsets: isExtracted ? offsets.map((_, i) => i) : offsets,
      targets: columns.targets,
    });
    for (const batch of batchBlocks(table.blocks, targets, isExtracted ? offsets : undefined)) {
      const previousMessage = pendingMessage;
      pendingMessage = worker.fillMatrix(batch);
      await Promise.race([previousMessage, pendingMessage]);
    }
    await pendingMessage;
  }

  private countWorkingMatrices(job: object): number {
    const { method, preprocessing } = job as Partial<MemoryEstimateJob>;
    return preprocessing ? this.core.estimateMemory({ method, preprocessing }) : 0;
  }

  private resolveTransform({ scale }: ValueSummary): Transform {
    return this.scaling.transform === "auto" ? SCALES[scale].transform : this.scaling.transform;
  }
}

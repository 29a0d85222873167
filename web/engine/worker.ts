// The API of a worker: it reads files, holds one matrix, and runs jobs on it.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { transfer } from "comlink";
import { getMissingSentinel } from "../import/cells.ts";
import type { Block } from "../import/document.ts";
import { type RawFile, readChunks } from "../import/read/bytes.ts";
import { readFiles } from "../import/read/files.ts";
import type { Reading } from "../import/read/options.ts";
import { type Core, type CoreStudy, instantiateCore, type StatelessFunctions, type StudyFunctions } from "./core.ts";
import { packTexts } from "./packed-texts.ts";
import { ProgressClock } from "./progress-clock.ts";
import type { PlainJobs, Scaling, Standardisation, StudyJobs } from "./types.ts";
import { runWarmUpStep } from "./warm-up.ts";

/** A file's contents, or under Node its path. */
export interface InputFile {
  name: string;
  source: Blob | string;
}

/**
 * For each requested cell of a table's row: its offset in that row, and its offset from the row's target in the matrix.
 */
export interface ColumnMapping {
  offsets: Int32Array;
  targets: Int32Array;
}

export interface MappedBlock {
  block: Block;
  /** Each row's offset in the matrix, or −1 if it is not requested. */
  targets: Int32Array;
}

/** Where the transformed values of one table go in the matrix of several. */
export interface JoinedMatrixMapping {
  /** For each gene of the joined matrix, the table's row, or −1. */
  rows: number[];
  /** For each of the table's samples, its column in the joined matrix. */
  columns: number[];
  /** Of the joined matrix. */
  sampleCount: number;
  /** −1 reverses the values' direction. */
  sign: number;
}

function copyRow(cells: Float64Array, block: Block, row: number, target: number, { offsets, targets }: ColumnMapping) {
  const { values, divisor } = block;
  const [start, width, missingSentinel] = [block.starts[row], block.widths[row], getMissingSentinel(block)];
  for (let i = 0; i < offsets.length; i++) {
    const isPresent = offsets[i] < width && values[start + offsets[i]] !== missingSentinel;
    cells[target + targets[i]] = isPresent ? values[start + offsets[i]] / divisor : Number.NaN;
  }
}

export class WorkerApi {
  private core!: Core;
  private study!: CoreStudy;
  private joinedCells?: Float64Array;
  private sizeResults: StudyJobs["validateSizes"]["result"] = [];
  private columnMapping!: ColumnMapping;
  /** That of the latest job. */
  private clock?: ProgressClock;
  private reportProgress!: (fraction: number) => void;

  constructor(private readonly openFile: (file: InputFile) => RawFile) {}

  /** Instantiates the core. `onProgress` receives the running job's fraction done, at most every 50 ms. */
  async start(wasmModule: WebAssembly.Module, onProgress: (fraction: number) => void): Promise<void> {
    this.core = await instantiateCore(wasmModule);
    this.study = new this.core.Study();
    let lastReportTime = 0;
    this.reportProgress = (fraction) => {
      if (performance.now() - lastReportTime < 50) return;
      lastReportTime = performance.now();
      onProgress(fraction);
    };
    this.core.onProgress((stepFraction) => {
      const fraction = this.clock?.convertFraction(stepFraction, performance.now());
      if (fraction !== undefined) this.reportProgress(fraction);
    });
  }

  /** Parses `files`, and transfers their values to the caller without a copy. */
  async read(files: InputFile[], options: Reading) {
    const documents = await readFiles(files.map(this.openFile), options, this.core, this.reportProgress);
    const buffers = documents.flatMap(
      ({ table }) => table?.blocks.map(({ values }) => values.buffer as ArrayBuffer) ?? [],
    );
    return transfer({ documents, packedTexts: packTexts(documents) }, [...new Set(buffers)]);
  }

  /** The SHA-256 of `file`, in hexadecimal. */
  async hashFile(file: InputFile): Promise<string> {
    const hash = sha256.create();
    for await (const chunk of readChunks(this.openFile(file))) hash.update(chunk);
    return bytesToHex(hash.digest());
  }

  warmUp(stepIndex: number): void {
    runWarmUpStep(this.core, stepIndex);
  }

  /** Runs a job that needs no matrix. */
  compute<Name extends keyof PlainJobs>(name: Name, job: PlainJobs[Name]["job"]) {
    const functions: StatelessFunctions = this.core;
    this.clock = new ProgressClock(performance.now());
    return functions[name](job);
  }

  /** Allocates the matrix. With `hasAbsentGenes` it is filled with NaN, because some rows will not be written. */
  allocateMatrix({
    hasAbsentGenes,
    geneCount,
    sampleCount,
  }: {
    geneCount: number;
    sampleCount: number;
    hasAbsentGenes: boolean;
  }): void {
    this.study.resize(geneCount, sampleCount);
    if (hasAbsentGenes) this.study.cells().fill(Number.NaN);
  }

  setColumnMapping(columnMapping: ColumnMapping): void {
    this.columnMapping = columnMapping;
  }

  /** Copies the rows of `blocks` into the matrix, by the current column mapping. */
  fillMatrix(blocks: MappedBlock[]): void {
    const cells = this.study.cells();
    for (const { block, targets } of blocks) {
      targets.forEach((target, row) => {
        if (target >= 0) copyRow(cells, block, row, target, this.columnMapping);
      });
    }
  }

  computeSummary(job: StudyJobs["summariseValues"]["job"]) {
    return this.study.summariseValues(job);
  }

  scaleMatrix(scaling: Scaling): void {
    this.study.scale(scaling);
  }

  /** Copies the rows of the matrix that `mapping` names into the joined matrix, which is allocated by the first call. */
  copyToJoinedMatrix({ rows, columns, sampleCount, sign }: JoinedMatrixMapping): void {
    this.joinedCells ??= new Float64Array(rows.length * sampleCount).fill(Number.NaN);
    const [cells, joinedCells] = [this.study.cells(), this.joinedCells];
    rows.forEach((row, gene) => {
      for (let i = 0; row >= 0 && i < columns.length; i++)
        joinedCells[gene * sampleCount + columns[i]] = sign * cells[row * columns.length + i];
    });
  }

  /** Replaces the matrix by the one that `copyToJoinedMatrix` has filled. */
  loadJoinedMatrix(geneCount: number, sampleCount: number): void {
    this.study.resize(geneCount, sampleCount);
    this.study.cells().set(this.joinedCells ?? []);
    this.discardJoinedMatrix();
  }

  discardJoinedMatrix(): void {
    this.joinedCells = undefined;
  }

  standardiseMatrix(standardisation: Standardisation): void {
    this.study.standardise(standardisation);
  }

  /** Runs a job on the matrix, and measures its duration in seconds. */
  run<Name extends keyof StudyJobs>(name: Name, job: StudyJobs[Name]["job"]) {
    const functions: StudyFunctions = this.study;
    const startTime = performance.now();
    this.clock = new ProgressClock(startTime);
    const value = functions[name](job);
    return { value, seconds: (performance.now() - startTime) / 1000 };
  }

  /** Like `run` for "validateSizes", but keeps the result of each size for `takeSizeResult`. */
  validateSizes(job: StudyJobs["validateSizes"]["job"]) {
    const { value, seconds } = this.run("validateSizes", job);
    this.sizeResults = value;
    return { sizeCount: value.length, seconds };
  }

  /** Returns the next result of the last `validateSizes`. */
  takeSizeResult() {
    return this.sizeResults.shift();
  }
}

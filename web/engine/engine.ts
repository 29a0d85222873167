import { runStepsInTimeSlices } from "../common/time-slices.ts";
import type { Document } from "../import/document.ts";
import { addSymbols, HumanGeneList } from "../import/human-genes.ts";
import type { Reading } from "../import/read/options.ts";
import type { Study } from "../import/setup/study.ts";
import { type Core, instantiateCore } from "./core.ts";
import { Dataset, type MatrixSubset, type RequestedScaling } from "./dataset.ts";
import { unpackTexts } from "./packed-texts.ts";
import { type Platform, type TaskOptions, URGENT, WorkerPool } from "./pool.ts";
import { Preparation } from "./preparation.ts";
import type { Settings } from "./settings.ts";
import type { GetDataset } from "./table-scales.ts";
import { CATALOGUE, type PlainJobs, type Preprocessing, type ValueSummary } from "./types.ts";
import { WARM_UP_STEP_COUNT } from "./warm-up.ts";
import type { InputFile } from "./worker.ts";

const MAX_WORKERS = 8;
/** Reading a file of this size leaves another worker time to warm up. */
const MIN_WARM_UP_BYTES = 500_000;
const WARM_UP_DELAY_MS = 300;

/** A study whose values are scaled and ready for jobs. */
export interface PreparedStudy {
  /** With the groups and strata that its values show. It may have fewer samples than the requested study. */
  study: Study;
  /** Sets of samples with nearly the same values. */
  replicates: number[][];
  dataset: Dataset;
  summary: ValueSummary;
  preprocessing: Preprocessing;
}

/** A pool of workers for the heavy jobs, and an instance of the core on this thread for the light ones. */
export class Engine {
  readonly catalogue = CATALOGUE;
  private humanGenes?: HumanGeneList;
  private canWarmUp = true;
  /** Those of the latest assembly, the most recently used last. */
  private cachedDatasets: { assembly?: Study["assembly"]; datasets: Dataset[] } = { datasets: [] };

  private constructor(
    readonly core: Core,
    readonly pool: WorkerPool,
    private readonly platform: Platform,
  ) {}

  static async start(platform: Platform, workerCount = Math.min(platform.cpuCount, MAX_WORKERS)): Promise<Engine> {
    const pool = new WorkerPool(platform, workerCount);
    pool.prestartWorkers();
    const engine = new Engine(await instantiateCore(platform.wasmModule), pool, platform);
    if (platform.compilesLazily) setTimeout(() => engine.warmUp(), WARM_UP_DELAY_MS);
    return engine;
  }

  /** Has an idle worker compile the verdict's code, once, and only until a study needs the workers. */
  private async warmUp(): Promise<void> {
    if (!this.canWarmUp || !this.platform.compilesLazily || this.pool.size < 2) return;
    this.canWarmUp = false;
    for (let i = 0; i < WARM_UP_STEP_COUNT && !this.cachedDatasets.assembly; i++)
      await this.pool.run(undefined, (worker) => worker.warmUp(i)).catch(() => {});
  }

  async read(files: InputFile[], options: Reading = {}, taskOptions?: TaskOptions): Promise<Document[]> {
    if (files.some(({ source }) => source instanceof Blob && source.size >= MIN_WARM_UP_BYTES)) void this.warmUp();
    this.canWarmUp = false;
    const { documents, packedTexts } = await this.pool.run(undefined, (worker) => worker.read(files, options), {
      ...URGENT,
      ...taskOptions,
    });
    await runStepsInTimeSlices(unpackTexts(packedTexts));
    await addSymbols(documents, () => this.platform.loadGeneFile("human.bin"));
    return documents;
  }

  /** The names of human genes. The list is empty, and is not cached, if their files cannot be loaded. */
  async loadHumanGenes(): Promise<HumanGeneList> {
    if (this.humanGenes) return this.humanGenes;
    const { loadGeneFile } = this.platform;
    const [geneText, aliasText] = await Promise.all([loadGeneFile("human.bin"), loadGeneFile("human-aliases.bin")]);
    const humanGenes = new HumanGeneList(geneText, aliasText);
    if (humanGenes.isComplete) this.humanGenes = humanGenes;
    return humanGenes;
  }

  async hashFiles(files: InputFile[]): Promise<{ name: string; sha256: string }[]> {
    const hashFile = (file: InputFile) => this.pool.run(undefined, (worker) => worker.hashFile(file), URGENT);
    return Promise.all(files.map(async (file) => ({ name: file.name, sha256: await hashFile(file) })));
  }

  /** Runs a function of the core that needs no matrix in a worker. */
  async compute<Name extends keyof PlainJobs>(name: Name, job: PlainJobs[Name]["job"], taskOptions = URGENT) {
    const result = await this.pool.run<unknown>(undefined, (worker) => worker.compute(name, job), taskOptions);
    return result as PlainJobs[Name]["result"];
  }

  createDataset(subset: MatrixSubset, scaling: RequestedScaling): Dataset {
    return new Dataset(this.pool, this.core, subset, scaling);
  }

  /** The matrix, with what has been worked out on it, is kept while only other settings change. */
  async prepare(study: Study, settings: Settings, taskOptions?: TaskOptions): Promise<PreparedStudy> {
    const { assembly } = study;
    if (this.cachedDatasets.assembly !== assembly) this.cachedDatasets = { assembly, datasets: [] };
    const { datasets } = this.cachedDatasets;
    const getDataset: GetDataset = (subset, scaling) => {
      const key = JSON.stringify([subset.samples, subset.tableTransforms, scaling]);
      const cachedIndex = datasets.findIndex(
        (dataset) =>
          dataset.subset.assembly === subset.assembly &&
          JSON.stringify([dataset.subset.samples, dataset.subset.tableTransforms, dataset.scaling]) === key,
      );
      const [dataset] = cachedIndex < 0 ? [this.createDataset(subset, scaling)] : datasets.splice(cachedIndex, 1);
      // One run needs each table, and the joined matrix before and after samples are left out.
      if (datasets.push(dataset) > 2 * assembly.sourceTables.length + 1) datasets.shift();
      return dataset;
    };
    return new Preparation(this.core, getDataset, study, settings, taskOptions).run();
  }

  close(): void {
    this.canWarmUp = false;
    this.pool.close();
  }
}

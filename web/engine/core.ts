// The types of the compiled C++ core. No other file imports the module.
import createModule from "#wasm/monogene.js";
import type { ReadingCore } from "../import/read/scanner.ts";
import type { PlainJobs, Scaling, Standardisation, StudyJobs } from "./types.ts";

type JobFunctions<Jobs extends Record<keyof Jobs, { job: unknown; result: unknown }>> = {
  [Name in keyof Jobs]: (job: Jobs[Name]["job"]) => Jobs[Name]["result"];
};

export type StudyFunctions = JobFunctions<StudyJobs>;
export type StatelessFunctions = JobFunctions<PlainJobs>;

/** One expression matrix in the module's memory, with the jobs that run on it. */
export interface CoreStudy extends StudyFunctions {
  resize(geneCount: number, sampleCount: number): void;
  /** A row-major view of genes × samples, valid until the next call into the module. */
  cells(): Float64Array;
  scale(scaling: Scaling): void;
  standardise(standardisation: Standardisation): void;
  delete(): void;
}

export interface Core extends ReadingCore, StatelessFunctions {
  Study: new () => CoreStudy;
  onProgress(listener: (fraction: number) => void): void;
}

/** Instantiates `wasmModule` for the calling thread. The module is compiled once, and shared among the threads. */
export function instantiateCore(wasmModule: WebAssembly.Module): Promise<Core> {
  return new Promise((resolve, reject) => {
    createModule<Core>({
      instantiateWasm: (imports, onInstance) =>
        WebAssembly.instantiate(wasmModule, imports).then((instance) => onInstance(instance, wasmModule), reject),
    }).then(resolve, reject);
  });
}

// The types of the core's jobs and results, which the build generates from wasm/core/jobs.
export * from "../../build/wasm/types.ts";

/** The vertices of a ROC curve, as false-positive rate and sensitivity. */
export type RocCurve = [number, number][];

// The record of how a result was computed. A saved analysis stores it with the result.

import { version } from "../../package.json";
import type { Design, MethodJob, MethodSpec, SchemeKind } from "./types.ts";

/** What ran, on which samples, with which fallbacks, and in which version. */
export interface Provenance {
  /** The version of Monogene, such as "0.2.0". */
  version: string;
  procedure:
    | "validation"
    | "fit"
    | "gene-test"
    | "contrast-test"
    | "permutation-test"
    | "added-value"
    | "comparison"
    | "gene-curve";
  /**
   * The registry id, or "regression" for the added value, and the options that were set explicitly. A `genes` option
   * holds row indices. `candidateKeys` lists the methods among which it selects, if it does. Absent for a comparison.
   */
  method?: Pick<MethodSpec, "id" | "options"> & { candidateKeys?: string[] };
  /** `testSampleIndices` are those of a given split. */
  scheme?: { kind: SchemeKind; repeatCount: number; splitCount: number; testSampleIndices?: number[] };
  /** Permutations requested; an exhaustive test uses fewer. */
  permutationCount?: number;
  seed: number;
  /** The study's samples, and the independent units among them. */
  sampleCount: number;
  groupCount: number;
  /** The cohorts or batches within which it worked; absent without strata. */
  stratumCount?: number;
  /** Indices of the study's samples that the added-value test left out because they lack a covariate. */
  omittedSampleIndices?: number[];
  fallbacks?: {
    /** Fits in which no gene passed the p-value filter, so that the best gene was used alone. */
    emptySelectionCount: number;
    /** Held-out samples that got the largest training class, because the model made no prediction. */
    defaultPredictionCount: number;
  };
}

/**
 * Records one procedure.
 * @param job The design and seed that it ran with, and its method if it has one.
 * @param details The fields that only some procedures have.
 */
export function createProvenance(
  procedure: Provenance["procedure"],
  { design, seed, method }: { design: Design; seed: number; method?: MethodJob["method"] },
  details: Pick<Provenance, "scheme" | "permutationCount" | "omittedSampleIndices" | "fallbacks"> = {},
): Provenance {
  return {
    version,
    procedure,
    method: method && {
      id: method.id,
      options: method.options,
      candidateKeys: method.candidates.length > 0 ? method.candidates.map(({ key }) => key) : undefined,
    },
    seed,
    sampleCount: design.classLabels.length,
    groupCount: new Set(design.groupIndices).size,
    stratumCount: design.stratumIndices && new Set(design.stratumIndices).size,
    ...details,
  };
}

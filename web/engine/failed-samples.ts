// Finds the samples whose measurement failed. They are neither trained on nor predicted.

import type { Assembly } from "../import/assemble/assemble.ts";
import { InputError } from "../import/input-error.ts";
import { MAX_CYCLE } from "../import/layout/undetected.ts";
import { omitSamples } from "../import/setup/findings.ts";
import type { Study } from "../import/setup/study.ts";
import { getRawValues, getValue } from "../import/setup/value-sample.ts";
import { isIdentityTransform } from "./scales.ts";
import type { Transform } from "./types.ts";
import { isLastCycle } from "./value-codes.ts";

export type Failure = "noSignal" | "referenceUndetected" | "impossibleCycle" | "genesMissing" | "ratioUndefined";

/** Each `clause` completes "3 samples …", and each `summary` stands alone. */
export const FAILURE_REASONS: Record<Failure, { clause: string; summary: string }> = {
  noSignal: { clause: "in which no gene was detected", summary: "no gene detected" },
  referenceUndetected: { clause: "whose reference gene was not detected", summary: "reference gene not detected" },
  impossibleCycle: { clause: `with a Ct that is not between 0 and ${MAX_CYCLE}`, summary: "impossible Ct" },
  genesMissing: { clause: "without a value for any of the model's genes", summary: "missing value" },
  ratioUndefined: { clause: "in which none of the panel's genes was detected", summary: "panel not detected" },
};

/** With fewer genes, a sample may truly have the same value in all of them; untransformed values may even be 0 or 1. */
export const getMinGenesForConstantSample = (transform: Transform) => (isIdentityTransform(transform) ? 100 : 10);
/** A reference gene is abundant, so it has failed if it needs this many cycles. */
export const MAX_REFERENCE_CYCLE = 40;
const [MAX_INDUCIBLE_PANEL_GENES, MAX_FAILED_FRACTION] = [4, 0.2];

/** Whether every value of a sample is missing or undetected or all are the same. */
function hasNoSignal(assembly: Assembly, sampleIndex: number, transform: Transform): boolean {
  const geneCount = assembly.genes.ids.length;
  // A lone undetected target is a result, since nothing shows that its well failed.
  let isUndetected = transform === "ct" && geneCount > 1;
  let isConstant = geneCount >= getMinGenesForConstantSample(transform);
  let firstValue: number | undefined;
  for (let gene = 0; gene < geneCount; gene++) {
    const value = getValue(assembly, gene, sampleIndex);
    if (Number.isNaN(value)) continue;
    firstValue ??= value;
    isUndetected &&= isLastCycle(value);
    isConstant &&= value === firstValue;
    if (!isUndetected && !isConstant) return false;
  }
  return firstValue !== undefined || geneCount > 1;
}

/**
 * Whether a sample's untransformed `referenceValues` cannot normalise it. ΔCt takes their mean, and so needs all of
 * them. Other scales take their median, and so need at least half.
 */
function isReferenceUndetected(referenceValues: number[], transform: Transform): boolean {
  if (transform === "ct") return referenceValues.some((value) => !(value < MAX_REFERENCE_CYCLE));
  const limit = transform === "none" ? Number.NEGATIVE_INFINITY : 0;
  return 2 * referenceValues.filter((value) => !(value > limit)).length > referenceValues.length;
}

interface FailureCriteria {
  /** The transform that the table's values get. */
  transform: Transform;
  /** Indices into the assembly's genes. */
  housekeepingGenes: number[];
  /** Reference genes that are checked only where they have a value. */
  controlGenes?: number[];
  /** Whether the model's score is a difference between genes, which is undefined if none of them was detected. */
  isRatio?: boolean;
  /** The genes that a model's classifiers read; none in training. */
  modelGenes?: number[];
  /** Whether the values are raw cycle thresholds, not differences of them. */
  isRawCycle?: boolean;
}

/** For each of `sampleIndices` in `assembly`, why its measurement failed; undefined if it did not. */
export function findFailures(
  assembly: Assembly,
  sampleIndices: number[],
  { transform, housekeepingGenes, controlGenes = [], modelGenes = [], isRatio, isRawCycle }: FailureCriteria,
): (Failure | undefined)[] {
  const [referenceRows, controlRows, modelRows] = [housekeepingGenes, controlGenes, modelGenes].map((genes) =>
    genes.map((gene) => getRawValues(assembly, gene)),
  );
  const isMissing = (value: number) => Number.isNaN(value) || (transform === "log2-ratio" && value <= 0);
  return sampleIndices.map((sampleIndex) => {
    const [referenceValues, controlValues, modelValues] = [referenceRows, controlRows, modelRows].map((rows) =>
      rows.map((row) => row[sampleIndex]),
    );
    if (isRawCycle && [...referenceValues, ...modelValues].some((value) => value <= 0 || value > MAX_CYCLE))
      return "impossibleCycle";
    if (hasNoSignal(assembly, sampleIndex, transform)) return "noSignal";
    const measuredControls = controlValues.filter((value) => !Number.isNaN(value));
    if (isReferenceUndetected([...referenceValues, ...measuredControls], transform)) return "referenceUndetected";
    if (modelValues.length > 0 && modelValues.every(isMissing)) return "genesMissing";
    const isUndetected = (value: number) => isMissing(value) || isLastCycle(value);
    return isRatio && isRawCycle && modelValues.every(isUndetected) ? "ratioUndefined" : undefined;
  });
}

/**
 * Returns `study` without its failed samples, which a warning names.
 * @param housekeepingGenes The rows by which it is normalised.
 * @param listTransforms Resolves to the transform of each of its samples. It is only called if one may have failed.
 * @throws An input error if every sample has failed.
 */
export async function omitFailedSamples(
  study: Study,
  housekeepingGenes: number[],
  listTransforms: () => Promise<Transform[]>,
): Promise<Study> {
  const { assembly, includedSampleIndices } = study;
  const findUnder = (transform: Transform) =>
    findFailures(assembly, includedSampleIndices, { transform, housekeepingGenes });
  if (!findUnder("ct").some(Boolean) && !findUnder("log2").some(Boolean)) return study;
  const transforms = await listTransforms();
  const failuresByTransform = new Map([...new Set(transforms)].map((transform) => [transform, findUnder(transform)]));
  const failures = transforms.map((transform, i) => failuresByTransform.get(transform)?.[i]);
  const selectFailed = (failure: Failure) => new Set(includedSampleIndices.filter((_, i) => failures[i] === failure));
  // On a panel of a few inducible genes without a reference, or of mutations, many samples may truly be negative.
  const areNegativesPlausible =
    housekeepingGenes.length === 0 &&
    (assembly.genes.ids.length <= MAX_INDUCIBLE_PANEL_GENES || transforms.includes("none")) &&
    selectFailed("noSignal").size > MAX_FAILED_FRACTION * failures.length;
  if (areNegativesPlausible) return study;
  if (failures.every(Boolean))
    throw new InputError(
      "No sample has a detected reference gene. Choose other housekeeping genes, or no normalisation.",
    );
  return (["noSignal", "referenceUndetected"] as const).reduce((remainingStudy, failure) => {
    const failedIndices = selectFailed(failure);
    const indices = remainingStudy.includedSampleIndices.flatMap((sampleIndex, i) =>
      failedIndices.has(sampleIndex) ? [i] : [],
    );
    return omitSamples(remainingStudy, indices, FAILURE_REASONS[failure].clause);
  }, study);
}

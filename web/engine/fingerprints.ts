// Digests of samples' values, by which a model recognises its own training samples even after they are renamed.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { runSteps, type Steps } from "../common/time-slices.ts";
import type { Assembly } from "../import/assemble/assemble.ts";
import { getRawValues } from "../import/setup/value-sample.ts";
import { isLastCycle } from "./value-codes.ts";

const MAX_FINGERPRINT_GENES = 12;
const SAMPLES_PER_STEP = 100;
const DIGEST_DIGITS = 4;
/** A match is conclusive if so few are expected by chance in the whole table. */
const MAX_CHANCE_MATCHES = 0.001;
/** A gene's values are assumed to spread over this fraction of their magnitude, as cycle thresholds and logs do. */
const RELATIVE_SPREAD = 0.1;

const computeDigest = (fields: unknown[]) =>
  bytesToHex(sha256(new TextEncoder().encode(fields.join(" ")))).slice(0, 12);

/** The genes of a digest: the first of `modelGenes`, followed by the scale's `referenceGenes`. */
export const selectFingerprintGenes = (modelGenes: number[], referenceGenes: { gene: number }[]) =>
  [...new Set([...modelGenes.slice(0, 1), ...referenceGenes.map(({ gene }) => gene)])].slice(0, MAX_FINGERPRINT_GENES);

/**
 * For each of `samples`, a digest of its values of `genes`, and a digest of its name with the first gene's value. The
 * first digest is omitted if the values are too alike, or the table lacks a gene (a negative index).
 */
export function* computeFingerprints(assembly: Assembly, samples: number[], genes: number[]): Steps<string[][]> {
  const rows = genes.filter((gene) => gene >= 0).map((gene) => getRawValues(assembly, gene));
  const digests: string[][] = [];
  for (const sample of samples) {
    if (digests.length % SAMPLES_PER_STEP === 0) yield;
    const values = rows.map((row) => row[sample].toPrecision(DIGEST_DIGITS));
    const isComplete = rows.length === genes.length && new Set(values).size > 2;
    digests.push([
      ...(isComplete ? [computeDigest(values)] : []),
      computeDigest([assembly.samples[sample], values[0]]),
    ]);
  }
  return digests;
}

/** For each of one gene's `values`, roughly the probability that an unrelated sample has the same in a digest. */
function estimateMatchProbabilities(values: number[]): number[] {
  const countByValue = new Map<number, number>();
  for (const value of values) countByValue.set(value, (countByValue.get(value) ?? 0) + 1);
  const resolution =
    [1, 0.1, 0.01].find((step) =>
      values.every((value) => !(Math.abs(value / step - Math.round(value / step)) > 1e-6)),
    ) ?? 0;
  return values.map((value) => {
    const count = countByValue.get(value) ?? 0;
    // A floor or a code is shared by many samples.
    if (!value || isLastCycle(value) || count > Math.max(2, values.length / 5)) return 1;
    return Math.min(1, Math.max(resolution / Math.abs(value), 10 ** -DIGEST_DIGITS) / RELATIVE_SPREAD);
  });
}

/**
 * For each of `samples`, whether it is a training sample. On a small panel a digest can match by chance, so such a
 * match counts only if the table has many more than chance would give.
 * @param genes The table's rows for the genes of `selectFingerprintGenes`.
 * @param trainingFingerprints The training samples' digests.
 */
export function findTrainingSamples(
  assembly: Assembly,
  samples: number[],
  genes: number[],
  trainingFingerprints: string[],
): boolean[] {
  const knownDigests = new Set(trainingFingerprints);
  const digests = runSteps(computeFingerprints(assembly, samples, genes));
  const matchFlags = digests.map(([digest]) => knownDigests.has(digest));
  if (!matchFlags.includes(true)) return matchFlags;
  const probabilityRows = genes
    .filter((gene) => gene >= 0)
    .map((gene) => {
      const row = getRawValues(assembly, gene);
      return estimateMatchProbabilities(samples.map((sample) => row[sample]));
    });
  // A digest of values can match any training sample, and one with the name only its namesake.
  const probabilities = digests.map(({ length }, i) =>
    length > 1
      ? probabilityRows.reduce((product, row) => product * row[i], knownDigests.size / 2)
      : probabilityRows[0][i],
  );
  const informativeIndices = [...samples.keys()].filter((i) => probabilities[i] < 1);
  const matchCount = informativeIndices.filter((i) => matchFlags[i]).length;
  const expectedCount = informativeIndices.reduce((sum, i) => sum + probabilities[i], 0);
  const isBeyondChance = matchCount >= Math.min(3 + 4 * expectedCount, Math.max(informativeIndices.length, 5));
  const isMostlyTraining = isBeyondChance && 2 * matchCount > informativeIndices.length;
  return probabilities.map(
    (probability, i) =>
      matchFlags[i] &&
      (probability * samples.length <= MAX_CHANCE_MATCHES || (probability < 1 ? isBeyondChance : isMostlyTraining)),
  );
}

// Detects that a later version reads a saved analysis's files as another matrix. The algorithm is part of the format.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Study } from "../import/setup/study.ts";
import { getRawValues } from "../import/setup/value-sample.ts";

/** A larger matrix is represented by evenly spaced genes, which bounds the cost of the checksum. */
const MAX_VALUE_COUNT = 250_000;

/** Returns the SHA-256, in hexadecimal, of the gene ids, the included samples' ids and their untransformed values. */
export function computeMatrixChecksum({ assembly, includedSampleIndices, samples }: Study): string {
  const geneIds = assembly.genes.ids;
  const hash = sha256.create().update(new TextEncoder().encode(JSON.stringify([geneIds, samples])));
  const geneStep = Math.max(1, Math.ceil((geneIds.length * assembly.samples.length) / MAX_VALUE_COUNT));
  for (let geneIndex = 0; geneIndex < geneIds.length; geneIndex += geneStep) {
    const values = getRawValues(assembly, geneIndex);
    // Single precision hides rounding in the parser. NaN and zero each have several encodings, so they are replaced.
    const row = Float32Array.from(includedSampleIndices, (i) =>
      Number.isFinite(values[i]) ? values[i] + 0 : Number.POSITIVE_INFINITY,
    );
    hash.update(new Uint8Array(row.buffer));
  }
  return bytesToHex(hash.digest());
}

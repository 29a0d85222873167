// Matches sample ids to the ids of a sheet, by successively looser rules. A sample never matches two different ids.

import { LIMITS } from "../limits.ts";

const MAX_WORD_COUNT = 16;
/** The lengths of a TCGA barcode at each level, from aliquot to patient. */
const BARCODE_LENGTHS = [28, 25, 20, 19, 16, 15, 12];

export const SUBSTRING_RULE = "the rest of longer names";
export const BARCODE_RULE = "the ends of TCGA barcodes";

const foldCase = (id: string) => id.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** Returns a key that R's `make.names` does not change: it writes a dot for punctuation, and an X before a digit. */
export const toRName = (id: string) =>
  foldCase(id)
    .replace(/[^\p{L}\p{N}]/gu, ".")
    .replace(/^x(?=[\d.])/, "");

const getFileStem = (id: string) =>
  id
    .replace(/^.*[/\\]/, "")
    .replace(/(\.(bam|sam|cel|gz|txt|tsv|gpr|spot|counts?|sorted|fastq|fq)|[._]?Aligned\..*)+$/i, "");

/** A spreadsheet drops leading zeros, and pandas appends ".0". */
const normaliseNumber = (id: string) => toRName(id.replace(/\.0+$/, "")).replace(/^0+(?=\d+$)/, "");

const EQUALITY_RULES: [description: string, getKey: (id: string) => string][] = [
  ["", (id) => id],
  ["spaces and letter case", foldCase],
  ["R's rewriting of names", toRName],
  ["leading zeros", normaliseNumber],
  ["folders and file extensions", (id) => toRName(getFileStem(id))],
];

/** Returns the prefixes of a TCGA barcode at each level, longest first; none for any other id. */
function listBarcodePrefixes(id: string): string[] {
  if (!/^\s*TCGA[-._]\w\w[-._]\w{4}/i.test(id)) return [];
  const barcode = id.toUpperCase().replace(/[._]/g, "-").trim();
  return [...new Set(BARCODE_LENGTHS.map((length) => barcode.slice(0, length)))];
}

/** Returns the patient's part of a TCGA barcode; undefined for any other id. */
export const getBarcodePatient = (id: string) => listBarcodePrefixes(id).at(-1);

/** Returns the indices of the non-empty `ids` under each of their keys. */
export function indexByKeys(ids: readonly string[], getKeys: (id: string) => string[]): Map<string, number[]> {
  const indicesByKey = new Map<string, number[]>();
  ids.forEach((id, index) => {
    for (const key of id === "" ? [] : getKeys(id))
      indicesByKey.get(key)?.push(index) ?? indicesByKey.set(key, [index]);
  });
  return indicesByKey;
}

const splitWords = (id: string) => foldCase(id).match(/[\p{L}\p{N}]+/gu) ?? [];

/** Returns each run of consecutive words in `id` that could name a sample: it has a letter and a digit, or is long. */
function listWordRuns(id: string): string[] {
  const words = splitWords(id).slice(0, MAX_WORD_COUNT);
  const runs = words.flatMap((_, start) =>
    words.slice(start).map((__, offset) => words.slice(start, start + offset + 1).join(".")),
  );
  return [...new Set(runs)].filter((run) => run.length > 3 || /\p{L}.*\d|\d.*\p{L}/u.test(run));
}

/** Pairs long ids with the short id that they contain. Of "S1" and "S1_b" in "S1_b_counts", the longer counts. */
function findContainedIds(longIds: readonly string[], shortIds: readonly string[]) {
  const shortIndicesByRun = indexByKeys(shortIds, (id) => [splitWords(id).join(".")]);
  const longIndicesByRun = indexByKeys(longIds, (id) => {
    const runs = listWordRuns(id).filter((run) => shortIndicesByRun.has(run));
    const maximalRuns = runs.filter((run) => !runs.some((outer) => outer !== run && `.${outer}.`.includes(`.${run}.`)));
    return maximalRuns.length === 1 ? maximalRuns : [];
  });
  return [...longIndicesByRun].map(([run, longIndices]) => ({
    longIndices,
    shortIndices: shortIndicesByRun.get(run) ?? [],
  }));
}

export interface Matching {
  /** For each sample id, the index of its sheet id, or −1. */
  sheetIndices: number[];
  /** Descriptions of the differences that were ignored. */
  rules: string[];
}

/**
 * Matches two lists of distinct ids. Several samples match one sheet id only if it is a part of each of their ids, as
 * a patient's id is.
 */
export function matchIds(sampleIds: readonly string[], sheetIds: readonly string[]): Matching {
  const sheetIndices = sampleIds.map(() => -1);
  const [usedIndices, rules] = [new Set<number>(), new Set<string>()];
  const assign = (rule: string, sampleIndex: number, sheetIndex: number) => {
    if (sheetIndices[sampleIndex] >= 0) return;
    sheetIndices[sampleIndex] = sheetIndex;
    usedIndices.add(sheetIndex);
    if (rule) rules.add(rule);
  };
  const assignIfUnique = (rule: string, sampleCandidates: number[] = [], sheetCandidates: number[] = []) => {
    if (sampleCandidates.length === 1 && sheetCandidates.length === 1 && !usedIndices.has(sheetCandidates[0]))
      assign(rule, sampleCandidates[0], sheetCandidates[0]);
  };
  const getMatching = () => ({ sheetIndices, rules: [...rules] });
  const maxMatchCount = Math.min(sampleIds.length, sheetIds.length);

  for (const [rule, getKey] of EQUALITY_RULES) {
    const sheetIndicesByKey = indexByKeys(sheetIds, (id) => [getKey(id)]);
    for (const [key, sampleIndices] of indexByKeys(sampleIds, (id) => [getKey(id)]))
      assignIfUnique(rule, sampleIndices, sheetIndicesByKey.get(key));
    if (usedIndices.size === maxMatchCount) return getMatching();
  }

  const sheetIndicesByBarcode = indexByKeys(sheetIds, (id) => listBarcodePrefixes(id).slice(0, 1));
  const sheetIndicesByPrefix = indexByKeys(sheetIds, listBarcodePrefixes);
  sampleIds.forEach((id, sampleIndex) => {
    const prefixes = listBarcodePrefixes(id);
    const ancestors = prefixes.map((prefix) => sheetIndicesByBarcode.get(prefix)).find(Boolean);
    if (ancestors?.length === 1) assign(BARCODE_RULE, sampleIndex, ancestors[0]);
    else assignIfUnique(BARCODE_RULE, [sampleIndex], sheetIndicesByPrefix.get(prefixes[0]));
  });

  // If most ids agree as they are, a substring match is a different sample.
  if (2 * usedIndices.size >= maxMatchCount || sampleIds.length > LIMITS.maxSamples) return getMatching();
  for (const { longIndices, shortIndices } of findContainedIds(sampleIds, sheetIds)) {
    if (shortIndices.length > 1 || usedIndices.has(shortIndices[0])) continue;
    for (const sampleIndex of longIndices) assign(SUBSTRING_RULE, sampleIndex, shortIndices[0]);
  }
  if (usedIndices.size === maxMatchCount) return getMatching();
  for (const { longIndices, shortIndices } of findContainedIds(sheetIds, sampleIds))
    assignIfUnique(SUBSTRING_RULE, shortIndices, longIndices);
  return getMatching();
}

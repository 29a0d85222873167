// Why samples are left out, and the notes that say so.

import { formatCount, formatNameList } from "../../common/text.ts";
import type { Note } from "../document.ts";

export interface Exclusion {
  /** Completes "3 samples …", as "without a class" does. */
  reason: string;
  isWarning?: boolean;
  /** Whether no note names the samples, as when the user chose them. */
  isSilent?: boolean;
}

/**
 * Groups the samples that are left out by reason, in order of first appearance.
 * @param exclusions For each of `sampleIds`; undefined if it counts.
 */
export function groupExclusions(sampleIds: string[], exclusions: (Exclusion | undefined)[]) {
  const groups = new Map<string, Exclusion & { ids: string[] }>();
  exclusions.forEach((exclusion, i) => {
    if (!exclusion) return;
    if (!groups.has(exclusion.reason)) groups.set(exclusion.reason, { ...exclusion, ids: [] });
    groups.get(exclusion.reason)?.ids.push(sampleIds[i]);
  });
  return [...groups.values()];
}

/** Returns a note for each reason that is not silent. The parameters are those of `groupExclusions`. */
export const listExclusionNotes = (sampleIds: string[], exclusions: (Exclusion | undefined)[]): Note[] =>
  groupExclusions(sampleIds, exclusions)
    .filter(({ isSilent }) => !isSilent)
    .map(({ reason, isWarning, ids }) => ({
      text: `Left out ${formatCount(ids.length, "sample")} ${reason}: ${formatNameList(ids, isWarning ? 10 : 5)}.`,
      isWarning,
    }));

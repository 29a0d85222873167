// Decides which of several expression tables each sheet, class file or annotation belongs to.

import { proposeJoin } from "../assemble/joins.ts";
import type { Document } from "../document.ts";
import { getDocumentPath } from "./cohort-names.ts";
import { hasExactIds, hasSameSampleNames, type StudyTable } from "./study-tables.ts";

export interface Assignment {
  document: Document;
  /** The tables whose study may use it. */
  tables: StudyTable[];
  /** Whether it holds sample annotations for them. */
  describesSamples: boolean;
}

const listPathWords = (path: string): string[] => path.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];

/** Returns those of `tables` that have the highest `getScore`. */
function selectBestTables(tables: StudyTable[], getScore: (table: StudyTable) => number): StudyTable[] {
  const scores = tables.map(getScore);
  const maxScore = Math.max(...scores);
  return tables.filter((_, i) => scores[i] === maxScore);
}

/** Returns those of `tables` that share the most directories with `path`. */
function selectByDirectory(tables: StudyTable[], path: string): StudyTable[] {
  const directories = path.split("/").slice(0, -1);
  return selectBestTables(tables, ({ directory }) => {
    const segments = directory ? directory.split("/") : [];
    const depth = directories.findIndex((segment, i) => segment !== segments[i]);
    // A table in the same directory is nearer than one in a subdirectory.
    return depth < 0 ? directories.length + Number(segments.length === directories.length) : depth;
  });
}

/** Returns those of `tables` whose distinguishing words `path` has, as "labels_b" has that of "counts_b". */
function selectByName(tables: StudyTable[], path: string): StudyTable[] {
  const words = new Set(listPathWords(path));
  const wordLists = tables.map((table) => listPathWords(table.path));
  return selectBestTables(tables, (table) => {
    const ownWords = listPathWords(table.path).filter((word) => wordLists.some((list) => !list.includes(word)));
    // Of "counts" and "counts (2)", the first has no word of its own, and gets "labels".
    return ownWords.length === 0 ? 0.5 : ownWords.filter((word) => words.has(word)).length;
  });
}

/** Assigns `document` to some of `tables`: by the samples that it lists, then by its directory, and then by its name. */
export function assignDocument(document: Document, tables: StudyTable[]): Assignment {
  const path = getDocumentPath(document);
  const findMatch = ({ samples }: StudyTable) => proposeJoin(samples, [], document)?.match;
  const isListed = (table: StudyTable) => (findMatch(table)?.sampleCount ?? 0) > 2;
  // Numbers are in any sheet by chance.
  const exactTables = tables.filter(
    (table) =>
      hasExactIds(document, table.samples) && (table.samples.ids.some((id) => /\D/.test(id)) || isListed(table)),
  );
  const listedTables = exactTables.length > 0 ? exactTables : selectByDirectory(tables, path).filter(isListed);
  const isAmbiguous = listedTables.some((table, i) =>
    listedTables.slice(0, i).some((other) => hasSameSampleNames(table, other)),
  );
  if (listedTables.length > 0 && !isAmbiguous) return { document, tables: listedTables, describesSamples: true };
  const nearestTables = selectByDirectory(isAmbiguous ? listedTables : tables, path);
  if (!isAmbiguous && !document.classes) return { document, tables: nearestTables, describesSamples: false };
  const namedTables = selectByName(nearestTables, path);
  const fittingTables = selectBestTables(namedTables, (table) => {
    const match = namedTables.length > 1 ? findMatch(table) : undefined;
    const sampleCount = document.classes?.length ?? (match?.unmatchedIds.length === 0 ? match.sampleCount : 0);
    return Number(sampleCount === table.samples.ids.length);
  });
  return { document, tables: fittingTables, describesSamples: true };
}

// Checks that stop a drop with a question where it would otherwise lose data or mix two versions of a file.

import { formatCount, quoteText } from "../../common/text.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import type { Document } from "../../import/document.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { normaliseSpelling } from "../../import/setup/levels.ts";
import type { Study } from "../../import/setup/study.ts";
import type { Assembler } from "./derive.ts";
import { assignRoles, getRoles } from "./file-roles.ts";
import { hasOutcome, resolveChoices, tryOperation } from "./resolve-choices.ts";

/** A replacement that loses more than this fraction of the matched samples, or of the bytes, needs confirmation. */
const MAX_LOST_FRACTION = 0.25;
const COMPARED_BYTE_COUNT = 4096;
const LINE_BREAK_BYTES = [0x0a, 0x0d];

/** The contents of a file set at one time. */
export interface FileSetContents {
  documents: Document[];
  /** Undefined without an expression table. */
  assembly?: Assembly;
  /** Undefined for Predict. */
  study?: Study;
}

/**
 * Finds an open sample sheet that has an outcome column which an added sheet also has, for some of the same samples but
 * with other or fewer values. For Predict, every column counts.
 * @param documents The documents after the drop, which are valid under `choices` and include `newDocuments`.
 */
export function findConflictingColumn(
  assembler: Assembler,
  previous: FileSetContents,
  documents: Document[],
  newDocuments: Document[],
  choices: Choices,
): { sheet: Document; message: string } | undefined {
  const { assembly, study } = previous;
  if (!assembly) return undefined;
  const roles = getRoles(assembly.plan);
  const outcomeNames = study && [study.classColumn, study.followUp?.time];
  const newNames = new Set(newDocuments.map(({ name }) => name));
  for (const sheet of documents.filter(({ name }) => roles.get(name) === "sample sheet" && !newNames.has(name))) {
    const columns = assembly.columns.filter(
      ({ file, name }) => file === sheet.name && (outcomeNames?.includes(name) ?? true),
    );
    if (columns.length === 0) continue;
    // Assembling merges columns of the same name, so the added sheet's values show only without the open sheet.
    const choicesWithoutSheet = assignRoles(choices, new Map([[sheet.name, "not used"]]));
    const other = tryOperation(() => resolveChoices(assembler, documents, choicesWithoutSheet))?.assembly;
    const indexBySample = new Map(other?.samples.map((id, i) => [id, i]));
    for (const { name, values } of columns) {
      const added = other?.columns.find(
        (column) => newNames.has(column.file) && column.name.toLowerCase() === name.toLowerCase(),
      );
      if (!added) continue;
      const valuePairs = assembly.samples.flatMap((id, i) =>
        values[i] ? [[values[i], added.values[indexBySample.get(id) ?? -1] ?? ""].map(normaliseSpelling)] : [],
      );
      const differenceCount = valuePairs.filter(([value, addedValue]) => value !== addedValue).length;
      if (differenceCount === 0 || valuePairs.every(([, addedValue]) => !addedValue)) continue;
      const message = `${added.file} and ${sheet.name} both have the column ${quoteText(name)}, and differ for ${formatCount(differenceCount, "sample")}.`;
      return { sheet, message };
    }
  }
  return undefined;
}

/** Whether the genes of `assembly` make up most of the rows or the columns of `document`. */
export function sharesGenes({ table }: Document, assembly: Assembly): boolean {
  const geneIds = new Set(assembly.genes.ids);
  return [table?.rows.ids ?? [], table?.columns.ids ?? []].some(
    (ids) => 2 * ids.filter((id) => geneIds.has(id)).length > ids.length,
  );
}

const readBytes = async ({ source }: NamedBlob, start: number, end: number) =>
  new Uint8Array(await source.slice(start, end).arrayBuffer());

/** Whether `file` ends like a prefix of `original` that stops within a line, or that lacks much of it. */
export async function isTruncatedCopy(file: NamedBlob, original: NamedBlob): Promise<boolean> {
  const { size } = file.source;
  if (size === 0 || size >= original.source.size) return false;
  const start = Math.max(size - COMPARED_BYTE_COUNT, 0);
  const tail = await readBytes(file, start, size);
  // An original that was left on disk is unreadable once it has been overwritten.
  const originalTail = await readBytes(original, start, size + 1).catch(() => undefined);
  if (!originalTail || tail.some((byte, i) => byte !== originalTail[i])) return false;
  const endsWithinLine = !originalTail.slice(-2).some((byte) => LINE_BREAK_BYTES.includes(byte));
  return endsWithinLine || size < (1 - MAX_LOST_FRACTION) * original.source.size;
}

const countMatchedSamples = ({ samples, unmatchedSamples = samples }: Assembly) =>
  samples.length - unmatchedSamples.length;

/** Describes what a replacement would lose, as the end of a sentence; undefined if it loses little or nothing. */
export function describeDataLoss(previous: FileSetContents, next: FileSetContents): string | undefined {
  if (!previous.assembly || !next.assembly) return undefined;
  if (hasOutcome(previous.study) && !hasOutcome(next.study)) return "the study would have no classes to compare";
  // A class file matches by position, and so has no list of unmatched samples.
  if (!next.assembly.unmatchedSamples) return undefined;
  const [previousCount, count] = [previous, next].map(
    ({ study, assembly }) => study?.samples.length ?? countMatchedSamples(assembly as Assembly),
  );
  return count < (1 - MAX_LOST_FRACTION) * previousCount
    ? `only ${count} of the ${previousCount} samples would remain in the study`
    : undefined;
}

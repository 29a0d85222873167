// Ensures that the bytes that are saved or hashed are the bytes that were analysed, although files on disk can change.

import { formatNameList } from "../../common/text.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import { InputError } from "../../import/input-error.ts";
import { type Reader, type ReadResult, readFileSet } from "./documents.ts";

/** A larger file stays on disk, since a copy would need too much memory. */
const MAX_COPIED_BYTES = 256 * 2 ** 20;

/** Returns an in-memory copy of a dropped file, or the file itself if it is too large or cannot be read. */
export async function snapshotFile({ name, source }: NamedBlob): Promise<NamedBlob> {
  const needsCopy = source instanceof File && source.size <= MAX_COPIED_BYTES;
  return { name, source: needsCopy ? await new Response(source.stream()).blob().catch(() => source) : source };
}

/** Structural equality of plain data and typed arrays, in which NaN equals NaN. */
function isDeepEqual(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  if (ArrayBuffer.isView(a) || Array.isArray(a)) {
    const [first, second] = [a, b] as ArrayLike<unknown>[];
    for (let i = 0; i < first.length; i++)
      if (first[i] !== second[i] && !isDeepEqual(first[i], second[i])) return false;
    return first.length === second.length;
  }
  const [first, second] = [a, b] as Record<string, unknown>[];
  return Object.keys({ ...first, ...second }).every((key) => isDeepEqual(first[key], second[key]));
}

/**
 * Runs `task`, which saves or hashes the files of `read`, and then checks that they still hold what was analysed.
 * Files that are still on disk are parsed again for that, since some browsers read a modified file without an error.
 * @throws An input error if a file has changed.
 */
export async function runWithUnchangedFiles<T>(read: ReadResult, reader: Reader, task: () => Promise<T>): Promise<T> {
  const diskFileNames = read.files.flatMap(({ name, source }) => (source instanceof File ? [name] : []));
  if (diskFileNames.length === 0) return task();
  const pendingResult = task();
  await pendingResult.catch(() => {});
  const reread = await readFileSet({ ...read, choices: {} }, [], reader).catch(() => undefined);
  if (isDeepEqual(reread?.documents, read.documents)) return pendingResult;
  throw new InputError(
    `${formatNameList(diskFileNames)} has changed on disk since it was analysed, or can no longer be read. Open it again.`,
  );
}

// Moves a table's long lists of ids and annotations between threads in packed form. Cloning each string by itself
// would block the receiving thread.

import { ITEMS_PER_STEP, type Steps } from "../common/time-slices.ts";
import type { Document } from "../import/document.ts";

const MAX_UNPACKED_COUNT = 100_000;

/** An emptied list within a document, and its former items as JSON arrays. Post it in one message with the document. */
export interface PackedTexts {
  target: string[];
  chunks: string[];
}

/** Empties the long lists of texts in `documents`, and returns their contents. */
export function packTexts(documents: Document[]): PackedTexts[] {
  const lists = documents
    .flatMap(({ table }) => (table ? [table.rows, table.columns] : []))
    .flatMap(({ ids, fields }) => [ids, ...fields.map(({ values }) => values)]);
  return [...new Set(lists)]
    .filter(({ length }) => length > MAX_UNPACKED_COUNT)
    .map((target) => {
      const chunks = Array.from({ length: Math.ceil(target.length / ITEMS_PER_STEP) }, (_, i) =>
        JSON.stringify(target.slice(i * ITEMS_PER_STEP, (i + 1) * ITEMS_PER_STEP)),
      );
      target.length = 0;
      return { target, chunks };
    });
}

/** Refills the lists that `packTexts` emptied. */
export function* unpackTexts(packedTexts: PackedTexts[]): Steps<void> {
  for (const { target, chunks } of packedTexts) {
    for (const chunk of chunks) {
      target.push(...JSON.parse(chunk));
      yield;
    }
  }
}

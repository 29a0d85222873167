// Version 1 asked no questions and stored none of its guesses. These functions state them as reading options and choices.

import { runSteps } from "../../common/time-slices.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { proposePlan } from "../../import/assemble/propose.ts";
import { assembleSingleStudy } from "../../import/assemble/single-study.ts";
import type { Document } from "../../import/document.ts";
import { InputError } from "../../import/input-error.ts";
import { decompress, openBlob, peekFirstChunk, readChunks } from "../../import/read/bytes.ts";
import { ENCODINGS, hasDecodingError, type Reading, type ReadOptions } from "../../import/read/options.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { listColumns } from "../../import/setup/columns.ts";
import { normaliseSpelling } from "../../import/setup/levels.ts";
import type { NamedBlob } from "../stored.ts";
import type { Outline } from "./analysis-2.ts";

/** Returns the encoding under which the start of `file` holds the most stored sample ids and class names. */
async function findEncoding(file: NamedBlob | undefined, outline: Outline): Promise<string> {
  const encodings = Object.keys(ENCODINGS).filter((encoding) => !encoding.startsWith("utf"));
  if (!file) return encodings[0];
  const [head] = await peekFirstChunk(await decompress(readChunks(openBlob(file.name, file.source)), file.source.size));
  const names = [...outline.labels.names, ...outline.samples].filter((name) => /\P{ASCII}/u.test(name));
  const matchCounts = encodings.map((encoding) => {
    const text = new TextDecoder(encoding).decode(head);
    return names.filter((name) => text.includes(name)).length;
  });
  return encodings[matchCounts.indexOf(Math.max(...matchCounts))];
}

/**
 * Returns the options under which `files` are read as version 1 read them.
 * @param documents The result of reading `files` with `reading`.
 * @returns `reading` itself if `documents` need no correction.
 */
export async function deriveVersion1Reading(
  files: NamedBlob[],
  documents: Document[],
  reading: Reading,
  outline: Outline,
): Promise<Reading> {
  const optionsByFile: Record<string, ReadOptions> = {};
  for (const { name, table, sheet, inputError, decisions = [] } of documents) {
    const openSettings = [
      ...(inputError?.fixes ?? []),
      ...decisions.filter((decision) => decision.value === "missing"),
    ].map(({ setting }) => setting);
    const texts = [table?.rows.ids ?? [], table?.columns.ids ?? [], ...(sheet?.rows ?? [])];
    const options: ReadOptions = {
      ...(openSettings.includes("unheaded") && { unheaded: "first" }),
      ...(openSettings.includes("decimal") && { decimal: "point" }),
      ...(openSettings.includes("zeros") && { zeros: "values" }),
      ...(texts.some(hasDecodingError) && {
        encoding: await findEncoding(
          files.find((file) => file.name === name),
          outline,
        ),
      }),
    };
    if (Object.keys(options).length > 0) optionsByFile[name] = options;
  }
  return Object.keys(optionsByFile).length > 0 ? { ...reading, files: optionsByFile } : reading;
}

/** Returns the name of the first column whose values are the stored classes. */
function findClassColumn(assembly: Assembly, choices: Choices, { samples, labels }: Outline): string | undefined {
  const mergedNames = new Map(choices.merge?.map(([value, className]) => [normaliseSpelling(value), className]));
  const sampleIndices = samples.map((id) => assembly.samples.indexOf(id));
  const isStoredClass = (value: string, i: number) =>
    normaliseSpelling(mergedNames.get(normaliseSpelling(value)) ?? value) ===
    normaliseSpelling(labels.names[labels.classOf[i]]);
  return listColumns(assembly).find(
    (column) =>
      (choices.classColumn ?? column.name) === column.name &&
      sampleIndices.every((sampleIndex, i) => isStoredClass(column.values[sampleIndex] ?? "", i)),
  )?.name;
}

/** Returns `choices` with the table and the class column that `outline` implies. */
export function deriveVersion1Choices(documents: Document[], choices: Choices, outline: Outline): Choices {
  let tables: string[];
  try {
    // Version 1 read one table, where later versions combine those that have the same genes.
    tables = runSteps(proposePlan(documents, choices)).tables.map((table) => table.file);
  } catch (error) {
    const answers = error instanceof InputError ? error.fixes : [];
    const setting = answers[0]?.setting;
    if ((setting !== "genesIn" && setting !== "sampleIds") || choices[setting]) throw error;
    // The stored classes identify the orientation, or the column of sample ids, that version 1 took.
    const candidates = answers.map(({ value }): Choices => ({ ...choices, [setting]: value }));
    const match = candidates.find((candidate) =>
      findClassColumn(runSteps(assembleSingleStudy(documents, candidate)), candidate, outline),
    );
    return deriveVersion1Choices(documents, match ?? candidates[0], outline);
  }
  const singleTableChoices = tables.length > 1 ? { ...choices, tables: [tables[0]] } : choices;
  const assembly = runSteps(assembleSingleStudy(documents, singleTableChoices));
  // Version 1 had no survival analysis, so its class may be a column that is now taken as a status.
  const classColumn = findClassColumn(assembly, choices, outline) ?? choices.classColumn;
  return { ...singleTableChoices, classColumn };
}

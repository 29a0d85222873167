// Samples that share a name, or a row of the sample sheet, are kept and marked as one subject.

import { formatCount, formatNameList, quoteText } from "../../common/text.ts";
import type { Axis, Field, Note } from "../document.ts";
import { createInputError } from "../input-error.ts";
import type { Orientation } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import type { TableDocument } from "./axes.ts";
import type { Join } from "./joins.ts";
import { BARCODE_RULE, indexByKeys } from "./match.ts";

/** The name of the sample column that marks replicates. It is a patient heading, so the samples are grouped by it. */
export const SUBJECT_COLUMN = "subject";

const MAX_MEASURE_COUNT = 15;
const MIN_LONG_GENE_COUNT = 4;

const listRepeatedIds = (ids: string[]) => [...indexByKeys(ids, (id) => [id])].filter(([, { length }]) => length > 1);

/**
 * Throws if a repeated name is probably a typing error: few names repeat, and the sheet lists exactly as many samples
 * that the table lacks.
 * @param axis The sample axis of the only table.
 */
export function checkRepeatedNames(file: string, axis: Axis, [join]: Join[], { keep = [], setAside = [] }: Choices) {
  if (!join || join.plan.key) return;
  const { sheetIds, unmatchedIds, idCount } = join.match;
  const repeatedIds = listRepeatedIds(axis.ids).filter(([, [index]]) => sheetIds[index]);
  const surplusCount = repeatedIds.reduce((sum, [, indices]) => sum + indices.length - 1, 0);
  const unresolved = repeatedIds.find(([id]) => !keep.includes(id) && !setAside.includes(id));
  if (!unresolved || surplusCount !== unmatchedIds.length || 4 * repeatedIds.length > idCount) return;
  const [id, [, secondIndex]] = unresolved;
  throw createInputError(
    file,
    axis.lines[secondIndex],
    `the sample ${quoteText(id)} appears twice, and ${formatNameList(unmatchedIds, 3)} of ${join.plan.file} not at all. Correct the name if it is mistyped.`,
    [
      { label: "Leave out the samples of this name", setting: "setAside", value: id, file: undefined },
      { label: "They are replicates", setting: "keep", value: id, file: undefined },
    ],
  );
}

/**
 * Throws if the repeated names are those of a long table that was read as a wide one: each has many rows, which a text
 * column tells apart, and there are few columns of numbers.
 */
export function checkLongLayout(
  { name: file, table: { rows, columns, hasDeclaredAnnotations } }: TableDocument,
  genesIn: Orientation,
) {
  if (hasDeclaredAnnotations || genesIn === "rows" || columns.ids.length > MAX_MEASURE_COUNT) return;
  const sampleCount = new Set(rows.ids).size;
  if (rows.ids.length < MIN_LONG_GENE_COUNT * sampleCount) return;
  const geneField = rows.fields.find(({ values }) => {
    const levelCount = new Set(values).size;
    const pairCount = new Set(values.map((value, i) => `${rows.ids[i]}\t${value}`)).size;
    return pairCount >= MIN_LONG_GENE_COUNT * sampleCount && 2 * pairCount > levelCount * sampleCount;
  });
  if (!geneField) return;
  throw createInputError(
    file,
    undefined,
    `each sample has a row for each ${quoteText(geneField.name)}. What is a row?`,
    [
      { label: "One measurement of one gene", setting: "layout", value: "long" },
      { label: "A sample of its own", setting: "genesIn", value: "columns", file: undefined },
    ],
  );
}

/**
 * Gives each sample a distinct name: "S1 (1)" and "S1 (2)" for a repeated one, and "(unnamed 3)" for an empty one.
 * @param sampleIndices The indices in `ids`, and in the matches of `joins`, of the study's samples.
 * @returns With `SUBJECT_COLUMN` among `fields` if any samples belong together.
 */
export function nameSamples(ids: string[], sampleIndices: number[], joins: Join[]) {
  const originalNames = sampleIndices.map((index) => ids[index]);
  const names = originalNames.map((name, i) => name || `(unnamed ${i + 1})`);
  const repeatedIds = listRepeatedIds(originalNames);
  const usedNames = new Set(names);
  for (const [id, indices] of repeatedIds) {
    let suffix = 1;
    for (const index of indices) {
      while (usedNames.has(`${id} (${suffix})`)) suffix++;
      names[index] = `${id} (${suffix++})`;
    }
  }
  // The study setup derives the patient from a TCGA barcode itself.
  const sharedMatch = joins.find(({ match }) => match.isShared && !match.rules.includes(BARCODE_RULE))?.match;
  const subjects = sampleIndices.map((index) => sharedMatch?.sheetIds[index] || ids[index]);
  const fields: Field[] = sharedMatch || repeatedIds.length > 0 ? [{ name: SUBJECT_COLUMN, values: subjects }] : [];

  const notes: Note[] = [];
  const repeatedNames = repeatedIds.map(([id]) => id);
  if (repeatedNames.length > 0) {
    const text = `${formatCount(repeatedNames.length, "sample name is", "sample names are")} repeated (${formatNameList(repeatedNames, 3)}). Samples of one name are numbered and kept as replicates of one subject, not averaged.`;
    notes.push({ text });
  }
  const unnamedCount = originalNames.filter((name) => name === "").length;
  if (unnamedCount > 0)
    notes.push({ isWarning: true, text: `${formatCount(unnamedCount, "sample has", "samples have")} no name.` });
  return { names, fields, notes };
}

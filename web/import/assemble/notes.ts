// Describes what a reading plan assumes or omits.

import { formatCount, formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Document, Note } from "../document.ts";
import type { LinePlan, Plan } from "../plan.ts";
import { isDerivedColumn } from "../setup/columns.ts";
import { SOURCE_COLUMN } from "./axes.ts";
import type { Join } from "./joins.ts";

const MAX_UNUSED_FILE_NOTE_COUNT = 3;

/** Returns `text` with its first letter in lower case. */
export const decapitalise = (text: string) => text[0].toLowerCase() + text.slice(1);

/** A false element stands for a note that does not apply. */
type Texts = (string | false | undefined)[];

function describeLines(lines: LinePlan[]): Texts {
  const listNames = (role: LinePlan["role"]) => [
    ...new Set(lines.flatMap((line) => (line.role === role ? [line.name] : []))),
  ];
  const [annotationNames, omittedNames] = [listNames("annotation"), listNames("left out")];
  return [
    annotationNames.length > 0 &&
      `${formatNameList(annotationNames, 8)} ${annotationNames.length > 1 ? "hold numbers but were" : "holds numbers but was"} taken for annotation, not expression.`,
    omittedNames.length > 0 && `Left out ${formatCount(omittedNames.length, "row")}: ${formatNameList(omittedNames)}.`,
  ];
}

function describeJoin({ plan: { file, key, idName, idColumn, secondIdColumn }, match }: Join): Texts {
  const { rules, unmatchedIds, isShared } = match;
  const unmatchedText = key?.file
    ? formatCount(unmatchedIds.length, "entry", "entries")
    : formatCount(unmatchedIds.length, "sample");
  return [
    key?.file && `${file} was joined by its ${quoteText(idName)}, through ${key.file}.`,
    idColumn < 0 && `${file} was joined by the order of its rows.`,
    secondIdColumn !== undefined && `${file} was joined by ${quoteText(idName)}.`,
    rules.length > 0 && `Ids in ${file} were matched by ignoring ${joinList(rules)}.`,
    isShared && `A row of ${file} applies to every sample whose name holds its ${quoteText(idName)}.`,
    unmatchedIds.length > 0 &&
      `${file} lists ${unmatchedText} without a match in the table (${formatNameList(unmatchedIds, 3)}).`,
  ];
}

/** Returns the distinct notes of the `documents` that `plan` uses, and those on its lines, joins and unused files. */
export function buildPlanNotes(documents: Document[], { files, tables }: Plan, joins: Join[]): Note[] {
  const documentByName = new Map(documents.map((document) => [document.name, document]));
  const sourceTables = tables.flatMap(({ file }) => documentByName.get(file)?.table ?? []);
  const textFields = sourceTables.flatMap(({ hasDeclaredAnnotations, rows, columns }) =>
    hasDeclaredAnnotations ? [] : [...rows.fields, ...columns.fields],
  );
  const textNames = [...new Set(textFields.map(({ name }) => name))].filter((name) => !isDerivedColumn(name));
  const texts: Texts = [
    tables.length > 1 &&
      `${joinList(tables.map(({ file }) => file))} are one study. The column ${quoteText(SOURCE_COLUMN)} says which each sample came from.`,
    ...describeLines(tables.flatMap(({ lines }) => lines)),
    textNames.length > 0 &&
      `${formatNameList(textNames, 8)} ${textNames.length > 1 ? "hold" : "holds"} text, not expression.`,
    ...joins.flatMap(describeJoin),
  ];
  const unusedFiles = files.filter(({ role, isUserSet }) => role === "not used" && !isUserSet);
  const unusedNames = unusedFiles.map(({ name }) => name);
  const unusedFileNotes =
    unusedFiles.length > MAX_UNUSED_FILE_NOTE_COUNT
      ? [
          {
            isWarning: true,
            text: `${formatCount(unusedNames.length, "file")} were not used: ${formatNameList(unusedNames, 3)}.`,
          },
        ]
      : unusedFiles.map(({ name, evidence }) => ({
          isWarning: (documentByName.get(name)?.worksheets?.length ?? 1) === 1,
          text: `${name} was not used: ${decapitalise(evidence)}.`,
        }));
  const notes = [
    ...sourceTables.flatMap((table) => table.notes),
    ...files.flatMap(({ name, role }) => (role === "not used" ? [] : (documentByName.get(name)?.notes ?? []))),
    ...texts.flatMap((text) => (text ? [{ text }] : [])),
    ...unusedFileNotes,
  ];
  return [...new Map(notes.map((note) => [note.text, note])).values()];
}

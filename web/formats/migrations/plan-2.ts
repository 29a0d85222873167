// Version 2 did not store its files' roles or its sheets' headers. These functions state its guesses as choices.

import { runSteps } from "../../common/time-slices.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { getAxes, hasTable } from "../../import/assemble/axes.ts";
import { isDocumentListed } from "../../import/assemble/file-names.ts";
import { proposePlan } from "../../import/assemble/propose.ts";
import { assembleSingleStudy } from "../../import/assemble/single-study.ts";
import type { Document } from "../../import/document.ts";
import { isGeneAnnotationHeading } from "../../import/names.ts";
import type { Choices } from "../../import/setup/choices.ts";

/** Version 2 took the largest table, and joined only other files that shared no sample name with it. */
function deriveTables(documents: Document[], choices: Choices): Choices {
  const { tables, labels = [], annotation = [], ignore = [] } = choices;
  const [largest] = documents
    .filter(hasTable)
    .filter((document) => !isDocumentListed(document, [...labels, ...annotation, ...ignore]))
    .sort((a, b) => b.size - a.size);
  if (tables || !largest) return choices;
  const plan = runSteps(proposePlan(documents, choices));
  if (plan.tables[0].file !== largest.name) return { ...choices, tables: [largest.name] };
  const knownIds = new Set<string>();
  const joinedTables = plan.tables.filter(({ file, genesIn }, i) => {
    const { table, worksheets } = documents.filter(hasTable).find(({ name }) => name === file) ?? largest;
    const ids = getAxes(table, genesIn).samples.ids.filter((id) => !isGeneAnnotationHeading(id));
    if (i > 0 && (worksheets || ids.some((id) => knownIds.has(id)))) return false;
    for (const id of ids) knownIds.add(id);
    return true;
  });
  return joinedTables.length < plan.tables.length
    ? { ...choices, tables: joinedTables.map(({ file }) => file) }
    : choices;
}

/** Version 2 numbered a sheet's columns if one of its headings equalled a value below it. */
function renameNumberedColumns({ plan: { sheets }, columns }: Assembly, choices: Choices): Choices {
  if (sheets.length === 0) return choices;
  const [{ file, idColumn }] = sheets;
  const names = columns.filter((column) => column.file === file).map(({ name }) => name);
  const rename = (name: string) => {
    if (columns.some((column) => column.name === name)) return name;
    const column = Number(/^column (\d+)$/.exec(name)?.[1]) - 1;
    return name === "class" && names.length === 1 ? names[0] : (names[column - Number(column > idColumn)] ?? name);
  };
  const { classColumn, group, time, event, covariates } = choices;
  return {
    ...choices,
    ...(classColumn && { classColumn: rename(classColumn) }),
    ...(group && { group: rename(group) }),
    ...(time && { time: rename(time) }),
    ...(event && { event: rename(event) }),
    ...(covariates && { covariates: covariates.map(rename) }),
  };
}

/** Returns `storedChoices` with the tables that version 2 joined, and the present names of its columns. */
export function deriveVersion2Choices(documents: Document[], storedChoices: Choices): Choices {
  const tableChoices = deriveTables(documents, storedChoices);
  return renameNumberedColumns(runSteps(assembleSingleStudy(documents, tableChoices)), tableChoices);
}

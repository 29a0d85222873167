// Decides whether a set of documents is one study or several, and divides it among them.

import { getBaseName, isDocumentListed } from "../assemble/file-names.ts";
import { findSymbols } from "../assemble/genes.ts";
import { selectTables } from "../assemble/tables.ts";
import type { Document } from "../document.ts";
import { ignoreInputError } from "../input-error.ts";
import { normaliseName } from "../names.ts";
import type { Choices } from "../setup/choices.ts";
import { couldBeClass, isDerivedColumn } from "../setup/columns.ts";
import { computeLevels, findLevelIndex } from "../setup/levels.ts";
import { type Assignment, assignDocument } from "./assign-documents.ts";
import { deriveCohortNames } from "./cohort-names.ts";
import { type CohortOptions, parseCohortOptions } from "./options.ts";
import {
  hasCommonGenes,
  hasRelatedValues,
  hasSameSampleNames,
  listStudyTables,
  type StudyTable,
} from "./study-tables.ts";

/** One study among the documents. */
export interface CohortSource {
  /** Empty if the documents are one study. */
  name: string;
  documents: Document[];
  /** The names of its expression tables; empty if the documents are one study. */
  tableNames: string[];
  /** The common choices as far as they concern `documents`, overridden by `options`. */
  choices: Choices;
  options: CohortOptions;
}

const listSampleFields = ({ samples }: StudyTable) => samples.fields.filter(({ name }) => !isDerivedColumn(name));

/** The tables, with every other document assigned to some of them. */
class TableSet {
  readonly assignments: Assignment[];

  constructor(
    readonly tables: StudyTable[],
    documents: Document[],
  ) {
    this.assignments = documents
      .filter((document) => !tables.some((table) => table.document === document))
      .map((document) => assignDocument(document, tables));
  }

  listSheets(table: StudyTable): Assignment[] {
    return this.assignments.filter(({ tables, describesSamples }) => describesSamples && tables.includes(table));
  }

  /** Whether anything says that `table` holds samples, and not statistics or gene annotations. */
  isStudy(table: StudyTable): boolean {
    const isNamesake = (other: StudyTable) =>
      other !== table && getBaseName(other.document) === getBaseName(table.document);
    return (
      table.isDeclared ||
      this.listSheets(table).length > 0 ||
      listSampleFields(table).length > 0 ||
      this.tables.some(isNamesake)
    );
  }

  /** Whether `table` holds other samples than `other`, of the same kind of assay. */
  isSeparate(table: StudyTable, other: StudyTable): boolean {
    const hasAnnotation = ({ genes }: StudyTable) =>
      this.assignments.some(({ document }) => findSymbols(document, genes.ids));
    const couldShareGenes = () => hasCommonGenes(table, other) || [table, other].some(hasAnnotation);
    const sheets = this.listSheets(table);
    if (!hasSameSampleNames(table, other))
      return (table.directory !== other.directory && sheets.length > 0) || couldShareGenes();
    return !sheets.some(({ tables }) => tables.includes(other)) && !hasRelatedValues(table, other) && couldShareGenes();
  }

  /** Whether `tables` are parts of one table, such as plates: they have the same genes, sheets and annotations. */
  arePartsOfOneTable(tables: StudyTable[], choices: Choices): boolean {
    const [first, ...otherTables] = tables.toSorted((a, b) => b.document.size - a.document.size);
    const hasSameSheets = this.assignments.every(
      (assignment) =>
        !assignment.describesSamples || new Set(tables.map((table) => assignment.tables.includes(table))).size === 1,
    );
    if (!hasSameSheets || otherTables.some((table) => hasOtherClasses(table, first))) return false;
    try {
      const otherDocuments = otherTables.map(({ document }) => document);
      return selectTables(first.document, first.genesIn, otherDocuments, choices).length === tables.length;
    } catch (error) {
      return ignoreInputError(error) ?? false;
    }
  }
}

/** Whether both tables have columns that could be the class, but none with the same name and classes. */
function hasOtherClasses(table: StudyTable, other: StudyTable): boolean {
  const [fields, otherFields] = [table, other].map((studyTable) => listSampleFields(studyTable).filter(couldBeClass));
  const hasCounterpart = ({ name, values }: (typeof fields)[number]) =>
    otherFields.some((field) => {
      const { names } = computeLevels(field.values);
      const sharedNames = computeLevels(values).names.filter((level) => findLevelIndex(level, names) >= 0);
      return normaliseName(field.name) === normaliseName(name) && sharedNames.length > 0;
    });
  return fields.length > 0 && otherFields.length > 0 && !fields.every(hasCounterpart);
}

/** Returns the tables of each cohort and the assignment of the other `documents`; undefined for one study. */
function groupTables(documents: Document[], choices: Choices) {
  const candidates = listStudyTables(documents, choices);
  if (candidates.length < 2) return undefined;
  const candidateSet = new TableSet(candidates, documents);
  const separateTables: StudyTable[] = [];
  for (const table of candidates.toSorted((a, b) => b.document.size - a.document.size)) {
    const isVariant = (other: StudyTable) => hasSameSampleNames(table, other) && !candidateSet.isSeparate(table, other);
    const isSeparate =
      separateTables.length === 0 ||
      (!separateTables.some(isVariant) && separateTables.some((other) => candidateSet.isSeparate(table, other)));
    if (candidateSet.isStudy(table) && isSeparate) separateTables.push(table);
  }
  const tables = candidates.filter((table) => separateTables.includes(table));
  if (tables.length < 2) return undefined;
  const tableSet = tables.length === candidates.length ? candidateSet : new TableSet(tables, documents);
  if (tableSet.arePartsOfOneTable(tables, choices)) return undefined;
  const tableGroups = [...new Set(tables.map(({ directory }) => directory))].flatMap((directory) => {
    const group = tables.filter((table) => table.directory === directory);
    return group.length === 1 || tableSet.arePartsOfOneTable(group, choices) ? [group] : group.map((table) => [table]);
  });
  return { tableGroups, assignments: tableSet.assignments };
}

/** Returns `choices` without the files, and the gene annotation, that `documents` lack. */
function restrictChoices(choices: Choices, documents: Document[], { genes }: StudyTable): Choices {
  const selectNames = (names?: string[]) => {
    const ownNames = names?.filter((name) => documents.some((document) => isDocumentListed(document, [name])));
    return ownNames?.length ? ownNames : undefined;
  };
  return {
    ...choices,
    tables: selectNames(choices.tables),
    labels: selectNames(choices.labels),
    annotation: selectNames(choices.annotation),
    geneIds: genes.fields.find(({ name }) => name === choices.geneIds)?.name,
    cohortOptions: undefined,
  };
}

/**
 * Divides `documents` into studies, in the order of their tables. Tables that are versions or parts of one table are
 * one study. A sheet or an annotation may belong to several.
 * @throws An input error if `choices.cohortOptions` name no such cohort.
 */
export function splitCohorts(documents: Document[], choices: Choices): CohortSource[] {
  const usedDocuments = documents.filter((document) => !isDocumentListed(document, choices.ignore));
  const { tableGroups = [], assignments = [] } = groupTables(usedDocuments, choices) ?? {};
  const names = tableGroups.length > 0 ? deriveCohortNames(tableGroups.map(([{ path }]) => path)) : [];
  const options = parseCohortOptions(names, choices);
  if (names.length === 0) return [{ name: "", documents, tableNames: [], choices, options: {} }];
  return tableGroups.map((tables, i) => {
    const ownDocuments = new Set([
      ...tables.map(({ document }) => document),
      ...assignments.flatMap((assignment) => (assignment.tables.includes(tables[0]) ? [assignment.document] : [])),
    ]);
    const cohortDocuments = documents.filter((document) => ownDocuments.has(document));
    const { timeUnit, transform, ...ownChoices } = options[i];
    return {
      name: names[i],
      documents: cohortDocuments,
      tableNames: tables.map(({ document }) => document.name),
      choices: { ...restrictChoices(choices, cohortDocuments, tables[0]), ...ownChoices },
      options: options[i],
    };
  });
}

/** Returns `choices` with the other files of each cohort whose tables they ignore, which would pass to another cohort. */
export function ignoreOrphanedFiles(documents: Document[], choices: Choices): Choices {
  const { ignore = [] } = choices;
  const isIgnored = (document: Document) => isDocumentListed(document, ignore);
  if (!documents.some((document) => document.table && isIgnored(document))) return choices;
  const readableDocuments = documents.filter(({ isDamaged }) => !isDamaged);
  const { tableGroups = [], assignments = [] } = groupTables(readableDocuments, {}) ?? {};
  const ignoredTables = tableGroups.filter((tables) => tables.every(({ document }) => isIgnored(document))).flat();
  const isOrphaned = ({ document, tables, describesSamples }: Assignment) =>
    describesSamples &&
    tables.every((table) => ignoredTables.includes(table)) &&
    !isDocumentListed(document, choices.labels);
  return { ...choices, ignore: [...ignore, ...assignments.filter(isOrphaned).map(({ document }) => document.name)] };
}

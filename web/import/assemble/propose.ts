// Proposes a reading plan for a set of documents. Each of the user's choices replaces a guess.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Steps } from "../../common/time-slices.ts";
import type { Axis, Document } from "../document.ts";
import { createInputError, InputError, type SuggestedFix } from "../input-error.ts";
import { createDecision, type Decision, type FilePlan, type Plan, type TablePlan } from "../plan.ts";
import { hasDecodingError, listEncodingFixes } from "../read/options.ts";
import type { Choices } from "../setup/choices.ts";
import { checkLegible, isDerivedColumn } from "../setup/columns.ts";
import { concatenateSampleAxes, getAxes, type OrientedTable, type TableDocument } from "./axes.ts";
import { createIgnoreFix, isDocumentListed, isDocumentNamed } from "./file-names.ts";
import { findSymbols } from "./genes.ts";
import { type Join, proposeJoin, proposeJoins } from "./joins.ts";
import { proposeLines } from "./lines.ts";
import { decideOrientation } from "./orientation.ts";
import { checkLongLayout, checkRepeatedNames } from "./replicates.ts";
import { canJoinByOrder, getSheet, listFirstColumn, ROW_ORDER } from "./sheet.ts";
import { hasSameGenesAndSamples, isOtherPortalFile, selectMainTable, selectTables } from "./tables.ts";

/** The evidence of an unused table that could be the expression table instead. */
export const VARIANT_EVIDENCE = "It holds other values of the same genes and samples";

/** A file with more numbers than this for each sample is a table, and no sample sheet. */
const MAX_SHEET_NUMBERS_PER_SAMPLE = 20;

const hasOtherWorksheets = ({ worksheets = [] }: Document) => worksheets.length > 1;

const getFileStem = (name: string) => name.replace(/\..*/, "");

/** Returns the file of classes by position; of several, the one that is named like the table. */
function selectClassFile(documents: Document[], tableName: string, { labels }: Choices): Document | undefined {
  const classFiles = documents.filter(({ classes }) => classes);
  const classFile =
    classFiles.find((document) => isDocumentNamed(document, labels) && labels?.length === 1) ??
    classFiles.find(({ name }) => classFiles.length === 1 || getFileStem(name) === getFileStem(tableName));
  if (classFile || classFiles.length === 0) return classFile;
  const names = formatNameList(classFiles.map(({ name }) => name));
  throw new InputError(
    `Any of ${names} could label ${tableName}. Use one class file.`,
    classFiles.map(createIgnoreFix),
  );
}

function describeUnusedFile(document: Document, sampleCount: number) {
  const { table, size, classes, inputError, sheet } = document;
  if (table && hasOtherWorksheets(document)) return "It is another worksheet";
  if (table && size > MAX_SHEET_NUMBERS_PER_SAMPLE * sampleCount) return "It has other genes, or the same samples";
  if (inputError && !sheet)
    return inputError.message.replace(/^[^:]*: (.)/, (_, letter) => letter.toUpperCase()).replace(/\.$/, "");
  return classes ? "It belongs to another table" : "It names none of the samples or genes";
}

/** Whether `document` could be a sample sheet for `main`. The other worksheets of its own workbook may hold anything. */
function resemblesSheet(document: Document, main: Document, sampleCount: number): boolean {
  const { sheet, size, inputError, sources } = document;
  if (!sheet) return inputError !== undefined && size === 0;
  const isSiblingWorksheet = hasOtherWorksheets(document) && sources.some((source) => main.sources.includes(source));
  return !isSiblingWorksheet && size < MAX_SHEET_NUMBERS_PER_SAMPLE * sampleCount && sheet.rows.length > 3;
}

/** Returns the error for a sample sheet that lists none of `sampleIds`, the samples of `main`. */
function createUnmatchedSheetError(document: Document, main: TableDocument, sampleIds: string[]): InputError {
  const { name, sheet, inputError } = document;
  if (inputError && !sheet)
    return new InputError(inputError.message, [...(inputError.fixes ?? []), createIgnoreFix(document)]);
  checkLegible(main.name, sampleIds);
  const ids = sheet ? listFirstColumn(sheet) : [];
  const fixes: SuggestedFix[] = hasDecodingError(ids) ? listEncodingFixes(name) : [];
  if (
    sheet &&
    [sampleIds, main.table.rows.ids, main.table.columns.ids].some(({ length }) => canJoinByOrder(sheet, length))
  )
    fixes.push({
      label: "Its rows are in the order of the samples",
      setting: "sampleIds",
      value: ROW_ORDER,
      file: undefined,
    });
  const examples = ids.length > 0 ? `It lists ${formatNameList(ids, 3)}` : "It has no column of sample ids";
  const cause = `none of its ids matches a sample in ${main.name}. ${examples}; the table has ${formatNameList(sampleIds, 3)}. Use the same ids in both.`;
  return createInputError(name, undefined, cause, [...fixes, createIgnoreFix(document)]);
}

function decideGeneIds(genes: Axis, requestedName?: string): Decision {
  const options = [genes.heading || "its ids", ...new Set(genes.fields.map(({ name }) => name))];
  if (requestedName !== undefined && !options.includes(requestedName))
    throw new InputError(
      `There is no gene annotation ${quoteText(requestedName)}. The table has ${formatNameList(options, 12)}.`,
      options.slice(0, 12).map((value) => ({ label: value, setting: "geneIds", value })),
    );
  return createDecision({ setting: "geneIds", label: "Name genes by", options }, requestedName, () => {
    const idField =
      genes.hasGeneratedIds && genes.fields.find(({ values }) => 2 * new Set(values).size > values.length);
    return [idField ? idField.name : options[0], "The first column of ids"];
  });
}

function* planTables(tables: OrientedTable[], joins: Join[], geneIds: Decision, choices: Choices): Steps<TablePlan[]> {
  const plans: TablePlan[] = [];
  let end = 0;
  for (const table of tables) {
    const start = end;
    end += getAxes(table.document.table, table.genesIn).samples.ids.length;
    const isListed = (lineIndex: number) => joins.some(({ match }) => match.sheetIds[start + lineIndex]);
    const sheetFields = joins.flatMap(({ match }) =>
      match.fields.map(({ name, values }) => ({ name, values: values.slice(start, end) })),
    );
    plans.push({
      file: table.document.name,
      genesIn: table.genesIn,
      geneIds: geneIds.value === geneIds.options[0] ? undefined : geneIds.value,
      lines: yield* proposeLines(table, isListed, sheetFields, choices),
    });
  }
  return plans;
}

/**
 * Proposes each document's role, the tables' orientation and lines, and the joins.
 * @throws An input error, with fixes, if a file is damaged, cannot play the role that it was given, or is ambiguous.
 */
export function* proposePlan(allDocuments: Document[], choices: Choices): Steps<Plan> {
  const { tables: tableNames, labels, annotation, ignore, sampleIds } = choices;
  const documents = allDocuments.filter((document) => !isDocumentListed(document, ignore));
  const damagedDocument = documents.find(({ isDamaged }) => isDamaged);
  if (damagedDocument?.inputError) {
    const { message, fixes = [] } = damagedDocument.inputError;
    const canContinue = documents.some(({ table, size }) => table && size > 100);
    throw new InputError(message, canContinue ? [...fixes, createIgnoreFix(damagedDocument)] : fixes);
  }
  const rolesByName = new Map<string, Pick<FilePlan, "role" | "evidence">>();
  const assignRole = ({ name }: Pick<Document, "name">, role: FilePlan["role"], evidence: string) =>
    rolesByName.has(name) || rolesByName.set(name, { role, evidence });
  const listUnassigned = () =>
    documents
      .filter(({ name }) => !rolesByName.has(name))
      .map((document) => (isDocumentNamed(document, labels) ? { ...document, sheet: getSheet(document) } : document));

  const { main, evidence } = selectMainTable(documents, {
    ...choices,
    tables: tableNames?.filter((name) => !ignore?.includes(name)),
  });
  assignRole(main, "expression table", evidence);
  for (const document of listUnassigned()) {
    if ([tableNames, labels, annotation].some((names) => isDocumentNamed(document, names))) continue;
    if (isOtherPortalFile(document, main))
      assignRole(document, "not used", "It is another part of the cBioPortal study");
  }
  const isUnnamedVariant = (document: Document) =>
    !isDocumentNamed(document, labels) && hasSameGenesAndSamples(document, main);
  const variants = listUnassigned().filter(isUnnamedVariant);
  const sheets = listUnassigned().filter((document) => !variants.includes(document));
  yield;
  const orientation = decideOrientation(main, sheets, choices);
  yield;
  if (!orientation.isUserSet) checkLongLayout(main, orientation.value);
  const tables = selectTables(main, orientation.value, listUnassigned(), choices);
  for (const { document } of tables)
    assignRole(document, "expression table", "It has the same genes, for other samples");
  for (const document of variants) assignRole(document, "not used", VARIANT_EVIDENCE);

  const { genes } = getAxes(main.table, orientation.value);
  const geneIds = decideGeneIds(genes, choices.geneIds);
  const ids = genes.fields.find(({ name }) => name === choices.geneIds)?.values ?? genes.ids;
  const samples = concatenateSampleAxes(tables);
  const classFile = selectClassFile(listUnassigned(), main.name, choices);
  if (classFile) assignRole(classFile, "classes, by position", "The format");
  for (const document of listUnassigned()) {
    const isNamed = isDocumentNamed(document, annotation);
    if (!isNamed && isDocumentNamed(document, labels)) continue;
    const listsSamples = () => (proposeJoin(samples, [], document)?.match.idCount ?? 0) > 2;
    if (findSymbols(document, ids, isNamed) && (isNamed || !listsSamples()))
      assignRole(document, "gene symbols", "It lists the genes' ids");
    else if (isNamed) {
      const cause = `it gives no symbols for the genes of ${main.name}, such as ${formatNameList(ids.slice(0, 2))}.`;
      throw createInputError(document.name, undefined, cause, [createIgnoreFix(document)]);
    }
  }
  yield;
  const joins = proposeJoins(samples, listUnassigned(), sampleIds);
  yield;
  for (const { plan, ambiguity } of joins) {
    if (ambiguity) throw ambiguity;
    assignRole({ name: plan.file }, "sample sheet", "It lists the samples");
  }
  if (tables.length === 1) checkRepeatedNames(main.name, samples, joins, choices);
  const tablePlans = yield* planTables(tables, joins, geneIds, choices);

  const hasColumns =
    joins.length > 0 ||
    classFile !== undefined ||
    samples.fields.some(({ name }) => !isDerivedColumn(name)) ||
    tablePlans[0].lines.some(({ axisName, role }) => axisName === "genes" && role === "annotation");
  for (const document of listUnassigned()) {
    if (isDocumentNamed(document, labels)) throw createUnmatchedSheetError(document, main, samples.ids);
    const isSmall = resemblesSheet(document, main, samples.ids.length);
    if ((isSmall || document.worksheets) && 4 * (proposeJoin(genes, [], document)?.match.idCount ?? 0) > ids.length)
      assignRole(document, "not used", "It describes the genes");
    else if (isSmall && !hasColumns) throw createUnmatchedSheetError(document, main, samples.ids);
    assignRole(document, "not used", describeUnusedFile(document, samples.ids.length));
  }

  const orderedDocuments = [main, ...allDocuments.filter((document) => document !== main)];
  const files = orderedDocuments.map((document) => ({
    name: document.name,
    format: document.format,
    ...(rolesByName.get(document.name) ?? { role: "not used" as const, evidence: "As set" }),
    isUserSet: [tableNames, labels, annotation, ignore].some((names) => isDocumentListed(document, names)),
  }));
  const decisions = [
    orientation,
    geneIds,
    ...joins.flatMap(({ decision }) => decision ?? []),
    ...orderedDocuments.flatMap(({ decisions: fileDecisions = [] }, i) =>
      files[i].role === "not used" ? [] : fileDecisions,
    ),
  ];
  return { files, tables: tablePlans, sheets: joins.map(({ plan }) => plan), decisions };
}

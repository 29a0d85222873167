// Applies a reading plan: from documents to one table of genes by samples, with the columns that describe the samples.

import { formatCount, quoteText } from "../../common/text.ts";
import type { Steps } from "../../common/time-slices.ts";
import { countLostGenes, describeGeneLoss } from "../cohorts/shared-genes.ts";
import type { Document, Field } from "../document.ts";
import { createInputError, InputError, type SuggestedFix } from "../input-error.ts";
import { NON_NUMERIC_FIX } from "../layout/create-table.ts";
import { isCountSummaryRow, normaliseName } from "../names.ts";
import type { Plan, TablePlan } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import { checkLegible } from "../setup/columns.ts";
import { selectHousekeepingProbes } from "../setup/housekeeping.ts";
import type { Assembly, Column, SourceTable } from "./assemble.ts";
import {
  concatenateFields,
  concatenateSampleAxes,
  getAxes,
  getLineValues,
  type TableDocument,
  toField,
} from "./axes.ts";
import { combineColumns } from "./combine-columns.ts";
import { createIgnoreFix } from "./file-names.ts";
import { alignIds, buildGeneIdNotes, findSymbols, type Genes, selectGenes } from "./genes.ts";
import { applyJoins, isSampleIdHeading, type Join } from "./joins.ts";
import { listExpressionIndices } from "./lines.ts";
import { buildPlanNotes } from "./notes.ts";
import { listHousekeepingIds } from "./panel.ts";
import { proposePlan } from "./propose.ts";
import { nameSamples } from "./replicates.ts";

/** Splits a table into its genes, its samples, and the lines of numbers that describe the samples. */
function splitTable({ name: file, table }: TableDocument, { genesIn, geneIds, lines }: TablePlan) {
  const axes = getAxes(table, genesIn);
  const geneIndices = Uint32Array.from(listExpressionIndices(axes.genes, lines, "genes"));
  const sampleIndices = listExpressionIndices(axes.samples, lines, "samples");
  if (geneIndices.length === 0 || sampleIndices.length === 0) {
    const axisName = geneIndices.length === 0 ? "genes" : "samples";
    const fixes = lines
      .filter((line) => line.axisName === axisName && !line.isUserSet)
      .slice(0, 10)
      .map(({ name }): SuggestedFix => ({ label: `Keep ${quoteText(name)}`, setting: "keep", value: name }));
    throw createInputError(file, undefined, "it holds no table of genes by samples.", fixes);
  }
  const annotationLines = lines.filter(({ role }) => role === "annotation");
  const fields = annotationLines
    .filter(({ axisName }) => axisName === "genes")
    .map(({ name, lineIndex }) => toField(name, getLineValues(table, axes.genes, lineIndex)));
  const isEntrez = ({ name }: { name: string }) => /entrez/i.test(name);
  const entrezLine = annotationLines.find((line) => line.axisName === "samples" && isEntrez(line));
  const entrez = entrezLine
    ? getLineValues(table, axes.samples, entrezLine.lineIndex).map((id) => (id > 0 ? String(id) : ""))
    : axes.genes.fields.find(isEntrez)?.values;
  const genes = selectGenes(axes.genes, geneIndices, geneIds, entrez);
  checkLegible(file, [...genes.ids, ...axes.samples.ids]);
  const sourceTable: SourceTable = { table, genesIn, geneIndices, sampleIndices };
  return { file, sourceTable, genes, fields, lineCount: axes.samples.ids.length };
}

/** Restricts the tables to the genes that all of them have, in the order of the first. */
function alignGenes(parts: { file: string; sourceTable: SourceTable; genes: Genes }[]) {
  const [{ genes, sourceTable }] = parts;
  if (parts.length === 1) return { genes, sourceTables: [sourceTable], notes: [] };
  const alignments = parts.map((part) => alignIds(genes.ids, part.genes.ids));
  const sharedIndices = [...genes.ids.keys()].filter((gene) => alignments.every((indices) => indices[gene] >= 0));
  const selectShared = (values: string[]) => (values.length > 0 ? sharedIndices.map((gene) => values[gene]) : values);
  const createSharingNote = () => {
    const lostGeneCounts = countLostGenes(
      alignments,
      parts.slice(1).map((part) => alignIds(parts[1].genes.ids, part.genes.ids)),
    );
    const cohorts = parts.map(({ file }, i) => ({ name: file, lostGeneCount: lostGeneCounts[i] }));
    return { text: describeGeneLoss(sharedIndices.length, cohorts, "tables") };
  };
  const omittedCount = Math.max(...parts.map((part) => part.genes.ids.length)) - sharedIndices.length;
  return {
    genes: {
      ids: selectShared(genes.ids),
      symbols: selectShared(genes.symbols),
      ...(genes.entrez && { entrez: selectShared(genes.entrez) }),
    },
    sourceTables: parts.map((part, i) => ({
      ...part.sourceTable,
      geneIndices: Uint32Array.from(sharedIndices, (gene) => part.sourceTable.geneIndices[alignments[i][gene]]),
    })),
    notes:
      omittedCount > 0
        ? [{ text: `Left out ${formatCount(omittedCount, "gene")} that not every table has.` }, createSharingNote()]
        : [],
  };
}

/** Throws if a listed row is malformed, or a listed sample's column was read as text because of an invalid cell. */
function checkJoin({ match: { inputError, unmatchedIds } }: Join, geneFields: Field[]): void {
  if (inputError) throw inputError;
  const invalidField = geneFields.find(
    ({ name, inputError: message }) => message && unmatchedIds.some((id) => normaliseName(id) === normaliseName(name)),
  );
  if (invalidField?.inputError) throw new InputError(invalidField.inputError, [NON_NUMERIC_FIX]);
}

/** Returns the sample names of a sheet that lists the samples by file name, as GDC's does. */
function findSheetSampleNames([join]: Join[]): string[] | undefined {
  if (!join || !/\bfile\b/.test(normaliseName(join.plan.idName))) return undefined;
  return join.match.fields.find(({ name, values }) => isSampleIdHeading(name) && !values.includes(""))?.values;
}

function createClassColumn(document: Document, tableName: string, sampleCount: number): Column {
  const { name: file, classes = [] } = document;
  if (classes.length === sampleCount) return { name: "class", values: classes, file };
  const cause = `it labels ${formatCount(classes.length, "sample")} by position, but ${tableName} has ${sampleCount}. Use the class file that belongs to this table.`;
  throw createInputError(file, undefined, cause, [createIgnoreFix(document)]);
}

/** Returns the columns of a joined sheet. Only a conflict in a sample that is not excluded makes one unusable. */
function selectSheetColumns({ plan, match }: Join, sampleIndices: number[], samples: string[], excluded: string[]) {
  return match.fields.map(({ name, values, conflicts, repeatedValues }): Column => {
    const column = { name, file: plan.file, values: sampleIndices.map((index) => values[index]) };
    const conflict = sampleIndices.findIndex((index, i) => conflicts.has(index) && !excluded.includes(samples[i]));
    if (conflict < 0) return column;
    return {
      ...column,
      inputError: conflicts.get(sampleIndices[conflict]),
      fixes: [{ label: `Exclude ${samples[conflict]}`, setting: "exclude", value: samples[conflict] }],
      repeatedValues: sampleIndices.map((index) => repeatedValues?.[index] ?? []),
    };
  });
}

/**
 * Assembles `documents` as `plan` specifies, without guessing.
 * @param excludedSamples The names of samples whose rows in a sheet may conflict.
 */
export function* applyPlan(documents: Document[], plan: Plan, excludedSamples: string[] = []): Steps<Assembly> {
  const getDocument = (file: string) => documents.find(({ name }) => name === file) as TableDocument;
  const tables = plan.tables.map((tablePlan) => ({ ...tablePlan, document: getDocument(tablePlan.file) }));
  const { name, table } = tables[0].document;
  const geneAxis = getAxes(table, tables[0].genesIn).genes;
  const parts = tables.map((tablePlan) => splitTable(tablePlan.document, tablePlan));
  const { genes, sourceTables, notes } = alignGenes(parts);
  yield;

  const axis = concatenateSampleAxes(tables);
  const lineCounts = parts.map(({ lineCount }) => lineCount);
  const sampleIndices = parts.flatMap(({ sourceTable }, i) => {
    const start = lineCounts.slice(0, i).reduce((sum, count) => sum + count, 0);
    return sourceTable.sampleIndices.map((index) => start + index);
  });
  const joins = applyJoins(axis, documents, plan.sheets);
  for (const join of joins) checkJoin(join, geneAxis.fields);
  const ids = axis.hasGeneratedIds
    ? axis.ids.map((_, i) => `Sample ${i + 1}`)
    : (findSheetSampleNames(joins) ?? axis.ids);
  const { names: samples, fields: subjectFields, notes: sampleNotes } = nameSamples(ids, sampleIndices, joins);

  const sheetColumns = plan.files.flatMap(({ name: file, role }) => {
    if (role === "classes, by position") return [createClassColumn(getDocument(file), name, samples.length)];
    const join = joins.find((candidate) => candidate.plan.file === file);
    return join ? selectSheetColumns(join, sampleIndices, samples, excludedSamples) : [];
  });
  const numericFields = concatenateFields(
    parts.map(({ fields }) => fields),
    lineCounts,
  );
  const tableColumns = [...axis.fields, ...numericFields].map((field) => ({
    name: field.name,
    values: sampleIndices.map((index) => field.values[index]),
  }));
  const symbolFile = plan.files.find(({ role }) => role === "gene symbols");
  const symbols = (symbolFile && findSymbols(getDocument(symbolFile.name), genes.ids, true)) ?? genes.symbols;
  const housekeeping = (table.housekeeping ?? listHousekeepingIds(geneAxis)).filter((id) => genes.ids.includes(id));
  const hasTallies = tables[0].lines.some((line) => line.role === "left out" && isCountSummaryRow(line.name));
  const isUnmatched = (i: number) => joins.every(({ match }) => !match.sheetIds[sampleIndices[i]]);
  return {
    name: tables.length > 1 ? `${name} and ${tables.length - 1} more` : name,
    plan,
    sourceTables,
    genes: { ...genes, symbols },
    housekeeping,
    samples,
    columns: combineColumns([
      ...sheetColumns,
      ...[...tableColumns, ...subjectFields].map((field) => ({ ...field, file: name })),
    ]),
    unmatchedSamples: joins.length > 0 ? samples.filter((_, i) => isUnmatched(i)) : undefined,
    scale:
      housekeeping.length > 0 && table.scale !== "ct" ? "panel" : (table.scale ?? (hasTallies ? "counts" : undefined)),
    notes: [
      ...buildPlanNotes(documents, plan, joins),
      ...notes,
      ...sampleNotes,
      ...(yield* buildGeneIdNotes(genes.ids)),
    ],
  };
}

/**
 * Proposes a reading plan for `documents`, which are one study, under the user's `choices`, and applies it.
 * @throws An input error, with fixes where there are any, if the documents make no study.
 */
export function* assembleSingleStudy(documents: Document[], choices: Choices = {}): Steps<Assembly> {
  const plan = yield* proposePlan(documents, choices);
  yield;
  return selectHousekeepingProbes(yield* applyPlan(documents, plan, choices.exclude));
}

// GenePattern's GCT 1.2 and 1.3, RES and CLS.

import { formatCount, quoteText } from "../../common/text.ts";
import type { FormatResult } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { createIndexRange, createTable, createTableDocument } from "../layout/create-table.ts";
import { createDecision } from "../plan.ts";
import type { Grid, Row } from "../read/grid.ts";
import type { TextFile } from "../read/text-file.ts";
import type { Format } from "./formats.ts";

/**
 * Throws an `InputError` at `row` unless `declaredCount` equals `actualCount`. If `headerRow` is defined, the error
 * suggests reading the file as a plain table with that header.
 */
function checkCount(grid: Grid, row: Row, declaredCount: number, actualCount: number, noun: string, headerRow?: Row) {
  if (declaredCount === actualCount) return;
  const advice =
    actualCount < declaredCount ? "It may be cut off; download it again, or correct this line." : "Correct this line.";
  const cause = `the file declares ${formatCount(declaredCount, noun)} but holds ${actualCount}. ${advice}`;
  const fix = {
    label: "Read what it holds, as a plain table",
    setting: "headerRows",
    value: String(headerRow?.line),
  } as const;
  throw createInputError(grid.name, row.line, cause, headerRow ? [fix] : []);
}

function readCounts(grid: Grid, row: Row | undefined, minLength: number): number[] {
  const numbers = row?.listTexts().join(" ").trim().split(/\s+/).map(Number) ?? [];
  if (numbers.length >= minLength && numbers.every((number) => Number.isInteger(number) && number >= 0)) return numbers;
  throw createInputError(grid.name, row?.line, "the line that declares the file's size is missing or damaged.");
}

export const GCT_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*"?#1\.[23]\b/.test(head),
  async readFile(file) {
    const grid = await file.readGrid();
    const [version, sizeRow, headerRow, ...bodyRows] = grid.listRows();
    const [geneCount, sampleCount, geneFieldCount = 1, sampleFieldCount = 0] = readCounts(grid, sizeRow, 2);
    const header = headerRow ? headerRow.listTrimmedTexts() : [];
    checkCount(grid, sizeRow, sampleCount, Math.max(header.length - 1 - geneFieldCount, 0), "sample", headerRow);
    checkCount(grid, sizeRow, geneCount, Math.max(bodyRows.length - sampleFieldCount, 0), "gene", headerRow);
    const table = createTable(grid, {
      header,
      headerLine: headerRow?.line,
      rows: bodyRows.slice(sampleFieldCount),
      width: header.length,
      idColumn: 0,
      annotationColumns: createIndexRange(1, Math.min(1 + geneFieldCount, header.length)),
      valueColumns: createIndexRange(1 + geneFieldCount, header.length),
      annotationRows: bodyRows.slice(0, sampleFieldCount),
    });
    return createTableDocument(grid, `GCT ${version.getText(0).slice(1, 4)}`, {
      ...table,
      genesIn: "rows",
      hasDeclaredAnnotations: true,
    });
  },
};

export const RES_FORMAT: Format = {
  matchesFile: ({ head }) => /^Description\tAccession\t[^\t\r\n]+\t\t/i.test(head),
  async readFile(file) {
    const grid = await file.readGrid("\t");
    const gridRows = grid.listRows();
    const header = gridRows[0].listTrimmedTexts();
    // The line of sample descriptions may be blank.
    const sizeIndex = gridRows[1]?.listTrimmedTexts().length === 1 && gridRows[1].getValue(0) >= 0 ? 1 : 2;
    const rows = gridRows.slice(sizeIndex + 1);
    checkCount(grid, gridRows[sizeIndex], readCounts(grid, gridRows[sizeIndex], 1)[0], rows.length, "gene");
    const table = createTable(grid, {
      header,
      headerLine: gridRows[0].line,
      rows,
      width: header.length + 1,
      idColumn: 1,
      annotationColumns: [0],
      // Each value is followed by its present or absent call.
      valueColumns: createIndexRange(2, header.length).filter((column) => column % 2 === 0),
    });
    return createTableDocument(grid, "RES", { ...table, genesIn: "rows", hasDeclaredAnnotations: true });
  },
};

/**
 * Maps the codes `labels` to the class `names`. GenePattern treats a code as an index into `names`, whereas GSEA
 * assigns `names` to the codes in order of first appearance. The option `clsOrder` decides if the two differ.
 */
function resolveClasses(
  file: TextFile,
  labels: string[],
  names: string[],
): Pick<FormatResult, "classes" | "decisions" | "notes"> {
  if (labels.every((label) => names.includes(label))) return { classes: labels };
  const symbols = [...new Set(labels)];
  const classesByAppearance = labels.map((label) => names[symbols.indexOf(label)]);
  const classesByIndex = labels.map((label) => (/^\d+$/.test(label) ? names[Number(label)] : undefined));
  if (classesByIndex.some((name) => !name) || classesByIndex.every((name, i) => name === classesByAppearance[i]))
    return { classes: classesByAppearance };
  const descriptor = {
    setting: "clsOrder",
    label: "Codes name classes by",
    file: file.name,
    options: ["index", "appearance"],
  } as const;
  const order = createDecision(descriptor, file.options.clsOrder, () => ["index", "As GenePattern reads them"]);
  const [chosenClasses, otherClasses] =
    order.value === "index" ? [classesByIndex, classesByAppearance] : [classesByAppearance, classesByIndex];
  const [program, otherProgram] = order.value === "index" ? ["GenePattern", "GSEA"] : ["GSEA", "GenePattern"];
  const text = `In ${file.name}, the code ${labels[0]} was taken as ${quoteText(chosenClasses[0] ?? "")}, as ${program} does. ${otherProgram} would take it as ${quoteText(otherClasses[0] ?? "")}.`;
  return { classes: chosenClasses as string[], decisions: [order], notes: [{ isWarning: !order.isUserSet, text }] };
}

export const CLS_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*\d+[ \t]+\d+[ \t]+1[ \t]*[\r\n]+\s*#/.test(head),
  async readFile(file) {
    const grid = await file.readGrid(" ");
    const [sizeRow, heading, ...bodyRows] = grid.listRows();
    const [sampleCount, classCount] = readCounts(grid, sizeRow, 2);
    const names = heading
      .listTexts()
      .map((name, i) => (i === 0 ? name.slice(1) : name))
      .filter(Boolean);
    const labels = bodyRows.flatMap((row) => row.listTexts());
    checkCount(grid, sizeRow, sampleCount, labels.length, "sample");
    checkCount(grid, sizeRow, classCount, names.length, "class name");
    const resolved = resolveClasses(file, labels, names);
    const unknownIndex = resolved.classes?.findIndex((name) => !name) ?? -1;
    if (unknownIndex >= 0)
      throw createInputError(
        grid.name,
        bodyRows[0].line,
        `the label ${quoteText(labels[unknownIndex])} is one more than the ${classCount} classes declared.`,
      );
    return { name: grid.name, format: "CLS", size: 0, ...resolved };
  },
};

// The columns that describe the samples: those of the files, and those derived from the samples' names.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { SOURCE_COLUMN } from "../assemble/axes.ts";
import { getBarcodePatient } from "../assemble/match.ts";
import { FILE_COLUMN } from "../formats/sample-names.ts";
import { createInputError, InputError } from "../input-error.ts";
import { HEADING_COLUMN } from "../layout/wide.ts";
import { LIMITS } from "../limits.ts";
import { normaliseName } from "../names.ts";
import { hasDecodingError, listEncodingFixes } from "../read/options.ts";
import { parseBarcode } from "./barcodes.ts";
import { computeLevels, hasTooManyLevels } from "./levels.ts";
import { isNameClassColumn, listNameClasses } from "./name-classes.ts";

export const SHORT_NAME_COLUMN = "sample names without numbers";
const SHORT_TITLE_COLUMN = "title without numbers";
export const PATIENT_BARCODE_COLUMN = "patient barcode";
/** The second is used if a sheet has a column of the first name. */
const BARCODE_TYPE_COLUMNS = ["sample type", "sample type in the barcode"];

/** Whether the column `name` is made by shortening the samples' names or titles. */
export const isShortenedNameColumn = (name: string) =>
  name === SHORT_NAME_COLUMN || name === SHORT_TITLE_COLUMN || isNameClassColumn(name);

/** Whether the column `name` is added by reading, and held by no file. */
export const isDerivedColumn = (name: string) => [FILE_COLUMN, HEADING_COLUMN, SOURCE_COLUMN].includes(name);

/** Throws an input error that asks for the encoding of `file` if one of `names` could not be decoded. */
export function checkLegible(file: string, names: string[]): void {
  const garbledName = names.find((name) => hasDecodingError([name]));
  if (garbledName)
    throw createInputError(
      file,
      undefined,
      `${quoteText(garbledName)} cannot be read as it stands. Which encoding is the file in?`,
      listEncodingFixes(file),
    );
}

/** "Liver tumour, rep 2" and "Liver tumour LCS-19A" both become "Liver tumour". */
const stripNumbers = (title: string) =>
  title
    .replace(/\b(biological |technical )?(rep(licate)?|sample|patient|no\.?)[ _#.-]*\d+/gi, "")
    .split(/[\s_,;()[\]]+/)
    .map((word) =>
      /^[\p{L}+-]{2,}\d{1,3}$/u.test(word) && word !== word.toUpperCase() ? word.replace(/[-.]?\d+$/, "") : word,
    )
    .filter((word) => word && !/\d/.test(word))
    .join(" ") || title.replace(/[\s_.-]*\d.*$/, "");

/** Whether a column could be validated as it stands, or after leaving out its rare values. */
export function couldBeClass({ values }: Pick<Column, "values">): boolean {
  if (hasTooManyLevels(values, LIMITS.maxClasses)) return false;
  const { sizes } = computeLevels(values);
  return sizes.length <= LIMITS.maxClasses && sizes.filter((size) => size >= LIMITS.minClassSize).length >= 2;
}

/** Returns the name of the column that `listColumns` derives from the sample types in barcodes. */
export const getBarcodeTypeColumnName = ({ columns }: Assembly) =>
  BARCODE_TYPE_COLUMNS[Number(columns.some(({ name }) => normaliseName(name) === BARCODE_TYPE_COLUMNS[0]))];

/** Returns the columns of `assembly`, followed by those that can be derived from titles and ids. */
export function listColumns(assembly: Assembly): Column[] {
  const { columns, samples, name: file } = assembly;
  const titles = columns.find(({ name }) => name === "title");
  const derivedColumns = [
    { name: SHORT_TITLE_COLUMN, values: titles?.values.map(stripNumbers) ?? [], file },
    { name: SHORT_NAME_COLUMN, values: samples.map(stripNumbers), file },
  ].filter(couldBeClass);
  if (columns.every(({ name }) => isDerivedColumn(name)) && !samples.some(parseBarcode))
    derivedColumns.push(...listNameClasses(samples, derivedColumns).map((column) => ({ ...column, file })));
  const patients = samples.map((id) => getBarcodePatient(id) ?? "");
  if (patients.every(Boolean)) derivedColumns.push({ name: PATIENT_BARCODE_COLUMN, values: patients, file });
  const sampleTypes = samples.map((id) => parseBarcode(id)?.sampleType ?? "");
  if (sampleTypes.some(Boolean))
    derivedColumns.push({ name: getBarcodeTypeColumnName(assembly), values: sampleTypes, file });
  return [...columns, ...derivedColumns.filter(({ name }) => !columns.some((column) => column.name === name))];
}

/**
 * Returns the column called `name`, overlooking case and punctuation if none is called exactly so.
 * @param allowsRepeats Whether the caller resolves `repeatedValues`, so that rows that disagree are no error.
 * @throws An input error if there is none, or its values cannot be used.
 */
export function getColumnByName(columns: Column[], name: string, { allowsRepeats = false } = {}): Column {
  const column =
    columns.find((candidate) => candidate.name === name) ??
    columns.find((candidate) => normaliseName(candidate.name) === normaliseName(name)) ??
    columns.find(({ aliases }) => aliases?.includes(name));
  if (!column) {
    for (const candidate of columns) checkLegible(candidate.file, [candidate.name]);
    const names = columns.map((candidate) => candidate.name);
    const advice = names.length > 0 ? `The columns are ${formatNameList(names, 30)}.` : "Add a sample sheet.";
    throw new InputError(`There is no column ${quoteText(name)} for the samples. ${advice}`);
  }
  if (column.inputError && !(allowsRepeats && column.repeatedValues))
    throw new InputError(column.inputError, column.fixes);
  checkLegible(column.file, column.values);
  return column;
}

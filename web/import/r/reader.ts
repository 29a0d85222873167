// The entry point for R data: decompresses and parses a file, chooses its object and assay, and returns a document.

import { formatNameList, quoteText } from "../../common/text.ts";
import { countTableCells, type FormatResult, type Note, type Table } from "../document.ts";
import { createInputError, InputError, isRefusal, toErrorData } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { createDecision, type Decision } from "../plan.ts";
import { type Chunks, peekFirstChunk, rechunk } from "../read/bytes.ts";
import type { ReadOptions } from "../read/options.ts";
import { decompress } from "./decompress.ts";
import { type Assay, countCells, findObjects, isPairwiseMatrix, type RObject } from "./objects.ts";
import { parseRStream } from "./parse.ts";
import type { RParserCore } from "./parser-core.ts";
import { annotateFromSiblings } from "./siblings.ts";
import { detectCompression, isRSerialisation } from "./signatures.ts";
import { checkDimensions, convertContainer, convertFrame, convertFrameToSheet, convertMatrix } from "./tables.ts";
import { getAttribute, getClasses, getLength, listMembers, type RValue } from "./values.ts";
import { formatNames, formatVector, isQuantity } from "./vectors.ts";

const MAX_LISTED_NAMES = 20;
/** A matrix with fewer rows or columns, or under this fraction of the largest one's cells, is not asked about. */
const MIN_PLAUSIBLE_AXIS_LENGTH = 6;
const MIN_PLAUSIBLE_CELL_FRACTION = 0.1;

export interface RReadContext {
  core: RParserCore;
  /** Counts a table's values against the limit for the whole study. */
  budget: { recordCells(cellCount: number): void };
}

export interface RFile {
  name: string;
  /** Its bytes on disk, against which the compression ratio is checked. */
  size: number;
  /** The first of `chunks`. */
  head: Uint8Array;
  /** Its contents, after any gzip compression has been undone. */
  chunks: Chunks;
}

/** Chooses among `candidates`, the first being the default. A name that is not among them is an error if there are several. */
function chooseByName<Candidate extends { name: string }>(
  file: string,
  setting: "object" | "assay",
  candidates: Candidate[],
  requestedName: string | undefined,
  evidence: string,
): { candidate: Candidate; decision: Decision; notes: Note[] } {
  const options = candidates.map(({ name }) => name);
  const requested = candidates.find(({ name }) => name === requestedName);
  const label = setting === "object" ? "Object" : "Assay";
  if (requestedName !== undefined && !requested && candidates.length > 1) {
    const fixes = options.slice(0, MAX_LISTED_NAMES).map((value) => ({ label: value, setting, value }));
    const cause = `it has no ${setting} ${quoteText(requestedName)}, only ${formatNameList(options, MAX_LISTED_NAMES)}.`;
    throw createInputError(file, undefined, cause, fixes);
  }
  const decision = createDecision({ setting, label, file, options }, requested?.name, () => [options[0], evidence]);
  const isIgnored = requestedName !== undefined && !requested && options[0] !== "";
  if (isIgnored) {
    const text = `${file} has no ${setting} ${quoteText(requestedName)}, so its only one was taken: ${quoteText(options[0])}.`;
    return { candidate: candidates[0], decision, notes: [{ isWarning: true, text }] };
  }
  const text = `Of the ${setting}s in ${file}, ${quoteText(options[0])} was taken for the values, and not ${formatNameList(options.slice(1), 4)}.`;
  return {
    candidate: requested ?? candidates[0],
    decision,
    notes: requested || options.length === 1 ? [] : [{ text }],
  };
}

/** Containers first, since they declare what they hold; pairwise matrices last; and otherwise by size. */
const compareObjects = (a: RObject, b: RObject) =>
  Number(isContainerWithValues(b)) - Number(isContainerWithValues(a)) ||
  Number(isPairwiseMatrix(a) || countCells(a) === 0) - Number(isPairwiseMatrix(b) || countCells(b) === 0) ||
  countCells(b) - countCells(a);

/** Whether `other` could be the study as well as `chosen`, as a second cohort or the normalised values could. */
function isPlausibleAlternative(other: RObject, chosen: RObject): boolean {
  if (other === chosen || isPairwiseMatrix(other)) return false;
  if (chosen.container) return isContainerWithValues(other);
  const matrix = other.assays[0]?.matrix;
  return (
    matrix !== undefined &&
    Math.min(matrix.rowCount, matrix.columnCount) >= MIN_PLAUSIBLE_AXIS_LENGTH &&
    countCells(other) >= MIN_PLAUSIBLE_CELL_FRACTION * countCells(chosen) &&
    // A data frame with several text columns describes samples or genes.
    (other.frame?.columns.length ?? 0) <= matrix.columnCount + 1
  );
}

const isContainerWithValues = (object: RObject) => object.container !== undefined && countCells(object) > 0;

function convertObject({ container, frame }: RObject, { name, matrix }: Assay, { budget }: RReadContext): Table {
  if (!matrix) {
    throw new InputError(
      container
        ? `its assay ${quoteText(name)} is not a numeric matrix within this file; it may be in an HDF5 file. In R, convert it with as.matrix and save the object again`
        : "it holds no table of numbers",
    );
  }
  checkDimensions(matrix);
  budget.recordCells(matrix.rowCount * matrix.columnCount);
  if (container) return convertContainer(container, name, matrix);
  return frame ? convertFrame(frame, matrix) : convertMatrix(matrix);
}

function readObjects(file: string, objects: RObject[], options: ReadOptions, context: RReadContext): FormatResult {
  const hasContainer = objects.some(isContainerWithValues);
  const objectEvidence = hasContainer ? "The largest Bioconductor object" : "It holds the most numbers";
  const objectChoice = chooseByName(file, "object", objects.toSorted(compareObjects), options.object, objectEvidence);
  const object = objectChoice.candidate;
  if (!objectChoice.decision.isUserSet)
    objectChoice.decision.plausibleOptions = objects
      .filter((other) => isPlausibleAlternative(other, object))
      .slice(0, MAX_LISTED_NAMES)
      .map(({ name }) => name);
  const assays = object.assays.toSorted((a, b) => Number(!a.matrix) - Number(!b.matrix));
  const assayChoice = chooseByName(
    file,
    "assay",
    assays.length > 0 ? assays : [{ name: "1" }],
    options.assay,
    "The usual one, or the first",
  );
  const choices = [objectChoice, assayChoice].filter(({ decision }) => decision.options.length > 1);
  const document: FormatResult = {
    name: file,
    format: `R ${object.className}`,
    size: countCells(object),
    decisions: choices.map(({ decision }) => decision),
    notes: [...objectChoice.notes, ...assayChoice.notes],
    sheet: object.frame && convertFrameToSheet(object.frame),
  };
  try {
    const table = convertObject(object, assayChoice.candidate, context);
    table.notes.push(...annotateFromSiblings(table, object.listSiblings(), !object.container));
    return { ...document, table, size: countTableCells(table) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const fixes = choices.flatMap(({ decision: { setting, options: names, value: chosenName } }) =>
      names.flatMap((value) => (value === chosenName ? [] : [{ label: `Take ${value}`, setting, value }])),
    );
    const inputError = createInputError(file, undefined, `${error.message}.`, fixes.slice(0, MAX_LISTED_NAMES));
    return { ...document, inputError: toErrorData(inputError) };
  }
}

/** A file of one factor or character vector labels another file's samples: by its names, or else by position. */
function readLabels(file: string, [value, ...otherValues]: RValue[]): FormatResult | undefined {
  const length = getLength(value);
  const isLabels = otherValues.length === 0 && length > 1 && length <= LIMITS.maxRows && !isQuantity(value);
  const labels = isLabels ? formatVector(value, length) : undefined;
  if (!labels) return undefined;
  const ids = formatNames(getAttribute(value, "names"), length);
  const document = { name: file, format: "R vector", size: 0 };
  if (!ids) return { ...document, classes: labels };
  const rows = [["sample", "class"], ...ids.map((id, index) => [id, labels[index]])];
  return { ...document, sheet: { rows, lines: rows.map((_, row) => row) } };
}

function createNoTableError(file: string, values: RValue[]): InputError {
  const classNames = [...new Set(values.map((value) => getClasses(value)[0] ?? ""))].filter(Boolean);
  const contents = classNames.length > 0 ? `, only objects of class ${formatNameList(classNames)}` : "";
  const cause = `it holds no expression table${contents}. Save a matrix, data frame, ExpressionSet, DGEList or SummarizedExperiment with saveRDS.`;
  return createInputError(file, undefined, cause);
}

/**
 * Reads an .rds or .RData file. Throws InputError if it is corrupt, truncated or past a limit; an intact file without
 * a usable table gives a document with an `inputError`.
 * @param options `object`, `assay` and `encoding` apply.
 * @returns Undefined if `file` is compressed with bzip2 or xz, and holds something other than R data.
 */
export async function readRFile(
  context: RReadContext,
  file: RFile,
  options: ReadOptions,
): Promise<FormatResult | undefined> {
  const compression = detectCompression(file.head);
  const [head, chunks] = compression
    ? await peekFirstChunk(rechunk(decompress(compression, file.chunks, file.size)))
    : [file.head, file.chunks];
  if (!isRSerialisation(head)) {
    // Ending the iteration releases the decompressor.
    for await (const _ of chunks) break;
    return undefined;
  }
  const { root, isWorkspace } = await parseRStream(context.core, chunks, options.encoding);
  const objects = findObjects(root, isWorkspace);
  try {
    if (objects.length > 0) return readObjects(file.name, objects, options, context);
    const values = isWorkspace ? listMembers(root).map(([, value]) => value) : [root];
    const labels = readLabels(file.name, values);
    if (labels) return labels;
    throw createNoTableError(file.name, values);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const size = objects.reduce((maxCount, object) => Math.max(maxCount, countCells(object)), 0);
    return { name: file.name, format: "R data", size, inputError: toErrorData(error) };
  }
}

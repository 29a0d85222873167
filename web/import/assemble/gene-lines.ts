// Finds the lines on a table's gene axis that are no genes: codes, clinical values, scores, controls and totals.

import { quoteText } from "../../common/text.ts";
import { ITEMS_PER_STEP, type Steps } from "../../common/time-slices.ts";
import type { Axis, Field, Table } from "../document.ts";
import { MAX_LOG_VALUE } from "../limits.ts";
import {
  couldBeSymbol,
  getNameShape,
  isAmbiguousSymbol,
  isCountSummaryRow,
  isRowFlagHeading,
  isSampleAnnotationHeading,
  isTotal,
} from "../names.ts";
import type { LineGuess } from "../plan.ts";
import { findEndpoints, getEndpointColumns } from "../setup/endpoints.ts";
import { computeLevels, indexValues } from "../setup/levels.ts";
import { computeFraction, getLineValues, listEndIndices, selectEvenIndices, selectEvenly, toField } from "./axes.ts";
import { isPlaceholderName, isSequence, type LineProfile, profileLine } from "./line-profile.ts";
import { findControlProbes } from "./panel.ts";

const REFERENCE_LINE_COUNT = 60;
const REFERENCE_NAME_COUNT = 600;
/** If more names than this are words, the features are named by words, as metabolites are. */
const MAX_WORD_NAME_COUNT = 12;
/** The search from an end of the table stops after this many consecutive genes. */
const MAX_EDGE_GENE_COUNT = 2;
/** In a table of more lines, upper-case names away from its ends are taken for symbols without a test. */
const MAX_TESTED_LINE_COUNT = 1000;
const MAX_CLASS_COUNT = 5;
const MAX_LEADING_COLUMN_COUNT = 20;
const MAX_CODE = 9;
const CODE_EVIDENCE = "It holds a few codes, and the genes do not";
/** In a clinical database of up to this many columns, codes may outnumber the genes and lie among them. */
const MAX_DATABASE_COLUMN_COUNT = 100;
/** A threshold is evidence only if at most one in this many orders of the samples would give one. */
const MIN_ORDER_COUNT = 100;

/** Several words in an identifier's style: "riskScore", "n_cells", "percent.mt". */
const isCompoundName = (name: string) =>
  /\p{Ll}{3}/u.test(name) && /\p{L}[_.]\p{L}|^\p{Ll}{2,}\p{Lu}\p{Ll}/u.test(name);

/** Whether `name` is written like a word, not like a symbol such as "Actb", "mTOR", "TNF-alpha" or "let-7a". */
const isWordName = (name: string, hasCapitalisedSymbols: boolean) =>
  /[a-z\xc0-\uffff]/.test(name) &&
  !/[\d-]|alpha|beta|gamma/i.test(name) &&
  (/^\p{Ll}{3}|^\p{Lo}|\p{Ll}{3} /u.test(name) ||
    isCompoundName(name) ||
    (!hasCapitalisedSymbols && /^\p{Lu}\p{Ll}{3}/u.test(name)));

const hasFewLevels = ({ levelCount, valueCount }: LineProfile) =>
  levelCount <= Math.min(Math.max(2, valueCount / 4), 5);

/** Whether a line holds only a few small integers, as a stage, a quartile or an indicator does. */
const isCodeLine = ({ decimalCount, levelCount, valueCount, min, max }: LineProfile) =>
  decimalCount === 0 && levelCount > 1 && 4 * levelCount <= valueCount && min >= -1 && max <= MAX_CODE;

/** Whether cut-offs on `values` reproduce the classes `levelIndices` exactly, and are unlikely to by chance. */
function isThreshold(values: number[], levelIndices: number[]): boolean {
  const ranges: { min: number; max: number; count: number }[] = [];
  let [valueCount, orderCount] = [0, 1];
  levelIndices.forEach((level, i) => {
    if (level < 0 || Number.isNaN(values[i])) return;
    const { min, max, count } = ranges[level] ?? { min: values[i], max: values[i], count: 0 };
    ranges[level] = { min: Math.min(min, values[i]), max: Math.max(max, values[i]), count: count + 1 };
    orderCount *= ++valueCount / (count + 1);
  });
  const sortedRanges = ranges.filter(Boolean).sort((a, b) => a.min - b.min);
  return (
    orderCount >= 2 * MIN_ORDER_COUNT && sortedRanges.every(({ min }, i) => i === 0 || min > sortedRanges[i - 1].max)
  );
}

/** Compares single lines with the typical genes of their table, in name, precision and scale. */
class GeneReference {
  private readonly shapes: string[];
  private readonly profiles: LineProfile[];
  /** The lines whose names are words, if the genes' names are not. */
  readonly wordIndices: Set<number>;

  constructor(
    private readonly ids: string[],
    getValues: (lineIndex: number) => number[],
    guesses: Map<number, LineGuess>,
  ) {
    const sampledIndices = selectEvenIndices(ids.length, REFERENCE_NAME_COUNT).filter((index) => !guesses.has(index));
    this.shapes = sampledIndices.map((index) => getNameShape(ids[index]));
    const hasCapitalisedSymbols = computeFraction(this.shapes, (shape) => /^Aa.*9/.test(shape)) > 0.1;
    const wordIndices: number[] = [];
    for (let i = 0; i < ids.length && wordIndices.length <= MAX_WORD_NAME_COUNT + ids.length / 50; i++)
      if (!guesses.has(i) && isWordName(ids[i], hasCapitalisedSymbols)) wordIndices.push(i);
    const unlistedCount = wordIndices.filter((index) => !isSampleAnnotationHeading(ids[index])).length;
    const areWordsRare =
      wordIndices.length <= MAX_WORD_NAME_COUNT + ids.length / 50 &&
      2 * unlistedCount < ids.length - guesses.size - wordIndices.length;
    this.wordIndices = new Set(areWordsRare ? wordIndices : []);
    const geneIndices = sampledIndices.filter((i) => !this.wordIndices.has(i) && !isSampleAnnotationHeading(ids[i]));
    this.profiles = selectEvenly(geneIndices.length > 2 ? geneIndices : sampledIndices, REFERENCE_LINE_COUNT)
      .map((index) => profileLine(getValues(index)))
      .filter(({ levelCount }) => levelCount > 1);
  }

  hasRareShape(lineIndex: number): boolean {
    const shape = getNameShape(this.ids[lineIndex]);
    return this.shapes.filter((other) => other === shape).length <= Math.max(2, this.shapes.length / 100);
  }

  /** Whether under a quarter of the genes satisfy `predicate`. */
  isRare(predicate: (profile: LineProfile) => boolean): boolean {
    return this.profiles.length > 0 && computeFraction(this.profiles, predicate) < 0.25;
  }

  /** Whether no gene but the line itself satisfies `predicate`. */
  private isUnique(line: LineProfile, predicate: (profile: LineProfile) => boolean): boolean {
    const others = this.profiles.filter(({ mean }) => mean !== line.mean);
    return others.length >= 4 && !others.some(predicate);
  }

  /** With a fixed number of significant digits, the number of decimals only reflects the magnitude. */
  hasOtherPrecision(line: LineProfile): boolean {
    const { decimalCount, digitCount, levelCount } = line;
    const isClose = (gene: LineProfile) =>
      gene.decimalCount === decimalCount || (gene.decimalCount > 0 && gene.decimalCount === decimalCount - 1);
    return (
      levelCount > 4 &&
      this.isUnique(line, isClose) &&
      this.isRare((gene) => gene.digitCount === digitCount && gene.decimalCount > 0)
    );
  }

  /** Magnitude is evidence only on a log-like scale, where the genes' means are within one order of magnitude. */
  hasOtherScale(line: LineProfile): boolean {
    if (line.min < 0 && this.isUnique(line, ({ min }) => min < line.standardDeviation)) return true;
    const means = this.profiles.map(({ mean }) => mean).filter((mean) => mean !== line.mean);
    const [minMean, maxMean] = [Math.min(...means), Math.max(...means)];
    if (means.length < 8 || minMean <= 0 || maxMean > Math.min(8 * minMean, MAX_LOG_VALUE)) return false;
    const hasOutlyingMax = line.max > MAX_LOG_VALUE / 2 && this.isUnique(line, ({ max }) => 2 * max > line.max);
    return line.mean < minMean / 3 || line.mean > 3 * maxMean || hasOutlyingMax;
  }
}

/** What is known of the samples, against which a line is tested. */
export interface SampleContext {
  /** The indices of the lines on the sample axis that are samples. */
  sampleIndices: number[];
  /** The columns of the table and of its sheets, with one value for each of those samples. */
  fields: Field[];
}

/** Finds the lines that the table itself marks as no measurement. */
function findMarkedLines(axis: Axis): Map<number, LineGuess> {
  const guesses = new Map<number, LineGuess>();
  const omit = (lineIndex: number, evidence: string) => guesses.set(lineIndex, { role: "left out", evidence });
  for (const { name, values } of axis.fields.filter((field) => isRowFlagHeading(field.name))) {
    values.forEach((mark, i) => {
      if (/^(\+|true|yes)$/i.test(mark)) omit(i, `It is marked under ${quoteText(name)}`);
    });
  }
  for (const lineIndex of findControlProbes(axis)) omit(lineIndex, "It is a control probe");
  axis.ids.forEach((id, i) => {
    if (isCountSummaryRow(id) || (Math.min(i, axis.ids.length - 1 - i) < 4 && isTotal(id)))
      omit(i, "It summarises other rows");
  });
  return guesses;
}

/** Returns how many columns of numbers stand before the last column of text at the left of a wide table. */
function countLeadingColumns({ offsets }: Table): number {
  const index = offsets.findLastIndex((offset, i) => i > 0 && offset > offsets[i - 1] + 1);
  return index <= Math.min(MAX_LEADING_COLUMN_COUNT, offsets.length / 10) ? Math.max(index, 0) : 0;
}

/** Returns the guessed role, by line index, of each line on the gene axis `axis` that is not plainly a gene. */
export function* guessGeneLines(
  table: Table,
  axis: Axis,
  { sampleIndices, fields }: SampleContext,
): Steps<Map<number, LineGuess>> {
  const guesses = findMarkedLines(axis);
  yield;
  if (table.hasDeclaredAnnotations || axis.hasGeneratedIds) return guesses;
  const { ids } = axis;
  const getValues = (lineIndex: number) => {
    const values = getLineValues(table, axis, lineIndex);
    return sampleIndices.map((sampleIndex) => values[sampleIndex]);
  };
  if (axis === table.columns && fields.length > 0 && ids.length <= MAX_DATABASE_COLUMN_COUNT) {
    const profiles = ids.map((_, index) => profileLine(getValues(index)));
    const measurements = profiles.filter((line) => line.levelCount > 1 && !isCodeLine(line));
    if (computeFraction(measurements, ({ decimalCount }) => decimalCount > 0) > 0.5)
      for (const [index, line] of profiles.entries())
        if (isCodeLine(line)) guesses.set(index, { role: "annotation", evidence: CODE_EVIDENCE });
  }
  const reference = new GeneReference(ids, getValues, guesses);
  yield;
  const fieldNames = new Set(fields.map(({ name }) => name));
  const isListed = (name: string) => fieldNames.has(name) || (!/\d\d/.test(name) && isSampleAnnotationHeading(name));
  const hasOddName = (index: number) =>
    reference.wordIndices.has(index) || (isListed(ids[index]) && !isAmbiguousSymbol(ids[index]));

  // The class and the status may themselves be lines of numbers.
  const oddIndices = listEndIndices(ids.length, MAX_WORD_NAME_COUNT).filter(hasOddName);
  const lineFields = oddIndices.map((index) => toField(ids[index], getValues(index)));
  const allFields = [...fields, ...lineFields];
  const endpointNames = new Set(lineFields.length > 0 ? findEndpoints(allFields).flatMap(getEndpointColumns) : []);
  const classifications = allFields
    .filter(({ values }) => indexValues(values).distinctValues.length <= 2 * MAX_CLASS_COUNT)
    .map(({ name, values }) => ({ name, ...computeLevels(values) }))
    .filter(({ names }) => names.length <= MAX_CLASS_COUNT);

  /** `isAtEdge`: at most one gene in a row lies between the line and an end of the table. */
  const guessLine = (index: number, isAtEdge: boolean): LineGuess | undefined => {
    const [name, values] = [ids[index], getValues(index)];
    const line = profileLine(values);
    const [isNamed, isRareShape, isOddName] = [isListed(name), reference.hasRareShape(index), hasOddName(index)];
    const annotate = (evidence: string): LineGuess => ({ role: "annotation", evidence });
    if (isPlaceholderName(name)) return annotate("It has no heading");
    if ((isNamed || isRareShape) && isSequence(values)) return annotate("It is a running number");
    if (line.valueCount === 0 && isOddName && isAtEdge) return annotate("It holds no value");
    if (endpointNames.has(name)) return annotate("It is a survival time or status");

    const isPlainName = isNamed || isOddName || (isRareShape && /[a-z]{2}/.test(name) && !/\d{2}/.test(name));
    if (
      isPlainName &&
      line.decimalCount === 0 &&
      line.levelCount > 1 &&
      (isAtEdge || (isNamed && !couldBeSymbol(name)))
    ) {
      if (reference.isRare(({ decimalCount }) => decimalCount === 0))
        return annotate("It holds whole numbers, and the genes do not");
      if (hasFewLevels(line) && reference.isRare(hasFewLevels)) return annotate(CODE_EVIDENCE);
    }
    if (isAtEdge && isNamed && !couldBeSymbol(name)) return annotate("Its name, and its position beside the genes");

    // A strong marker may be far from the other genes, so its scale counts only if it is not numbered like them.
    const hasOtherScale = (isRareShape || !/\d/.test(name)) && reference.hasOtherScale(line);
    const difference = reference.hasOtherPrecision(line) ? "precision" : hasOtherScale && "scale";
    if (isAtEdge && isOddName && difference) return annotate(`Its name and ${difference} are unlike the genes'`);
    const classification = classifications.find(
      (column) => column.name !== name && isThreshold(values, column.levelIndices),
    );
    if (classification) {
      const evidence = `A cut-off on it gives ${quoteText(classification.name)} exactly`;
      if (difference || isOddName)
        return { ...annotate(`${evidence}, and its ${difference || "name"} is unlike the genes'`), isDoubtful: true };
      if (isAtEdge && (isNamed || (isRareShape && ids.length > REFERENCE_LINE_COUNT / 3)))
        return { role: "expression", evidence: `${evidence}, but it resembles the genes`, isDoubtful: true };
    }
    const isCompound = isAtEdge && reference.wordIndices.has(index) && isCompoundName(name);
    return isCompound ? annotate("Its name, and its position beside the genes") : undefined;
  };
  const testLine = (index: number, isAtEdge: boolean) => {
    const guess = guesses.get(index) ?? guessLine(index, isAtEdge);
    if (guess) guesses.set(index, guess);
    return guess !== undefined && guess.role !== "expression";
  };

  for (const step of [1, -1]) {
    let [undecidedIndices, geneCount]: [number[], number] = [[], 0];
    for (let i = step > 0 ? 0 : ids.length - 1; i in ids && geneCount < MAX_EDGE_GENE_COUNT; i += step) {
      if (testLine(i, true)) {
        for (const index of undecidedIndices)
          guesses.set(index, { role: "annotation", evidence: "Its name, and its position among annotations" });
        [undecidedIndices, geneCount] = [[], 0];
      } else if (geneCount === 0 && reference.wordIndices.has(i) && guesses.get(i - step)?.role === "annotation")
        guesses.set(i, {
          role: "annotation",
          evidence: "Its name is unlike the genes', and it adjoins annotations",
          isDoubtful: true,
        });
      else if (geneCount === 0 && hasOddName(i)) undecidedIndices.push(i);
      else geneCount++;
    }
  }
  for (let i = axis === table.columns ? countLeadingColumns(table) - 1 : -1; i >= 0; i--)
    if (!guesses.has(i))
      guesses.set(i, { role: "annotation", evidence: "It stands before a column of text", isDoubtful: true });
  // Genes with word-like names are common enough in a whole genome that some would be perfect markers.
  const isFewWords = reference.wordIndices.size <= MAX_WORD_NAME_COUNT;
  for (let i = 0; i < ids.length; i++) {
    if (i % ITEMS_PER_STEP === 0) yield;
    if (ids.length > MAX_TESTED_LINE_COUNT && /^[A-Z\d-]+$/.test(ids[i]) && !fieldNames.has(ids[i])) continue;
    if (isListed(ids[i]) || (isFewWords && reference.wordIndices.has(i))) testLine(i, false);
  }
  return guesses;
}

// A long table: one row for each measurement of a gene in a sample. pivot.ts makes a matrix of the measurements.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Field, Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { isGeneHeading, isSampleHeading, normaliseName } from "../names.ts";
import { createDecision } from "../plan.ts";
import type { Row } from "../read/grid.ts";
import { TARGET_SOURCES } from "../read/options.ts";
import { checkRaggedRows, createNonNumericError, describeNonNumeric, getColumnName, isRagged } from "./create-table.ts";
import {
  concatenateFactors,
  countPairs,
  createConstantFactor,
  createFactor,
  crossFactors,
  describeLevels,
  type Factor,
  fillDown,
  isConstantWithin,
  mapLevels,
  selectRows,
} from "./factor.ts";
import { findColumns, getExclusion, isExcluded, listColumns, type Mapping } from "./mapping.ts";
import { chooseMeasure, describeMeasure, getMeasureScale, isMeasureHeading } from "./measures.ts";
import { matchesPattern, type Profile, WELL } from "./profiles.ts";
import { decideZeros, isUndetectedCode, MAX_CYCLE, UNDETECTED_WORD } from "./undetected.ts";

const MAX_GUESSED_COLUMNS = 40;
const MAX_UNNAMED_MEASURES = 3;
const SAMPLED_ROW_COUNT = 1000;
const MAX_TECHNICAL_REPLICATES = 4;
const DESIGN_HEADING =
  "treatment|condition|group|genotype|tissue|cell (line|type)|time ?(point)?|day|dose|bio.* ?rep.*";

/** The value of a target that was not detected, until the last cycle is known. */
export const UNDETECTED_SENTINEL = Number.POSITIVE_INFINITY;

export interface Measurements {
  profile?: Profile;
  samples: Factor;
  genes: Factor;
  /** One value for each row; several arrays if replicates stand side by side. */
  values: Float64Array[];
  measure: string;
  scale: Table["scale"];
  /** One value for each level of `samples` or of `genes`. */
  sampleFields: Field[];
  geneFields: Field[];
  controlSamples: string[];
  housekeeping: string[];
  /** Rows that were left out because they are flagged, or lack a sample or a gene. */
  flaggedCount: number;
  unnamedCount: number;
}

/** Returns `measurements` with its arrays of values one below the other, each under its own of `blockGenes`. */
const stackBlocks = (measurements: Measurements, blockGenes: Factor[]): Measurements => ({
  ...measurements,
  genes: concatenateFactors(blockGenes),
  samples: concatenateFactors(blockGenes.map(() => measurements.samples)),
  values: [Float64Array.from(measurements.values.flatMap((values) => [...values]))],
  geneFields: [],
});

const selectValues = (values: Float64Array, rowIndices?: Uint32Array) =>
  rowIndices ? Float64Array.from(rowIndices, (row) => values[row]) : values;

const isAssayHeading = (name: string) =>
  isGeneHeading(name) ||
  /^(assay|detector|analyte|protein|metabolite|variable|gen|gène|primers?|marker|compound|cytokine)( name| id)?$/.test(
    normaliseName(name),
  );

/**
 * Returns the factors of genes and of samples: each recurs, and together they fill over half of a matrix.
 * @param hasMeasure Whether a heading names a measure, which is evidence enough to allow replicates without headings.
 */
function findKeys(
  factors: Factor[],
  isText: (factor: Factor) => boolean,
  hasMeasure: boolean,
): [genes: Factor, samples: Factor] | undefined {
  const rowCount = factors[0].codes.length;
  const recurring = factors
    .filter(({ levels }) => levels.length > 1 && 2 * levels.length <= rowCount)
    .sort((a, b) => b.levels.length - a.levels.length);
  const isDense = (a: Factor, b: Factor) => {
    const cellCount = a.levels.length * b.levels.length;
    return a !== b && cellCount < 2 * rowCount && cellCount < 2 * countPairs(a, b);
  };
  const samples = recurring.find(({ name }) => isSampleHeading(name));
  const geneCandidates = recurring.filter(({ name }) => isAssayHeading(name));
  // "Probe" is German for a sample, and then crossed with the genes.
  const isGermanSample = (factor: Factor) =>
    !samples && /^probe$/i.test(factor.name) && geneCandidates.some((other) => isDense(factor, other));
  const genes = geneCandidates.find((factor) => !isGermanSample(factor));
  if (genes && samples) return isDense(genes, samples) ? [genes, samples] : undefined;

  const textFactors = recurring.filter(isText);
  // A column of unique names would be the samples or genes of a wide table.
  const hasRowIds = factors.some(
    (factor) => isText(factor) && 2 * factor.levels.length > rowCount && !matchesPattern(WELL, factor.name),
  );
  const isCrossed = (a: Factor, b: Factor) => {
    if (!isDense(a, b) || b.levels.length <= 3) return false;
    const pairCount = countPairs(a, b);
    if (pairCount === rowCount && a.levels.length > 3) return true;
    const hasNamedGenes =
      genes !== undefined || (hasMeasure && [a, b].every(({ name }) => !matchesPattern(DESIGN_HEADING, name)));
    return (
      hasNamedGenes &&
      !hasRowIds &&
      pairCount * MAX_TECHNICAL_REPLICATES >= rowCount &&
      (hasMeasure || pairCount > 0.9 * a.levels.length * b.levels.length)
    );
  };
  const countAnnotations = (key: Factor) => textFactors.filter(({ codes }) => isConstantWithin(key, codes)).length;
  for (const a of genes ? [genes] : textFactors.filter((factor) => factor !== samples)) {
    const b = (samples ? [samples] : textFactors).find((factor) => isCrossed(a, factor));
    if (b) return genes || samples || countAnnotations(a) <= countAnnotations(b) ? [a, b] : [b, a];
  }
}

export class LongTableReader {
  private readonly valuesByColumn = new Map<number, Float64Array>();
  private readonly factors = new Map<number, Factor>();
  private numericColumns?: number[];
  private hasFilledDown = false;

  constructor(private readonly mapping: Mapping) {}

  /** Decides whether the region is a long table. If so, it gives the columns of genes, samples and values their roles. */
  detectLayout(): boolean {
    const { grid, region, header, roles, profile, decisions } = this.mapping;
    const { layout } = grid.options;
    if (region.start === region.end) return false;
    const descriptor = { setting: "layout", label: "Layout", file: grid.name, options: ["wide", "long"] } as const;
    const hasKeys = roles.includes("gene") && roles.includes("sample");
    if (layout) decisions.push(createDecision(descriptor, layout, () => [layout, ""]));
    if (layout === "wide" || (profile && !layout && !hasKeys)) return layout !== "wide" && profile?.layout === "long";
    if (!hasKeys && !layout && roles.some((role) => role === "id" || role === "gene" || role === "sample"))
      return false;
    if (!layout && !hasKeys && (header.length < 3 || header.length > MAX_GUESSED_COLUMNS)) return false;

    const originalRoles = [...roles];
    const hasAllKeys =
      hasKeys || (layout && (profile?.layout || (roles.includes("sample") && roles.includes("value"))));
    if (!(hasAllKeys || this.guessKeys()) || !(roles.includes("value") || this.guessValues())) {
      roles.splice(0, roles.length, ...originalRoles);
      if (!layout && !hasKeys) return false;
      const cause =
        "a long table needs a column of genes, one of samples and one of values. Set the roles of its columns.";
      throw createInputError(grid.name, undefined, cause, [
        { label: "Read it as a wide table", setting: "layout", value: "wide" },
      ]);
    }
    const [gene, sample] = (["gene", "sample"] as const).map((role) => quoteText(header[roles.indexOf(role)] ?? role));
    if (!layout && !hasKeys)
      decisions.push(createDecision(descriptor, layout, () => ["long", `Each row pairs a ${gene} with a ${sample}`]));
    return true;
  }

  /** Reads the rows; undefined if none is left. `detectLayout` must have returned true. */
  read(): Measurements | undefined {
    const { roles, profile, notes } = this.mapping;
    const { columns, measure } = this.selectMeasure();
    let { genes, samples } = this.readKeys();
    const { isDropped, ...dropped } = this.dropRows(genes, samples, this.getValues(columns[0]));
    if (!isDropped.includes(0)) return undefined;
    const rowIndices = isDropped.includes(1)
      ? new Uint32Array(isDropped.length).map((_, row) => row).filter((row) => !isDropped[row])
      : undefined;
    const housekeeping = this.findHousekeeping(genes);
    [genes, samples] = [selectRows(genes, rowIndices), selectRows(samples, rowIndices)];
    if (!roles.includes("gene")) ({ genes, samples } = this.splitTargets(genes, samples));
    const { values, scale } = this.readValues(columns, measure, isDropped);
    const blockGenes = this.readBlockGenes(columns.length).map((factor) => selectRows(factor, rowIndices));
    const annotations = this.readAnnotations([genes, samples], rowIndices);
    samples = this.splitSamples(samples, genes, annotations);

    const describeKey = (key: Factor) => annotations.flatMap((annotation) => describeLevels(key, annotation) ?? []);
    const sampleAnnotations = describeKey(samples);
    for (const { field, conflicts } of sampleAnnotations.filter((annotation) => annotation.conflicts.length > 0)) {
      const text = `The rows of ${formatNameList(conflicts, 3)} disagree in ${quoteText(field.name)}, so it is unknown there.`;
      notes.push({ isWarning: true, text });
    }
    notes.push({ text: `Each row is one measurement of a ${quoteText(genes.name)} in a ${quoteText(samples.name)}.` });
    const measurements = {
      ...dropped,
      profile,
      samples,
      genes,
      values: values.map((allValues) => selectValues(allValues, rowIndices)),
      measure,
      scale,
      sampleFields: sampleAnnotations.map(({ field }) => field),
      geneFields: describeKey(genes).map(({ field }) => field),
      housekeeping,
    };
    return blockGenes.length > 1 ? stackBlocks(measurements, blockGenes) : measurements;
  }

  /** Returns the gene column of each of `blockCount` blocks that stand side by side; none unless each has its own. */
  private readBlockGenes(blockCount: number): Factor[] {
    const { header, roles } = this.mapping;
    const columns = [...header.keys()].filter((column) => header[column] === header[roles.indexOf("gene")]);
    if (columns.length !== blockCount) return [];
    for (const column of columns.slice(1)) roles[column] = "ignore";
    return columns.map((column) => this.getFactor(column));
  }

  /** Marks the rows of controls, and those that are flagged, unnamed or ragged. */
  private dropRows(genes: Factor, samples: Factor, values: Float64Array) {
    const { grid, region, roles, profile, notes } = this.mapping;
    const isDropped = new Uint8Array(values.length);
    const dropLevels = (factor: Factor, testLevel: (level: string) => boolean, testRow?: (row: number) => boolean) => {
      const [isMatch, rows] = [factor.levels.map(testLevel), [] as number[]];
      for (let row = isMatch.includes(true) ? 0 : values.length; row < values.length; row++)
        if (isMatch[factor.codes[row]] && !isDropped[row] && (testRow?.(row) ?? true)) rows.push(row);
      for (const row of rows) isDropped[row] = 1;
      return rows;
    };
    const hasValue = (row: number) => !Number.isNaN(values[row]);
    const getLevel = ({ levels, codes }: Factor, row: number) => levels[codes[row]];
    const controlSamples = new Set<string>();
    let flaggedCount = 0;
    for (const column of listColumns(this.mapping, "flag")) {
      const [flags, exclusion] = [this.getFactor(column), getExclusion(this.mapping, column)];
      const isAffected = (row: number) => exclusion.reason !== "failed" || !isUndetectedCode(values[row]);
      const rows = dropLevels(flags, (text) => isExcluded(exclusion, text), isAffected);
      if (exclusion.reason !== "control") flaggedCount += rows.length;
      else for (const row of rows) controlSamples.add(getLevel(samples, row) || getLevel(flags, row));
    }
    for (const row of dropLevels(samples, (name) => matchesPattern(profile?.controls, name)))
      controlSamples.add(getLevel(samples, row));
    const unnamedCount = [samples, genes]
      .flatMap((key) => dropLevels(key, (name) => name === ""))
      .filter(hasValue).length;
    // Files that were concatenated repeat their header.
    dropLevels(
      samples,
      (name) => name === samples.name,
      (row) => !hasValue(row),
    );

    // LightCycler numbers the wells that were given no name. Beside named wells, those without a value are empty.
    const hasDefaultName = (row: number) => getLevel(samples, row) === `Sample ${row + 1}`;
    const isNumbered = !roles.includes("gene") && values.some((_, row) => hasDefaultName(row));
    if (isNumbered && values.some((_, row) => !hasDefaultName(row)))
      dropLevels(samples, Boolean, (row) => hasDefaultName(row) && !hasValue(row));
    if (
      matchesPattern(WELL, samples.name) ||
      (isNumbered && isDropped.every((flag, row) => flag || hasDefaultName(row)))
    )
      notes.push({
        isWarning: true,
        text: `The wells of ${grid.name} have no sample names, so each well is one sample.`,
      });

    const isKeptRagged = (row: Row) => isRagged(grid, row, region.width) && !isDropped[row.index - region.start];
    const raggedRows = profile ? [] : grid.listIrregularRows(region, region.width).filter(isKeptRagged);
    notes.push(...checkRaggedRows(grid, raggedRows, region.width));
    if (grid.options.raggedRows === "skip") for (const row of raggedRows) isDropped[row.index - region.start] = 1;
    return { isDropped, controlSamples: [...controlSamples], flaggedCount, unnamedCount };
  }

  /** Returns the remaining columns in the rows `rowIndices`, except for numbers that vary within all of `keys`. */
  private readAnnotations(keys: Factor[], rowIndices?: Uint32Array): Factor[] {
    const { header, roles } = this.mapping;
    return [...roles.keys()].flatMap((column) => {
      if ((roles[column] ?? "annotation") !== "annotation") return [];
      const values = this.listNumericColumns().includes(column) && selectValues(this.getValues(column), rowIndices);
      const isMeasure =
        values &&
        keys.every((key) => !isConstantWithin(key, values)) &&
        !matchesPattern(DESIGN_HEADING, header[column] ?? "");
      const factors = isMeasure ? [] : [selectRows(this.getFactor(column), rowIndices)];
      roles[column] = isMeasure ? "ignore" : "annotation";
      this.valuesByColumn.delete(column);
      return factors;
    });
  }

  private getValues(column: number): Float64Array {
    const values = this.valuesByColumn.get(column) ?? this.mapping.grid.readValues(this.mapping.region, column);
    this.valuesByColumn.set(column, values);
    return values;
  }

  private getFactor(column: number): Factor {
    const { grid, region, header, roles } = this.mapping;
    const cachedFactor = this.factors.get(column);
    if (cachedFactor) return cachedFactor;
    const rawFactor = createFactor(getColumnName(header, column), grid, region, column);
    const isForced = this.hasFilledDown && matchesPattern(DESIGN_HEADING, rawFactor.name);
    const factor =
      grid.options.profile === "none" || roles[column] === "flag" ? rawFactor : fillDown(rawFactor, isForced);
    this.hasFilledDown ||= factor !== rawFactor;
    this.factors.set(column, factor);
    return factor;
  }

  /** Returns the columns without a role that hold mainly numbers, judging by a sample of the rows. */
  private listNumericColumns(): number[] {
    const { grid, region } = this.mapping;
    if (this.numericColumns) return this.numericColumns;
    const rows = grid.sampleRows(region, SAMPLED_ROW_COUNT);
    const wordCounts = new Uint32Array(region.width);
    for (const row of rows)
      row.forEachWord((column) => UNDETECTED_WORD.test(row.getText(column)) || wordCounts[column]++);
    this.numericColumns = [...listColumns(this.mapping, undefined), ...listColumns(this.mapping, "value")].filter(
      (column) => rows.filter((row) => !Number.isNaN(row.getValue(column))).length > wordCounts[column],
    );
    return this.numericColumns;
  }

  private guessKeys(): boolean {
    const { grid, header, roles } = this.mapping;
    const numericColumns = this.listNumericColumns();
    const hasMeasure = numericColumns.some(
      (column) => isMeasureHeading(header[column] ?? "") || getMeasureScale(header[column] ?? "") !== undefined,
    );
    if (!grid.options.layout && !hasMeasure && numericColumns.length > MAX_UNNAMED_MEASURES) return false;
    const isKeyHeading = (name = "") => isAssayHeading(name) || isSampleHeading(name);
    const columns = [...roles.keys()].filter(
      (column) =>
        !/value|ignore|flag|annotation/.test(roles[column] ?? "") &&
        (!numericColumns.includes(column) || isKeyHeading(header[column])),
    );
    const factors = columns.length > 1 ? columns.map((column) => this.getFactor(column)) : [];
    const getColumnIndex = (factor: Factor) => columns[factors.indexOf(factor)];
    const keys =
      factors.length > 0 && findKeys(factors, (factor) => !numericColumns.includes(getColumnIndex(factor)), hasMeasure);
    if (keys) [roles[getColumnIndex(keys[0])], roles[getColumnIndex(keys[1])]] = ["gene", "sample"];
    return Boolean(keys);
  }

  /** Chooses the value column among the numeric ones that vary within both a gene and a sample. */
  private guessValues(): boolean {
    const { grid, header, roles } = this.mapping;
    const { genes, samples } = this.readKeys();
    const isVarying = (column: number) =>
      [genes, samples].every((key) => !isConstantWithin(key, this.getValues(column)));
    const columns = this.listNumericColumns().filter((column) => !roles[column] && isVarying(column));
    if (columns.length === 0) return false;
    const names = columns.map((column) => getColumnName(header, column));
    const measure = chooseMeasure(grid.name, names, grid.options.measure);
    roles[columns[names.indexOf(measure.value)]] = "value";
    this.mapping.decisions.push(measure);
    this.mapping.notes.push(...describeMeasure(measure));
    return true;
  }

  /** Returns the value columns. The option `measure` can replace a profile's. */
  private selectMeasure(): { columns: number[]; measure: string } {
    const { grid, header, roles, profile, decisions } = this.mapping;
    let columns = listColumns(this.mapping, "value");
    if (columns.length === 0)
      throw createInputError(grid.name, undefined, "its column of values is empty.", [
        { label: "Read it as a plain table", setting: "profile", value: "none" },
      ]);
    const names = [getColumnName(header, columns[0])];
    if (!profile || columns.length > 1 || /value/.test(grid.options.columnRoles ?? ""))
      return { columns, measure: names[0] };
    const isRequested = (name: string) => normaliseName(name) === normaliseName(grid.options.measure ?? names[0]);
    names.push(
      ...findColumns(this.mapping, profile.alternatives).map((column) => header[column]),
      ...header.filter(isRequested),
    );
    const options = [...new Set(names)];
    if (!options.some(isRequested)) chooseMeasure(grid.name, options, grid.options.measure);
    const descriptor = { setting: "measure", label: "Measure", options } as const;
    const measure = createDecision(descriptor, grid.options.measure && options.find(isRequested), () => [
      names[0],
      "The export profile",
    ]);
    decisions.push(measure);
    roles[columns[0]] = "ignore";
    columns = [measure.value === names[0] ? columns[0] : header.indexOf(measure.value)];
    roles[columns[0]] = "value";
    return { columns, measure: measure.value };
  }

  /** Several columns with one role are crossed. Without a column, the file's name stands for the gene or the sample. */
  private readKeys(): { genes: Factor; samples: Factor } {
    const { grid, region } = this.mapping;
    const rowCount = region.end - region.start;
    const fileName = /\[(.+)\]$/.exec(grid.name)?.[1] ?? grid.name.replace(/^.*\/|(\.\w{1,4})?(\.gz)?$/g, "");
    const readKey = (role: "gene" | "sample") => {
      const factors = listColumns(this.mapping, role).map((column) => this.getFactor(column));
      return factors.length > 0 ? factors.reduce(crossFactors) : createConstantFactor(role, fileName, rowCount);
    };
    const [genes, samples] = [readKey("gene"), readKey("sample")];
    // A plate with a gene in each well, and no sample names, is an array for one sample.
    const isArray =
      matchesPattern(WELL, samples.name) &&
      genes.levels.length > 1 &&
      genes.levels.length * MAX_TECHNICAL_REPLICATES >= rowCount;
    return { genes, samples: isArray ? createConstantFactor("sample", fileName, rowCount) : samples };
  }

  /** Without a column of genes, a word of the wells' names may be the target. Asks if the names allow it. */
  private splitTargets(genes: Factor, names: Factor): { genes: Factor; samples: Factor } {
    const { grid, decisions } = this.mapping;
    const split = (pattern: RegExp) => ({
      genes: { ...mapLevels(names, (name) => pattern.exec(name)?.groups?.gene ?? name), name: "gene" },
      samples: mapLevels(names, (name) => pattern.exec(name)?.groups?.sample ?? name),
    });
    const keysBySource = {
      file: { genes, samples: names },
      "first-word": split(/^(?<gene>[^\s_]+)[\s_]+(?<sample>.+)$/),
      "last-word": split(/^(?<sample>.+?)[\s_]+(?<gene>[^\s_]+)$/),
    };
    const sources = TARGET_SOURCES.filter((source) => {
      const [geneNames, sampleNames] = [keysBySource[source].genes.levels, keysBySource[source].samples.levels];
      const isCrossed =
        Math.min(geneNames.length, sampleNames.length) > 1 &&
        geneNames.length * sampleNames.length <= 1.25 * names.levels.length;
      return source === "file" || (isCrossed && !geneNames.every((name) => /^(r|rep)?[\d.]+$/i.test(name)));
    });
    const descriptor = {
      setting: "targets",
      label: "Targets are named by",
      file: grid.name,
      options: sources,
    } as const;
    const decision = createDecision(descriptor, grid.options.targets, () => {
      if (sources.length === 1) return ["file", "It has no column of targets"];
      const fixes = sources.toReversed().map((value) => {
        const label =
          value === "file" ? "One target in this file" : formatNameList(keysBySource[value].genes.levels, 3);
        return { label, setting: "targets" as const, value, file: undefined };
      });
      const cause = `it has no column of targets, but names such as ${quoteText(names.levels[0])} may include them. Which are the targets?`;
      throw createInputError(grid.name, undefined, cause, fixes);
    });
    decisions.push(decision);
    return keysBySource[decision.value];
  }

  /** One name under several treatments or times is several samples, which must not be averaged. */
  private splitSamples(samples: Factor, genes: Factor, annotations: Factor[]): Factor {
    if (this.mapping.grid.options.profile === "none") return samples;
    return annotations.reduce((key, annotation) => {
      const hasRepeats = key.codes.length >= 1.5 * key.levels.length * genes.levels.length;
      if (!hasRepeats || !matchesPattern(DESIGN_HEADING, annotation.name) || describeLevels(key, annotation))
        return key;
      const spellings = new Map(annotation.levels.map((level) => [level.toLowerCase(), level]));
      const crossed = crossFactors(
        key,
        mapLevels(annotation, (level) => spellings.get(level.toLowerCase()) ?? level),
      );
      if (crossed.levels.length < 1.5 * key.levels.length || isConstantWithin(genes, annotation.codes)) return key;
      this.mapping.notes.push({
        text: `Samples are named by ${quoteText(key.name)} together with ${quoteText(annotation.name)}.`,
      });
      return crossed;
    }, samples);
  }

  /** Returns the values of `columns` with each code for "not detected" as `UNDETECTED_SENTINEL`, and their scale. */
  private readValues(columns: number[], measure: string, isDropped: Uint8Array) {
    const { grid, region, header, profile } = this.mapping;
    const isProfileMeasure = profile?.value?.some((pattern) => matchesPattern(pattern, measure));
    let scale = isProfileMeasure
      ? profile?.scale
      : (getMeasureScale(measure) ?? (profile?.scale === "ct" ? undefined : profile?.scale));
    const isRawCycle = scale === "ct" && !/^(d|δ)/i.test(measure) && grid.options.profile !== "none";
    const valueLists = columns.map((column) => this.getValues(column));
    const hasZeroCycles =
      isRawCycle && valueLists.some((values) => values.some((value, row) => value === 0 && !isDropped[row]));
    const zeros = decideZeros(this.mapping, hasZeroCycles, profile?.defaults?.zeros);
    const isBlankUndetected = isRawCycle && profile?.isBlankUndetected;
    const words: string[] = [];
    valueLists.forEach((values, i) => {
      const wordRows = grid.listWordRows(region, columns[i]).filter((row) => !isDropped[row.index - region.start]);
      const canBeCycles = wordRows.length > 0 && (scale === "ct" || !values.some((value) => value > MAX_CYCLE));
      for (const row of wordRows) {
        const text = row.getText(columns[i]);
        if (canBeCycles && UNDETECTED_WORD.test(text))
          [values[row.index - region.start], scale] = [UNDETECTED_SENTINEL, "ct"];
        else if (grid.options.nonNumeric) words.push(text);
        else throw createNonNumericError(grid, header, row, columns[i]);
      }
      for (let row = 0; row < values.length && (isRawCycle || zeros !== "values"); row++) {
        const value = values[row];
        if (value === 0 && zeros !== "values") values[row] = zeros === "missing" ? Number.NaN : UNDETECTED_SENTINEL;
        else if (isRawCycle && (isUndetectedCode(value) || (isBlankUndetected && Number.isNaN(value))))
          values[row] = UNDETECTED_SENTINEL;
      }
    });
    this.mapping.notes.push(...describeNonNumeric(words));
    return { values: valueLists, scale: zeros === "undetected" ? "ct" : scale } as const;
  }

  /** Returns the targets that a column or an "Endogenous Control" line declares as housekeeping genes. */
  private findHousekeeping(genes: Factor): string[] {
    const { grid, profile } = this.mapping;
    if (!profile?.housekeeping) return [];
    const { heading, value } = profile.housekeeping;
    const markedGenes = findColumns(this.mapping, heading).flatMap((column) => {
      const marks = describeLevels(genes, this.getFactor(column))?.field.values ?? [];
      return genes.levels.filter((_, gene) => matchesPattern(value, marks[gene] ?? ""));
    });
    const line = grid.findRow(grid, (row) => /^[#* ]*endogenous control/i.test(row.getText(0)));
    const listedGenes =
      line
        ?.listTrimmedTexts()
        .join(",")
        .split(/\s*[,;:=]\s*/)
        .slice(1) ?? [];
    return [...markedGenes, ...listedGenes];
  }
}

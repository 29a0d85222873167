// Makes one table of the measurements of one or more long tables, such as the plates of a qPCR study.

import { formatCount, formatNameList } from "../../common/text.ts";
import { SOURCE_COLUMN } from "../assemble/axes.ts";
import { createSampleTable, type Document, type Field, type Note, type Table } from "../document.ts";
import { createInputError, toErrorData } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { type Factor, internLevel } from "./factor.ts";
import { type Measurements, UNDETECTED_SENTINEL } from "./long.ts";
import { matchesPattern } from "./profiles.ts";
import { describeUndetected, findLastCycle } from "./undetected.ts";
import { describeControls, renameSymbolField } from "./wide.ts";

export type LongDocument = Document & { measurements: Measurements };

/** Returns the union of the levels of `keys`, where each key's levels lie in it, and the fields that are consistent. */
function mergeKeys(keys: Factor[], fieldLists: Field[][]) {
  const indexById = new Map<string, number>();
  const indexLists = keys.map(({ levels }) => Uint32Array.from(levels, (id) => internLevel(indexById, id)));
  const names = new Set(fieldLists.flat().map(({ name }) => name));
  const fields = [...names].flatMap((name) => {
    const values = Array<string>(indexById.size).fill("");
    const conflicts = new Set<number>();
    fieldLists.forEach((fieldList, part) => {
      for (const [level, value] of fieldList.find((field) => field.name === name)?.values.entries() ?? []) {
        const index = indexLists[part][level];
        if (value && values[index] && values[index].toLowerCase() !== value.toLowerCase()) conflicts.add(index);
        values[index] ||= value;
      }
    });
    for (const index of conflicts) values[index] = "";
    return 10 * conflicts.size <= values.length && values.some((value) => value !== values[0])
      ? [{ name, values }]
      : [];
  });
  return { ids: [...indexById.keys()], indexLists, fields };
}

/** Sums the values of each cell of a matrix of samples by genes. */
class Accumulator {
  readonly sums: Float64Array;
  readonly counts: Uint32Array;
  readonly isUndetected: Uint8Array;
  /** The number of the last part that measured each cell, from 1. */
  private readonly partNumbers: Uint16Array;
  /** Values of cells that were measured before, and how many of those cells were measured in another part. */
  repeatCount = 0;
  overlapCount = 0;

  constructor(
    private readonly geneCount: number,
    sampleCount: number,
    private readonly lastCycle: number,
  ) {
    const size = geneCount * sampleCount;
    [this.sums, this.counts] = [new Float64Array(size), new Uint32Array(size)];
    [this.isUndetected, this.partNumbers] = [new Uint8Array(size), new Uint16Array(size)];
  }

  add(
    { genes, samples }: Measurements,
    values: Float64Array,
    geneIndices: Uint32Array,
    sampleIndices: Uint32Array,
    partNumber: number,
  ) {
    const { sums, counts, isUndetected, partNumbers, geneCount, lastCycle } = this;
    for (let row = 0; row < values.length; row++) {
      const cell = sampleIndices[samples.codes[row]] * geneCount + geneIndices[genes.codes[row]];
      if (partNumbers[cell] > 0) this.repeatCount++;
      if (partNumbers[cell] > 0 && partNumbers[cell] !== partNumber) this.overlapCount++;
      partNumbers[cell] = partNumber;
      if (values[row] >= lastCycle) isUndetected[cell] = 1;
      else if (!Number.isNaN(values[row])) {
        sums[cell] += values[row];
        counts[cell]++;
      }
    }
  }

  /** A replicate without a signal would pull the mean to the last cycle, so it counts only if all have none. */
  computeMeans(sample: number): Float64Array {
    const means = new Float64Array(this.geneCount);
    for (let gene = 0, cell = sample * this.geneCount; gene < means.length; gene++, cell++)
      means[gene] =
        this.counts[cell] === 0 && this.isUndetected[cell] ? this.lastCycle : this.sums[cell] / this.counts[cell];
    return means;
  }
}

function pivot(documents: LongDocument[]): Table | undefined {
  const parts = documents.map(({ measurements }) => measurements);
  const { profile, scale, genes: firstGenes } = parts[0];
  const genes = mergeKeys(
    parts.map((part) => part.genes),
    parts.map((part) => part.geneFields),
  );
  const samples = mergeKeys(
    parts.map((part) => part.samples),
    parts.map((part, i) => [
      ...part.sampleFields,
      { name: SOURCE_COLUMN, values: part.samples.levels.map(() => documents[i].name) },
    ]),
  );
  if (genes.ids.length * samples.ids.length > LIMITS.maxCells) return undefined;

  const valueLists = parts.flatMap(({ values }) => values);
  const hasUndetected = scale === "ct" && valueLists.some((values) => values.includes(UNDETECTED_SENTINEL));
  const findMax = (max: number, value: number) => (value > max && value !== UNDETECTED_SENTINEL ? value : max);
  const lastCycle = hasUndetected
    ? findLastCycle(valueLists.reduce((max, values) => values.reduce(findMax, max), 0))
    : UNDETECTED_SENTINEL;
  const accumulator = new Accumulator(genes.ids.length, samples.ids.length, lastCycle);
  for (const [i, part] of parts.entries())
    for (const values of part.values) accumulator.add(part, values, genes.indexLists[i], samples.indexLists[i], i + 1);
  const means = samples.ids.map((_, sample) => accumulator.computeMeans(sample));

  const nameField = genes.fields.find(({ name }) => matchesPattern(profile?.geneName, name));
  const geneAxis = { ids: genes.ids, heading: firstGenes.name, lines: [], fields: genes.fields };
  if (nameField) {
    [geneAxis.ids, nameField.values] = [nameField.values, geneAxis.ids];
    [geneAxis.heading, nameField.name] = [nameField.name, geneAxis.heading];
  }
  renameSymbolField(genes.fields, profile);
  const controlSamples = [...new Set(parts.flatMap((part) => part.controlSamples))].filter(
    (id) => !samples.ids.includes(id),
  );
  const declaredHousekeeping = new Set(parts.flatMap((part) => part.housekeeping));
  const housekeeping = genes.ids.filter((id) => declaredHousekeeping.has(id));
  const { repeatCount, overlapCount, isUndetected, counts } = accumulator;
  const undetectedCount = hasUndetected ? isUndetected.filter((flag, cell) => flag && counts[cell] === 0).length : 0;
  const sum = (key: "flaggedCount" | "unnamedCount") => parts.reduce((total, part) => total + part[key], 0);
  const countNotes: [count: number, text: string, isWarning?: boolean][] = [
    [
      parts.length - 1,
      `The measurements of ${formatNameList(
        documents.map(({ name }) => name),
        3,
      )} were pooled.`,
    ],
    [sum("flaggedCount"), `Left out ${formatCount(sum("flaggedCount"), "row")} flagged as omitted or failed.`],
    [sum("unnamedCount"), `Left out ${formatCount(sum("unnamedCount"), "row")} without a sample or a gene.`],
    [
      repeatCount,
      `${formatCount(repeatCount, "value repeats", "values repeat")} a gene and a sample. Repeats were averaged.`,
    ],
    [
      overlapCount,
      `${formatCount(overlapCount, "pair")} of a gene and a sample occur in several files, and were averaged. Check that a name means the same sample in each.`,
      true,
    ],
  ];
  const notes: Note[] = [
    ...countNotes.flatMap(([count, text, isWarning]) => (count > 0 ? [{ text, isWarning }] : [])),
    ...describeControls(controlSamples),
    ...describeUndetected(undetectedCount, lastCycle),
  ];
  return {
    ...createSampleTable(samples.ids, samples.fields, geneAxis, means),
    scale,
    controlSamples,
    housekeeping: housekeeping.length < genes.ids.length ? housekeeping : [],
    notes,
  };
}

/** Returns what long tables must share to be pooled; undefined for a table that stands alone. */
export const getPoolKey = ({ profile, measure, scale }: Measurements) =>
  profile &&
  [
    profile.scale,
    profile.value?.some((pattern) => matchesPattern(pattern, measure)) ? profile.name : measure,
    scale,
  ].join();

/** Returns the document of all the measurements in `documents`, with repeats averaged. */
export function poolDocuments(documents: LongDocument[]): Document {
  const { measurements, ...first } = documents[0];
  const name = documents.length > 1 ? `${first.name} and ${documents.length - 1} more` : first.name;
  const table = pivot(documents);
  const decisions = documents.flatMap((document) => document.decisions ?? []);
  table?.notes.unshift(...documents.flatMap((document) => document.notes ?? []));
  return {
    ...first,
    name,
    sources: [...new Set(documents.flatMap(({ sources }) => sources))],
    size: documents.reduce((total, { size }) => total + size, 0),
    isPerSample: measurements.profile !== undefined,
    table,
    inputError: table
      ? undefined
      : toErrorData(createInputError(name, undefined, "it holds more values than the limit.")),
    sheet: documents.length > 1 ? undefined : first.sheet,
    notes: undefined,
    decisions: [
      ...new Map(
        decisions.map((decision) => [[decision.setting, decision.file, decision.value].join(), decision]),
      ).values(),
    ],
    preview: first.preview && { ...first.preview, files: documents.map((document) => document.name) },
  };
}

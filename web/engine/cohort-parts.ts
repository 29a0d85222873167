// Divides new samples into the cohorts or batches that are each treated by themselves.

import type { Assembly } from "../import/assemble/assemble.ts";
import { type GeneMatch, matchGenes } from "../import/assemble/gene-match.ts";
import { COHORT_COLUMN } from "../import/cohorts/cohort-names.ts";
import { findPartColumns, listTableParts, type TablePart } from "../import/cohorts/table-parts.ts";
import type { Choices } from "../import/setup/choices.ts";
import { getColumnByName, listColumns } from "../import/setup/columns.ts";
import { sampleValues } from "../import/setup/value-sample.ts";
import { type FittedModel, getRequiredGenes, groupRowsById } from "./fitted-model.ts";
import { getDeclaredTransform } from "./table-scales.ts";
import type { Transform } from "./types.ts";

/** With fewer genes or samples, tables may differ in most genes because of their classes or by chance. */
const [MIN_COMPARED_GENES, MIN_COMPARED_SAMPLES] = [20, 10];

/** The new samples of one cohort or batch. They share a scale, and are rescaled or standardised together. */
export interface CohortPart {
  /** Undefined if it is the only one. */
  name?: string;
  /** The table of its own study, with all its genes. */
  assembly: Assembly;
  /** Indices into that assembly's samples. */
  sampleIndices: number[];
  /** For each of those, its index in `Cohort.includedSampleIndices`. */
  positions: number[];
  /** For each of the model's genes, its index among the assembly's genes, or ABSENT or AMBIGUOUS. */
  geneIndices: number[];
  matches: GeneMatch[];
  /** The transform that the user set for this cohort alone. */
  transform?: Transform;
}

/** Whether, in most genes, the middle half of some table's values lies apart from that of the first table's. */
function areOnDifferentScales(tables: TablePart[]): boolean {
  const [firstRanges, ...otherRanges] = tables.map(({ assembly }) =>
    sampleValues(assembly).map((row) => {
      const values = Float64Array.from(row.filter(Number.isFinite)).sort();
      const trimCount = Math.floor(values.length / 4);
      return { low: values[trimCount], high: values[values.length - 1 - trimCount] };
    }),
  );
  const countSeparate = (ranges: typeof firstRanges) =>
    ranges.filter(({ low, high }, gene) => low > firstRanges[gene].high || high < firstRanges[gene].low).length;
  return otherRanges.some((ranges) => 2 * countSeparate(ranges) > ranges.length);
}

/** The cohorts of `assembly`, or its tables if they are on different scales; otherwise the whole of it. */
function listScaleGroups(assembly: Assembly, { strata }: Choices): TablePart[] {
  if (assembly.cohorts) return assembly.cohorts;
  const tables = strata === undefined ? listTableParts(assembly) : [];
  const isComparable =
    tables.length > 1 &&
    assembly.genes.ids.length >= MIN_COMPARED_GENES &&
    tables.every((table) => table.assembly.samples.length >= MIN_COMPARED_SAMPLES);
  return isComparable && areOnDifferentScales(tables)
    ? tables
    : [{ name: "", assembly, sampleStart: 0, geneIndices: [], options: {} }];
}

/**
 * Divides the included samples by cohort, and further by the column `choices.strata`. By default, that is the column
 * within which the model's training samples were standardised, if `assembly` has it.
 */
export function splitIntoParts(
  fittedModel: FittedModel,
  assembly: Assembly,
  includedSampleIndices: number[],
  choices: Choices,
): CohortPart[] {
  const columns = listColumns(assembly);
  const column = choices.strata
    ? getColumnByName(columns, choices.strata)
    : columns.find(({ name }) => choices.strata === undefined && name === fittedModel.standardisation?.column);
  const groups = listScaleGroups(assembly, choices);
  const getLevel = (position: number) =>
    column && !(assembly.cohorts && column.name === COHORT_COLUMN)
      ? column.values[includedSampleIndices[position]]
      : "";
  const hasRow = (group: TablePart, id: string) => group.assembly.genes.ids.includes(id);
  const parts = groups.flatMap((group) => {
    // A row that only another cohort has does not concern this one.
    const manualMatches = choices.match?.filter(
      ([id]) => hasRow(group, id) || !groups.some((other) => hasRow(other, id)),
    );
    const matches = matchGenes(fittedModel, group.assembly, getRequiredGenes(fittedModel), manualMatches);
    const groupPositions = findPartColumns(group, includedSampleIndices);
    const indicesByLevel = groupRowsById(groupPositions.map(getLevel));
    return [...indicesByLevel].map(([level, indices]) => ({
      name: [group.name, indicesByLevel.size > 1 && (level || "not given")].filter(Boolean).join(", "),
      assembly: group.assembly,
      sampleIndices: indices.map((i) => includedSampleIndices[groupPositions[i]] - group.sampleStart),
      positions: indices.map((i) => groupPositions[i]),
      geneIndices: matches.map(({ row }) => row),
      matches,
      transform: getDeclaredTransform(group),
    }));
  });
  return parts.length > 1 ? parts : [{ ...parts[0], name: undefined }];
}

/** The first of `parts` of each distinct table. */
export const selectTableParts = (parts: CohortPart[]) =>
  parts.filter(({ assembly }, i) => parts.findIndex((part) => part.assembly === assembly) === i);

// The reports' tables of the analysed samples: their flow, follow-up, characteristics and missing values.

import { quantile } from "d3-array";
import { formatCount, formatThousands, joinList } from "../common/text.ts";
import { listClinicalColumns } from "../engine/confounding.ts";
import { createDesign, toCovariate } from "../engine/design.ts";
import type { Engine } from "../engine/engine.ts";
import type { ValueSummary } from "../engine/types.ts";
import { type ClinicalVariable, parseClinicalVariable } from "../import/setup/covariates.ts";
import type { Study } from "../import/setup/study.ts";
import type { TimeUnit } from "../import/setup/times.ts";
import { formatNumber, formatP, formatPercent } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { capitalise, type TextTable } from "./tables.ts";

const MAX_VARIABLE_COUNT = 20;
const MAX_LEVEL_COUNT = 12;
/** A table has a column for each class or stratum only up to this many. */
const MAX_SUBSET_COUNT = 6;

/** A named part of the analysed samples. */
export interface SampleSubset {
  name: string;
  sampleIndices: number[];
}

/** The marker of a report, as a variable beside the clinical ones. */
export interface MarkerVariable {
  name: string;
  /** In display units; null if missing. */
  values: (number | null)[];
  /** The samples at or below its cutoff, and those above it. */
  sides: [SampleSubset, SampleSubset];
}

/** Describes the numbers of genes and samples, and the size of each label unless there are many. */
export function describeStudySize(study: Study): string {
  const labelSizes = getOutcomeText(study).samples.describeLabelSizes(study);
  return `${formatCount(study.assembly.genes.ids.length, "gene")} × ${formatCount(study.samples.length, "sample")}${labelSizes.length > 0 && labelSizes.length < 9 ? `: ${joinList(labelSizes)}` : ""}`;
}

/**
 * Formats the median of three `quartiles` with the other two: "5.1 years (2 to 8.3)". Null is "not reached".
 * @param rangeLabel Precedes the range within the parentheses.
 */
export function formatQuartiles(quartiles: (number | null)[], unit?: TimeUnit, rangeLabel = ""): string {
  const [low, median, high] = quartiles.map((value) => (value === null ? "not reached" : formatNumber(value)));
  return quartiles[1] === null ? median : `${median}${unit ? ` ${unit}` : ""} (${rangeLabel}${low} to ${high})`;
}

/** Returns one subset for each of `names`, with the samples whose element of `levelIndices` is its index. */
export const partitionSamples = (names: string[], levelIndices: (number | null)[]): SampleSubset[] =>
  names.map((name, level) => ({ name, sampleIndices: levelIndices.flatMap((index, i) => (index === level ? i : [])) }));

const getAllSamples = ({ samples }: Study): SampleSubset => ({ name: "All", sampleIndices: [...samples.keys()] });

const formatShare = (count: number, totalCount: number) =>
  totalCount > 0 ? `${formatThousands(count)} (${formatPercent(count / totalCount)})` : "–";

/** Builds the table of sample counts: in the input, excluded for each reason, and analysed in each class. */
export const buildSampleFlowTable = ({
  assembly,
  exclusions,
  samples,
  labels,
  classSizes,
  grouping,
}: Study): TextTable => ({
  header: ["Samples", "Number"],
  rows: [
    ["In the expression table", formatThousands(assembly.samples.length)],
    ...exclusions.map(({ reason, count }) => [`Left out: ${reason}`, `−${formatThousands(count)}`]),
    ["Analysed", formatThousands(samples.length)],
    ...labels.names.map((name, classIndex) => [`of which ${name}`, formatThousands(classSizes[classIndex])]),
  ],
  note:
    grouping.groupCount < samples.length
      ? `The analysed samples form ${formatCount(grouping.groupCount, "group")}. These tables count samples.`
      : undefined,
});

/**
 * Builds the table of the size and the outcomes of all samples, of each stratum and of `analysisSubsets`. For survival
 * it has the median follow-up; for classes it is empty unless there is such a subset.
 * @param analysisSubsets The samples of each analysis that did not use all of them.
 */
export function buildOutcomeTable(engine: Engine, study: Study, analysisSubsets: SampleSubset[]): TextTable {
  const { labels, strata, followUp } = study;
  const { times, classLabels } = labels;
  const strataSubsets = strata ? partitionSamples(strata.names, strata.stratumIndices) : [];
  const subsets = [
    getAllSamples(study),
    ...strataSubsets.map((subset) => ({ ...subset, name: `${capitalise(strata?.kind ?? "")} ${subset.name}` })),
    ...analysisSubsets,
  ].filter(({ sampleIndices }) => sampleIndices.length > 0);
  const countLabel = (sampleIndices: number[], label: number) =>
    formatThousands(sampleIndices.filter((i) => classLabels[i] === label).length);
  if (!times) {
    const classNames = labels.names.length > MAX_SUBSET_COUNT ? [] : labels.names;
    return {
      header: ["Set", "Samples", ...classNames],
      rows: (subsets.length > 1 ? subsets : []).map(({ name, sampleIndices }) => [
        name,
        formatThousands(sampleIndices.length),
        ...classNames.map((_, label) => countLabel(sampleIndices, label)),
      ]),
    };
  }
  return {
    header: ["Set", "Samples", "Events", "Median follow-up", "Median time to event"],
    rows: subsets.map(({ name, sampleIndices }) => {
      const { followUpQuartiles, eventTimeQuartiles } = engine.core.summariseFollowUp(
        createSubsetDesign(
          sampleIndices.map((i) => classLabels[i]),
          sampleIndices.map((i) => times[i]),
        ),
      );
      const quartileTexts = [followUpQuartiles, eventTimeQuartiles].map((quartiles) => formatQuartiles(quartiles));
      return [name, formatThousands(sampleIndices.length), countLabel(sampleIndices, 1), ...quartileTexts];
    }),
    note: `Times are ${followUp?.unit ? `in ${followUp.unit}` : "in the sample sheet's unit"}, with their quartiles. Follow-up is estimated by the reverse Kaplan–Meier method, and the time to the event by the Kaplan–Meier method.`,
  };
}

/** The design of independent samples with the two-valued `classLabels` and, for survival, `times`. */
export const createSubsetDesign = (classLabels: number[], times?: number[]) =>
  createDesign({
    labels: { names: ["0", "1"], classLabels, groupIndices: [...classLabels.keys()], times },
    positiveClass: 1,
  });

/** The clinical variables of `study`, with its covariates first. */
export function listClinicalVariables(study: Study): ClinicalVariable[] {
  const { columns, covariates } = study;
  const otherVariables = listClinicalColumns(study)
    .filter((name) => !covariates.some((covariate) => covariate.name === name))
    .flatMap((name) => columns.filter((column) => column.name === name).map(parseClinicalVariable));
  return [...covariates, ...otherVariables];
}

/** Those of `variables` that a table of characteristics has room for, and a note on the others. */
function selectTabulatedVariables({ covariates }: Study, variables: ClinicalVariable[]) {
  const tabulatedVariables = variables
    .filter((variable) => covariates.includes(variable) || (variable.levels ?? []).length <= MAX_LEVEL_COUNT)
    .slice(0, Math.max(MAX_VARIABLE_COUNT, covariates.length));
  const omittedCount = variables.length - tabulatedVariables.length;
  return {
    tabulatedVariables,
    note:
      omittedCount > 0 ? `The sheet has ${formatCount(omittedCount, "further column")}, not shown here.` : undefined,
  };
}

/** The rows of one variable, with a cell for each of `subsets`: counts for a category, and quartiles for a number. */
function buildVariableRows(
  { name, values, levels }: Pick<ClinicalVariable, "name" | "values" | "levels">,
  subsets: SampleSubset[],
): string[][] {
  const valuesBySubset = subsets.map(({ sampleIndices }) => sampleIndices.map((i) => values[i]));
  const buildCountRow = (heading: string, level: number | null) => [
    `${name}: ${heading}`,
    ...valuesBySubset.map((subsetValues) =>
      formatShare(subsetValues.filter((value) => value === level).length, subsetValues.length),
    ),
  ];
  const formatCell = (subsetValues: (number | null)[]) =>
    subsetValues.some((value) => value !== null)
      ? formatQuartiles([0.25, 0.5, 0.75].map((fraction) => quantile(subsetValues, fraction) ?? null))
      : "–";
  return [
    ...(levels?.map(buildCountRow) ?? [[`${name}, median (quartiles)`, ...valuesBySubset.map(formatCell)]]),
    ...(values.includes(null) ? [buildCountRow("missing", null)] : []),
  ];
}

const listSubsetHeadings = (subsets: SampleSubset[]) =>
  subsets.map(({ name, sampleIndices }) => `${name} (n = ${formatThousands(sampleIndices.length)})`);

/**
 * Builds the table of the `marker` and the clinical `variables`, in all samples and by class or by stratum.
 * @returns For "strata", an empty table unless the study has a few of them.
 */
export function buildCharacteristicsTable(
  study: Study,
  variables: ClinicalVariable[],
  partition: "classes" | "strata",
  marker?: MarkerVariable,
): TextTable {
  const { labels, strata } = study;
  const { tabulatedVariables, note } = selectTabulatedVariables(study, variables);
  // A patient's status depends on the length of follow-up, so survival has no columns by status.
  const parts =
    partition === "classes"
      ? partitionSamples(labels.times ? [] : labels.names, labels.classLabels)
      : partitionSamples(strata?.names ?? [], strata?.stratumIndices ?? []);
  const shownParts = parts.length > MAX_SUBSET_COUNT ? [] : parts;
  const subsets = partition === "classes" ? [getAllSamples(study), ...shownParts] : shownParts;
  return {
    header: ["Variable", ...listSubsetHeadings(subsets)],
    rows:
      subsets.length > 0
        ? [...(marker ? [marker] : []), ...tabulatedVariables].flatMap((variable) =>
            buildVariableRows(variable, subsets),
          )
        : [],
    note,
  };
}

/** Builds the table of the clinical `variables` on each side of the cutoff of `marker`, with tests of association. */
export function buildMarkerRelationTable(
  engine: Engine,
  study: Study,
  variables: ClinicalVariable[],
  { sides }: MarkerVariable,
): TextTable {
  const { tabulatedVariables } = selectTabulatedVariables(study, variables);
  const sampleIndices = sides.flatMap((side) => side.sampleIndices);
  const design = createSubsetDesign(sides.flatMap((side, label) => side.sampleIndices.map(() => label)));
  // The tests assume independent samples from one population.
  const isTestable = study.grouping.groupCount === study.samples.length && !study.strata;
  const formatTest = (variable: ClinicalVariable) => {
    const column = toCovariate({ ...variable, values: sampleIndices.map((i) => variable.values[i]) });
    return formatP(engine.core.testAssociation({ column, design }).p);
  };
  return {
    header: ["Variable", ...listSubsetHeadings(sides), ...(isTestable ? ["p"] : [])],
    rows: (sides.every((side) => side.sampleIndices.length > 0) ? tabulatedVariables : []).flatMap((variable) =>
      buildVariableRows(variable, sides).map((row, i) =>
        isTestable ? [...row, i === 0 ? formatTest(variable) : ""] : row,
      ),
    ),
    note: isTestable
      ? "p is that of Pearson's χ² test for a category, which is approximate with small counts, and of the F-test on ranks for a number. Missing values are omitted, and no correction is made for the number of variables."
      : `No test is given, because the samples are in ${study.strata ? "strata" : "groups"}.`,
  };
}

/** Builds the table of the missing values of the expression table, the `marker` and each of the clinical `variables`. */
export function buildMissingValuesTable(
  { assembly, samples }: Study,
  { missingCount }: ValueSummary,
  variables: ClinicalVariable[],
  marker?: MarkerVariable,
): TextTable {
  const buildRow = (name: string, count: number, totalCount: number) => [
    name,
    formatThousands(count),
    formatThousands(totalCount),
    `${formatNumber((100 * count) / totalCount, 2)}%`,
  ];
  const countMissing = ({ values }: Pick<ClinicalVariable, "values">) =>
    values.filter((value) => value === null).length;
  const listedVariables = variables.filter((variable, i) => i < MAX_VARIABLE_COUNT || countMissing(variable) > 0);
  const completeCount = variables.length - listedVariables.length;
  return {
    header: ["Variable", "Missing", "Of", "Per cent"],
    rows: [
      buildRow("Expression, all genes", missingCount, assembly.genes.ids.length * samples.length),
      ...[...(marker ? [marker] : []), ...listedVariables].map((variable) =>
        buildRow(variable.name, countMissing(variable), samples.length),
      ),
    ],
    note: `Among the analysed samples, all of which have an outcome.${completeCount > 0 ? ` The ${formatCount(completeCount, "further column has", "further columns have")} no missing value.` : ""}`,
  };
}

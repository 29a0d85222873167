// The scale of each cohort or table of a study, and the transforms that follow from them.

import { joinList, quoteText } from "../common/text.ts";
import { compareGeneLevels } from "../import/cohorts/gene-levels.ts";
import { restrictFix } from "../import/cohorts/options.ts";
import { findPartColumns, listTableParts, type TablePart } from "../import/cohorts/table-parts.ts";
import { InputError } from "../import/input-error.ts";
import type { Question } from "../import/setup/facts.ts";
import type { TableScale } from "../import/setup/findings.ts";
import { getScaleHint } from "../import/setup/scale-hint.ts";
import type { Study } from "../import/setup/study.ts";
import type { Dataset, MatrixSubset, RequestedScaling } from "./dataset.ts";
import type { TaskOptions } from "./pool.ts";
import { CYCLE_THRESHOLD_QUESTION, getCpmUnits, isLogged, SCALES } from "./scales.ts";
import { Transform, type ValueSummary } from "./types.ts";

/** Returns a dataset, the same one for equal arguments. */
export type GetDataset = (subset: MatrixSubset, scaling: RequestedScaling) => Dataset;

/** The transform that the user set for one cohort alone. Throws an input error if there is no such transform. */
export function getDeclaredTransform({ name, options }: TablePart): Transform | undefined {
  const transform = Transform.find((candidate) => candidate === options.transform);
  if (options.transform && !transform)
    throw new InputError(`The transform of the cohort ${quoteText(name)} must be ${joinList([...Transform], "or")}.`);
  return transform;
}

/** Returns the dataset of `part` alone, with those of its samples that `study` includes, or all if there are none. */
export function getPartDataset(
  study: Study,
  part: TablePart,
  scaling: RequestedScaling,
  getDataset: GetDataset,
): Dataset {
  const { includedSampleIndices } = study;
  const samples = findPartColumns(part, includedSampleIndices).map((i) => includedSampleIndices[i] - part.sampleStart);
  return getDataset(
    { assembly: part.assembly, samples: samples.length > 0 ? samples : [...part.assembly.samples.keys()] },
    { ...scaling, transform: getDeclaredTransform(part) ?? scaling.transform },
  );
}

const LOGARITHM_QUESTION: Question = {
  text: CYCLE_THRESHOLD_QUESTION.text,
  guess: "Cycle thresholds (Ct)",
  alternatives: [{ label: "Log expression", setting: "transform", value: "none" }],
};

interface SummarisedPart {
  part: TablePart;
  summary: ValueSummary;
}

/** Returns `summary`, with the scale "ct" if the values could be either and their genes' levels in the other `parts` say so. */
function resolveDirection({ part, summary }: SummarisedPart, parts: SummarisedPart[]): ValueSummary {
  if (!summary.mayBeCycleThresholds || getScaleHint(part.assembly)) return summary;
  const directions = parts.map((other) => {
    const declaredTransform = getDeclaredTransform(other.part);
    if (other.part === part || (other.summary.mayBeCycleThresholds && !declaredTransform)) return 0;
    return compareGeneLevels(part, other.part) * ((declaredTransform ?? other.summary.scale) === "ct" ? -1 : 1);
  });
  return directions.includes(-1) && !directions.includes(1) ? { ...summary, scale: "ct" } : summary;
}

function findQuestion({ name, assembly }: TablePart, summary: ValueSummary): Question | undefined {
  const hint = getScaleHint(assembly);
  const rangeQuestion = summary.scale === "ct" ? LOGARITHM_QUESTION : CYCLE_THRESHOLD_QUESTION;
  const question =
    hint?.scale === summary.scale ? hint.question : summary.mayBeCycleThresholds ? rangeQuestion : undefined;
  const alternatives = question?.alternatives.map((fix) => restrictFix(fix, name)) ?? [];
  return question && { ...question, text: `What are the values of ${quoteText(name)}?`, alternatives };
}

/**
 * Returns the scale of each cohort of `study`. Tables that are one study have scales of their own only if they differ in
 * kind, since a small table's is uncertain. A restored study has the stored ones.
 */
export async function detectTableScales(
  study: Study,
  scaling: RequestedScaling,
  getDataset: GetDataset,
  taskOptions?: TaskOptions,
): Promise<TableScale[] | undefined> {
  const applySettings = (tableScale: Omit<TableScale, "appliedTransform">): TableScale => ({
    ...tableScale,
    appliedTransform: tableScale.isDeclared || scaling.transform === "auto" ? tableScale.transform : scaling.transform,
  });
  if (study.isRestored && !study.grouping.isProvisional) return study.findings?.tableScales?.map(applySettings);
  const parts = await Promise.all(
    listTableParts(study.assembly).map(async (part) => {
      const { summary } = await getPartDataset(study, part, scaling, getDataset).getSummary(taskOptions);
      return { part, summary };
    }),
  );
  const tableScales = parts.map((summarisedPart): Omit<TableScale, "appliedTransform"> => {
    const { part } = summarisedPart;
    const summary = study.assembly.cohorts ? resolveDirection(summarisedPart, parts) : summarisedPart.summary;
    const declaredTransform = getDeclaredTransform(part);
    const { name } = part;
    if (declaredTransform) return { name, scale: summary.scale, transform: declaredTransform, isDeclared: true };
    const question = study.assembly.cohorts && findQuestion(part, summary);
    return { name, scale: summary.scale, transform: SCALES[summary.scale].transform, ...(question && { question }) };
  });
  const kinds = new Set(tableScales.map(({ scale }) => (["counts", "ct"].includes(scale) ? scale : isLogged(scale))));
  return study.assembly.cohorts || kinds.size > 1 ? tableScales.map(applySettings) : undefined;
}

/**
 * Returns the transform that the joined values count as having had, and each table's own where one transform of the
 * joined matrix would not do: they differ, or divide by a depth that needs all of a table's genes.
 */
export function resolveTableTransforms(tableScales: TableScale[]) {
  const transforms = tableScales.map(({ appliedTransform }) => appliedTransform);
  const isUniform = new Set(transforms).size === 1;
  return {
    transform: isUniform ? transforms[0] : "none",
    tableTransforms: isUniform && !getCpmUnits(transforms[0]) ? undefined : transforms,
  };
}

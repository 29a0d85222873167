// What is decided about a study from its values, after its setup: samples that are left out, strata and scales.

import type { Scale, Transform } from "../../../build/wasm/types.ts";
import { formatCount, formatNameList } from "../../common/text.ts";
import type { Note } from "../document.ts";
import { applyGrouping } from "../groups/grouping.ts";
import { countGroups, indexKeys } from "../groups/partitions.ts";
import { parseCovariates } from "./covariates.ts";
import type { Fact, Question } from "./facts.ts";
import type { Study } from "./study.ts";

export interface Omission {
  /** Indices among the assembly's samples. */
  sampleIndices: number[];
  /** Completes "3 samples …". */
  reason: string;
}

/** The scale of one cohort or table, with the transform that it gets unless the settings name one. */
export interface TableScale {
  name: string;
  scale: Scale;
  transform: Transform;
  /** Whether the user set `transform` for this table alone. It then also overrides the settings. */
  isDeclared?: boolean;
  /** The transform that it got, which the settings may have named. */
  appliedTransform: Transform;
  question?: Question;
}

export interface Findings {
  omissions: Omission[];
  /** Also at the end of `Study.notes`. */
  notes: Note[];
  /** Why there are strata, or why a column of batches gives none. Absent if there is no such column. */
  strataFact?: Fact;
  /** For each of `listTableParts`, where each gets a transform of its own. */
  tableScales?: TableScale[];
}

/** Returns `study` with `changes` merged into its findings, and with `notes` added to them and to its own. */
export function addFindings(study: Study, changes: Partial<Omit<Findings, "notes">>, notes: Note[] = []): Study {
  const findings = { omissions: [], notes: [], ...study.findings, ...changes };
  return {
    ...study,
    findings: { ...findings, notes: [...findings.notes, ...notes] },
    notes: [...study.notes, ...notes],
  };
}

/** Returns `study` with only the samples at `retainedIndices`. A class or a stratum without a sample is dropped. */
function selectStudySamples(study: Study, retainedIndices: number[]): Study {
  const { labels, grouping, strata } = study;
  const select = <Value>(values: Value[]) => retainedIndices.map((i) => values[i]);
  const ownLabels = select(labels.classLabels);
  const classIndices = [...labels.names.keys()].filter((label) => labels.times || ownLabels.includes(label));
  const samples = select(study.samples);
  const columns = study.columns.map((column) => ({ ...column, values: select(column.values) }));
  const [groupIndices, specimenIndices] = [
    select(labels.groupIndices),
    labels.specimenIndices && select(labels.specimenIndices),
  ];
  const stratumIndices = select(strata?.stratumIndices ?? []);
  const strataNames = [...new Set(stratumIndices)].map((index) => strata?.names[index] ?? "");
  const covariateNames = study.covariates.map(({ name }) => name);
  return {
    ...study,
    includedSampleIndices: select(study.includedSampleIndices),
    samples,
    columns,
    labels: {
      names: classIndices.map((label) => labels.names[label]),
      classLabels: ownLabels.map((label) => classIndices.indexOf(label)),
      groupIndices,
      ...(specimenIndices && { specimenIndices }),
      ...(labels.times && { times: select(labels.times) }),
    },
    classSizes: classIndices.map((label) => ownLabels.filter((ownLabel) => ownLabel === label).length),
    positiveClass: classIndices.includes(study.positiveClass) ? classIndices.indexOf(study.positiveClass) : 1,
    covariates: parseCovariates(columns, samples, covariateNames).covariates,
    grouping: { ...grouping, groupCount: countGroups(groupIndices), groupIndices, specimenIndices },
    strata:
      strata && strataNames.length > 1
        ? { ...strata, names: strataNames, stratumIndices: indexKeys(stratumIndices) }
        : undefined,
  };
}

function applyOmission(study: Study, { sampleIndices, reason }: Omission): Study {
  const omittedIndices = new Set(sampleIndices);
  const retainedIndices = [...study.samples.keys()].filter((i) => !omittedIndices.has(study.includedSampleIndices[i]));
  const count = study.samples.length - retainedIndices.length;
  if (count === 0) return study;
  return { ...selectStudySamples(study, retainedIndices), exclusions: [...study.exclusions, { reason, count }] };
}

/**
 * Returns `study` without some samples, with a warning that names them.
 * @param indices Indices into `study.samples`.
 * @param reason Completes "Left out 3 samples …".
 * @param noteText Replaces the warning's text.
 */
export function omitSamples(study: Study, indices: number[], reason: string, noteText?: string): Study {
  if (indices.length === 0) return study;
  const omission = { sampleIndices: indices.map((i) => study.includedSampleIndices[i]), reason };
  const ids = indices.map((i) => study.samples[i]);
  const text = noteText ?? `Left out ${formatCount(ids.length, "sample")} ${reason}: ${formatNameList(ids)}.`;
  const omissions = [...(study.findings?.omissions ?? []), omission];
  return addFindings(applyOmission(study, omission), { omissions }, [{ text, isWarning: true }]);
}

/** Returns `study` as `Engine.prepare` completed it, given `results` of it. A completed study is unchanged. */
export function applyFindings(study: Study, results: Pick<Study, "grouping" | "strata" | "findings">): Study {
  const { grouping, strata, findings } = results;
  const newNotes = findings?.notes.filter(({ text }) => !study.notes.some((note) => note.text === text)) ?? [];
  return {
    ...applyGrouping((findings?.omissions ?? []).reduce(applyOmission, study), grouping),
    strata,
    findings,
    notes: [...study.notes, ...newNotes],
  };
}

// The output of `monogene inspect --json`, which is also the `data` of `monogene run --json`.

import { formatSetupLine, listSetupItems, type PreprocessingResults, type SetupItem } from "../export/setup-line.ts";
import { findPartColumns } from "../import/cohorts/table-parts.ts";
import { describeGrouping } from "../import/groups/grouping.ts";
import type { Plan } from "../import/plan.ts";
import { type Endpoint, findEndpoints } from "../import/setup/endpoints.ts";
import type { Study } from "../import/setup/study.ts";
import type { DataJson, EndpointJson, InspectJson, PlanJson } from "./json-types.ts";

type DescribedStudy = PreprocessingResults & { study: Study };

const toPlanJson = (plan: Plan): PlanJson => ({
  files: plan.files.map((file): PlanJson["files"][number] => ({
    name: file.name,
    format: file.format,
    role: file.role,
    evidence: file.evidence,
    isUsers: file.isUserSet,
  })),
  tables: plan.tables.map((table): PlanJson["tables"][number] => ({
    file: table.file,
    genesIn: table.genesIn,
    geneIds: table.geneIds,
    lines: table.lines.map((line) => ({
      name: line.name,
      among: line.axisName,
      place: line.lineIndex,
      role: line.role,
      evidence: line.evidence,
      isUsers: line.isUserSet,
    })),
  })),
  sheets: plan.sheets.map((sheet): PlanJson["sheets"][number] => ({
    file: sheet.file,
    isAcross: sheet.isTransposed,
    idColumn: sheet.idColumn,
    idName: sheet.idName,
    key: sheet.key && { file: sheet.key.file, name: sheet.key.name },
  })),
  decisions: plan.decisions.map((decision): PlanJson["decisions"][number] => ({
    setting: decision.setting,
    label: decision.label,
    file: decision.file,
    options: decision.options,
    value: decision.value,
    evidence: decision.evidence,
    isUsers: decision.isUserSet,
  })),
});

const toEndpointJson = (endpoint: Endpoint): EndpointJson => ({
  event: endpoint.event,
  time: endpoint.time,
  censoredTime: endpoint.censoredTime,
  startDate: endpoint.startDate,
});

function toSetupJson(items: SetupItem[]): DataJson["setup"] {
  const [genes, scale, outcome, samples, groups, strata] = items.map(({ text, basis, evidence }) => ({
    text,
    basis,
    evidence,
  }));
  return { line: formatSetupLine(items), genes, scale, outcome, samples, groups, strata };
}

/** Converts a study, the summary of its values as read, and its preprocessing to the `data` object. */
export function toDataJson(describedStudy: DescribedStudy): DataJson {
  const { study, summary, preprocessing } = describedStudy;
  const { assembly, labels, classSizes, followUp } = study;
  const plan = toPlanJson(assembly.plan);
  return {
    setup: toSetupJson(listSetupItems(study, describedStudy)),
    genes: assembly.genes.ids.length,
    samples: study.samples.length,
    ...(labels.times
      ? { events: classSizes[1], censored: classSizes[0] }
      : { classes: Object.fromEntries(labels.names.map((name, classIndex) => [name, classSizes[classIndex]])) }),
    followUp: followUp && {
      ...toEndpointJson(followUp),
      statuses: followUp.statuses,
      eventValues: followUp.eventValues,
      unit: followUp.unit,
      horizon: followUp.horizon,
    },
    endpoints: findEndpoints(assembly.columns).map(toEndpointJson),
    missing: summary.missingCount,
    mean: summary.mean,
    scale: summary.scale,
    transform: preprocessing.transform,
    genesIn: assembly.sourceTables[0].genesIn,
    classColumn: followUp ? undefined : study.classColumn,
    groupColumn: study.grouping.columns[0],
    groups: study.grouping.groupCount,
    strata: study.strata?.names.length ?? 1,
    strataColumn: study.strata?.column,
    cohorts: assembly.cohorts?.map((cohort, i) => ({
      cohort: cohort.name,
      samples: findPartColumns(cohort, study.includedSampleIndices).length,
      genes: cohort.assembly.genes.ids.length,
      genesLost: cohort.lostGeneCount,
      scale: study.findings?.tableScales?.[i].scale,
    })),
    columns: study.columns.map((column) => column.name),
    unmatched: assembly.unmatchedSamples,
    files: plan.files,
    plan,
    notes: [...study.notes.map((note) => note.text), describeGrouping(study.grouping) ?? []].flat(),
  };
}

/** Converts a prepared study to the output of `monogene inspect --json`. */
export const toInspectJson = (describedStudy: DescribedStudy): InspectJson => ({ data: toDataJson(describedStudy) });

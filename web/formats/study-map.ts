// Converts a study's setup from and to its stored form, field by field.

import * as v from "valibot";
import type { Column } from "../import/assemble/assemble.ts";
import type {
  Decision,
  Evidence,
  FilePlan,
  LinePlan,
  Plan,
  SettingName,
  SheetPlan,
  TablePlan,
} from "../import/plan.ts";
import type { ClinicalVariable } from "../import/setup/covariates.ts";
import type { FollowUp } from "../import/setup/follow-up.ts";
import type { Levels } from "../import/setup/levels.ts";
import type { StudySetup } from "../import/setup/restore.ts";
import type { Labels, Study } from "../import/setup/study.ts";
import { type FieldTable, type Mapper, mapArray, mapFields } from "./field-map.ts";
import { factMapper, findingsMapper, groupingMapper, noteMapper, strataMapper } from "./results-map.ts";
import { type ArrayElement, type Infer, TransformSchema } from "./schema-parts.ts";
import type { StudySchema } from "./study-schema.ts";

type StoredStudy = Infer<typeof StudySchema>;
type StoredPlan = StoredStudy["plan"];
type StoredTable = ArrayElement<StoredPlan["tables"]>;
type StoredSheet = ArrayElement<StoredPlan["sheets"]>;
type StoredDesign = StoredStudy["design"];

// A decision's `setting` is a key of `Reading` or `Choices`, and those keys are a format already.
const settingName: Mapper<SettingName, string> = { encode: (name) => name, decode: (name) => name as SettingName };
const readonlyStrings: Mapper<readonly string[], string[]> = {
  encode: (values) => [...values],
  decode: (values) => values,
};
const transformName: Mapper<string, Infer<typeof TransformSchema>> = {
  encode: (name) => v.parse(TransformSchema, name),
  decode: (name) => name,
};

const evidenceFields: FieldTable<Evidence, { evidence: string; isUsers: boolean }> = {
  evidence: "evidence",
  isUserSet: "isUsers",
};
const filePlan = mapFields<FilePlan, ArrayElement<StoredPlan["files"]>>({
  name: "name",
  format: "format",
  role: "role",
  ...evidenceFields,
});
const linePlan = mapFields<LinePlan, ArrayElement<StoredTable["lines"]>>({
  name: "name",
  axisName: "among",
  lineIndex: "index",
  isDoubtful: "isDoubtful",
  role: "role",
  ...evidenceFields,
});
const tablePlan = mapFields<TablePlan, StoredTable>({
  file: "file",
  genesIn: "genesIn",
  geneIds: "geneIds",
  lines: ["lines", mapArray(linePlan)],
});
const joinKey = mapFields<NonNullable<SheetPlan["key"]>, NonNullable<StoredSheet["key"]>>({
  file: "file",
  name: "name",
});
const sheetPlan = mapFields<SheetPlan, StoredSheet>({
  file: "file",
  isTransposed: "isAcross",
  idColumn: "idColumn",
  secondIdColumn: "secondIdColumn",
  idName: "idName",
  key: ["key", joinKey],
});
const decision = mapFields<Omit<Decision, "plausibleOptions">, ArrayElement<StoredPlan["decisions"]>>({
  setting: ["setting", settingName],
  label: "label",
  file: "file",
  options: ["options", readonlyStrings],
  value: "value",
  ...evidenceFields,
});
const plan = mapFields<Plan, StoredPlan>({
  files: ["files", mapArray(filePlan)],
  tables: ["tables", mapArray(tablePlan)],
  sheets: ["sheets", mapArray(sheetPlan)],
  decisions: ["decisions", mapArray(decision)],
});

const labels = mapFields<Labels, StoredDesign["labels"]>({
  names: "classNames",
  classLabels: "classIndices",
  groupIndices: "groupIndices",
  specimenIndices: "specimenIndices",
  times: "times",
});
const followUp = mapFields<FollowUp, NonNullable<StoredDesign["followUp"]>>({
  event: "event",
  time: "time",
  censoredTime: "censoredTime",
  otherCensoredTimes: "otherCensoredTimes",
  startDate: "startDate",
  ambiguousDate: "ambiguousDate",
  statuses: "statuses",
  eventValues: "eventValues",
  unit: "unit",
  horizon: "horizon",
});
const covariate = mapFields<ClinicalVariable, ArrayElement<StoredDesign["covariates"]>>({
  name: "name",
  values: "values",
  levels: "levels",
  unreadableIndices: "unreadableIndices",
});
const levels = mapFields<Levels, NonNullable<StoredDesign["levels"]>>({
  names: "names",
  levelIndices: "levelIndices",
  sizes: "sampleCounts",
});
const exclusion = mapFields<ArrayElement<Study["exclusions"]>, ArrayElement<StoredDesign["exclusions"]>>({
  reason: "reason",
  count: "count",
});
const design = mapFields<StudySetup["study"], StoredDesign>({
  includedSampleIndices: "sampleIndices",
  labels: ["labels", labels],
  classColumn: "classColumn",
  positiveClass: "positiveClass",
  followUp: ["followUp", followUp],
  covariates: ["covariates", mapArray(covariate)],
  grouping: ["grouping", groupingMapper],
  strata: ["strata", strataMapper],
  requestedStrata: "requestedStrata",
  findings: ["findings", findingsMapper],
  automaticTransform: ["automaticTransform", transformName],
  mergedClasses: "mergedClasses",
  levels: ["levels", levels],
  exclusions: ["exclusions", mapArray(exclusion)],
  facts: [
    "facts",
    mapFields<Study["facts"], StoredDesign["facts"]>({
      outcome: ["outcome", factMapper],
      samples: ["samples", factMapper],
    }),
  ],
  notes: ["notes", mapArray(noteMapper)],
});
const column = mapFields<Omit<Column, "repeatedValues" | "fixes">, ArrayElement<StoredStudy["derivedColumns"]>>({
  name: "name",
  file: "file",
  values: "values",
  inputError: "error",
  aliases: "aliases",
});
type Joined = NonNullable<StudySetup["joined"]>;
type StoredJoined = NonNullable<StoredStudy["joined"]>;
const cohort = mapFields<ArrayElement<Joined["cohorts"]>, ArrayElement<StoredJoined["cohorts"]>>({
  name: "name",
  sources: "sources",
  plan: ["plan", plan],
});
const joined = mapFields<Joined, StoredJoined>({
  cohorts: ["cohorts", mapArray(cohort)],
  columns: ["columns", mapArray(column)],
});

/** Converts the reading plan, the included samples and their outcomes, groups and covariates. */
export const setupMapper = mapFields<StudySetup, StoredStudy>({
  plan: ["plan", plan],
  housekeepingIds: "housekeepingIds",
  derivedColumns: ["derivedColumns", mapArray(column)],
  joined: ["joined", joined],
  study: ["design", design],
});

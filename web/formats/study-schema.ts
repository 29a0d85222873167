// The `study` of a saved analysis. study-map.ts converts it from and to the internal types.
import * as v from "valibot";
import { FactSchema, FindingsSchema, GroupingSchema, NoteSchema, StrataSchema } from "./results-schema.ts";
import {
  boolean,
  index,
  nullableNumber,
  number,
  numbers,
  optionalNumber,
  optionalString,
  string,
  strings,
  TimeUnitSchema,
  TransformSchema,
} from "./schema-parts.ts";

const { object, array, optional, picklist } = v;

const indices = array(index);
const evidenceEntries = { evidence: string, isUsers: boolean };

/** The fact of a study that was saved without its evidence. */
export const STORED_FACT = { basis: "declared", evidence: "As saved." } as const;

const PlanSchema = object({
  files: array(
    object({
      name: string,
      format: string,
      role: picklist(["expression table", "sample sheet", "classes, by position", "gene symbols", "not used"]),
      ...evidenceEntries,
    }),
  ),
  tables: array(
    object({
      file: string,
      genesIn: picklist(["rows", "columns"]),
      geneIds: optionalString,
      // Every row or column of numbers that is not listed here is a gene or a sample.
      lines: array(
        object({
          name: string,
          among: picklist(["genes", "samples"]),
          index,
          role: picklist(["expression", "annotation", "left out"]),
          isDoubtful: optional(boolean),
          ...evidenceEntries,
        }),
      ),
    }),
  ),
  sheets: array(
    object({
      file: string,
      isAcross: boolean,
      idColumn: number,
      secondIdColumn: optional(index),
      idName: string,
      key: optional(object({ file: optionalString, name: string })),
    }),
  ),
  decisions: array(
    object({
      setting: string,
      label: string,
      file: optionalString,
      options: strings,
      value: string,
      ...evidenceEntries,
    }),
  ),
});

const DesignSchema = v.pipe(
  object({
    sampleIndices: indices,
    labels: object({
      classNames: strings,
      classIndices: indices,
      groupIndices: indices,
      specimenIndices: optional(indices),
      times: optional(numbers),
    }),
    classColumn: optionalString,
    positiveClass: index,
    followUp: optional(
      object({
        event: string,
        time: string,
        censoredTime: optionalString,
        otherCensoredTimes: optional(strings),
        startDate: optionalString,
        ambiguousDate: optionalString,
        statuses: strings,
        eventValues: optional(strings),
        unit: optional(TimeUnitSchema),
        horizon: optionalNumber,
      }),
    ),
    covariates: array(
      object({ name: string, values: array(nullableNumber), levels: optional(strings), unreadableIndices: indices }),
    ),
    grouping: GroupingSchema,
    strata: optional(StrataSchema),
    requestedStrata: optionalString,
    findings: optional(FindingsSchema),
    automaticTransform: optional(TransformSchema),
    mergedClasses: array(v.strictTuple([string, string])),
    levels: optional(object({ names: strings, levelIndices: numbers, sampleCounts: indices })),
    exclusions: array(object({ reason: string, count: number })),
    facts: optional(object({ outcome: FactSchema, samples: FactSchema }), {
      outcome: STORED_FACT,
      samples: STORED_FACT,
    }),
    notes: array(NoteSchema),
  }),
  v.check(({ sampleIndices, labels, covariates, strata }) => {
    const vectors = [
      labels.groupIndices,
      ...(labels.specimenIndices ? [labels.specimenIndices] : []),
      ...(labels.classNames.length > 0 ? [labels.classIndices] : []),
      ...(labels.times ? [labels.times] : []),
      ...(strata ? [strata.stratumIndices] : []),
      ...covariates.map((covariate) => covariate.values),
    ];
    return (
      vectors.every((vector) => vector.length === sampleIndices.length) &&
      labels.classIndices.every((classIndex) => classIndex < labels.classNames.length)
    );
  }),
);

const ColumnSchema = object({
  name: string,
  file: string,
  values: strings,
  error: optionalString,
  aliases: optional(strings),
});

export const StudySchema = object({
  plan: PlanSchema,
  housekeepingIds: strings,
  derivedColumns: array(ColumnSchema),
  joined: optional(
    object({
      cohorts: array(object({ name: string, sources: strings, plan: PlanSchema })),
      columns: array(ColumnSchema),
    }),
  ),
  design: DesignSchema,
});

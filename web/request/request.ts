import * as v from "valibot";
import type { Marker } from "../engine/marker.ts";
import { createEnumSchema, createNamesSchema, createPositiveSchema, type Settings } from "../engine/settings.ts";
import {
  COLUMN_ROLES,
  parseColumnRoles,
  parseRange,
  type Reading,
  TARGET_SOURCES,
  TWO_COLOUR_METHODS,
  ZERO_MEANINGS,
} from "../import/read/options.ts";
import type { Choices } from "../import/setup/choices.ts";
import { DATE_ORDERS } from "../import/setup/dates.ts";

/** All inputs of an analysis other than its files. */
export interface Request {
  /** How the files are parsed. */
  reading: Reading;
  /** How the parsed files are joined into a study, and which outcome and samples it has. */
  choices: Choices;
  /** Preprocessing, methods and validation. */
  settings: Settings;
  /** The marker of "Test a marker". The analysis does not depend on it. */
  marker?: Marker;
  /** The study's name, which titles its reports. The analysis does not depend on it. */
  name?: string;
}

const OptionalTextSchema = v.optional(v.string("text"));

function isEncoding(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== "";
  } catch {
    return false;
  }
}

const createTextSchema = (isValid: (text: string) => unknown, expected: string) =>
  v.optional(
    v.pipe(
      v.string("text"),
      v.check((text) => Boolean(isValid(text)), expected),
    ),
  );

const READ_OPTIONS = {
  encoding: v.optional(v.pipe(v.string("text"), v.check(isEncoding, "the name of one, such as windows-1252 or gbk"))),
  separator: v.optional(createEnumSchema(["tab", "comma", "semicolon", "space", "bar"])),
  decimal: v.optional(createEnumSchema(["point", "comma"])),
  worksheet: OptionalTextSchema,
  object: OptionalTextSchema,
  assay: OptionalTextSchema,
  unheaded: v.optional(createEnumSchema(["first", "last"])),
  layout: v.optional(createEnumSchema(["wide", "long"])),
  measure: OptionalTextSchema,
  zeros: v.optional(createEnumSchema(ZERO_MEANINGS)),
  headerRows: createTextSchema(
    (text) => /^(auto|none)$/.test(text) || parseRange(text),
    "a line or a range such as 3-5, or none",
  ),
  dataRows: createTextSchema((text) => text === "auto" || parseRange(text), "a range of lines such as 6-120 or 6-"),
  columnRoles: createTextSchema(
    parseColumnRoles,
    `a list such as 1:gene,3-:value, with the roles ${COLUMN_ROLES.join(", ")}`,
  ),
  profile: v.optional(createEnumSchema(["auto", "none"])),
  targets: v.optional(createEnumSchema(TARGET_SOURCES)),
  nonNumeric: v.optional(createEnumSchema(["missing"])),
  raggedRows: v.optional(createEnumSchema(["skip", "pad"])),
  absentGenes: v.optional(createEnumSchema(["missing", "zero"])),
  mergedCells: v.optional(createEnumSchema(["fill", "first"])),
  clsOrder: v.optional(createEnumSchema(["index", "appearance"])),
  twoColour: v.optional(createEnumSchema(TWO_COLOUR_METHODS)),
};

/** Validates a `Reading`: options for all files, with overrides by file name in `files`. */
export const ReadingSchema = v.strictObject({
  ...READ_OPTIONS,
  files: v.optional(v.record(v.string(), v.strictObject(READ_OPTIONS))),
});

/** Validates `Choices`. */
export const ChoicesSchema = v.strictObject({
  tables: v.optional(createNamesSchema()),
  annotation: v.optional(createNamesSchema()),
  ignore: v.optional(createNamesSchema()),
  labels: v.optional(createNamesSchema()),
  genesIn: v.optional(createEnumSchema(["rows", "columns"])),
  geneIds: OptionalTextSchema,
  sampleIds: OptionalTextSchema,
  keep: v.optional(createNamesSchema()),
  setAside: v.optional(createNamesSchema()),
  drop: v.optional(createNamesSchema()),
  classColumn: OptionalTextSchema,
  time: OptionalTextSchema,
  event: OptionalTextSchema,
  eventValues: v.optional(createNamesSchema()),
  startDate: OptionalTextSchema,
  dateOrder: v.optional(createEnumSchema(DATE_ORDERS)),
  horizon: v.optional(createPositiveSchema()),
  covariates: v.optional(createNamesSchema()),
  merge: v.optional(v.array(v.tuple([v.string(), v.string()]))),
  match: v.optional(v.array(v.tuple([v.string(), v.string()]))),
  classes: v.optional(createNamesSchema()),
  positive: OptionalTextSchema,
  exclude: v.optional(createNamesSchema()),
  where: v.optional(v.array(v.tuple([v.string(), v.string()]))),
  group: OptionalTextSchema,
  strata: OptionalTextSchema,
  cohortOptions: v.optional(v.array(v.tuple([v.string(), v.string()]))),
});

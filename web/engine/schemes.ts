import { formatNameList, quoteText } from "../common/text.ts";
import { InputError, ignoreInputError } from "../import/input-error.ts";
import { getColumnByName } from "../import/setup/columns.ts";
import { indexValues } from "../import/setup/levels.ts";
import type { Study } from "../import/setup/study.ts";
import type { Core } from "./core.ts";
import { createDesign } from "./design.ts";
import type { Provenance } from "./provenance.ts";
import type { Settings } from "./settings.ts";
import { CATALOGUE, type Scheme, type SchemeInfo, type SchemeKind, type SchemePlan } from "./types.ts";

const MIN_STRATA_TO_LEAVE_OUT = 3;

// The word may be part of a longer value, such as a file name.
const TRAIN_PATTERN = /(?<![a-z])(train(ing)?|learn(ing)?|discovery)(?![a-z])/i;
const TEST_PATTERN = /(?<![a-z])(test(ing)?|valid(ation)?|hold-?out|independent)(?![a-z])/i;

/** Whether a column's few distinct `values` mark training and test samples. */
export const couldBeSplit = ({ values }: { values: string[] }) =>
  indexValues(values).distinctValues.length < 5 &&
  [TRAIN_PATTERN, TEST_PATTERN].every((pattern) =>
    indexValues(values).distinctValues.some((value) => pattern.test(value)),
  );

/** The indices of the test samples, from the column `name` or else the first that marks a split. */
function readTestSamples({ columns, labels, samples, grouping }: Study, name?: string): number[] {
  const column = name === undefined ? columns.find(couldBeSplit) : getColumnByName(columns, name);
  if (!column) throw new InputError("A given split needs a column that marks each sample as “train” or “test”.");
  const invalidValues = column.values.filter((value) => !TRAIN_PATTERN.test(value) && !TEST_PATTERN.test(value));
  if (invalidValues.length > 0) {
    throw new InputError(
      `The column ${quoteText(column.name)} must mark each sample as “train” or “test”, but it holds ${formatNameList([...new Set(invalidValues)])}.`,
    );
  }
  const testIndices = samples.flatMap((_, i) => (TEST_PATTERN.test(column.values[i]) ? [i] : []));
  const trainingGroups = new Set(labels.groupIndices.filter((_, i) => TRAIN_PATTERN.test(column.values[i])));
  // A test sample with a near-duplicate in the training set is not independent, so it joins that set.
  const nearDuplicateIds = new Set(grouping.nearDuplicates.flat());
  const leakedSampleIds = testIndices
    .filter((i) => trainingGroups.has(labels.groupIndices[i]) && !nearDuplicateIds.has(samples[i]))
    .map((i) => samples[i]);
  if (leakedSampleIds.length > 0) {
    throw new InputError(
      `The column ${quoteText(column.name)} puts one ${grouping.subjects ? "subject" : grouping.columns[0]} on both sides of the split: see ${formatNameList(leakedSampleIds, 3)}. Keep each on one side${grouping.subjects ? ", or turn the grouping off" : ""}.`,
    );
  }
  return testIndices.filter((i) => !trainingGroups.has(labels.groupIndices[i]));
}

/** The constant properties of a scheme, from the core's registry. */
export const getSchemeInfo = (kind: SchemeKind) => CATALOGUE.schemes.find(({ id }) => id === kind) as SchemeInfo;

/** A scheme with those of the settings that it reads. */
function createScheme(kind: SchemeKind, study: Study, settings: Settings): Scheme {
  const { settingNames, defaultRepeatCount } = getSchemeInfo(kind);
  const getSetting = (name: "folds" | "repeats" | "bootstraps") =>
    settingNames.includes(name) ? settings[name] : undefined;
  return {
    kind,
    foldCount: getSetting("folds"),
    repeatCount: getSetting("repeats") || getSetting("bootstraps") || defaultRepeatCount,
    testSamples: settingNames.includes("splitColumn") ? readTestSamples(study, settings.splitColumn) : undefined,
  };
}

/** A scheme that has been checked against a study. */
export interface PlannedScheme {
  scheme: Scheme;
  name: string;
  splitCount: number;
}

/** A scheme as a result's provenance records it. */
export const recordScheme = ({ scheme, splitCount }: PlannedScheme): Provenance["scheme"] => ({
  kind: scheme.kind,
  repeatCount: scheme.repeatCount,
  splitCount,
  testSampleIndices: scheme.testSamples,
});

/** Planning draws every split, and the same schemes are planned again whenever a setting changes. */
const plansByStudy = new WeakMap<Study, Map<string, SchemePlan>>();

/**
 * Names a scheme and counts its splits. Throws an input error if the study is too small for it.
 * @param overrides Parameters that replace those from the settings.
 */
export function planScheme(
  core: Core,
  kind: SchemeKind,
  study: Study,
  settings: Settings,
  overrides: Partial<Scheme> = {},
): PlannedScheme {
  const scheme = { ...createScheme(kind, study, settings), ...overrides };
  const plans = plansByStudy.get(study) ?? new Map<string, SchemePlan>();
  const key = JSON.stringify([scheme, settings.seed]);
  const { name, splitCount } =
    plans.get(key) ??
    core.planScheme({ scheme, design: createDesign(study), classNames: study.labels.names, seed: settings.seed });
  plansByStudy.set(study, plans.set(key, { name, splitCount }));
  return { scheme, name: study.strata ? name.replace("cohort", study.strata.kind) : name, splitCount };
}

/** The result of `planScheme`, or undefined if the study is too small for the scheme. */
export function tryPlanScheme(...args: Parameters<typeof planScheme>): PlannedScheme | undefined {
  try {
    return planScheme(...args);
  } catch (error) {
    return ignoreInputError(error);
  }
}

/**
 * The schemes to run, the main one first. By default they are leave-one-out and repeated k-fold. From three strata on,
 * leave-one-cohort-out replaces the first, unless some stratum cannot be left out.
 */
export function listSchemeKinds(core: Core, study: Study, settings: Settings): SchemeKind[] {
  // The page keeps earlier schemes in the list, also after the strata are turned off.
  if (settings.validation)
    return [...new Set(settings.validation)].filter((kind, i) => i === 0 || kind !== "cohort" || study.strata);
  const hasEnoughStrata = (study.strata?.names.length ?? 1) >= MIN_STRATA_TO_LEAVE_OUT;
  return [hasEnoughStrata && tryPlanScheme(core, "cohort", study, settings) ? "cohort" : "loocv", "kfold"];
}

// Derives the assembly and the study from documents and choices, and keeps the choices and settings valid for them.

import { runSteps, runStepsInTimeSlices, type Steps } from "../../common/time-slices.ts";
import { cohortOf, findModelGeneAxis } from "../../engine/cohort.ts";
import { getOutcomeKind } from "../../engine/design.ts";
import type { FittedModel } from "../../engine/fitted-model.ts";
import { BEST_METHOD, getMethodInfo } from "../../engine/methods.ts";
import { adaptSettings, type Settings, settingsOf } from "../../engine/settings.ts";
import { type Assembly, assemble, assembleInSteps } from "../../import/assemble/assemble.ts";
import { isDocumentListed } from "../../import/assemble/file-names.ts";
import type { Document } from "../../import/document.ts";
import { InputError, isRefusal, toInputError } from "../../import/input-error.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { type Study, studyOf } from "../../import/setup/study.ts";
import type { FileSetKind } from "./app-state.ts";

/** Whether a document looks like an expression table, readable or not. A sheet with a few numeric columns does not. */
const isExpressionTable = ({ table, inputError, sheet }: Document) =>
  sheet ? Boolean(sheet.isMostlyNumeric || table?.genesIn) : Boolean(table ?? inputError);

/** Whether `choices` give `document` a role other than expression table. */
const hasOtherRole = (document: Document, { labels = [], annotation = [], ignore }: Choices) =>
  [...labels, ...annotation].includes(document.name) || isDocumentListed(document, ignore);

/** The choices that do not affect the assembly. */
const LABEL_CHOICES = [
  "merge",
  "classes",
  "positive",
  "exclude",
  "time",
  "event",
  "eventValues",
  "startDate",
  "dateOrder",
  "where",
  "horizon",
  "covariates",
] as const;
/** Those of them by which the follow-up columns of cohorts are lined up. */
const FOLLOW_UP_CHOICES: string[] = ["time", "event", "eventValues", "startDate", "dateOrder", "horizon"];
const getAssemblyKey = (choices: Choices, { cohorts }: Assembly) =>
  JSON.stringify(
    Object.entries(choices)
      .filter(
        ([name]) =>
          !LABEL_CHOICES.some((labelChoice) => labelChoice === name) || (cohorts && FOLLOW_UP_CHOICES.includes(name)),
      )
      .sort(),
  );

/** The last assembly of each list of documents. The engine caches the matrix and its jobs by assembly identity. */
const assemblyCache = new WeakMap<Document[], { key: string; assembly: Study["assembly"] }>();

function* assembleCached(documents: Document[], choices: Choices): Steps<Assembly> {
  const cached = assemblyCache.get(documents);
  const isValid = cached && cached.key === getAssemblyKey(choices, cached.assembly);
  const assembly = isValid ? cached.assembly : yield* assembleInSteps(documents, choices);
  assemblyCache.set(documents, { key: getAssemblyKey(choices, assembly), assembly });
  return assembly;
}

/** The last study of each assembly, since one action asks for it several times. */
const studyCache = new WeakMap<Assembly, { key: string; study: Study }>();

function* createStudyCached(documents: Document[], choices: Choices): Steps<Study> {
  const assembly = yield* assembleCached(documents, choices);
  yield;
  const [cached, key] = [studyCache.get(assembly), JSON.stringify(choices)];
  const study = cached?.key === key ? cached.study : studyOf(assembly, choices);
  studyCache.set(assembly, { key, study });
  return study;
}

/** Does the work of `deriveStudy` in short tasks, so that a following call finds it cached. Leaves errors to that call. */
export async function precomputeStudy(documents: Document[], choices: Choices): Promise<void> {
  if (documents.some(isExpressionTable))
    await runStepsInTimeSlices(createStudyCached(documents, choices)).catch(() => {});
}

/**
 * Returns the study that `documents` give under `choices`, or undefined if they include no expression table.
 * @throws An input error if a document is damaged or a choice is invalid.
 */
export function deriveStudy(documents: Document[], choices: Choices): Study | undefined {
  const usedDocuments = documents.filter((document) => !isDocumentListed(document, choices.ignore));
  const readError = usedDocuments.find(({ isDamaged }) => isDamaged)?.inputError;
  if (readError) throw toInputError(readError);
  if (
    choices.tables ||
    usedDocuments.some((document) => isExpressionTable(document) && !isDocumentListed(document, choices.labels))
  )
    return runSteps(createStudyCached(documents, choices));
  if (documents.every((document) => !document.table || hasOtherRole(document, choices))) return undefined;
  try {
    // A table of a few genes is recognised by a sheet that lists its samples, or by having more genes than annotations.
    const study = runSteps(createStudyCached(documents, choices));
    const { plan, genes, columns } = study.assembly;
    return genes.ids.length > (plan.sheets.length > 0 ? 1 : Math.max(2, columns.length)) ? study : undefined;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Assembles the documents of the study or of Predict. */
export interface Assembler {
  /** Whether `document` looks like an expression table. */
  isTable(document: Document): boolean;
  /** Whether `documents` include an expression table under `choices`. */
  hasTable(documents: Document[], choices: Choices): boolean;
  /**
   * Returns undefined without an expression table. New samples may lack the model's genes, which Predict then reports.
   * @throws An input error if the documents or `choices` are invalid.
   */
  assemble(documents: Document[], choices: Choices): Assembly | undefined;
}

/** Creates the assembler for `fileSetKind`. For Predict, any table that names a gene of `model` counts as a table. */
export function createAssembler(fileSetKind: FileSetKind, model?: FittedModel): Assembler {
  const isTable = (document: Document) =>
    isExpressionTable(document) ||
    (fileSetKind === "predict" && model !== undefined && findModelGeneAxis(model, document) !== undefined);
  const hasTable = (documents: Document[], choices: Choices) =>
    choices.tables !== undefined || documents.some((document) => isTable(document) && !hasOtherRole(document, choices));
  return {
    isTable,
    hasTable,
    assemble(documents, choices) {
      if (fileSetKind === "study" || !hasTable(documents, choices)) return deriveStudy(documents, choices)?.assembly;
      return model ? cohortOf(model, documents, choices, { needsGenes: false }).assembly : assemble(documents, choices);
    },
  };
}

/** The choices that another change can invalidate, with their descriptions. Each depends only on earlier entries. */
const DEPENDENT_CHOICES = {
  cohortOptions: "the cohorts' own options",
  geneIds: "the genes' names",
  sampleIds: "the column of sample ids",
  keep: "the rows that were kept",
  setAside: "the rows that were set aside",
  drop: "the genes that were left out",
  match: "the rows that stood for the model's genes",
  where: "the filter of samples",
  classColumn: "the class column",
  event: "the column of statuses",
  time: "the column of times",
  startDate: "the start of follow-up",
  eventValues: "the meaning of the statuses",
  horizon: "the horizon",
  merge: "the merging of classes",
  classes: "the choice of classes",
  positive: "the positive class",
  exclude: "the excluded samples",
  group: "the grouping",
  strata: "the strata",
  covariates: "the covariates",
} as const;

/**
 * Resets those of `choices` that `validate` rejects, and returns the rest with descriptions of the reset ones.
 * @param requestedChoices Choices that are never reset.
 * @param validate Throws an input error for invalid choices. An error with suggested fixes is not held against them.
 */
export function reconcileChoices(
  choices: Choices,
  requestedChoices: Choices,
  validate: (choices: Choices) => void,
): { choices: Choices; resetChoices: string[] } {
  const isValid = (candidateChoices: Choices) => {
    try {
      validate(candidateChoices);
      return true;
    } catch (error) {
      if (error instanceof InputError) return error.fixes.length > 0;
      throw error;
    }
  };
  const names = (Object.keys(DEPENDENT_CHOICES) as (keyof typeof DEPENDENT_CHOICES)[]).filter(
    (name) => choices[name] !== undefined && !(name in requestedChoices),
  );
  if (names.length === 0 || isValid(choices)) return { choices, resetChoices: [] };
  const order = Object.keys(DEPENDENT_CHOICES) as (keyof typeof DEPENDENT_CHOICES)[];
  let retainedChoices: Choices = Object.fromEntries(
    Object.entries(choices).filter(([name]) => !(name in DEPENDENT_CHOICES)),
  );
  const resetChoices: string[] = [];
  for (const name of order.filter((choiceName) => choices[choiceName] !== undefined)) {
    const value = choices[name];
    if (name in requestedChoices || isValid({ ...retainedChoices, [name]: value })) {
      retainedChoices = { ...retainedChoices, [name]: value };
      continue;
    }
    // A list of samples or genes retains its valid items.
    const validItems =
      name !== "classes" && Array.isArray(value)
        ? value.filter((item) => isValid({ ...retainedChoices, [name]: [item] }))
        : [];
    if (validItems.length > 0) retainedChoices = { ...retainedChoices, [name]: validItems };
    resetChoices.push(validItems.length > 0 ? `some of ${DEPENDENT_CHOICES[name]}` : DEPENDENT_CHOICES[name]);
  }
  const isEndpointIncomplete = (["time", "event"] as const).some(
    (name) => choices[name] !== undefined && retainedChoices[name] === undefined,
  );
  return {
    choices: isEndpointIncomplete
      ? { ...retainedChoices, time: undefined, event: undefined, eventValues: undefined }
      : retainedChoices,
    resetChoices,
  };
}

/**
 * Returns `settings` with the default methods for the outcome of `study`, if a method is for another kind of outcome.
 * `isReset` says whether that discarded methods or options that the user had chosen.
 */
export function adaptSettingsToStudy(
  study: Study | undefined,
  settings: Settings,
): { settings: Settings; isReset: boolean } {
  if (!study?.labels.names.length) return { settings, isReset: false };
  const outcome = getOutcomeKind(study);
  const adaptedSettings = adaptSettings(outcome, settings);
  const isForOtherOutcome = (key: string) =>
    getMethodInfo(key) !== BEST_METHOD && getMethodInfo(key).outcome !== outcome;
  if (!settings.methods.some(isForOtherOutcome)) return { settings: adaptedSettings, isReset: false };
  const { methods, curves, options, permuted, bootstrapped } = adaptSettings(outcome, settingsOf());
  const retainedOptions = settings.options.select === "list" ? { select: "list" } : options;
  const isReset =
    adaptedSettings.methods.some(isForOtherOutcome) ||
    JSON.stringify(retainedOptions) !== JSON.stringify(settings.options);
  return { settings: { ...settings, methods, curves, options: retainedOptions, permuted, bootstrapped }, isReset };
}

// Decides which slow parts the default analysis leaves out. The verdict rests on none of them, and the decision depends
// only on the study's shape and the settings.

import { joinList, quoteText } from "../../common/text.ts";
import { InputError } from "../../import/input-error.ts";
import type { Engine, PreparedStudy } from "../engine.ts";
import { getDefaultPrimaryKey, getMethodInfo } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import type { OmittedPart } from "../results.ts";
import { isDefaultMethodList, listDefaultMethods, type Settings } from "../settings.ts";
import { OutcomeKind } from "../types.ts";
import { isOneGeneRule } from "./collect-results.ts";
import { type AnalysisContext, createAnalysisContext, withOmissions } from "./context.ts";
import { listWork, sumWorkSeconds, type WorkItem } from "./work-plan.ts";

/** A part that takes less than this on one core always runs. */
const MIN_OMITTED_SECONDS: Record<OutcomeKind, number> = { classes: 12, survival: 13 };
/** So does one that takes less than this many times the validation of the primary method. */
const MIN_OMITTED_RATIO = 5;

/** The parts other than methods, by id. */
const OPTIONAL_CHECKS = {
  "rule-tests": "the permutation test of each one-gene rule's accuracy",
  "panel-size": "the nested validation of the panel's size",
};
type OptionalCheckId = keyof typeof OPTIONAL_CHECKS;

/** The default methods that the verdict does not rest on, and that no setting names. */
function listOptionalMethods({ settings, methodKeys, preparedStudy }: AnalysisContext): string[] {
  const { id: outcome, panelMethodId } = getOutcome(preparedStudy.study);
  if (!settings.omitSlow && !isDefaultMethodList(settings.methods)) return [];
  // A flag such as --permutations lists every method, which names none.
  const namedKeys = [settings.permuted, settings.bootstrapped].flatMap((keys) =>
    methodKeys.every((key) => keys.includes(key)) ? [] : keys,
  );
  // An option of one method alone, such as the number of trees, names that method.
  const hasOption = (key: string, id: string) => getMethodInfo(key).options.some((option) => option.id === id);
  for (const id of Object.keys(settings.options)) {
    const keys = methodKeys.filter((key) => hasOption(key, id));
    if (keys.length === 1) namedKeys.push(keys[0]);
  }
  return listDefaultMethods(outcome).filter(
    (key) =>
      methodKeys.includes(key) &&
      !isOneGeneRule(key) &&
      ![panelMethodId, getDefaultPrimaryKey(methodKeys), ...settings.curves, ...namedKeys].includes(key),
  );
}

/** Returns `context` without the parts that are too slow for the default analysis of its study. */
function omitSlowParts(context: AnalysisContext): AnalysisContext {
  const { settings, preparedStudy, getMethodName } = context;
  const { study } = preparedStudy;
  const { includeSlow = [] } = settings;
  const work = listWork(context);
  const listValidations = (key: string) =>
    work.filter(
      ({ kind, methodKey, scheme }) =>
        kind === "validation" && methodKey === key && scheme && context.schemes.includes(scheme),
    );
  const maxSeconds = Math.max(
    MIN_OMITTED_SECONDS[getOutcome(study).id],
    MIN_OMITTED_RATIO * sumWorkSeconds(listValidations(getDefaultPrimaryKey(context.methodKeys))),
  );
  /** `decidingItems` decide whether the part is slow, and `items` are all that including it would add. */
  const planOmission = (id: string, name: string, items: WorkItem[], decidingItems = items): OmittedPart[] =>
    sumWorkSeconds(decidingItems) > maxSeconds && !includeSlow.includes(id) && !includeSlow.includes("all")
      ? [{ id, name, seconds: Number(sumWorkSeconds(items).toPrecision(2)) }]
      : [];
  const itemsByCheck: Record<OptionalCheckId, WorkItem[]> = {
    "rule-tests": work.filter(
      ({ kind, methodKey }) =>
        kind === "permutations" && isOneGeneRule(methodKey) && !settings.permuted.includes(methodKey),
    ),
    "panel-size": work.filter(({ kind }) => kind === "nested"),
  };
  return withOmissions(context, [
    ...listOptionalMethods(context).flatMap((key) => {
      const items = work.filter(({ kind, methodKey }) => methodKey === key && kind !== "curve");
      return planOmission(key, getMethodName(key), items, listValidations(key));
    }),
    ...Object.entries(OPTIONAL_CHECKS).flatMap(([id, name]) =>
      planOmission(id, name, itemsByCheck[id as OptionalCheckId]),
    ),
  ]);
}

/**
 * The context of an analysis, without the parts that are too slow for it.
 * @throws An input error as `createAnalysisContext` does, or if `settings.includeSlow` holds an unknown id.
 */
export function planAnalysis(engine: Engine, preparedStudy: PreparedStudy, settings: Settings): AnalysisContext {
  const knownIds = [...OutcomeKind.flatMap(listDefaultMethods), ...Object.keys(OPTIONAL_CHECKS), "all"];
  const unknownId = settings.includeSlow?.find((id) => !knownIds.includes(id));
  if (unknownId !== undefined)
    throw new InputError(`The setting include-slow takes ${joinList(knownIds, "or")}, not ${quoteText(unknownId)}.`);
  return omitSlowParts(createAnalysisContext(engine, preparedStudy, settings));
}

// Which validations and tests the settings ask for. The schedule runs them, and the work plan estimates their time.

import { getDefaultPrimaryKey, getMethodInfo } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import { countSearchedGenes, formatPanelKey, limitSizes, PANEL_SIZES } from "../panels.ts";
import { getSchemeInfo, type PlannedScheme } from "../schemes.ts";
import type { Settings } from "../settings.ts";
import { isOneGeneRule } from "./collect-results.ts";
import { type AnalysisContext, hasSameGeneSearch, isSamePanel } from "./context.ts";
import { DEFAULT_VALIDATION_PERMUTATIONS } from "./panel-tasks.ts";

/** Whether a method is fast enough to be permuted and bootstrapped by default. */
export const isVerdictRule = (methodKey: string) => getMethodInfo(methodKey).usage === "verdict";

export const isPairSearch = (methodKey: string) => getMethodInfo(methodKey).comparesPairs;

/** The second scheme that a pair search's main validation serves with the same scan of all pairs. */
export function findSharedScheme({ schemes: [mainScheme, ...otherSchemes] }: AnalysisContext, methodKey: string) {
  if (!isPairSearch(methodKey) || mainScheme.scheme.kind !== "loocv") return undefined;
  return otherSchemes.find(({ scheme }) => getSchemeInfo(scheme.kind).leavesOutFew);
}

/** Repeated k-fold, which gives a method's grade and intervals; undefined if the settings ask for no inference. */
export const findGradingScheme = ({ settings, findScheme }: AnalysisContext) =>
  settings.permutations > 0 || settings.bootstraps > 0 ? findScheme("kfold") : undefined;

/** The scheme on which the sizes can be tested against the primary method: that of its grade, if it has one. */
export const findPanelTestScheme = (context: AnalysisContext) => findGradingScheme(context) ?? context.comparisonScheme;

/** The permutations of the verdict's test, if the primary method `methodKey` is not a one-gene rule. */
export const countVerdictPermutations = ({ permutations, permuted }: Settings, methodKey: string) =>
  permuted.includes(methodKey) ? permutations : Math.min(permutations, DEFAULT_VALIDATION_PERMUTATIONS);

/** What a method gets in addition to the requested schemes. */
export function planMethod(context: AnalysisContext, methodKey: string) {
  const { settings, preparedStudy, methodKeys } = context;
  const isPermutedByDefault =
    isVerdictRule(methodKey) && getOutcome(preparedStudy.study).predictsClassLabel && !context.isOmitted("rule-tests");
  const isPermuted = settings.permuted.includes(methodKey) || isPermutedByDefault;
  const isBootstrapped = settings.bootstraps > 0 && settings.bootstrapped.includes(methodKey);
  const firstKey = getDefaultPrimaryKey(methodKeys);
  // A method that no test covers is judged by its interval.
  const needsInterval = !isPermuted && !(isOneGeneRule(firstKey) && hasSameGeneSearch(context, methodKey, firstKey));
  return {
    permutationCount: isPermuted ? settings.permutations : 0,
    isGraded: isBootstrapped || needsInterval,
    isBootstrapped,
    sharedScheme: findSharedScheme(context, methodKey),
  };
}

/**
 * The panels and the scheme that compares them, if a requested method is a panel or asks whether more genes beat a
 * one-gene rule.
 */
export function listPanels(context: AnalysisContext) {
  const { methodKeys, preparedStudy, settings, schemes } = context;
  const firstKey = getDefaultPrimaryKey(methodKeys);
  const firstMethod = context.findMethodSpec(firstKey);
  const isRequested = isOneGeneRule(firstKey)
    ? !settings.methods.every(isOneGeneRule)
    : methodKeys.some((methodKey) => getMethodInfo(methodKey).id === "panel");
  if (!firstMethod || !isRequested || getMethodInfo(firstKey).outcome !== getOutcome(preparedStudy.study).id)
    return undefined;
  const panels = limitSizes(PANEL_SIZES, countSearchedGenes(preparedStudy, firstMethod)).map((size) => ({
    key: formatPanelKey(preparedStudy, settings, firstMethod, size),
    size,
  }));
  return panels.length < 2 ? undefined : { panels, scheme: findPanelTestScheme(context) ?? schemes[0] };
}

/** Whether the comparison of the panels already validates the method `methodKey` under `scheme`, a secondary one. */
export function isComparedPanel(context: AnalysisContext, methodKey: string, scheme: PlannedScheme): boolean {
  if (
    scheme === context.schemes[0] ||
    getMethodInfo(methodKey).id !== getOutcome(context.preparedStudy.study).panelMethodId
  )
    return false;
  const plan = listPanels(context);
  return plan?.scheme === scheme && plan.panels.some(({ key }) => isSamePanel(context, methodKey, key));
}

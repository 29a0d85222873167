// Lists the work that an analysis will do, with the estimated time of each item, before any of it starts.

import { getDefaultPrimaryKey, getMethodInfo } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import { REFERENCE_PANEL_SIZE } from "../panels.ts";
import type { PlannedScheme } from "../schemes.ts";
import type { MethodSpec } from "../types.ts";
import { getTestScheme, isOneGeneRule } from "./collect-results.ts";
import type { AnalysisContext } from "./context.ts";
import { countVerdictPermutations, findGradingScheme, isComparedPanel, listPanels, planMethod } from "./method-plan.ts";
import { planNestedScheme } from "./panel-tasks.ts";
import { CURVE_GENE_COUNTS } from "./study-tasks.ts";
import type { WorkKind } from "./work-key.ts";

export interface WorkItem {
  kind: WorkKind;
  methodKey: string;
  scheme?: PlannedScheme;
  /** On one core. */
  seconds: number;
}

function listMethodWork(context: AnalysisContext, methodKey: string, method: MethodSpec): WorkItem[] {
  const { costModel, schemes, settings, methodKeys, findScheme } = context;
  const { permutationCount, isGraded, isBootstrapped, sharedScheme } = planMethod(context, methodKey);
  const isPrimary = methodKey === getDefaultPrimaryKey(methodKeys);
  const hasBootstrap = isBootstrapped || (isPrimary && settings.bootstraps > 0 && isOneGeneRule(methodKey));
  const validationSchemes = new Set([
    ...schemes,
    (isGraded || isPrimary) && findGradingScheme(context),
    hasBootstrap && findScheme("bootstrap"),
  ]);
  const permutationCounts = new Map([[schemes[0], permutationCount]]);
  if (isPrimary && !isOneGeneRule(methodKey))
    permutationCounts.set(getTestScheme(context), countVerdictPermutations(settings, methodKey));
  const createItem = (kind: WorkKind, scheme: PlannedScheme, labelSetCount: number): WorkItem => ({
    kind,
    methodKey,
    scheme,
    seconds: costModel.estimateValidation(method, scheme, labelSetCount),
  });
  return [
    ...[...validationSchemes].flatMap((scheme) =>
      scheme &&
      !(scheme === sharedScheme && costModel.sharesPairScan(scheme)) &&
      !isComparedPanel(context, methodKey, scheme)
        ? createItem("validation", scheme, 1)
        : [],
    ),
    ...[...permutationCounts].flatMap(([scheme, count]) =>
      count > 0 ? createItem("permutations", scheme, context.countPermutations(count)) : [],
    ),
  ];
}

function listPanelWork(context: AnalysisContext): WorkItem[] {
  const { costModel, schemes, findMethodSpec } = context;
  const plan = listPanels(context);
  const referenceKey = plan?.panels.findLast(({ size }) => size <= REFERENCE_PANEL_SIZE)?.key ?? "";
  const method = plan && findMethodSpec(referenceKey);
  if (!method) return [];
  const nestedScheme = planNestedScheme(context, method, plan.scheme);
  return [
    ...[...new Set([plan.scheme, ...schemes])].map(
      (scheme): WorkItem => ({
        kind: "panels",
        methodKey: referenceKey,
        scheme,
        seconds: costModel.estimateValidation(method, scheme),
      }),
    ),
    {
      kind: "nested",
      methodKey: referenceKey,
      seconds: costModel.estimateValidation({ ...method, preselectionSizes: [] }, nestedScheme),
    },
  ];
}

/** The tests that search all genes on permuted labels. */
function listSearchWork({ costModel, settings, methodKeys, preparedStudy, findMethodSpec }: AnalysisContext) {
  const { study } = preparedStudy;
  const methodKey = getDefaultPrimaryKey(methodKeys);
  const method = findMethodSpec(methodKey);
  if (!method || settings.permutations === 0) return [];
  const seconds = costModel.estimateGeneTest(method, settings.permutations);
  const classCount = getOutcome(study).predictsClassLabel ? study.labels.names.length : 2;
  // Each sample is in one pair with every other class.
  const searchCounts = {
    geneTest: Number(isOneGeneRule(methodKey)),
    contrasts: isOneGeneRule(methodKey) && classCount > 2 ? classCount - 1 : 0,
    addedValue: study.covariates.length > 0 ? 2 : 0,
  };
  return Object.entries(searchCounts).flatMap(([kind, searchCount]) =>
    searchCount > 0 ? { kind: kind as WorkKind, methodKey, seconds: searchCount * seconds } : [],
  );
}

function listCurveWork({ costModel, settings, schemes, comparisonScheme, findMethodSpec }: AnalysisContext) {
  return settings.curves.flatMap((methodKey): WorkItem[] => {
    const method = findMethodSpec(methodKey);
    if (!method || getMethodInfo(methodKey).fixedGeneCount > 0) return [];
    const { alpha, ...options } = method.options;
    const estimatePoint = (top: number) =>
      costModel.estimateValidation({ ...method, options: { ...options, top } }, comparisonScheme ?? schemes[0]);
    return [{ kind: "curve", methodKey, seconds: CURVE_GENE_COUNTS.reduce((sum, top) => sum + estimatePoint(top), 0) }];
  });
}

/** Every item that `scheduleAnalysis` will request if no task fails, other than those of negligible time. */
export function listWork(context: AnalysisContext): WorkItem[] {
  return [
    ...context.methodKeys.flatMap((methodKey) => {
      const method = context.findMethodSpec(methodKey);
      return method ? listMethodWork(context, methodKey, method) : [];
    }),
    ...listSearchWork(context),
    ...listPanelWork(context).filter(({ kind }) => kind !== "nested" || !context.isOmitted("panel-size")),
    ...listCurveWork(context),
  ];
}

/** The total time of `items`, on one core. */
export const sumWorkSeconds = (items: WorkItem[]) => items.reduce((sum, { seconds }) => sum + seconds, 0);

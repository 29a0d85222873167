// Decides, for each fitted rule, whether its study shows that it does better than chance.

import { getOutcome } from "../outcomes.ts";
import { findValidation, type MethodResult, type Results } from "../results.ts";
import { type AnalysisContext, hasSameGeneSearch, isSamePanel } from "./context.ts";

/** Whether the 95% CI of the method's balanced accuracy or C-index lies above chance; undefined without one. */
function isIntervalAboveChance({ preparedStudy: { study } }: AnalysisContext, results: Results, method: MethodResult) {
  const { getComparisonEstimate, getChanceLevel } = getOutcome(study);
  const validation = findValidation(
    results,
    method,
    (scores) => typeof getComparisonEstimate(scores)?.low === "number",
  );
  return validation && Number(getComparisonEstimate(validation)?.low) > getChanceLevel(study.labels.names.length);
}

/**
 * The evidence that `method` does better than chance; undefined while there is none either way. In order, it is a test
 * of the method itself, the gene test if that searched the method's genes, and the method's own interval.
 */
export function assessSignificance(
  context: AnalysisContext,
  results: Results,
  method: MethodResult,
): MethodResult["significance"] {
  const { test, primaryMethodKey: primaryKey, comparison, panels, grouping, methods } = results;
  if (grouping.confoundingBatchColumn) return { isUnproven: true };
  const primaryMethod = methods.find(({ key }) => key === primaryKey);
  const isPrimary = method.key === primaryKey;
  const isCoveredByGeneTest = primaryMethod?.isOneGene && hasSameGeneSearch(context, method.key, primaryKey);
  const sharesGeneTest = isCoveredByGeneTest && method.isOneGene && !method.error && !primaryMethod.error;
  const panelTest = panels?.comparison?.permutation;
  const isReferencePanel = panels && isSamePanel(context, method.key, panels.referenceKey);
  const methodTest =
    isPrimary || sharesGeneTest ? test : (method.permutation ?? (isReferencePanel ? panelTest : undefined));
  // Once the reference panel has shown a signal that no single gene shows, the gene test no longer speaks for others.
  const evidence = methodTest ?? (isCoveredByGeneTest && panelTest?.signal !== "real" ? test : undefined);
  if (evidence && evidence.signal !== "tooFewPermutations") {
    const outperformsPrimary = comparison?.differences[comparison.comparators.indexOf(method.key)]?.isSignificant;
    return { p: methodTest?.p, isUnproven: evidence.signal !== "real" && !outperformsPrimary };
  }
  if (!test && context.settings.permutations > 0) return undefined;
  const isAboveChance = isIntervalAboveChance(context, results, method);
  return isAboveChance === undefined ? undefined : { isUnproven: !isAboveChance };
}

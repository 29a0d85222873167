// Phrases for the methods section on how each method selected its genes and its cutoff.

import { formatCount, formatExactPercent, joinList } from "../common/text.ts";
import { BEST_METHOD, findGeneListNumber, findSelector, getMethodInfo } from "../engine/methods.ts";
import type { StudyResults } from "../engine/results.ts";
import type { MethodRun } from "./procedures.ts";

const MAX_LISTED_NAMES = 10;
/** Options that the predicate describes, and that are therefore omitted from the method's name. */
const DESCRIBED_OPTIONS = ["select", "genes", "alpha", "top", "cut", "target"];
/** Options whose value "auto" stands for a choice by inner cross-validation. */
const AUTOMATICALLY_TUNED_OPTIONS = ["lambda", "threshold"];

/** By selector id: the test's name for two classes, then for more classes if it differs. */
const TEST_NAMES: Record<string, string[]> = {
  t: ["the pooled-variance t-test", "the F-test"],
  welch: ["Welch's t-test"],
  wilcoxon: ["Wilcoxon's rank-sum test", "the Kruskal–Wallis test"],
  "moderated-t": ["the moderated t-test", "the moderated F-test"],
  logrank: ["correlation with the log-rank scores"],
  "relief-f": ["Relief-F"],
};

/** Returns the name of the test or selector `id`, as used within a sentence. */
export const getTestName = (id: string, isMultiClass: boolean) =>
  TEST_NAMES[id]?.at(isMultiClass ? -1 : 0) ?? findSelector(id)?.name.toLowerCase() ?? id;

/** Joins `names` without quotation marks, counting those beyond `MAX_LISTED_NAMES`. */
export const formatNames = (names: string[]) =>
  names.length > MAX_LISTED_NAMES
    ? `${names.slice(0, MAX_LISTED_NAMES).join(", ")} and ${names.length - MAX_LISTED_NAMES} more`
    : joinList(names);

/** Describes where the cutoff of a method was placed; undefined if a many-gene method kept its own. */
export function describeCutoff({ info, options: { cut, target } }: MethodRun): string | undefined {
  const isGeneCutoff = info.fixedGeneCount > 0;
  const criterion = {
    entropy: isGeneCutoff ? "that minimised the class entropy" : undefined,
    balanced: "that maximised the balanced accuracy",
    sensitivity: `for a sensitivity of ${formatExactPercent(Number(target))}`,
    specificity: `for a specificity of ${formatExactPercent(Number(target))}`,
    median: "at the training median",
    maxstat:
      "that maximised the standardised log-rank statistic, with about a tenth or more of the patients on each side",
  }[String(cut)];
  return criterion && `the cut-off ${criterion}${isGeneCutoff ? "" : " on scores from inner cross-validation"}`;
}

/** Whether a method selected an option, its cutoff or its genes by inner cross-validation. */
export const usesInnerValidation = (run: MethodRun) =>
  run.info === BEST_METHOD ||
  "pool" in run.options ||
  run.options.prune === "yes" ||
  (run.info.fixedGeneCount === 0 && describeCutoff(run) !== undefined) ||
  Object.entries(run.options).some(([id, value]) => isTunedOption(id, value));

const isTunedOption = (id: string, value: unknown) =>
  value === "tune" || (value === "auto" && AUTOMATICALLY_TUNED_OPTIONS.includes(id));

/** Names the genes that a method was given: "the best gene by the pooled-variance t-test". */
function describeSelection(run: MethodRun, { study, results }: StudyResults): string {
  const { info, selector, ranker, options, geneList, result } = run;
  const { top, alpha } = options;
  const rankerText = `by ${getTestName(ranker, study.labels.names.length > 2 && info.supportsMulticlass)}`;
  const listNumber = findGeneListNumber(
    result.key,
    results.methods.map(({ key }) => key),
  );
  const listText =
    geneList &&
    `the ${geneList.length === 1 ? "one gene" : formatCount(geneList.length, "gene")} fixed in advance (${listNumber ? `list ${listNumber}: ` : ""}${formatNames([...new Set(geneList)])})`;
  const scopeText = listText ? ` among ${listText}` : "";
  const candidateCount = geneList?.length ?? study.assembly.genes.ids.length;
  if (info.fixedGeneCount > 0)
    return candidateCount === 1 && listText
      ? listText
      : `${info.fixedGeneCount === 1 ? "the best gene" : "the two best genes"} ${rankerText}${scopeText}`;
  if (top === "tune")
    return `a tuned number of genes${info.id === "panel" ? "" : `, ranked ${rankerText}`}${scopeText}`;
  if (typeof top === "number" && top < candidateCount) {
    const countText = formatCount(top, "gene");
    if (info.id === "panel") return `${countText}${scopeText}`;
    if (selector !== "list" && findSelector(selector)?.isRanker === false)
      return `up to ${countText} found ${rankerText}`;
    return `the best ${top === 1 ? "gene" : countText} ${rankerText}${scopeText}`;
  }
  if (top === undefined && alpha !== undefined)
    return `the genes with ${alpha === "tune" ? "a p-value below a tuned threshold" : `p < ${alpha}`} ${rankerText}`;
  return listText ?? "all eligible genes";
}

/** The subject and predicate of the sentence that describes a method. */
export interface MethodPhrases {
  /** The method's name, followed by its options. */
  name: string;
  /** How genes and cutoff were selected. Methods with equal predicates share one sentence. */
  predicate: string;
}

/** Describes the method of `run`, which is one of those of `studyResults`. */
export function describeMethod(run: MethodRun, studyResults: StudyResults): MethodPhrases {
  const { info, options, candidateKeys } = run;
  if (info === BEST_METHOD) {
    const getName = (key: string) =>
      studyResults.results.methods.find((method) => method.key === key)?.name ?? getMethodInfo(key).name;
    return {
      name: "The best method",
      predicate: `was selected by inner cross-validation${candidateKeys ? ` among ${joinList(candidateKeys.map(getName))}` : ""}`,
    };
  }
  const optionTexts = Object.entries(options).flatMap(([id, value]) => {
    if (DESCRIBED_OPTIONS.includes(id)) return [];
    if (isTunedOption(id, value)) return `${id} tuned`;
    return value === undefined || value === "auto" ? [] : `${id} = ${value === "sqrt" ? "√genes" : value}`;
  });
  const cutoffText = describeCutoff(run);
  const verb = info.comparesPairs
    ? "searched the pairs among"
    : AUTOMATICALLY_TUNED_OPTIONS.some((id) => id in options)
      ? "selected among"
      : "used";
  return {
    name: info.name + (optionTexts.length > 0 ? ` (${optionTexts.join(", ")})` : ""),
    predicate: `${verb} ${describeSelection(run, studyResults)}${cutoffText ? `, with ${cutoffText}` : ""}`,
  };
}

// Names of validations and results of tests, as the tables of every outcome show them.

import { formatCount, formatThousands, joinList } from "../common/text.ts";
import { getMethodInfo } from "../engine/methods.ts";
import type { MethodResult, PermutationTest, Results, StudyResults, Validation } from "../engine/results.ts";
import { getMethodResult, listReportedSchemes } from "../engine/results.ts";
import { getSchemeInfo } from "../engine/schemes.ts";
import type { Significance } from "../engine/types.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import { formatConfidenceLevel, formatP } from "./numbers.ts";

/** Names the source of a validation's metrics. For the bootstrap, all but the .632+ accuracy are out-of-bag. */
export const getPredictionSourceName = ({ name, metrics }: Validation) =>
  metrics.accuracy632 === undefined ? name : "the bootstrap's out-of-bag predictions";

/** Names a validation in full, for a sentence: "10 × 10-fold cross-validation". */
export const formatSchemeName = (name: string) =>
  /-(fold|out)$/.test(name) ? `${name} cross-validation` : /bootstrap$/.test(name) ? `the ${name}` : name;

/** Begins the clause on a validation that a permutation test repeated: "100 half splits were repeated". */
export const describeRepetition = (name = "") =>
  `${formatSchemeName(name)} ${name.endsWith("splits") ? "were" : "was"} repeated`;

/** Returns the name of each of `results.schemes`; its generic name if no method has a result by it. */
export function listSchemeNames(results: Results): string[] {
  return results.schemes.map(
    (kind) => results.methods.flatMap((method) => method.validations[kind]?.name ?? [])[0] ?? getSchemeInfo(kind).name,
  );
}

/** Formats "p = …", or "p ≤ …" if no random permutation reached the observed statistic, so that p is an upper bound. */
export function describeP({ p, pByStatistic, permutationCount, isExhaustive }: Significance): string {
  const isUpperBound = !isExhaustive && Math.round(Math.min(...pByStatistic) * permutationCount) === 1;
  return `p ${isUpperBound ? "≤" : "="} ${formatP(p)}`;
}

/** Describes the permutations that a test used. `strata` names what they were restricted to, if they were. */
export const describePermutations = (
  { permutationCount, isExhaustive, provenance }: PermutationTest,
  strata?: Strata,
) =>
  (isExhaustive
    ? `all ${formatThousands(permutationCount)} permutations of the labels`
    : `${formatCount(permutationCount - 1, "permutation")} of the labels`) +
  (provenance?.stratumCount ? ` within each ${strata?.kind ?? "stratum"}` : "");

/** Formats the p-value of `test` as a table cell. */
export const formatPCell = (test?: Significance) => (test ? describeP(test).replace(/^p (= )?/, "") : "–");

/** Lists each reported validation of each method. */
export const listAllValidations = ({ results }: StudyResults) =>
  results.methods.flatMap((method) =>
    listReportedSchemes(results).flatMap((kind) => {
      const validation = method.validations[kind];
      return validation ? [{ method, validation, isMain: kind === results.schemes[0] }] : [];
    }),
  );

/** Whether the method `methodKey` has a model for each pair of the classes of `study`. */
export const isFittedToPairs = (methodKey: string, { labels }: Study) =>
  labels.names.length > 2 && !getMethodInfo(methodKey).supportsMulticlass;

/** A method is mentioned if no gene passed its filter in more than this fraction of its fits. */
const MAX_EMPTY_SELECTION_FRACTION = 0.25;

/** Names the methods whose p-value filter often passed no gene; undefined if there are none. */
export function describeEmptySelections({ study, results }: StudyResults): string | undefined {
  const { methods, comparison, schemes } = results;
  const affectedMethods = methods.filter(({ validations }) => {
    const fits = validations[comparison?.scheme ?? schemes[0]]?.fits ?? [];
    return fits.filter(({ usedFallback }) => usedFallback).length > MAX_EMPTY_SELECTION_FRACTION * fits.length;
  });
  const sentences = [false, true].flatMap((isPairwise) => {
    const names = affectedMethods.flatMap(({ key, name }) => (isFittedToPairs(key, study) === isPairwise ? name : []));
    if (names.length === 0) return [];
    return `In more than a quarter of the folds, no gene passed the p-value filter of ${joinList(names)}${isPairwise ? " for some pair of classes, and that pair used only its top-ranked gene." : ", and only the top-ranked gene was used. Those estimates therefore do not represent a multi-gene classifier."}`;
  });
  return sentences.join(" ") || undefined;
}

/** Returns the headings of a method's gain over the primary method; none if the methods were not compared. */
export const listGainHeadings = ({ comparison }: Results) =>
  comparison ? ["Gain", `${formatConfidenceLevel(comparison.confidenceLevel)} CI`] : [];

/** Returns the cells of `method` under `listGainHeadings`. `format` writes a difference in the primary metric. */
export function listGainCells(results: Results, method: MethodResult, format: (difference: number) => string) {
  const { comparison, panels } = results;
  if (!comparison) return [];
  const gain = comparison.differences[comparison.comparators.indexOf(method.key)];
  if (gain) return [format(gain.mean), `${format(gain.low)} to ${format(gain.high)}`];
  // The reference panel is no comparator, and its own test gives no interval.
  const getGeneCount = ({ validations }: MethodResult) => validations[comparison.scheme]?.geneUsage.meanGeneCount;
  const isReferencePanel =
    panels?.scheme === comparison.scheme &&
    getMethodInfo(method.key) === getMethodInfo(panels.referenceKey) &&
    getGeneCount(method) === getGeneCount(getMethodResult(results, panels.referenceKey));
  return [isReferencePanel && panels.comparison ? format(panels.comparison.gain) : "–", "–"];
}

// Text and tables on the pairs of classes of a study with more than two.

import { joinList } from "../common/text.ts";
import { type ClassPair, listConfoundedPairs } from "../engine/confounded-pairs.ts";
import type { FittedModel } from "../engine/fitted-model.ts";
import { getGradedValidation, type MethodResult, type StudyResults } from "../engine/results.ts";
import { formatPercent } from "./numbers.ts";
import type { TextTable } from "./tables.ts";
import { formatPCell, formatSchemeName } from "./validation-text.ts";

const MAX_LISTED_PAIRS = 4;

export const VOTING_NOTE = "Each pair of classes has its own rule, and the prediction is their majority vote.";

/**
 * Creates a predicate for whether two classes can be compared. With strata, that needs a stratum with both: otherwise
 * the difference between them is confounded with that between the strata.
 */
export function createComparabilityCheck({ study, results }: StudyResults) {
  const confoundedKeys = new Set(
    listConfoundedPairs(study.labels, results.strata).map(
      ({ firstClass, secondClass }) => `${firstClass} ${secondClass}`,
    ),
  );
  return (a: number, b: number) => !confoundedKeys.has(`${Math.min(a, b)} ${Math.max(a, b)}`);
}

/** Lists `pairs` as the object of "separates". If they are every pair among their classes, lists the classes instead. */
function formatClassPairs(pairs: ClassPair[], names: string[]): string {
  const classes = [...new Set(pairs.flatMap(({ firstClass, secondClass }) => [firstClass, secondClass]))].sort(
    (a, b) => a - b,
  );
  const classNamesText = joinList(classes.map((label) => names[label]));
  if (pairs.length > 1 && 2 * pairs.length === classes.length * (classes.length - 1))
    return `${classNamesText} from each other`;
  if (pairs.length > MAX_LISTED_PAIRS) return `${pairs.length} of the pairs among ${classNamesText}`;
  return joinList(
    pairs.map(({ firstClass, secondClass }) => `${names[firstClass]} from ${names[secondClass]}`),
    "or",
  );
}

/** Returns the verdict's sentences on the pairs of classes that no gene is shown to separate. */
export function describeUnseparatedPairs(studyResults: StudyResults): string[] {
  const { study, results } = studyResults;
  const isComparable = createComparabilityCheck(studyResults);
  const [unseparatedPairs, underpoweredPairs] = ["noEvidence", "tooFewSamples"].map((signal) =>
    (results.pairs ?? []).filter(
      ({ firstClass, secondClass, significance }) =>
        significance.signal === signal && isComparable(firstClass, secondClass),
    ),
  );
  const confoundedPairs = listConfoundedPairs(study.labels, results.strata);
  const formatPairs = (pairs: ClassPair[]) => formatClassPairs(pairs, study.labels.names);
  return [
    unseparatedPairs.length > 0 && `No gene was found to separate ${formatPairs(unseparatedPairs)}.`,
    underpoweredPairs.length > 0 &&
      `There are too few samples to test whether a gene separates ${formatPairs(underpoweredPairs)}.`,
    confoundedPairs.length > 0 &&
      `This study cannot show whether a gene separates ${formatPairs(confoundedPairs)}, since they share no ${results.strata?.kind}.`,
  ].filter((text) => text !== false);
}

/** Explains why the rules of the pairs that share no stratum are not shown; undefined if there are no such pairs. */
export function describeOmittedRules({ study: { labels }, results: { strata } }: StudyResults): string | undefined {
  const pairs = listConfoundedPairs(labels, strata);
  return pairs.length > 0
    ? `No rule is given for separating ${formatClassPairs(pairs, labels.names)}: the model's vote between them may reflect only their ${strata?.kind}.`
    : undefined;
}

/** Warns of the rules of `model` whose two classes shared no stratum in training; undefined if there are none. */
export function describeConfoundedRules({ standardisation, classNames }: FittedModel): string | undefined {
  return (
    standardisation?.confoundedPairs &&
    `Do not rely on this model to separate ${formatClassPairs(standardisation.confoundedPairs, classNames)}: they shared no ${standardisation.kind} in training, so their rule may reflect only the ${standardisation.kind}.`
  );
}

/** Builds the table of each comparable pair's balanced accuracy and p-value, weakest first. No rows for two classes. */
export function buildClassPairsTable(method: MethodResult, studyResults: StudyResults): TextTable {
  const { results, study } = studyResults;
  const { names } = study.labels;
  const gradedValidation = getGradedValidation(method);
  const isComparable = createComparabilityCheck(studyResults);
  const tests = new Map(
    results.pairs?.map(({ firstClass, secondClass, significance }) => [`${firstClass} ${secondClass}`, significance]),
  );
  const isTested = tests.size > 0 && method.isOneGene;
  const rows = (names.length > 2 ? (gradedValidation?.grades ?? []) : [])
    .filter(({ firstClass, secondClass }) => isComparable(firstClass, secondClass))
    .map(({ firstClass, secondClass, balancedAccuracy, strength }) => [
      `${names[firstClass]} vs ${names[secondClass]}`,
      formatPercent(balancedAccuracy),
      strength,
      ...(isTested ? [formatPCell(tests.get(`${firstClass} ${secondClass}`))] : []),
    ]);
  return {
    header: ["Pair", "Balanced accuracy", "Grade", ...(isTested ? ["Family-wise p"] : [])],
    rows,
    note:
      gradedValidation &&
      `By ${formatSchemeName(gradedValidation.name)}. A prediction counts as correct if it ranks the sample's true class above the other class of the pair.`,
  };
}

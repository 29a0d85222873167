// Builds the verdict on a study: its headline, sentences and cautions.
import { formatCount, joinList, quoteText } from "../common/text.ts";
import {
  getGradedValidation,
  getMoreGenes,
  getPrimaryResult,
  getStrength,
  type MethodResult,
  type Results,
} from "../engine/results.ts";
import { type ComparisonResult, SchemeKind, type Significance, type Strength } from "../engine/types.ts";
import { describeGrouping } from "../import/groups/grouping.ts";
import type { Study } from "../import/setup/study.ts";
import { listCautions } from "./cautions.ts";
import { describeUnseparatedPairs } from "./class-pairs.ts";
import { type Consistency, getConsistency } from "./cohort-text.ts";
import { describeMoreGenes, findPromisingPanel } from "./more-genes-text.ts";
import { formatP } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { describeExcludedGenes } from "./panel-text.ts";
import { getShortGeneName } from "./rule-text.ts";
import { describeStrata, summariseStrata } from "./strata-results.ts";
import { describeP, describePermutations, formatSchemeName } from "./validation-text.ts";

/** The conclusions of an analysis, as values and as text. */
export interface Verdict {
  /** The result of the permutation test; "real" means significant. */
  signal: "real" | "no evidence" | "untested";
  /** The permutation p-value; undefined if `signal` is "untested". */
  p?: number;
  primaryMethodKey: string;
  /** The grade of the primary method's cross-validated performance. */
  strength?: Strength;
  /** Whether the primary method holds in every stratum; undefined without strata. */
  consistency?: Consistency;
  /** How the multi-gene comparators perform relative to the primary method. */
  moreGenes: ComparisonResult["verdict"] | "untested";
  headline: string;
  sentences: string[];
  cautions: string[];
}

export const CHANCE_WARNING = "This rule was not shown to perform better than chance. Do not rely on it.";

export const FILTER_CAVEAT =
  "The analysis assumes that the outcome was not used to prepare the table. If it was used to filter genes or to correct batch effects, every estimate is optimistically biased.";

const MAX_NAMED_GENES = 3;
const MAX_HEADLINE_NAME_LENGTH = 40;

function describeVerdictTest({ test, grouping, preprocessing }: Results, primaryMethod: MethodResult, study: Study) {
  const { assembly, samples } = study;
  if (grouping.confoundingBatchColumn)
    return `A whole class, or nearly, shares one ${quoteText(grouping.confoundingBatchColumn)}. No test can distinguish an association with the class from a batch effect, and the estimates may reflect the batch.`;
  if (!test) return undefined;
  if (test.signal === "tooFewPermutations") return "There were too few permutations to test against chance.";
  if (test.signal === "tooFewSamples") {
    const unitCountText =
      grouping.groupCount < samples.length
        ? formatCount(grouping.groupCount, "group")
        : formatCount(samples.length, "sample");
    return `With ${unitCountText}, even perfect separation could arise by chance: the smallest possible p is ${formatP(test.minAttainableP)}.`;
  }
  const isSignificant = test.signal === "real";
  const evidence = `${describeP(test)}, ${describePermutations(test, study.strata)}`;
  if (test.validation)
    return `${primaryMethod.name} ${isSignificant ? "performs" : "does not perform"} significantly better than chance in ${formatSchemeName(test.validation)} (${evidence}).`;
  const excludedGenes = preprocessing.excludedGenes ?? [];
  const listedGenes = test.provenance?.method?.options.genes;
  const searchedGeneCount =
    (test.listedGeneCount ?? assembly.genes.ids.length) -
    excludedGenes.filter((gene) => !Array.isArray(listedGenes) || listedGenes.includes(gene)).length;
  const subject =
    searchedGeneCount === 1
      ? "The gene"
      : `The best of ${test.listedGeneCount ? "your " : ""}${formatCount(searchedGeneCount, "gene")}`;
  return `${subject} is ${isSignificant ? "" : "not "}significantly associated with ${getOutcomeText(study).terms.outcome} (${searchedGeneCount > 1 ? "family-wise " : ""}${evidence}).`;
}

function describePrimaryRule(results: Results, primaryMethod: MethodResult, signal: Verdict["signal"], study: Study) {
  const { name, isOneGene, rule } = primaryMethod;
  const geneNames =
    rule && rule.geneCount > MAX_NAMED_GENES
      ? formatCount(rule.geneCount, "gene")
      : joinList(rule?.genes.map((gene) => getShortGeneName(study.assembly.genes, gene)) ?? []);
  const ruleText =
    study.labels.names.length > 2 ? "The pairwise classifier" : `The rule${geneNames && ` on ${geneNames}`}`;
  const subject = isOneGene ? `${ruleText} (${name.replace(/ \((.*)\)$/, ", $1")})` : name;
  return getOutcomeText(study).performance.describePrimaryMethod(subject, signal === "real", { study, results });
}

/** The subject of a headline, which names the gene of a rule that has only one. */
function describeHeadlineSubject(primaryMethod: MethodResult, study: Study): string {
  if (!primaryMethod.isOneGene) return primaryMethod.name;
  if (study.labels.names.length > 2) return "One gene for each pair";
  const name = findHeadlineGene(primaryMethod, study);
  return name ? `One gene, ${name},` : "One gene";
}

/** The short name of the only gene of `rule`; undefined if it has another number of genes, or the name is too long. */
function findHeadlineGene({ rule }: MethodResult, { assembly }: Study): string | undefined {
  const name = rule?.geneCount === 1 ? getShortGeneName(assembly.genes, rule.genes[0]) : undefined;
  return name && name.length <= MAX_HEADLINE_NAME_LENGTH ? name : undefined;
}

function buildHeadline(
  results: Results,
  { signal, strength, consistency }: Pick<Verdict, "signal" | "strength" | "consistency">,
  study: Study,
): string {
  const { test, grouping, pairs = [] } = results;
  const primaryMethod = getPrimaryResult(results);
  const isMultiClass = study.labels.names.length > 2;
  const subject = describeHeadlineSubject(primaryMethod, study);
  const isOutperformed = getMoreGenes(results) === "better";
  if (grouping.confoundingBatchColumn) return "These classes are confounded with their batches";
  if (test?.signal === "tooFewSamples")
    return `There are too few ${grouping.groupCount < study.samples.length ? "independent " : ""}samples to test`;
  if (signal === "untested") return "Not tested against chance";
  const { predicts, predictsInPart, isAssociated } = getOutcomeText(study).terms;
  if (signal === "no evidence")
    return `No evidence that ${primaryMethod.isOneGene ? "one gene" : subject} ${predicts}${isOutperformed ? ", but more genes do better" : ""}`;
  const geneName = findHeadlineGene(primaryMethod, study);
  const associationText = `A gene ${isAssociated}, but ${geneName ? `the rule on ${geneName}` : "its rule"}`;
  if (consistency === "contradicted" || consistency === "unconfirmed")
    return `${primaryMethod.isOneGene ? associationText : `${subject} is better than chance, but`} ${consistency === "contradicted" ? "does not hold in every" : "is not shown to hold in every"} ${results.strata?.kind}`;
  const outperformedClause = isOutperformed ? "; more genes do better" : "";
  const nonSignificantPairCount = pairs.filter((pair) => pair.significance.signal !== "real").length;
  if (nonSignificantPairCount > 0 && nonSignificantPairCount === pairs.length)
    return `A gene differs among these classes, but no pair differs significantly${outperformedClause}`;
  if (nonSignificantPairCount > 0)
    return `Single genes separate some of these classes, but not all${outperformedClause}`;
  if (!strength) return test?.validation ? `${primaryMethod.name} is better than chance` : `A gene ${isAssociated}`;
  if (strength === "weak") {
    if (!primaryMethod.isOneGene) return `${subject} is better than chance, but weak`;
    return `${isMultiClass ? "Genes differ among these classes, but their rules are" : `${associationText} is`} weak${outperformedClause}`;
  }
  const gainTest = findPromisingPanel({ study, results }) ? undefined : (results.panels ?? results).comparison;
  if (strength === "moderate")
    return `${subject} ${predictsInPart}${outperformedClause || (gainTest?.isGainNegligible ? "; more genes add little" : "")}`;
  const suffix = isOutperformed
    ? ", but more genes do better"
    : gainTest?.isGainNegligible
      ? ", and it is enough"
      : gainTest?.isPerfect
        ? ", and more genes do no better"
        : "";
  return `${subject} ${predicts}${suffix}`;
}

/** The scheme of the figure that the verdict gives for the primary method. */
function findVerdictScheme(results: Results) {
  const primaryMethod = getPrimaryResult(results);
  const gradedValidation = getGradedValidation(primaryMethod);
  return (
    SchemeKind.find((kind) => gradedValidation && primaryMethod.validations[kind] === gradedValidation) ??
    results.schemes[0]
  );
}

/** Maps the result of `test` to the verdict's signal; too few samples or permutations count as "untested". */
export const getSignal = (test?: Significance): Verdict["signal"] =>
  test?.signal === "real" ? "real" : test?.signal === "noEvidence" ? "no evidence" : "untested";

/** Builds the verdict on `results`. A study whose classes are confounded with batches counts as untested. */
export function buildVerdict(results: Results, study: Study): Verdict {
  const { test, grouping } = results;
  const primaryMethod = getPrimaryResult(results);
  const validTest = grouping.confoundingBatchColumn ? undefined : test;
  const signal = getSignal(validTest);
  const strength = getStrength(primaryMethod);
  const strataSummary = summariseStrata({ study, results }, primaryMethod);
  const consistency = strataSummary && getConsistency(strataSummary);
  const sentences = [
    describeVerdictTest(results, primaryMethod, study),
    strataSummary && describeStrata(strataSummary, primaryMethod, { study, results }),
    ...describeUnseparatedPairs({ study, results }),
    describePrimaryRule(results, primaryMethod, signal, study),
    ...describeMoreGenes({ study, results }, findVerdictScheme(results)),
    describeExcludedGenes({ study, results }),
    describeGrouping(grouping),
  ];
  return {
    signal,
    p: signal === "untested" ? undefined : validTest?.p,
    primaryMethodKey: primaryMethod.key,
    strength,
    consistency,
    headline: buildHeadline(results, { signal, strength, consistency }, study),
    moreGenes: getMoreGenes(results) ?? "untested",
    sentences: sentences.flatMap((text) => text || []),
    cautions: listCautions(results, study),
  };
}

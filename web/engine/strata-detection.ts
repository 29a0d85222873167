// Decides from a study's values whether its cohorts or batches become strata. docs/cohorts.md gives the rule.

import { quoteText } from "../common/text.ts";
import { getStratumLabels, mergeIntoGroups } from "../import/groups/grouping.ts";
import { canHoldOut, computeNesting, countLevelSizes, toGroupIndices } from "../import/groups/partitions.ts";
import { LIMITS } from "../import/limits.ts";
import { isSiteHeading } from "../import/names.ts";
import type { Fact } from "../import/setup/facts.ts";
import { addFindings } from "../import/setup/findings.ts";
import {
  applyStrata,
  crossStrata,
  listInformativeLevels,
  listStrataCandidates,
  type Strata,
  type StrataCandidate,
} from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import type { Core } from "./core.ts";
import type { Dataset } from "./dataset.ts";
import { createDesign } from "./design.ts";
import type { TaskOptions } from "./pool.ts";
import { couldBeSplit } from "./schemes.ts";
import type { Settings } from "./settings.ts";
import { getOutcomeLevels, testSimilarities } from "./similarity.ts";

/**
 * The levels at which the outcome counts as differing. A permutation test that ignores batches is liberal only where
 * their chi-square statistic is well above its mean, so the first is lenient.
 */
const OUTCOME_ALPHAS = { named: 0.2, withinStrata: 0.05, unnamed: 0.01 };
/** The level of each of the three tests of whether expression differs. */
const EXPRESSION_ALPHA = 0.003;
/** Cohorts that explain this fraction of the median gene's variance are on different scales. */
const MIN_SCALE_FRACTION = 0.5;
/** A column that nothing names as a batch, or one of more than `MAX_SITE_COUNT` sites, must explain this fraction of it. Subtypes explain far less. */
const MIN_UNNAMED_FRACTION = 0.08;
/** The same if its heading is biological, or the outcome differs little by it. A large batch effect explains this much. */
const LARGE_VARIANCE_FRACTION = 0.2;
const MAX_SITE_COUNT = 8;
/** Standardising fewer samples mirrors a test sample into the training set, so such strata each stay in one fold. */
const MIN_DIVISIBLE_SIZE = 6;
/** Up to this fraction of the samples may be left out for lying in cohorts of one class, where others can be compared. */
const MAX_OMITTED_COHORT_FRACTION = 0.8;

export interface DetectionContext {
  core: Core;
  settings: Settings;
  /** The study's transformed values. */
  dataset: Dataset;
  taskOptions?: TaskOptions;
}

/** Returns whether `strata` divide the samples as the given split does, if `settings` ask for one. */
export function isGivenSplit({ columns }: Study, { stratumIndices }: Strata, settings: Settings): boolean {
  const split = columns.find((column) => settings.splitColumn?.toLowerCase() === column.name.toLowerCase());
  const values = settings.validation?.includes("given") ? (split ?? columns.find(couldBeSplit))?.values : undefined;
  const pairs = new Set(values?.map((value, i) => `${stratumIndices[i]} ${value}`));
  return pairs.size === new Set(values).size && pairs.size === new Set(stratumIndices).size;
}

/** Returns the p-value of the outcome's association with `candidate` within the strata `outer`, by Bonferroni's rule. */
function testOutcome(core: Core, study: Study, candidate: Strata, outer?: Strata): number {
  const design = createDesign({ ...study, strata: undefined });
  const pValues = [...(outer?.names ?? [""]).keys()].flatMap((stratum) => {
    const values = candidate.stratumIndices.map((level, i) =>
      level < 0 || (outer && outer.stratumIndices[i] !== stratum) ? null : level,
    );
    const isDivided = new Set([...values, null]).size > 2;
    return isDivided ? [core.testAssociation({ column: { values, isCategory: true }, design }).p] : [];
  });
  return Math.min(1, ...pValues.map((p) => p * pValues.length));
}

/**
 * Returns the fraction of the median gene's variance that `candidate` must explain.
 * @param outcomeP The p-value of its association with the outcome.
 */
function getMinVarianceFraction({ isNamed, headingKind, kind, column, names }: StrataCandidate, outcomeP: number) {
  // A consortium processes the samples of its many sites together, so these are batches only if the values say so.
  if (isNamed)
    return kind === "batch" && isSiteHeading(column) && names.length > MAX_SITE_COUNT ? MIN_UNNAMED_FRACTION : 0;
  if (headingKind === "technical") return 0;
  return headingKind || outcomeP >= OUTCOME_ALPHAS.unnamed ? LARGE_VARIANCE_FRACTION : MIN_UNNAMED_FRACTION;
}

/** Tests whether expression differs by `candidate`, beyond the outcome and the strata `outer`. */
async function testExpression(
  context: DetectionContext,
  study: Study,
  candidate: StrataCandidate,
  minVarianceFraction: number,
  outer?: Strata,
) {
  const { dataset, taskOptions } = context;
  const test = {
    partition: candidate.stratumIndices,
    adjustments: [getOutcomeLevels(study.labels), ...(outer ? [outer.stratumIndices] : [])],
  };
  const minMinusLogP = -Math.log(EXPRESSION_ALPHA);
  const [similarity] = await testSimilarities(dataset, [test], taskOptions);
  // A sheet may have many columns of unknown names, and the pooled test reads few genes.
  if (!candidate.isNamed && minVarianceFraction > 0 && similarity.correlation < minVarianceFraction)
    return { differs: false, varianceFraction: 0 };
  const { value: effect } = await dataset.run("testPartitionEffect", test, taskOptions);
  const minusLogP = Math.max(similarity.minusLogP, effect.topGeneMinusLogP, effect.commonShiftMinusLogP);
  return { differs: minusLogP >= minMinusLogP, varianceFraction: effect.medianVarianceFraction };
}

/** Returns whether `candidate` must divide the strata `outer`, or else be the strata, and the evidence either way. */
async function assessCandidate(context: DetectionContext, study: Study, candidate: StrataCandidate, outer?: Strata) {
  const { isNamed, isSource, kind } = candidate;
  const name = quoteText(candidate.column);
  const isOutermostCohort = kind === "cohort" && !outer;
  const transforms = new Set(study.findings?.tableScales?.map(({ appliedTransform }) => appliedTransform));
  if (isSource && !outer && transforms.size > 1)
    return { isNeeded: true, evidence: "The tables are on different scales." };
  if (isNamed && !outer && context.settings.validation?.includes("cohort"))
    return { isNeeded: true, evidence: `The validation leaves out one level of ${name} at a time.` };
  const alpha = OUTCOME_ALPHAS[candidate.headingKind === "biological" ? "unnamed" : outer ? "withinStrata" : "named"];
  const outcomeP = testOutcome(context.core, study, candidate, outer);
  const outcomeDiffers = outcomeP < alpha;
  const balancedResult = { isNeeded: false, evidence: `The outcome does not differ by ${name}.` };
  if (!outcomeDiffers && !isOutermostCohort) return balancedResult;
  const minVarianceFraction = getMinVarianceFraction(candidate, outcomeP);
  const { differs, varianceFraction } = await testExpression(context, study, candidate, minVarianceFraction, outer);
  // Where each cohort has one class, the cohorts' effect cannot be tested.
  const isSeparateStudy = isSource && !outer && study.assembly.cohorts !== undefined;
  const isUntestable = isSeparateStudy && computeNesting(candidate.stratumIndices, study.labels.classLabels) === 1;
  if (!(differs || isUntestable)) return { isNeeded: false, evidence: `Expression does not differ by ${name}.` };
  if (minVarianceFraction > 0 && varianceFraction < minVarianceFraction)
    return { isNeeded: false, evidence: `Expression differs little by ${name}.` };
  if (outcomeDiffers) return { isNeeded: true, evidence: `Both expression and the outcome differ by ${name}.` };
  return isSeparateStudy || varianceFraction >= MIN_SCALE_FRACTION
    ? { isNeeded: true, evidence: "The cohorts' values are on different scales." }
    : balancedResult;
}

/** Returns how the samples' outcomes lie in the levels of `candidate`. */
function describeLayout({ labels }: Study, { stratumIndices }: Strata) {
  const isInformative = listInformativeLevels(stratumIndices, labels);
  const informativeLabels = labels.classLabels.filter((_, i) => isInformative[stratumIndices[i]] ?? true);
  const largeClassCount = countLevelSizes(informativeLabels).filter((size) => size >= LIMITS.minClassSize).length;
  return {
    uninformativeFraction: 1 - informativeLabels.length / stratumIndices.length,
    canCompareWithin: largeClassCount >= (labels.times ? 1 : 2),
    canGroup: canHoldOut(toGroupIndices(stratumIndices), getStratumLabels(labels)),
  };
}

/** What `detectStrata` decided. */
export interface StrataDecision {
  study: Study;
  /** Levels that must each stay in one fold, with one index for each sample of `study`. */
  groups?: Pick<Strata, "column" | "stratumIndices">;
}

/** Applies `strata`, or makes them groups if most samples lie in strata of one class. */
function applyCandidate(study: Study, strata: StrataCandidate, fact: Fact): StrataDecision {
  const { uninformativeFraction, canCompareWithin, canGroup } = describeLayout(study, strata);
  const { column, kind } = strata;
  const prefersStrata = uninformativeFraction <= (kind === "cohort" ? MAX_OMITTED_COHORT_FRACTION : 0.5);
  if (!(prefersStrata && canCompareWithin) && canGroup && study.grouping.isAutomatic) {
    const evidence = `${fact.evidence} Most samples lie in a ${kind} of one class, so each ${kind} stays in one fold.`;
    return { study: addFindings(study, { strataFact: { basis: "evident", evidence } }), groups: strata };
  }
  if (!canCompareWithin)
    return { study: { ...study, grouping: { ...study.grouping, confoundingBatchColumn: column } } };
  const stratifiedStudy = addFindings(applyStrata(study, strata), { strataFact: fact });
  return { study: stratifiedStudy, groups: findTinyStrata(stratifiedStudy) };
}

/** Returns the strata of `study` if most of its samples lie in tiny ones. */
export function findTinyStrata({ strata }: Study): Strata | undefined {
  const tinySizes = countLevelSizes(strata?.stratumIndices ?? []).filter((size) => size < MIN_DIVISIBLE_SIZE);
  const tinySampleCount = tinySizes.reduce((sum, size) => sum + size, 0);
  return strata && 2 * tinySampleCount > strata.stratumIndices.length ? strata : undefined;
}

/** Returns `study` with the strata that its values call for, if any. It may then have fewer samples. */
export async function detectStrata(study: Study, context: DetectionContext): Promise<StrataDecision> {
  const { columns: groupColumns, confoundingBatchColumn } = study.grouping;
  const candidates = listStrataCandidates(study).filter(
    (candidate) =>
      ![...groupColumns, confoundingBatchColumn].includes(candidate.column) &&
      !isGivenSplit(study, candidate, context.settings),
  );
  let strata: StrataCandidate | undefined;
  const [reasons, objections]: string[][] = [[], []];
  for (const candidate of candidates) {
    const dividedStrata = strata ? crossStrata(strata, candidate) : candidate;
    const isSafe = candidate.isNamed && !strata;
    // Only batches divide strata further. A cohort's own centres or series are part of what it stands for.
    const canDivide = candidate.isNamed && candidate.kind === "batch" && !isSiteHeading(candidate.column);
    if (strata && (!canDivide || dividedStrata.names.length === strata.names.length)) continue;
    // A biological column with a level of one class may be a finer labelling of the outcome.
    const maxUninformativeFraction = candidate.headingKind === "biological" ? 0 : 0.5;
    if (!isSafe && describeLayout(study, dividedStrata).uninformativeFraction > maxUninformativeFraction) continue;
    const { isNeeded, evidence } = await assessCandidate(context, study, candidate, strata);
    if (isNeeded) strata = dividedStrata;
    if (isNeeded || candidate.isNamed) (isNeeded ? reasons : objections).push(evidence);
  }
  if (!strata) {
    const evidence = `${objections[0]} The values stay as they are.`;
    return {
      study: objections.length > 0 ? addFindings(study, { strataFact: { basis: "evident", evidence } }) : study,
    };
  }
  const question = {
    text: `Does ${quoteText(strata.column)} mark batches?`,
    guess: "Yes: compare samples within them",
    alternatives: [{ label: "No: pool the samples as they are", setting: "strata" as const, value: "none" }],
  };
  const evidence = reasons.join(" ");
  return applyCandidate(
    study,
    strata,
    strata.isNamed ? { basis: "evident", evidence } : { basis: "guessed", evidence, question },
  );
}

/** Returns `study` with each level of `groups` in one fold, if the groups are automatic and can still be held out. */
export const applyStrataGroups = ({ study, groups }: StrataDecision): Study =>
  groups && study.grouping.isAutomatic
    ? mergeIntoGroups(study, groups.column, toGroupIndices(groups.stratumIndices))
    : study;

// How a study with cohorts or batches was analysed, and what that asks of a laboratory that uses its rule.

import { rollup } from "d3-array";
import { formatThousands, joinList, quoteText } from "../common/text.ts";
import type { Results, StudyResults } from "../engine/results.ts";
import { isNormalised } from "../engine/scales.ts";
import type { Strata } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import { CITATIONS, type Cite } from "./cited-text.ts";
import { formatStratumCount, getStrataNoun } from "./cohort-text.ts";
import { formatNames } from "./method-phrases.ts";
import { formatPercent, formatRange } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { computeClassMix, summariseStrata } from "./strata-results.ts";
import { formatSchemeName } from "./validation-text.ts";

/** Describes the mix of outcomes that reference samples need; for two classes, with that of the study. */
function describeClassMix(study: Study, strata: Strata): string {
  const { labels, positiveClass } = study;
  if (labels.times) return "come from patients like this study's";
  if (labels.names.length > 2) return "have a mix of classes like this study's";
  const { fraction, low, high } = computeClassMix(study, strata);
  const rangeText =
    formatPercent(low) === formatPercent(high) ? "" : `, ${formatRange({ low, high })} by ${strata.kind}`;
  return `have a mix of classes like this study's (${formatPercent(fraction)} ${labels.names[positiveClass]}${rangeText})`;
}

/** States the units of a rule that was fitted within strata, and how a new laboratory applies it; else undefined. */
export function describeRuleUsage({ study, results: { strata, preprocessing } }: StudyResults): string | undefined {
  if (!strata) return undefined;
  const { transform, logBase } = preprocessing;
  const quantity = `${isNormalised(preprocessing) ? "normalised " : ""}${transform === "ct" ? "Ct" : logBase === 0 ? "expression" : "log expression"}`;
  return `A new laboratory must take each gene's mean and standard deviation (SD) of ${quantity} from its own reference samples, and convert a value to (value − mean) / SD. Those samples must ${describeClassMix(study, strata)}, or the cut-off will be misplaced.`;
}

/** Returns the sentences of the methods section on the strata and the standardisation within them. */
export function describeStandardisation({ results: { strata, preprocessing } }: StudyResults): string[] {
  if (!strata || !preprocessing.isStandardisedWithinStrata) return [];
  const { kind, names, column, stratumIndices } = strata;
  const sampleCountByStratum = rollup(stratumIndices, ({ length }) => length, Number);
  const sizes = names.map(
    (name, stratumIndex) => `${quoteText(name)} (n = ${formatThousands(sampleCountByStratum.get(stratumIndex) ?? 0)})`,
  );
  return [
    `The samples were stratified into ${formatStratumCount(names.length, kind)}${column === kind ? "" : ` by ${quoteText(column)}`}: ${formatNames(sizes)}.`,
    `Within each ${kind}, each gene was standardised to mean 0 and standard deviation 1 over all of its analysed samples, without using the outcome.`,
  ];
}

/** Returns the sentences of the methods section on what each fold was fitted to; undefined without strata. */
export function describeStratifiedValidation({ strata, methods, preprocessing }: Results): string | undefined {
  if (!strata) return undefined;
  const { normalise, mostVariable = 1, minFold = 1 } = preprocessing;
  const [cohortValidation] = methods.flatMap(({ validations }) => validations.cohort ?? []);
  const sharedSteps = [
    ["median", "housekeeping", "quantile"].includes(normalise) && "normalisation",
    (mostVariable < 1 || minFold > 1) && "filtering by variability",
    "standardisation",
  ].flatMap((step) => step || []);
  return [
    cohortValidation &&
      `In ${formatSchemeName(cohortValidation.name)}, each ${strata.kind} was predicted in turn by a model fitted to the ${strata.names.length > 2 ? `other ${getStrataNoun(strata.kind)}` : "other"}.`,
    `The ${joinList(sharedSteps)} preceded validation, and so used the values of held-out samples but not their outcomes. Gene selection and fitting were repeated within each training set.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Returns the sentences of the methods section on the estimates within strata and their pooling. */
export function describeStratifiedEstimates(studyResults: StudyResults, cite: Cite): string[] {
  const { study, results } = studyResults;
  if (!results.strata) return [];
  const { kind } = results.strata;
  const { describeEstimates, describeLeftOutIntervals, pooledQuantities } = getOutcomeText(study).strata;
  const summary = results.methods
    .map((method) => summariseStrata(studyResults, method))
    .find((candidate) => candidate && candidate.pooled.iSquared !== null);
  return [
    describeEstimates(kind),
    ...(results.methods.some(({ validations }) => validations.cohort) ? [describeLeftOutIntervals(kind, study)] : []),
    ...(summary
      ? [
          `By ${formatSchemeName(summary.validation.name)}, the ${getStrataNoun(kind)}' ${pooledQuantities} were pooled in a random-effects model fitted by restricted maximum likelihood${cite(CITATIONS.pooling)}, with I² as the measure of heterogeneity${cite(CITATIONS.heterogeneity)}.${results.methods.some(({ validations }) => validations.cohort === summary.validation) ? " Under that scheme, the pooled estimates and their Wald intervals took the place of those described above." : ""}`,
        ]
      : []),
  ];
}

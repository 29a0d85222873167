// Rejects a request whose estimated time exceeds the limit, with changes of the settings that bring it within the limit.

import { formatCount, formatThousands, joinList } from "../../common/text.ts";
import { InputError, ignoreInputError } from "../../import/input-error.ts";
import { TIME_LIMIT_SECONDS } from "../cost-model.ts";
import { getMethodInfo, listMethodsByUsage } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import type { Settings } from "../settings.ts";
import type { AnalysisContext } from "./context.ts";
import { planAnalysis } from "./omissions.ts";
import { listWork, sumWorkSeconds, type WorkItem } from "./work-plan.ts";

/** A suggestion leaves room for the error of its estimate. */
const TARGET_SECONDS = TIME_LIMIT_SECONDS / 2;
/** A reduction joins a combination only if it leaves less than this fraction of the time. */
const MAX_REDUCED_FRACTION = 0.9;
const MAX_REDUCTIONS = 3;
const REDUCED_PERMUTATIONS = [50_000, 20_000, 10_000, 5000, 2000, 1000, 500, 200, 100];
const REDUCED_BOOTSTRAPS = [5000, 2000, 1000, 500, 200, 100, 50];
const REDUCED_REPEATS = [500, 200, 100, 50, 20, 10, 5, 2, 1];
const REDUCED_GENE_COUNTS = [1000, 100];

/** A change of the settings that shortens the analysis. */
export interface Reduction {
  /** An imperative phrase in lower case. */
  label: string;
  changes: Partial<Settings>;
}

type EstimatedReduction = Reduction & { seconds: number };

/** The request would exceed the time limit. Each of `reductions` brings it within the limit, and takes `seconds`. */
export class TimeLimitError extends InputError {
  constructor(
    message: string,
    readonly reductions: EstimatedReduction[],
  ) {
    super(message);
  }
}

const findSlowestItem = (work: WorkItem[]) => work.reduce((a, b) => (b.seconds > a.seconds ? b : a));

function describeWork({ getMethodName }: AnalysisContext, { kind, methodKey, scheme }: WorkItem): string {
  const name = getMethodName(methodKey);
  return {
    validation: `the validation of ${name} by ${scheme?.name}`,
    permutations: `the permutation test of ${name}`,
    geneTest: "the permutation test of the best gene",
    contrasts: "the permutation test of each pair of classes",
    panels: `the validation of the panels by ${scheme?.name}`,
    nested: "the nested validation of the panel's size",
    addedValue: "the permutation test of the added value",
    curve: `the accuracy of ${name} by number of genes`,
  }[kind];
}

/** The ways to shorten the analysis, each as a series of ever larger reductions. */
function listReductionSeries({ settings, schemes, preparedStudy }: AnalysisContext, { methodKey }: WorkItem) {
  const { methods, permutations, permuted, bootstraps, bootstrapped, curves } = settings;
  const replaceMethod = (...keys: string[]) =>
    Object.fromEntries(
      Object.entries({ methods, permuted, bootstrapped, curves }).flatMap(([name, list]) =>
        list.includes(methodKey) ? [[name, list.flatMap((key) => (key === methodKey ? keys : key))]] : [],
      ),
    );
  const { name, fixedGeneCount, selector } = getMethodInfo(methodKey);
  const takesGeneCount = fixedGeneCount === 0 && selector !== "none" && !/:(top|alpha)=/.test(methodKey);
  const repeatCount = Math.max(...schemes.map(({ scheme }) => scheme.repeatCount));
  // As a flag, a count alone would extend its check to every method, so an empty list of methods is restated.
  const series: (Reduction[] | false)[] = [
    REDUCED_PERMUTATIONS.filter((count) => count < permutations).map((count) => ({
      label: `use ${formatCount(count, "permutation")}`,
      changes: { permutations: count, ...(permuted.length === 0 && { permuted }) },
    })),
    permuted.length > 0 && [{ label: "run only the default permutation tests", changes: { permuted: [] } }],
    REDUCED_BOOTSTRAPS.filter((count) => count < bootstraps).map((count) => ({
      label: `use ${formatCount(count, "bootstrap sample")}`,
      changes: { bootstraps: count, ...(bootstrapped.length === 0 && { bootstrapped }) },
    })),
    bootstrapped.length > 0 && [{ label: "bootstrap only the primary method", changes: { bootstrapped: [] } }],
    curves.length > 0 && [{ label: "leave out the accuracy by number of genes", changes: { curves: [] } }],
    [{ label: "validate by k-fold alone", changes: { validation: ["kfold"] } }],
    REDUCED_REPEATS.filter((count) => count < repeatCount).map((count) => ({
      label: `use ${formatCount(count, "repeat")}`,
      changes: { repeats: count },
    })),
    takesGeneCount &&
      REDUCED_GENE_COUNTS.map((count) => ({
        label: `give ${name} ${formatCount(count, "gene")}`,
        changes: replaceMethod(`${methodKey}:top=${count}`),
      })),
    [
      methods.length > 1
        ? { label: `leave out ${name}`, changes: replaceMethod() }
        : {
            label: "run the one-gene rule instead",
            changes: replaceMethod(listMethodsByUsage("verdict", getOutcome(preparedStudy.study).id)[0]),
          },
    ],
  ];
  return series.filter((reductions): reductions is Reduction[] => reductions && reductions.length > 0);
}

/** The smallest sufficient reduction of each series; if no series suffices alone, a combination of several. */
function findReductions(
  context: AnalysisContext,
  work: WorkItem[],
  appliedReductions: Reduction[] = [],
): EstimatedReduction[] {
  const { engine, preparedStudy, settings } = context;
  const planReduction = (reduction: Reduction) => {
    try {
      const reducedContext = planAnalysis(engine, preparedStudy, { ...settings, ...reduction.changes });
      const reducedWork = listWork(reducedContext);
      return { reduction, context: reducedContext, work: reducedWork, seconds: sumWorkSeconds(reducedWork) };
    } catch (error) {
      return ignoreInputError(error);
    }
  };
  const plans = listReductionSeries(context, findSlowestItem(work)).flatMap((series) => {
    let plan = planReduction(series[series.length - 1]);
    for (const reduction of series.toReversed().slice(1)) {
      const milderPlan = plan && plan.seconds < TARGET_SECONDS && planReduction(reduction);
      if (!milderPlan || milderPlan.seconds > TARGET_SECONDS) break;
      plan = milderPlan;
    }
    return plan ?? [];
  });
  const sufficientPlans = plans.filter(({ seconds }) => seconds <= TIME_LIMIT_SECONDS);
  const nextPlan = plans.find(({ seconds }) => seconds < MAX_REDUCED_FRACTION * sumWorkSeconds(work));
  if (sufficientPlans.length === 0 && nextPlan)
    return findReductions(nextPlan.context, nextPlan.work, [...appliedReductions, nextPlan.reduction]);
  return sufficientPlans.slice(0, MAX_REDUCTIONS).map(({ reduction, seconds }) => {
    const reductions = [...appliedReductions, reduction];
    return {
      label: joinList(reductions.map(({ label }) => label)),
      changes: Object.assign({}, ...reductions.map(({ changes }) => changes)),
      seconds,
    };
  });
}

/** Throws a `TimeLimitError` if `work`, all that `context` requests, would take more than an hour on one core. */
export function checkTimeLimit(context: AnalysisContext, work: WorkItem[]): void {
  const totalSeconds = sumWorkSeconds(work);
  if (totalSeconds <= TIME_LIMIT_SECONDS) return;
  const hours = Number((totalSeconds / 3600).toPrecision(2));
  const reductions = findReductions(context, work);
  throw new TimeLimitError(
    `This analysis would take about ${hours < 10 ? Math.max(hours, 1.1) : formatThousands(hours)} hours on one processor core, and the limit is one hour. The longest part is ${describeWork(context, findSlowestItem(work))}.${reductions.length > 0 ? "" : " Use fewer methods, genes or samples."}`,
    reductions,
  );
}

// Checks before an analysis that its training sets are large enough for a target sensitivity or specificity.

import { formatExactPercent } from "../../common/text.ts";
import { InputError } from "../../import/input-error.ts";
import { createDesign } from "../design.ts";
import { DEFAULT_CUTOFF_TARGET } from "../methods.ts";
import type { AnalysisContext } from "./context.ts";
import { findGradingScheme } from "./method-plan.ts";

/** A target sensitivity or specificity that the study is too small for. */
export class CutoffTargetError extends InputError {
  /** @param maxTarget The highest attainable target, as a fraction, rounded down. */
  constructor(
    message: string,
    readonly maxTarget: number,
  ) {
    super(message);
  }
}

/** Throws a `CutoffTargetError` if a method of `context` has a target that one of its training sets cannot support. */
export function checkCutoffTargets(context: AnalysisContext): void {
  const { engine, preparedStudy, settings, methodKeys, schemes, findMethodSpec } = context;
  const { labels, positiveClass } = preparedStudy.study;
  if (labels.names.length !== 2) return;
  const methodOptions = methodKeys.map((key) => findMethodSpec(key)?.options ?? {});
  for (const goal of ["sensitivity", "specificity"]) {
    const targets = methodOptions.flatMap(({ cut, target = DEFAULT_CUTOFF_TARGET }) =>
      cut === goal && Number(target) < 1 ? Number(target) : [],
    );
    if (targets.length === 0) continue;
    const targetClass = goal === "sensitivity" ? positiveClass : 1 - positiveClass;
    const job = {
      design: createDesign(preparedStudy.study),
      classNames: labels.names,
      seed: settings.seed,
      targetClass,
      target: Math.max(...targets),
    };
    const { requiredCount, minTrainingCount, maxTarget } = [...new Set([...schemes, findGradingScheme(context)])]
      .flatMap((planned) => (planned ? engine.core.findRecallLimit({ ...job, scheme: planned.scheme }) : []))
      .reduce((a, b) => (b.minTrainingCount < a.minTrainingCount ? b : a));
    if (minTrainingCount >= requiredCount) continue;
    const scale = maxTarget < 0.99 ? 100 : 1000;
    const roundedTarget = Math.floor(scale * maxTarget + 1e-9) / scale;
    throw new CutoffTargetError(
      `A ${goal} of ${formatExactPercent(job.target)} needs ${requiredCount} ${goal === "sensitivity" ? "positive" : "negative"} samples (${labels.names[targetClass]}) in each training set, and the smallest has ${minTrainingCount}. This study allows at most ${formatExactPercent(roundedTarget)}.`,
      roundedTarget,
    );
  }
}

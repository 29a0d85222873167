// The estimates that the outputs of `run --json` and `predict --json` share.
import { RISK_GROUPS } from "../engine/outcomes.ts";
import type { Estimate, SurvivalPerformance } from "../engine/types.ts";
import { estimateSurvival } from "../export/survival-text.ts";
import type { IntervalJson, SurvivalJson } from "./json-types.ts";

/** Returns the 95% confidence interval of `estimate`, or undefined if it has none. */
export const toIntervalJson = (estimate?: Estimate): IntervalJson | undefined =>
  typeof estimate?.low === "number" ? { low: estimate.low, high: estimate.high } : undefined;

/**
 * Converts the performance of a risk model.
 * @param time When each risk group's survival is reported, in the unit of the study's follow-up times.
 */
export function toSurvivalJson(performance: SurvivalPerformance, time: number): SurvivalJson {
  return {
    logRankChiSquare: performance.logRank ** 2,
    logRankP: performance.p,
    hazardRatio: performance.hazardRatio.value,
    hazardRatioInterval: toIntervalJson(performance.hazardRatio),
    concordance: performance.concordance.value,
    concordanceInterval: toIntervalJson(performance.concordance),
    groups: performance.curves.map((curve, groupIndex): SurvivalJson["groups"][number] => {
      const survival = estimateSurvival(curve, time);
      return {
        name: RISK_GROUPS[groupIndex],
        patients: curve[0]?.atRisk ?? 0,
        events: curve.reduce((sum, step) => sum + step.events, 0),
        at: time,
        survival: survival.value,
        survivalInterval: toIntervalJson(survival),
      };
    }),
  };
}

// The figures of each cohort or batch, and their pooled values, in `--json`.
import type { PooledEstimate, StratifiedPerformance } from "../engine/types.ts";
import { toIntervalJson } from "./estimate-json.ts";
import type { PooledEstimateJson, StratifiedJson } from "./json-types.ts";

/** Converts a pooled estimate with its heterogeneity. */
export const toPooledJson = ({
  estimate,
  iSquared,
  tauSquared,
  heterogeneityP,
}: PooledEstimate): PooledEstimateJson => ({
  value: estimate.value,
  low: estimate.low,
  high: estimate.high,
  iSquared,
  tauSquared,
  heterogeneityP,
});

/**
 * Converts the performance in each stratum.
 * @param stratumNames One for each stratum index.
 * @param genesByStratum For each stratum, the gene ids of the model that was fitted without it.
 */
export function toStratifiedJson(
  { strata, discrimination, hazardRatio }: StratifiedPerformance,
  stratumNames: string[],
  genesByStratum?: string[][],
): StratifiedJson {
  return {
    cohorts: strata.map((stratum, stratumIndex) => ({
      cohort: stratumNames[stratumIndex],
      samples: stratum.classSizes.reduce((sum, size) => sum + size, 0),
      ...(hazardRatio
        ? {
            events: stratum.classSizes[1],
            concordance: stratum.discrimination.value,
            concordanceInterval: toIntervalJson(stratum.discrimination),
            hazardRatio: stratum.hazardRatio.value,
            hazardRatioInterval: toIntervalJson(stratum.hazardRatio),
          }
        : {
            auc: stratum.discrimination.value,
            aucInterval: toIntervalJson(stratum.discrimination),
            balancedAccuracy: stratum.balancedAccuracy.value,
            balancedAccuracyInterval: toIntervalJson(stratum.balancedAccuracy),
          }),
      genes: genesByStratum?.[stratumIndex],
    })),
    pooled: hazardRatio
      ? { concordance: toPooledJson(discrimination), hazardRatio: toPooledJson(hazardRatio) }
      : { auc: toPooledJson(discrimination) },
  };
}

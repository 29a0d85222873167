// The results that a report needs beyond the analysis itself. The page computes each only when it is displayed.

import type { Engine, PreparedStudy } from "./engine.ts";
import { computeLearningCurves, type LearningCurveSet } from "./learning-curves.ts";
import {
  type AlternativeGenes,
  computeGeneEffects,
  computeProfiles,
  findAlternativeGenes,
  getPrimarySelector,
  HEAT_MAP_GENE_COUNT,
  type Ranking,
  rankGenes,
} from "./ranking.ts";
import { getPrimaryResult, type Results } from "./results.ts";
import { computeRoc, type Roc } from "./roc.ts";
import type { Settings } from "./settings.ts";
import type { GeneEffects, GeneProfile } from "./types.ts";

export interface ReportData {
  /** The ROC curves of the primary method. */
  roc?: Roc;
  ranking: Ranking;
  /** The values of the ranking's first genes, for the heat map. */
  profiles: GeneProfile[];
  /** The effect of the ranking's first gene in each stratum. */
  topGeneEffects?: GeneEffects;
  alternativeGenes?: AlternativeGenes;
  learningCurves?: LearningCurveSet;
}

/** Computes all of them for the finished `results`. */
export async function computeReportData(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  results: Results,
): Promise<ReportData> {
  const ranking = await rankGenes(
    engine,
    preparedStudy,
    settings,
    getPrimarySelector(engine, preparedStudy, settings, results),
  );
  const [roc, profiles, topGeneEffects, alternativeGenes, learningCurves] = await Promise.all([
    computeRoc(engine, preparedStudy, settings, results, getPrimaryResult(results)),
    computeProfiles(preparedStudy, [...ranking.order.subarray(0, HEAT_MAP_GENE_COUNT)]),
    computeGeneEffects(preparedStudy, ranking.order[0]),
    findAlternativeGenes(preparedStudy, settings, ranking),
    computeLearningCurves(engine, preparedStudy, settings, results),
  ]);
  return { roc, ranking, profiles, topGeneEffects, alternativeGenes, learningCurves };
}

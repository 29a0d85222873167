// Text of a risk model's external validation.

import type { CohortPrediction } from "../../engine/predict.ts";
import type { SurvivalPerformance } from "../../engine/types.ts";
import { STATUSES } from "../../import/setup/follow-up.ts";
import { formatNumber, formatWithInterval } from "../numbers.ts";
import { buildSurvivalTable, formatLogRank, formatRatio, getCohortTimePoint } from "../survival-text.ts";
import type { TextTable } from "../tables.ts";
import type { ExternalFindings, ExternalValidationText, ObservedColumn } from "./outcome-text.ts";

function listObservedColumns({ samplePredictions }: CohortPrediction): ObservedColumn[] {
  if (!samplePredictions.some(({ followUp }) => followUp)) return [];
  const times = samplePredictions.map(({ followUp }) => followUp?.time);
  const events = samplePredictions.map(({ followUp }) => followUp && Number(followUp.isEvent));
  return [
    { heading: "Time", field: "time", formatCell: (i) => formatNumber(times[i], 6), getValue: (i) => times[i] },
    {
      heading: "Status",
      field: "event",
      formatCell: (i) => STATUSES[events[i] ?? -1] ?? "–",
      getValue: (i) => events[i],
    },
  ];
}

function describeCutoff(survivalPerformance: SurvivalPerformance, cutoffName: string): string | undefined {
  const { curves, hazardRatio } = survivalPerformance;
  if (curves.every((curve) => curve.length === 0)) return undefined;
  if (curves.some((curve) => curve.length === 0))
    return `The ${cutoffName} assigns all these patients to one risk group.`;
  const hazardText =
    hazardRatio.value === null
      ? ""
      : `the hazard ratio for high vs low risk is ${formatWithInterval(hazardRatio, formatRatio)}, with `;
  return `At the ${cutoffName} ${hazardText}${formatLogRank(survivalPerformance)}. These patients were not used to fit the rule, so the test needs no adjustment.`;
}

function describeFindings(
  { survivalPerformance, scoreEvaluation, cutoffVerdict }: CohortPrediction,
  cutoffName: string,
): ExternalFindings | undefined {
  if (!survivalPerformance || !scoreEvaluation) return undefined;
  return {
    cutoffText: describeCutoff(survivalPerformance, cutoffName),
    inconclusiveHeadline:
      cutoffVerdict === "yes" ? `The ${cutoffName} separates the risk groups in this cohort` : undefined,
  };
}

function buildTable(prediction: CohortPrediction): TextTable {
  if (!prediction.survivalPerformance) return { header: [], rows: [] };
  const table = buildSurvivalTable(
    prediction.survivalPerformance,
    "value",
    getCohortTimePoint(prediction),
    prediction.endpoint,
  );
  return { ...table, rows: table.rows.filter(([, value]) => value !== "–") };
}

/** The C-index of the score, and the log-rank test at the cutoff. */
export const SURVIVAL_EXTERNAL_TEXT: ExternalValidationText = { listObservedColumns, describeFindings, buildTable };

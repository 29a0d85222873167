// What the engine needs to know about each kind of outcome. Its statistics are in wasm/core/outcomes.

import type { Study } from "../import/setup/study.ts";
import { getOutcomeKind } from "./design.ts";
import { CATALOGUE, type Estimate, type EvaluationResult, type OutcomeInfo, type OutcomeKind } from "./types.ts";

interface OutcomeAccessors {
  /** The names of the labels that a model predicts, given the study's class names. */
  getPredictionNames(classNames: string[]): string[];
  /** A validation's AUC or C-index with its interval, if it has one. */
  getDiscrimination(scores: EvaluationResult): Estimate | undefined;
  /** The metric by which methods are compared: balanced accuracy or the C-index. */
  getComparisonMetric(scores: EvaluationResult): number;
  /** That metric with its interval, if the validation has one. */
  getComparisonEstimate(scores: EvaluationResult): Estimate | undefined;
  /** The expected value of that metric for random predictions. */
  getChanceLevel(classCount: number): number;
  /** The id of the method whose option "top" gives the panels. */
  panelMethodId: string;
}

export type Outcome = OutcomeInfo & OutcomeAccessors;

export const RISK_GROUPS = ["low risk", "high risk"];

const ACCESSORS: Record<OutcomeKind, OutcomeAccessors> = {
  classes: {
    getPredictionNames: (classNames) => classNames,
    getDiscrimination: ({ performance }) => performance?.auc,
    getComparisonMetric: ({ metrics }) => metrics.balancedAccuracy,
    getComparisonEstimate: ({ performance }) => performance?.balancedAccuracy,
    getChanceLevel: (classCount) => 1 / classCount,
    panelMethodId: "panel",
  },
  survival: {
    getPredictionNames: () => RISK_GROUPS,
    getDiscrimination: ({ survivalPerformance }) => survivalPerformance?.concordance,
    getComparisonMetric: ({ survivalPerformance }) => survivalPerformance?.concordance.value ?? 0.5,
    getComparisonEstimate: ({ survivalPerformance }) => survivalPerformance?.concordance,
    getChanceLevel: () => 0.5,
    panelMethodId: "ccp-cox",
  },
};

const OUTCOMES = Object.fromEntries(
  CATALOGUE.outcomes.map((info) => [info.id, { ...info, ...ACCESSORS[info.id] }]),
) as Record<OutcomeKind, Outcome>;

/** The implementation for a study's kind of outcome. */
export const getOutcome = (study: Pick<Study, "labels">) => OUTCOMES[getOutcomeKind(study)];

/** The names of the labels that the study's models predict. */
export const getPredictionNames = (study: Pick<Study, "labels">) =>
  getOutcome(study).getPredictionNames(study.labels.names);

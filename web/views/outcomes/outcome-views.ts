// The interface for all plots and sections that depend on the kind of outcome. `registry.ts` lists its implementations.

import type { ComponentChildren, FunctionComponent } from "preact";
import type { FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction } from "../../engine/predict.ts";
import type { MethodResult, StudyResults, Validation } from "../../engine/results.ts";
import type { CutoffRule } from "../../engine/saved-model.ts";
import type { Units } from "../../engine/scales.ts";
import type { Study } from "../../import/setup/study.ts";
import type { SampleOrder } from "../plots/heat-map.tsx";
import type { Axis } from "../plots/plot.tsx";
import type { SubmodelProps } from "../sections/rule-plot.tsx";

/** One gene's values in a study. */
export interface GenePlotProps {
  /** The gene's display name. */
  gene: string;
  /** One preprocessed value for each sample; null if missing. */
  values: (number | null)[];
  /** The cutoff to draw, if any. */
  rule?: CutoffRule;
  /** The units in which values are shown. */
  units: Units;
  /** Supplies the observed outcomes. */
  study: Study;
}

/** One method's results. */
export interface MethodFigureProps {
  /** The study and all of its results. */
  studyResults: StudyResults;
  /** The method to show. */
  method: MethodResult;
  /** The plots of its model as fitted to all samples. Each outcome shows them in the summary or in the evidence. */
  modelPlots: ComponentChildren;
}

/** A fitted model on new samples. */
export interface ExternalFigureProps {
  /** The predictions for the new samples. */
  prediction: CohortPrediction;
  /** The model that made them. */
  model: FittedModel;
  /** The table of its metrics on the new samples. */
  metricsTable: ComponentChildren;
}

/** The plots and sections of one kind of outcome. */
export interface OutcomeViews {
  /** Plots one gene against the outcome. */
  GenePlot: FunctionComponent<GenePlotProps>;
  /** The figure of a fitted rule on one gene or two; nothing for other models. */
  RuleFigure: FunctionComponent<SubmodelProps & { study: Study }>;
  /** The figure beside a method's table of metrics. */
  SummaryFigure: FunctionComponent<MethodFigureProps>;
  /** The figures after a method's permutation tests. `validation` is its main validation. */
  EvidenceFigures: FunctionComponent<MethodFigureProps & { validation: Validation }>;
  /** The figure that compares all methods. */
  ComparisonFigure: FunctionComponent<{ studyResults: StudyResults }>;
  /** The section on signal strength and misclassified samples, if the outcome has one. */
  DifficultySection?: FunctionComponent<{ studyResults: StudyResults }>;
  /** Lays out the figures and tables of an external validation. */
  ExternalFigures: FunctionComponent<ExternalFigureProps>;
  /** Creates an axis of the primary metric over `domain`. */
  createMetricAxis(domain: [number, number]): Axis;
  /** Returns the order of the samples in the heat map. */
  getSampleOrder(study: Study): SampleOrder;
}

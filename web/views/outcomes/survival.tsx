// The plots and sections for a time to an event.

import type { StudyResults, Validation } from "../../engine/results.ts";
import { findSurvivalValidation, getPrimaryResult, testsEachSampleOnce } from "../../engine/results.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { capitalise } from "../../export/tables.ts";
import { getEndpointName } from "../../import/setup/endpoint-name.ts";
import { STATUSES } from "../../import/setup/follow-up.ts";
import type { Study } from "../../import/setup/study.ts";
import { Figure } from "../blocks.tsx";
import { IntervalPlot } from "../plots/accuracy-plots.tsx";
import { SurvivalPlot, TimePlot } from "../plots/survival-plots.tsx";
import { BothCohorts } from "../sections/both-cohorts.tsx";
import type { SubmodelProps } from "../sections/rule-plot.tsx";
import { describeMissingValues } from "../sections/rule-plot.tsx";
import type { ExternalFigureProps, GenePlotProps, MethodFigureProps, OutcomeViews } from "./outcome-views.ts";

function GenePlot({ study, ...gene }: GenePlotProps) {
  const { classLabels, times = [] } = study.labels;
  return <TimePlot {...gene} ids={study.samples} classLabels={classLabels} times={times} unit={study.followUp?.unit} />;
}

function RuleFigure({ title, rule, selected: { genes, model }, vocabulary, study }: SubmodelProps & { study: Study }) {
  const values = rule.profiles?.[0]?.values;
  if (model?.kind !== "cut" || !values) return null;
  return (
    <Figure title={title} note={describeMissingValues(values)}>
      <GenePlot
        gene={formatGeneName(vocabulary.genes, genes[0])}
        values={values}
        rule={model.rule}
        units={vocabulary.units}
        study={study}
      />
    </Figure>
  );
}

/** Kaplan–Meier curves of the risk groups of held-out predictions. */
function HeldOutCurves({ name, validation, study }: { name: string; validation?: Validation; study: Study }) {
  if (!validation?.survivalPerformance) return null;
  const weightingNote = testsEachSampleOnce(validation)
    ? ""
    : " Each patient is weighted by the proportion of repeats in which they were assigned to the group.";
  const poolingNote = study.strata
    ? ` The curves pool all patients, whereas the hazard ratio compares those of one ${study.strata.kind}.`
    : "";
  return (
    <Figure
      title={`${name}: ${getEndpointName(study.followUp)} by predicted risk, ${validation.name}`}
      note={`Each patient was classified by a rule that was fitted without them. Ticks mark censored patients.${weightingNote}${poolingNote}`}
    >
      <SurvivalPlot
        curves={validation.survivalPerformance.curves}
        unit={study.followUp?.unit}
        endpoint={study.followUp}
      />
    </Figure>
  );
}

const SummaryFigure = ({ studyResults: { study, results }, method }: MethodFigureProps) => (
  <HeldOutCurves name={method.name} validation={findSurvivalValidation(results, method)} study={study} />
);

/** Adds the curves of the main validation, unless the summary shows them already. */
function EvidenceFigures({
  studyResults,
  method,
  validation,
  modelPlots,
}: MethodFigureProps & { validation: Validation }) {
  return (
    <>
      {modelPlots}
      {validation !== findSurvivalValidation(studyResults.results, method) && (
        <HeldOutCurves name={method.name} validation={validation} study={studyResults.study} />
      )}
    </>
  );
}

function ComparisonFigure({ studyResults: { results } }: { studyResults: StudyResults }) {
  const sourceValidation = findSurvivalValidation(results, getPrimaryResult(results));
  const rows = results.methods.flatMap(({ name, validations }) => {
    const concordance = Object.values(validations).find((validation) => validation.name === sourceValidation?.name)
      ?.survivalPerformance?.concordance;
    return typeof concordance?.value === "number" ? [{ name, estimate: concordance }] : [];
  });
  if (rows.length === 0) return null;
  return (
    <Figure title="C-index by method">
      <IntervalPlot rows={rows} label={`C-index by ${sourceValidation?.name}`} />
    </Figure>
  );
}

/** The Kaplan–Meier curves come first if there are any, and otherwise the gene's values do. */
function ExternalFigures({ prediction, model, metricsTable }: ExternalFigureProps) {
  const { survivalPerformance } = prediction;
  const hasCurves = survivalPerformance?.curves.some((curve) => curve.length > 0);
  const statuses = prediction.samplePredictions.map(({ followUp }) => followUp && Number(followUp.isEvent));
  const cohortPlots = (
    <BothCohorts prediction={prediction} model={model} labelNames={STATUSES} observedLabels={statuses} />
  );
  return (
    <>
      {!hasCurves && cohortPlots}
      <div class="columns half-width">
        {survivalPerformance && hasCurves && (
          <Figure
            title={`${capitalise(getEndpointName(prediction.endpoint))} in the new cohort, by predicted risk`}
            note="Ticks mark censored patients."
          >
            <SurvivalPlot curves={survivalPerformance.curves} unit={prediction.unit} endpoint={prediction.endpoint} />
          </Figure>
        )}
        {metricsTable}
      </div>
      {hasCurves && cohortPlots}
    </>
  );
}

/** Plots of follow-up time against a gene, Kaplan–Meier curves and C-indices. */
export const SURVIVAL_VIEWS: OutcomeViews = {
  GenePlot,
  RuleFigure,
  SummaryFigure,
  EvidenceFigures,
  ComparisonFigure,
  ExternalFigures,
  createMetricAxis: (domain) => ({ domain, label: "C-index" }),
  getSampleOrder: ({ labels: { times = [] } }) => ({
    description: "status and decreasing follow-up time",
    compareWithinLabel: (a, b) => times[b] - times[a],
  }),
};

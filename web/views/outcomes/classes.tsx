// The plots and sections for an outcome of two or more classes.

import type { StudyResults, Validation } from "../../engine/results.ts";
import { countErrorsBySample, getAccuracy, getMainValidation, testsEachSampleOnce } from "../../engine/results.ts";
import { buildDifficultyTable } from "../../export/gene-tables.ts";
import { buildConfusionMatrixTable, describePredictiveValues } from "../../export/performance.ts";
import { describeAccuracy } from "../../export/prediction-text.ts";
import { capitalise } from "../../export/tables.ts";
import { getPredictionSourceName, listSchemeNames } from "../../export/validation-text.ts";
import { CollapsibleSection, Figure, Table } from "../blocks.tsx";
import { AccuracyPlot } from "../plots/accuracy-plots.tsx";
import { DotPlot } from "../plots/dot-plot.tsx";
import { createPercentAxis } from "../plots/plot.tsx";
import { ErrorMap } from "../plots/sample-plots.tsx";
import { StrataDotPlot } from "../plots/strata-dot-plot.tsx";
import { BothCohorts } from "../sections/both-cohorts.tsx";
import { getPlotSamples, RulePlot } from "../sections/rule-plot.tsx";
import { Term } from "../term.tsx";
import type { ExternalFigureProps, GenePlotProps, MethodFigureProps, OutcomeViews } from "./outcome-views.ts";

/** The most swarms, one for each stratum and class, that a gene's plot separates. */
const MAX_SWARM_COUNT = 16;

function GenePlot({ study, rule, ...gene }: GenePlotProps) {
  const { strata, labels } = study;
  const samples = getPlotSamples(study);
  return strata && strata.names.length * labels.names.length <= MAX_SWARM_COUNT ? (
    <StrataDotPlot {...gene} samples={samples} strata={strata} cutoff={rule?.cut} />
  ) : (
    <DotPlot {...gene} samples={samples} rule={rule} />
  );
}

function EvidenceFigures({ studyResults, method, validation }: MethodFigureProps & { validation: Validation }) {
  const predictiveText = describePredictiveValues(method, studyResults);
  return (
    <div class="stack">
      <Table
        title={`${method.name}: predictions by ${getPredictionSourceName(validation)}`}
        table={buildConfusionMatrixTable(
          validation.metrics.confusion,
          studyResults.study.labels.names,
          testsEachSampleOnce(validation),
        )}
      />
      {predictiveText && <p>{predictiveText}</p>}
    </div>
  );
}

function ComparisonFigure({ studyResults: { results } }: { studyResults: StudyResults }) {
  const { methods, schemes } = results;
  const baseline = methods.map((method) => getMainValidation(results, method)).find(Boolean)?.metrics.baselineAccuracy;
  if (baseline === undefined) return null;
  const rows = methods.map(({ name, validations }) => ({
    name,
    accuracies: schemes.map((kind) => validations[kind]).map((validation) => validation && getAccuracy(validation)),
  }));
  return (
    <Figure title="Accuracy by method">
      <AccuracyPlot rows={rows} estimates={listSchemeNames(results).map(capitalise)} baseline={baseline} />
    </Figure>
  );
}

function DifficultySection({ studyResults: { results, study } }: { studyResults: StudyResults }) {
  const rows = results.methods.flatMap((method) => {
    const mainValidation = getMainValidation(results, method);
    return mainValidation
      ? [
          {
            name: method.name,
            errorRates: countErrorsBySample(mainValidation, study.labels.classLabels).map(
              ({ errorCount, testCount }) => errorCount / Math.max(testCount, 1),
            ),
          },
        ]
      : [];
  });
  if (rows.length === 0) return null;
  return (
    <CollapsibleSection
      title="Signal strength"
      id="difficulty"
      hint="The strongest genes, and the samples that are misclassified"
    >
      <p class="muted">
        One gene tends to be enough when the smallest p is very small and the{" "}
        {study.strata ? "mean difference" : "fold change"} is large.
      </p>
      <Table
        title="The strongest genes"
        table={buildDifficultyTable(results, study)}
        renderRowHeader={(text) => <Term>{text}</Term>}
      />
      <Figure
        title={`Misclassified samples of each method, by ${listSchemeNames(results)[0]}`}
        note="A sample that every method misclassifies may be mislabelled."
      >
        <ErrorMap rows={rows} samples={getPlotSamples(study)} />
      </Figure>
    </CollapsibleSection>
  );
}

function ExternalFigures({ prediction, model, metricsTable }: ExternalFigureProps) {
  const { metrics, samplePredictions } = prediction;
  return (
    <>
      <BothCohorts
        prediction={prediction}
        model={model}
        labelNames={model.classNames}
        observedLabels={samplePredictions.map(({ observedClass }) => observedClass)}
      />
      {metrics && <p>{describeAccuracy(prediction)}</p>}
      <div class="columns half-width">
        {metricsTable}
        {metrics && (
          <Table
            title="Predictions by true class"
            table={buildConfusionMatrixTable(metrics.confusion, model.classNames)}
          />
        )}
      </div>
    </>
  );
}

/** Dot plots by class, accuracies and confusion matrices. */
export const CLASS_VIEWS: OutcomeViews = {
  GenePlot,
  RuleFigure: RulePlot,
  SummaryFigure: ({ modelPlots }) => <>{modelPlots}</>,
  EvidenceFigures,
  ComparisonFigure,
  DifficultySection,
  ExternalFigures,
  createMetricAxis: (domain) => createPercentAxis("Balanced accuracy", domain),
  getSampleOrder: () => ({ description: "class", compareWithinLabel: () => 0 }),
};

// The external validation of a model: its verdict, plots, metrics and predictions.

import type { ComponentChildren } from "preact";
import type { FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction, SamplePrediction } from "../../engine/predict.ts";
import { buildExternalMetricsTable, buildExternalVerdict } from "../../export/external-validation.ts";
import { buildPredictionTable, listPredictionNotes } from "../../export/prediction-text.ts";
import { describeScaleShift } from "../../export/scale-shift-text.ts";
import { listRegressionCautions } from "../../export/score-evaluation.ts";
import { buildCohortSheet } from "../../export/tsv.ts";
import { Table } from "../blocks.tsx";
import { getModelOutcomeViews } from "../outcomes/registry.ts";
import { Cautions, RegressionFigures, ScoreByStratum, ScoreRoc } from "./score-evaluation.tsx";

interface Props {
  prediction: CohortPrediction;
  model: FittedModel;
}

const isMisclassified = ({ observedClass, predicted, isWithheld, failure }: SamplePrediction) =>
  !isWithheld && !failure && observedClass !== undefined && observedClass !== predicted;

/** Renders an external validation. `children` are the controls for samples that are on another scale. */
export function ExternalValidationView({ prediction, model, children }: Props & { children?: ComponentChildren }) {
  const { samplePredictions } = prediction;
  const [verdict, shiftText, notes] = [
    buildExternalVerdict(prediction, model),
    describeScaleShift(prediction, model),
    listPredictionNotes(prediction, model),
  ];
  const { ExternalFigures } = getModelOutcomeViews(model);
  const [sensitivity, specificity] = [model.positiveClass, 1 - model.positiveClass].map(
    (label) => prediction.metrics?.recall[label] ?? null,
  );
  const cutoffPoint =
    sensitivity === null || specificity === null
      ? undefined
      : { name: "The model's cut-off", sensitivity, specificity };
  return (
    <>
      {verdict && (
        <div
          class={`card verdict ${verdict.isValidated ? "real" : verdict.geneVerdict === "yes" ? "" : "no-evidence"}`}
        >
          <h3>{verdict.headline}</h3>
          <p>{verdict.sentences.join(" ")}</p>
        </div>
      )}
      {[...(shiftText ? [shiftText] : []), ...notes.flatMap(({ isWarning, text }) => (isWarning ? [text] : []))].map(
        (text) => (
          <p key={text} class="caution" role="alert">
            {text}
          </p>
        ),
      )}
      {children}
      {verdict && <ScoreByStratum score={verdict.score} />}
      <ExternalFigures
        prediction={prediction}
        model={model}
        metricsTable={<Table title="On the new samples" table={buildExternalMetricsTable(prediction, model)} />}
      />
      {verdict && (
        <>
          <Cautions texts={listRegressionCautions(verdict.score)} />
          <div class="columns half-width">
            <ScoreRoc score={verdict.score} point={cutoffPoint} />
            <div class="stack">
              <RegressionFigures score={verdict.score} />
            </div>
          </div>
        </>
      )}
      <Table
        title="Predictions"
        table={buildPredictionTable(prediction, model)}
        getSheet={() => buildCohortSheet(prediction, model)}
        isRowHighlighted={(row) => isMisclassified(samplePredictions[row])}
        note={[
          samplePredictions.some(({ probability }) => probability !== undefined) &&
            "Probabilities assume the training study's mix of classes.",
          ...notes.map(({ isWarning, text }) => !isWarning && text),
        ]
          .filter(Boolean)
          .join(" ")}
      />
    </>
  );
}

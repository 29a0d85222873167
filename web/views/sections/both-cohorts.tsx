// Plots a rule's gene in the training cohort and in a new cohort.

import type { FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction } from "../../engine/predict.ts";
import { listSubmodels } from "../../engine/saved-model.ts";
import { getModelVocabulary } from "../../export/model-description.ts";
import { formatCutoff, formatGeneName } from "../../export/rule-text.ts";
import { Figure } from "../blocks.tsx";
import { DotPlot } from "../plots/dot-plot.tsx";
import { computePaddedRange } from "../plots/plot.tsx";
import { describeMissingValues } from "./rule-plot.tsx";

interface Props {
  prediction: CohortPrediction;
  model: FittedModel;
  /** The names of the observed labels, which colour the samples. */
  labelNames: string[];
  /** Each new sample's index into `labelNames`; undefined if it is unknown. */
  observedLabels: (number | undefined)[];
}

/** Plots the gene of a one-gene rule in the training samples and in the new samples; nothing for other models. */
export function BothCohorts({
  prediction: {
    samplePredictions,
    values: [values],
    isRescaled,
  },
  model,
  labelNames: classNames,
  observedLabels,
}: Props) {
  const { training } = model;
  const [{ selected }, secondSubmodel] = listSubmodels(model.model, [0, 1]);
  if (secondSubmodel || selected.model?.kind !== "cut" || !values) return null;
  const vocabulary = getModelVocabulary(model);
  const { genes, units } = vocabulary;
  const trainingValues = training?.values[0] ?? [];
  const sharedProps = {
    gene: formatGeneName(genes, selected.genes[0]),
    rule: selected.model.rule,
    cutoffText: formatCutoff(selected.model.rule.cut, vocabulary),
    predictionNames: model.classNames,
    units,
    domain: computePaddedRange([...trainingValues, ...values, selected.model.rule.cut]),
  };
  const classLabels = observedLabels.map((label) => label ?? classNames.length);
  const ids = trainingValues.map((_, i) => `Training sample ${i + 1}`);
  return (
    <div class="columns half-width">
      {training && trainingValues.length > 0 && (
        <Figure title="The training samples, with the cut-off">
          <DotPlot
            {...sharedProps}
            values={trainingValues}
            samples={{ ids, classLabels: training.classLabels, classNames }}
          />
        </Figure>
      )}
      <Figure
        title={`The new samples${isRescaled ? ", rescaled" : ""}, with the same cut-off`}
        note={describeMissingValues(values)}
      >
        <DotPlot
          {...sharedProps}
          values={values}
          samples={{
            ids: samplePredictions.map(({ sample }) => sample),
            classLabels,
            classNames: classLabels.includes(classNames.length) ? [...classNames, "Unknown"] : classNames,
          }}
        />
      </Figure>
    </div>
  );
}

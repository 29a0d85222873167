// The form that predicts one sample from typed values.

import { useState } from "preact/hooks";
import { type FittedModel, getRequiredGenes } from "../../engine/fitted-model.ts";
import { URGENT } from "../../engine/pool.ts";
import { getModelGenes } from "../../engine/saved-model.ts";
import { getCpmUnits } from "../../engine/scales.ts";
import { parseTypedNumber, parseTypedValue, predictTypedSample } from "../../engine/typed-sample.ts";
import { describeLibrarySize } from "../../export/code/plan.ts";
import { formatProbability } from "../../export/numbers.ts";
import {
  explainProbabilities,
  FORMULA_VALUE_HEADING,
  formatFormulaValue,
  formatPrediction,
} from "../../export/prediction-text.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { getErrorMessage } from "../../import/input-error.ts";
import { Section } from "../../views/blocks.tsx";
import { Button, Checkbox, Field } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController } from "../state/controller.ts";
import { parseStandardDeviation } from "./predict-scale.tsx";

interface FieldSpec {
  id: string;
  label: string;
  parse(text: string): number;
}

function describeExpectedValues({ preprocessing: { transform }, codes, standardisation }: FittedModel): string {
  const cpmUnits = getCpmUnits(transform);
  const cycleText = "Give each gene's Ct, or “Undetermined” if it was not detected.";
  if (standardisation)
    return `${codes.lastCycle ? cycleText : "Give each gene's value on a logarithmic scale."} The rule also needs its mean and standard deviation on that scale in your laboratory${standardisation.housekeepingGenes.length > 0 ? ", after subtracting the reference" : ""}, from at least 10 samples with a mix of outcomes like the training study's.`;
  if (codes.lastCycle) return cycleText;
  if (transform === "ct") return "Give each gene's ΔCt, as in the training table.";
  if (cpmUnits)
    return `Give ${cpmUnits.name}: a million times the count, divided by the library size. ${describeLibrarySize(transform)}`;
  return `Give the values in the units of the training table${transform === "none" ? "" : ", before any logarithm"}.`;
}

/** The fields for each required gene's value and, for a standardised model, for its mean and standard deviation. */
function listFields(model: FittedModel): FieldSpec[] {
  const standardisedGenes = model.standardisation ? getModelGenes(model.model) : [];
  return getRequiredGenes(model).flatMap((gene) => {
    const name = formatGeneName(model.genes, gene);
    const momentFields = [
      { id: `mean ${gene}`, label: `Mean of ${name}`, parse: parseTypedNumber },
      { id: `sd ${gene}`, label: `SD of ${name}`, parse: parseStandardDeviation },
    ];
    return [
      { id: `value ${gene}`, label: name, parse: (text: string) => parseTypedValue(text, model) },
      ...(standardisedGenes.includes(gene) ? momentFields : []),
    ];
  });
}

function parseField({ parse }: FieldSpec, text = ""): { value?: number; error?: string } {
  try {
    return text.trim() ? { value: parse(text) } : {};
  } catch (error) {
    return { error: getErrorMessage(error) };
  }
}

/** Predicts one sample with `model` as its values are typed. */
export function TypedSample({ model }: { model: FittedModel }) {
  const { engine } = useController();
  const key = JSON.stringify(getRequiredGenes(model).map((gene) => [gene, model.genes.ids[gene]]));
  const [texts, setTexts] = useRetainedState<Record<string, string>>(`typed values ${key}`, {});
  const [acceptedTexts, setAcceptedTexts] = useState<typeof texts>();
  const [isCycleThreshold, setIsCycleThreshold] = useRetainedState(`typed scale ${key}`, false);
  const fields = listFields(model);
  const parsedById = new Map(fields.map((field) => [field.id, parseField(field, texts[field.id])]));
  const getValue = (id: string) => parsedById.get(id)?.value as number;
  const isComplete = fields.every(({ id }) => getValue(id) !== undefined);
  const { value: prediction, error } = useAsync(
    (signal) =>
      isComplete
        ? predictTypedSample(
            engine,
            model,
            getRequiredGenes(model).map((gene) => getValue(`value ${gene}`)),
            {
              signal,
              ...URGENT,
              ...(isCycleThreshold && model.standardisation && { transform: "ct" }),
              ignoreScale: acceptedTexts === texts,
              laboratoryMoments:
                model.standardisation &&
                getModelGenes(model.model).map((gene) => ({
                  gene: model.genes.ids[gene],
                  mean: getValue(`mean ${gene}`),
                  standardDeviation: getValue(`sd ${gene}`),
                })),
            },
          )
        : undefined,
    [model.model, texts, acceptedTexts, isCycleThreshold],
  );
  const [sample] = prediction?.samplePredictions ?? [];
  const [part] = prediction?.parts ?? [];
  const doubt = part?.obstacle
    ? "These values lie many standard deviations from the means. Check that both are on one scale."
    : part?.scaleShift && "These values lie outside the range of the training samples. Check their units.";
  return (
    <Section title="Type in a sample" intro={describeExpectedValues(model)}>
      <div class="fields">
        {fields.map(({ id, label }) => (
          <Field key={id} label={label} error={parsedById.get(id)?.error}>
            {(attributes) => (
              <input
                {...attributes}
                type="text"
                autocomplete="off"
                value={texts[id] ?? ""}
                aria-invalid={parsedById.get(id)?.error !== undefined}
                onInput={(event) => setTexts({ ...texts, [id]: event.currentTarget.value })}
              />
            )}
          </Field>
        ))}
      </div>
      {model.standardisation && model.preprocessing.transform !== "ct" && (
        <Checkbox checked={isCycleThreshold} onChange={setIsCycleThreshold}>
          These are Ct or ΔCt values
        </Checkbox>
      )}
      <div class="row">
        <output class="prediction">{sample && `→ ${formatPrediction(sample, model.classNames)}`}</output>
        {sample?.formulaValue !== undefined && !sample.isWithheld && (
          <span class="muted">
            {FORMULA_VALUE_HEADING}: {formatFormulaValue(sample.formulaValue, model)}
          </span>
        )}
        {sample?.probability !== undefined && (
          <span class="muted">
            Probability of {model.classNames[model.positiveClass]}: {formatProbability(sample.probability)}
          </span>
        )}
        {sample?.isWithheld && <Button onClick={() => setAcceptedTexts(texts)}>Predict anyway</Button>}
      </div>
      {(error ?? doubt) && (
        <p class="caution" role="alert">
          {error ?? doubt}
        </p>
      )}
      {prediction && <p class="note">{explainProbabilities(prediction, model)}</p>}
    </Section>
  );
}

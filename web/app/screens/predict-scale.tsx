// The controls for the scale of new samples.

import { quoteText } from "../../common/text.ts";
import type { Cohort } from "../../engine/cohort.ts";
import { acceptsTypedMoments, type FittedModel } from "../../engine/fitted-model.ts";
import type { CohortPrediction } from "../../engine/predict.ts";
import type { LaboratoryMoments } from "../../engine/predict-part.ts";
import { getModelGenes } from "../../engine/saved-model.ts";
import { parseTypedNumber } from "../../engine/typed-sample.ts";
import type { Transform } from "../../engine/types.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { suggestNormalisation } from "../../export/scale-shift-text.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { InputError } from "../../import/input-error.ts";
import { isBatchHeading, isCohortHeading } from "../../import/names.ts";
import { listColumns } from "../../import/setup/columns.ts";
import { Disclosure } from "../../views/blocks.tsx";
import { Button, Select, TextField } from "../controls/fields.tsx";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController } from "../state/controller.ts";

/** A column with more values than this holds no cohorts or batches. */
const MAX_STRATA = 30;

/** What the values are that need each transform. */
export const VALUE_KINDS: Record<Transform, string> = {
  none: "Log expression",
  ct: "Ct or ΔCt",
  log2: "Intensities, to be log-transformed",
  log2p1: "TPM or CPM, to be log-transformed",
  "log2-ratio": "Ratios, to be log-transformed",
  "log-capped-cpm": "Read counts, as capped CPM",
  "log-cpm": "Read counts, as CPM",
  log10: "Intensities, to be log10-transformed",
};

/** Selects what the values of the new table, or of each cohort, are. */
export function ScaleSelect({ prediction, cohort }: { prediction?: CohortPrediction; cohort: Cohort }) {
  const controller = useController();
  const { options, choices } = controller.workspace.state.predict;
  const renderSelect = (
    label: string,
    transform: string | undefined,
    assembly: Assembly | undefined,
    onChange: (name: string) => void,
  ) => {
    const parts = prediction?.parts.filter((_, i) => !assembly || cohort.parts[i].assembly === assembly) ?? [];
    const appliedKinds = new Set(parts.map((part) => VALUE_KINDS[part.isCycleGuess ? "ct" : part.transform]));
    return (
      <Select
        key={label}
        label={label}
        hint={!transform && appliedKinds.size > 0 ? [...appliedKinds].join("; ") : undefined}
        value={transform ?? ""}
        options={[["", "Detected automatically"], ...Object.entries(VALUE_KINDS)]}
        onChange={onChange}
      />
    );
  };
  return (
    cohort.assembly.cohorts?.map(({ name, assembly, options: cohortOptions }) =>
      renderSelect(`The values of ${name} are`, cohortOptions.transform ?? options.transform, assembly, (transform) =>
        controller.updateChoices(
          { cohortOptions: [...(choices.cohortOptions ?? []), [`transform:${transform}`, name]] },
          "predict",
        ),
      ),
    ) ??
    renderSelect("The values are", options.transform, undefined, (name) =>
      controller.actions.updatePredictOptions({ transform: (name || undefined) as Transform | undefined }),
    )
  );
}

/** The names of the new samples' columns that could hold cohorts or batches. */
const listStrataColumns = (cohort: Cohort) =>
  listColumns(cohort.assembly).flatMap(({ name, values }) => {
    const levelCount = new Set(values).size;
    const isCandidate = levelCount > 1 && levelCount <= Math.min(MAX_STRATA, values.length / 2);
    return isCandidate && name !== cohort.observedOutcomes.column ? [name] : [];
  });

/** The first of those columns whose heading names a batch or a cohort. */
export const findBatchColumn = (cohort: Cohort) =>
  cohort.assembly.cohorts
    ? undefined
    : listStrataColumns(cohort).find((name) => isBatchHeading(name) || isCohortHeading(name));

/** Selects the column of cohorts or batches, each of which is scaled and evaluated by itself. */
export function StrataSelect({ cohort, prediction }: Omit<ScaleControlProps, "model">) {
  const controller = useController();
  const { strata } = controller.workspace.state.predict.choices;
  const names = listStrataColumns(cohort);
  if (names.length === 0) return null;
  const batchColumn = findBatchColumn(cohort);
  const hint =
    cohort.parts.length > 1
      ? `Each of the ${cohort.parts.length} is scaled and evaluated separately.`
      : prediction?.strata
        ? "Expression and the outcome differ between batches, so the score is evaluated within each."
        : `All samples are pooled.${batchColumn ? ` Choose ${quoteText(batchColumn)} if its groups were measured separately.` : ""}`;
  return (
    <Select
      label="Cohorts or batches"
      hint={hint}
      value={strata === undefined ? "automatic" : `column:${strata}`}
      options={[
        ["automatic", "Automatic"],
        ["column:", "None"],
        ...names.map((name) => [`column:${name}`, name] as const),
      ]}
      onChange={(value) => controller.updateChoices({ strata: /^column:(.*)$/s.exec(value)?.[1] }, "predict")}
    />
  );
}

/** Parses a typed standard deviation, or throws an input error. */
export function parseStandardDeviation(text: string): number {
  const value = parseTypedNumber(text);
  if (value <= 0) throw new InputError("A standard deviation must be above 0.");
  return value;
}

/** The fields for the laboratory's mean and standard deviation of each of the model's genes. */
function MomentsForm({ model }: { model: FittedModel }) {
  const { workspace, actions } = useController();
  const genes = getModelGenes(model.model);
  const appliedMoments = workspace.state.predict.options.laboratoryMoments;
  const [drafts, setDrafts] = useRetainedState(
    `moments ${JSON.stringify([genes.map((gene) => model.genes.ids[gene]), appliedMoments])}`,
    genes.map(
      (gene): Partial<LaboratoryMoments> => ({
        gene: model.genes.ids[gene],
        ...appliedMoments?.find((entry) => entry.gene === model.genes.ids[gene]),
      }),
    ),
  );
  const isComplete = drafts.every(({ mean, standardDeviation }) => mean !== undefined && standardDeviation);
  const renderField = (
    i: number,
    field: "mean" | "standardDeviation",
    label: string,
    parse: (text: string) => number,
  ) => (
    <TextField
      label={`${label} of ${formatGeneName(model.genes, genes[i])}`}
      value={String(drafts[i][field] ?? "")}
      onCommit={(text) => setDrafts(drafts.with(i, { ...drafts[i], [field]: text ? parse(text) : undefined }))}
    />
  );
  return (
    <div class="stack">
      <p class="muted">
        You can give each gene's mean and SD from your laboratory's reference samples, on the log scale that the table
        is read in. Predicting those samples here shows them.
      </p>
      <div class="fields">
        {genes.flatMap((_, i) => [
          renderField(i, "mean", "Mean", parseTypedNumber),
          renderField(i, "standardDeviation", "SD", parseStandardDeviation),
        ])}
      </div>
      <div class="row">
        <Button
          class="primary"
          disabled={!isComplete}
          onClick={() => actions.updatePredictOptions({ laboratoryMoments: drafts as LaboratoryMoments[] })}
        >
          Use these values
        </Button>
      </div>
    </div>
  );
}

interface ScaleControlProps {
  /** Undefined if the options caused an error. */
  prediction?: CohortPrediction;
  model: FittedModel;
  cohort: Cohort;
}

/** The remedies for new samples on another scale, ordered by how well they performed on real cohorts. */
function ScaleActions({ prediction, model, cohort }: ScaleControlProps) {
  const controller = useController();
  const { model: loadedModel, options } = controller.workspace.state.predict;
  const renderAction = (title: string, changes: typeof options, isPrimary = false) => (
    <Button class={isPrimary ? "primary" : undefined} onClick={() => controller.actions.updatePredictOptions(changes)}>
      {title}
    </Button>
  );
  if (options.rescale || options.ignoreScale || options.laboratoryMoments) {
    const title = model.standardisation ? "Go back to these samples' own means" : "Go back to the values as they are";
    return (
      <div class="row">
        {renderAction(title, { rescale: undefined, ignoreScale: undefined, laboratoryMoments: undefined })}
      </div>
    );
  }
  const parts = prediction?.parts ?? [];
  const canRescale = parts.every((part) => part.canRescale);
  const rescaleTitle = parts.length > 1 ? "Rescale each cohort" : "Rescale across the cohort";
  const partIndex = parts.findIndex(({ scaleShift }) => scaleShift);
  if (partIndex < 0)
    return parts.some(({ isOffScale }) => isOffScale) && canRescale ? (
      <div class="row">{renderAction(rescaleTitle, { rescale: "cohort" })}</div>
    ) : null;
  // Values from another platform would still be on another scale, so all genes must match by id.
  const suggestedTransform = parts[partIndex].scaleShift?.suggestedTransform;
  const transform =
    parts.every(
      ({ scaleShift }, i) =>
        scaleShift?.suggestedTransform === suggestedTransform &&
        cohort.parts[i].matches.every(({ matchedBy }) => matchedBy === "id"),
    ) && suggestedTransform;
  const normalise = !loadedModel && suggestNormalisation(parts[partIndex], model, cohort.parts[partIndex]);
  return (
    <div class="row">
      {transform &&
        renderAction(
          transform === "none" ? "Treat them as log-transformed" : "Take their logarithms",
          { transform },
          true,
        )}
      {normalise && (
        <Button class="primary" onClick={() => controller.updateSettings({ normalise })}>
          Normalise each sample and refit
        </Button>
      )}
      {canRescale && renderAction(rescaleTitle, { rescale: "cohort" }, !transform && !normalise)}
      {parts.every(({ scaleShift }) => scaleShift?.cause !== "kind" && scaleShift?.cause !== "depth") &&
        renderAction("Predict anyway", { ignoreScale: true })}
    </div>
  );
}

/** The actions on the scale of the new samples, and for a standardised model the laboratory's own moments. */
export function ScaleControls(props: ScaleControlProps) {
  const { model, prediction } = props;
  const { laboratoryMoments } = useController().workspace.state.predict.options;
  const genes = getModelGenes(model.model);
  const isNeeded = laboratoryMoments !== undefined || prediction?.parts.some(({ obstacle }) => obstacle);
  return (
    <>
      {acceptsTypedMoments(model) && props.cohort.parts.length === 1 && (
        <Disclosure title="Give your laboratory's mean and standard deviation" isOpen={isNeeded}>
          <MomentsForm key={genes.map((gene) => model.genes.ids[gene]).join()} model={model} />
        </Disclosure>
      )}
      <ScaleActions {...props} />
    </>
  );
}

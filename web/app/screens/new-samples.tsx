import { useMemo } from "preact/hooks";
import { formatCount } from "../../common/text.ts";
import { type Cohort, cohortOf } from "../../engine/cohort.ts";
import { type CohortPart, selectTableParts } from "../../engine/cohort-parts.ts";
import { type FittedModel, getRequiredGenes } from "../../engine/fitted-model.ts";
import { URGENT } from "../../engine/pool.ts";
import { predict } from "../../engine/predict.ts";
import type { ModelFile } from "../../export/model-description.ts";
import { buildMomentsTable } from "../../export/model-provenance.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { findAbsentGenes, findCandidateRows } from "../../import/assemble/gene-match.ts";
import { getErrorMessage } from "../../import/input-error.ts";
import { listColumns } from "../../import/setup/columns.ts";
import { Disclosure, Section, Table } from "../../views/blocks.tsx";
import { ExternalValidationView } from "../../views/sections/external-validation.tsx";
import { Button, Select, TextField } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { downloadFile } from "../download.ts";
import { useController } from "../state/controller.ts";
import { createAssembler } from "../state/derive.ts";
import { CovariateChoices } from "./covariates.tsx";
import { Decisions, FileList, FileSetDropZone } from "./files.tsx";
import type { CohortFieldProps } from "./outcomes/outcome-controls.ts";
import { getModelOutcomeControls } from "./outcomes/registry.ts";
import { findBatchColumn, ScaleControls, ScaleSelect, StrataSelect } from "./predict-scale.tsx";
import { GroupSelect } from "./setup/group-choice.tsx";
import { ColumnFilters } from "./setup/sample-choices.tsx";

const MAX_MANUAL_MATCHES = 6;

/** A button that refits the model without the genes that the new table lacks. This uses no outcome of the cohort. */
function SharedGenes({ cohort }: { cohort: Cohort }) {
  const controller = useController();
  const { study, state } = controller.workspace;
  const { genes } = study.assembly;
  const absentGenes = useMemo(
    () => [...new Set(cohort.parts.flatMap(({ assembly }) => findAbsentGenes(genes, assembly)))],
    [genes, cohort],
  );
  if (absentGenes.length === 0 || absentGenes.length === genes.ids.length) return null;
  return (
    <div class="row">
      <Button
        class="primary"
        onClick={() => controller.updateChoices({ drop: [...(state.study.choices.drop ?? []), ...absentGenes] })}
      >
        Refit on the {formatCount(genes.ids.length - absentGenes.length, "gene")} that both tables have
      </Button>
    </div>
  );
}

/** Fields that choose the new table's row for each model gene that has no match by id. */
function GeneChoices({
  part: { name, assembly, matches },
  model,
  isNamed,
}: {
  part: CohortPart;
  model: FittedModel;
  isNamed: boolean;
}) {
  const { workspace, actions } = useController();
  const { match = [] } = workspace.state.predict.choices;
  const inexactMatches = useMemo(
    () =>
      getRequiredGenes(model)
        .filter((gene) => matches[gene].matchedBy !== "id" || matches[gene].row < 0)
        .slice(0, MAX_MANUAL_MATCHES)
        .map((gene) => ({ gene, rows: findCandidateRows(model, assembly.genes, gene) })),
    [matches],
  );
  const { ids } = assembly.genes;
  return inexactMatches.map(({ gene, rows }) => {
    const { row, matchedBy } = matches[gene];
    const modelId = model.genes.ids[gene];
    const sharedProps = {
      label: `${formatGeneName(model.genes, gene)}${isNamed && name ? ` in ${name}` : ""} is`,
      value: ids[row] ?? "",
      hint: row < 0 ? "Give its id in the new table." : `Found by ${matchedBy}`,
    };
    const setMatch = (id: string) =>
      actions.updateChoices("predict", {
        match: [
          ...match.filter(([rowId, matchedId]) => matchedId !== modelId || (isNamed && !ids.includes(rowId))),
          ...(id ? [[id, modelId] as [string, string]] : []),
        ],
      });
    return rows.length > 1 && rows.includes(row) ? (
      <Select
        key={gene}
        {...sharedProps}
        options={rows.map((candidateRow) => ids[candidateRow])}
        onChange={(id) => workspace.runGuarded(() => setMatch(id))}
      />
    ) : (
      <TextField key={gene} {...sharedProps} onCommit={setMatch} />
    );
  });
}

function CohortFields(props: CohortFieldProps) {
  const controls = getModelOutcomeControls(props.model);
  return <controls.CohortFields {...props} />;
}

/**
 * The section that loads new samples, and shows their predictions and the external validation.
 * @param model The model to apply; undefined while it is being fitted.
 * @param file The same model with its validated metrics, for the report.
 */
export function NewSamples({ model, file }: { model?: FittedModel; file?: ModelFile }) {
  const { engine, workspace } = useController();
  const { state, reads } = workspace.snapshot.value;
  const { documents } = reads.predict;
  const { choices, options } = state.predict;
  const { cohort, errorMessage } = useMemo((): { cohort?: Cohort; errorMessage?: string } => {
    if (!model || !createAssembler("predict", model).hasTable(documents, choices)) return {};
    let uncheckedCohort: Cohort | undefined;
    try {
      uncheckedCohort = cohortOf(model, documents, choices, { needsGenes: false });
      return { cohort: cohortOf(model, documents, choices) };
    } catch (error) {
      return { cohort: uncheckedCohort, errorMessage: getErrorMessage(error) };
    }
  }, [model, documents, choices]);
  const { value: prediction, error = errorMessage } = useAsync(
    (signal) =>
      model && cohort && !errorMessage ? predict(engine, model, cohort, { ...options, signal, ...URGENT }) : undefined,
    [cohort, options],
  );
  const isScaleInDoubt =
    options.transform !== undefined ||
    cohort?.parts.some(({ transform }) => transform) ||
    prediction?.parts.some((part) => part.scaleShift ?? (part.isCycleGuess || part.standardisedBy));
  const hasBatchColumn = cohort && findBatchColumn(cohort) !== undefined;
  const downloadReport = async () => {
    const { renderExternalReport } = await import("../../views/report.tsx");
    if (!prediction || !cohort || !file) return;
    const html = renderExternalReport({
      engine,
      cohort,
      prediction,
      model: file,
      files: await workspace.runOnAnalysedFiles("predict", (files) => engine.hashFiles(files)),
    });
    downloadFile("validation.html", new Blob([html], { type: "text/html" }));
  };
  return (
    <Section title="New samples">
      <FileList fileSetKind="predict" plan={cohort?.assembly.plan} />
      <FileSetDropZone
        fileSetKind="predict"
        operation="add"
        title={cohort ? "Add files to these samples" : "Drop a table of new samples"}
      >
        With a sample sheet, the predictions are scored.
      </FileSetDropZone>
      {documents.length > 0 && (
        <FileSetDropZone fileSetKind="predict" operation="open" title="Predict other samples">
          They replace all the files above.
        </FileSetDropZone>
      )}
      {cohort && model && (
        <div class="fields">
          {(cohort.assembly.cohorts ? selectTableParts(cohort.parts) : cohort.parts.slice(0, 1)).map((part) => (
            <GeneChoices key={part.name} part={part} model={model} isNamed={cohort.assembly.cohorts !== undefined} />
          ))}
          <CohortFields cohort={cohort} model={model} />
          {isScaleInDoubt && <ScaleSelect prediction={prediction} cohort={cohort} />}
          {hasBatchColumn && <StrataSelect prediction={prediction} cohort={cohort} />}
        </div>
      )}
      {cohort?.labelledStudy && (
        <Disclosure title="Adjust for replicates and clinical variables">
          <div class="stack">
            <div class="fields">
              <GroupSelect
                fileSetKind="predict"
                label="Count as one unit"
                study={cohort.labelledStudy}
                grouping={prediction?.grouping ?? cohort.labelledStudy.grouping}
              />
            </div>
            <CovariateChoices newSamples={cohort.labelledStudy} />
          </div>
        </Disclosure>
      )}
      {cohort && listColumns(cohort.assembly).length > 0 && (
        <Disclosure title="Keep only some samples">
          <div class="stack">
            <ColumnFilters
              fileSetKind="predict"
              assembly={cohort.assembly}
              includedSampleIndices={cohort.includedSampleIndices}
            />
          </div>
        </Disclosure>
      )}
      {cohort && (
        <Disclosure title="Change how it was read">
          <div class="stack">
            <Decisions fileSetKind="predict" plan={cohort.assembly.plan} />
            <div class="fields">
              {!isScaleInDoubt && <ScaleSelect prediction={prediction} cohort={cohort} />}
              {!hasBatchColumn && <StrataSelect prediction={prediction} cohort={cohort} />}
            </div>
          </div>
        </Disclosure>
      )}
      {error && (
        <p class="caution" role="alert">
          {error}
        </p>
      )}
      {model && cohort && error && !errorMessage && <ScaleControls model={model} cohort={cohort} />}
      {cohort && errorMessage && !state.predict.model && <SharedGenes cohort={cohort} />}
      {cohort && !prediction && !error && <p class="placeholder">Predicting…</p>}
      {prediction && model && cohort && (
        <>
          <ExternalValidationView prediction={prediction} model={model}>
            <ScaleControls prediction={prediction} model={model} cohort={cohort} />
          </ExternalValidationView>
          {buildMomentsTable(prediction, model).rows.length > 0 && (
            <Disclosure title="The means and standard deviations of these samples">
              <Table title="Means and standard deviations" table={buildMomentsTable(prediction, model)} />
            </Disclosure>
          )}
          <div class="row">
            <Button onClick={() => workspace.runGuarded(downloadReport)}>Download the report</Button>
          </div>
        </>
      )}
    </Section>
  );
}

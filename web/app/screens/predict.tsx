import { formatCount } from "../../common/text.ts";
import { freeze, getRequiredGenes } from "../../engine/fitted-model.ts";
import { URGENT } from "../../engine/pool.ts";
import { getMethodResult, listMethodsAndPanels, type Results } from "../../engine/results.ts";
import { getModelGenes } from "../../engine/saved-model.ts";
import { acceptsTypedValues } from "../../engine/typed-sample.ts";
import type { Transform } from "../../engine/types.ts";
import { CODE_FILES, generateCode } from "../../export/code/generate.ts";
import { LANGUAGES, type Language } from "../../export/code/syntax.ts";
import { getModelVocabulary, type ModelFile, modelFileOf } from "../../export/model-description.ts";
import { describeModelUsage, describeValidatedMetrics } from "../../export/prediction-text.ts";
import { listStatements } from "../../export/rule-text.ts";
import { nameTrainingStudy } from "../../export/study-name.ts";
import { modelText } from "../../formats/model-file.ts";
import { Disclosure, Section } from "../../views/blocks.tsx";
import { Statements } from "../../views/sections/model.tsx";
import { DropZone } from "../controls/drop-zone.tsx";
import { Button, Select } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { downloadFile } from "../download.ts";
import { useController, useRun } from "../state/controller.ts";
import { getStudyName } from "../state/examples.ts";
import { FileList } from "./files.tsx";
import { NewSamples } from "./new-samples.tsx";
import { VALUE_KINDS } from "./predict-scale.tsx";
import { RunErrorBanner } from "./study-bar.tsx";
import { TypedSample } from "./typed-sample.tsx";

/** The most genes that can be typed: those of a panel for several classes, or of another model. */
const [MAX_TYPED_PANEL_GENES, MAX_TYPED_GENES] = [60, 20];

function Code({ model }: { model: ModelFile }) {
  const [language, setLanguage] = useRetainedState<Language>("code language", "R");
  const [inputTransform, setInputTransform] = useRetainedState<Transform | undefined>("code transform", undefined);
  const code = generateCode(model, language, inputTransform);
  return (
    <div class="stack">
      <div class="row">
        <Select
          label="Language"
          value={language}
          options={LANGUAGES}
          onChange={(name) => setLanguage(name as Language)}
        />
        {model.standardisation && (
          <Select
            label="Your values are"
            value={inputTransform ?? model.preprocessing.transform}
            options={Object.entries(VALUE_KINDS)}
            onChange={(name) => setInputTransform(name as Transform)}
          />
        )}
        {code && <Button onClick={() => downloadFile(CODE_FILES[language], code)}>Save the code</Button>}
      </div>
      {code ? <pre>{code}</pre> : <p>This model normalises a sample by all its genes, which needs R or Python.</p>}
    </div>
  );
}

function ModelView({ model }: { model: ModelFile }) {
  const vocabulary = getModelVocabulary(model);
  const statements = listStatements(model.model, vocabulary);
  return (
    <>
      {statements.length > 0 ? (
        <Statements statements={statements} vocabulary={vocabulary} />
      ) : (
        <p class="rule">
          {model.method.name} on {formatCount(getModelGenes(model.model).length, "gene")}
        </p>
      )}
      <p class="muted">
        {describeValidatedMetrics(model)} {describeModelUsage(model)}
      </p>
      {generateCode(model, "R") && (
        <Disclosure title="The rule in R, Python or a spreadsheet">
          <Code model={model} />
        </Disclosure>
      )}
    </>
  );
}

/** The methods and panel sizes, without the method "panel" if a size has the same model and it is not `selectedKey`. */
function listDistinctMethods(results: Results, selectedKey?: string) {
  const sizeModels = new Set(results.panels?.sizes.map(({ rule }) => JSON.stringify(rule?.model)));
  return listMethodsAndPanels(results).filter(
    ({ key, rule }) => key !== "panel" || key === selectedKey || !sizeModels.has(JSON.stringify(rule?.model)),
  );
}

/** Returns the loaded model file or, without one, the open study's model fitted to all of its samples. */
function useModel() {
  const { workspace, actions, engine } = useController();
  const { preparedStudy, studyResults } = useRun();
  const { study, predict, method: key } = workspace.state;
  const loadedModel = predict.model;
  const method = studyResults && getMethodResult(studyResults.results, key);
  const { value, error } = useAsync(
    (signal) =>
      !loadedModel && preparedStudy && method
        ? freeze(engine, preparedStudy, study.settings, method.key, { signal, ...URGENT })
        : undefined,
    [loadedModel, preparedStudy, method?.key],
  );
  actions.model = value;
  return {
    fittedModel: loadedModel?.file ?? value,
    model:
      loadedModel?.file ??
      (value && method && modelFileOf(nameTrainingStudy(value, getStudyName(workspace.state)), method)),
    method,
    error,
  };
}

/** The Predict screen: applies the open study's model, or a loaded one, to new samples. */
export function PredictScreen() {
  const controller = useController();
  const { workspace, actions } = controller;
  const { studyResults, finishedResults, interruption } = useRun();
  const { study } = workspace.snapshot.value;
  const { fittedModel, model, method, error } = useModel();
  const loadedModel = workspace.state.predict.model;
  if (!loadedModel && !study) {
    return (
      <div class="start">
        <header>
          <h1>Predict new samples</h1>
          <p>Open a study to use one of its models, or drop a model that you saved earlier.</p>
        </header>
        <DropZone
          title="Drop a model file"
          onFiles={(files) => controller.dropFiles({ files, intent: { fileSetKind: "predict", operation: "add" } })}
        >
          You can drop the new samples with it.
        </DropZone>
        <FileList fileSetKind="predict" />
      </div>
    );
  }
  const methods = studyResults ? listDistinctMethods(studyResults.results, method?.key) : [];
  const genes = model ? getRequiredGenes(model) : [];
  const maxTypedGeneCount = model?.method.id.startsWith("panel") ? MAX_TYPED_PANEL_GENES : MAX_TYPED_GENES;
  return (
    <>
      <header class="study">
        <div>
          <h1>Predict new samples</h1>
          <p class="muted">
            {loadedModel
              ? `With ${loadedModel.name}, made by ${loadedModel.file.generator}`
              : `With a model fitted to all of ${study?.assembly.name}`}
          </p>
        </div>
        <div class="row">
          {!loadedModel && method && (
            <Select
              label="Method"
              value={method.key}
              options={methods.map(({ key, name }) => [key, name] as const)}
              onChange={(key) => workspace.updateView({ method: key })}
            />
          )}
          {loadedModel && study && <Button onClick={() => actions.selectStudyModel()}>Use the open study</Button>}
          {!loadedModel && (
            <Button
              disabled={!model || !finishedResults}
              title={
                finishedResults
                  ? undefined
                  : "A model is saved with its performance estimates, so the analysis must finish first."
              }
              onClick={() => model && downloadFile("model.json", modelText(model))}
            >
              Save the model
            </Button>
          )}
        </div>
      </header>
      {!loadedModel && <RunErrorBanner />}
      <Section title="The model">
        {model ? (
          <ModelView model={model} />
        ) : (
          <p class="placeholder">{error ?? (interruption ? "There is no model yet." : "Fitting…")}</p>
        )}
      </Section>
      <NewSamples model={fittedModel} file={model} />
      {model && genes.length > 0 && genes.length <= maxTypedGeneCount && acceptsTypedValues(model) && (
        <TypedSample model={model} />
      )}
    </>
  );
}

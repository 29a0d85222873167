// The screen "Test a marker": the form for a gene or signature that is fixed in advance, and its result.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { quoteText } from "../../common/text.ts";
import { getFixedGene, listSelectedGenes, type Marker, type MarkerTest, testMarker } from "../../engine/marker.ts";
import { URGENT } from "../../engine/pool.ts";
import { buildScoreSheet, describeFixedGeneRun, describePositiveSide } from "../../export/marker-text.ts";
import { toTsv } from "../../export/tsv.ts";
import { splitGeneNames } from "../../import/assemble/gene-names.ts";
import type { Study } from "../../import/setup/study.ts";
import { Section } from "../../views/blocks.tsx";
import { MarkerTestView } from "../../views/sections/marker-test.tsx";
import { DropZone } from "../controls/drop-zone.tsx";
import { Button, Select, TextArea, TextField } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { downloadFile } from "../download.ts";
import { useController, useRun } from "../state/controller.ts";
import { IS_SINGLE_FILE_BUILD } from "../state/examples.ts";
import { CovariateChoices } from "./covariates.tsx";
import { StudyNameField } from "./downloads.tsx";
import { FileList } from "./files.tsx";
import { SetupForm, useOpenQuestions } from "./setup/setup-form.tsx";
import { RunErrorBanner, StudyBar } from "./study-bar.tsx";

const formatDraft = (marker?: Marker) => ({ up: marker?.up.join(", ") ?? "", down: marker?.down.join(", ") ?? "" });
const parseDraft = ({ up, down }: { up: string; down: string }) => ({
  up: splitGeneNames(up),
  down: splitGeneNames(down),
});

/** The fields for the up and down genes. Without a study they apply as they are typed, so that a drop finds them set. */
function MarkerForm() {
  const controller = useController();
  const { study, state } = controller.workspace.snapshot.value;
  const { marker } = state.study;
  const appliedDraft = formatDraft(marker);
  // An edit is shown only as long as the marker that it started from is applied.
  const baseText = study ? JSON.stringify(appliedDraft) : "";
  const [edit, setEdit] = useRetainedState("marker edit", { baseText, draft: appliedDraft });
  const draft = edit.baseText === baseText ? edit.draft : appliedDraft;
  useLayoutEffect(() => setEdit({ baseText, draft }), [baseText]);
  const editDraft = (changes: Partial<typeof draft>) => {
    const nextDraft = { ...draft, ...changes };
    setEdit({ baseText, draft: nextDraft });
    if (!study) controller.workspace.updateView({ study: { ...state.study, marker: parseDraft(nextDraft) } });
  };
  const applyDraft = () => {
    const genes = parseDraft(draft);
    if (JSON.stringify(formatDraft(genes)) !== JSON.stringify(appliedDraft)) void controller.updateMarker(genes);
  };
  const positiveSide = study?.labels.names.length ? describePositiveSide(study) : "in cases or high-risk patients";
  return (
    <Section
      title="Test a marker"
      intro="A gene or signature that was chosen without these samples. Its score is the mean of the up genes minus the mean of the down genes, and nothing is fitted."
    >
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          applyDraft();
        }}
      >
        <div class="columns three">
          <TextArea
            label={`Up genes: higher ${positiveSide}`}
            hint={`${IS_SINGLE_FILE_BUILD ? "The table's symbols" : "Symbols, former symbols"} or ids, with any separator.`}
            value={draft.up}
            onInput={(up) => editDraft({ up })}
          />
          <TextArea
            label={`Down genes: lower ${positiveSide}`}
            hint="Either list may be empty."
            value={draft.down}
            onInput={(down) => editDraft({ down })}
          />
        </div>
        {study && (
          <div class="row">
            <button type="submit" class="primary">
              Test the marker
            </button>
            {!study.labels.times && study.labels.names.length > 1 && (
              <Select
                label="Up means higher in"
                value={study.labels.names[study.positiveClass]}
                options={study.labels.names}
                onChange={(positive) => controller.updateChoices({ positive })}
              />
            )}
          </div>
        )}
      </form>
    </Section>
  );
}

/** The answers to what the verdict leaves open: which gene an alias means, and whether the marker is fixed. */
function VerdictControls({ test: { marker, usedGenes, unusedGenes, isWithheld } }: { test: MarkerTest }) {
  const controller = useController();
  const replaceName = (name: string, symbol: string) => {
    const listNames = (side: string) =>
      [...usedGenes, ...unusedGenes].flatMap((gene) =>
        gene.side === side ? [gene.name === name ? symbol : gene.name] : [],
      );
    return controller.updateMarker({ up: listNames("up"), down: listNames("down") });
  };
  const buttons = unusedGenes.flatMap(({ name, candidates = [] }) =>
    candidates.map((symbol) => (
      <Button key={`${name} ${symbol}`} onClick={() => replaceName(name, symbol)}>
        Use {symbol} for {quoteText(name)}
      </Button>
    )),
  );
  if (buttons.length === 0 && !isWithheld) return null;
  return (
    <div class="row">
      {buttons}
      {isWithheld && (
        <Button onClick={() => controller.updateMarker({ isDeclaredFixed: true })}>
          I had chosen {marker.selected?.length === 1 ? "it" : "them"} before seeing these data
        </Button>
      )}
    </div>
  );
}

function ReferenceField() {
  const controller = useController();
  return (
    <TextField
      label="Reference marker"
      hint="A gene, or a numeric column of the sample sheet."
      value={controller.workspace.state.study.marker?.reference ?? ""}
      onCommit={(reference) => void controller.updateMarker({ reference: reference || undefined })}
    />
  );
}

function MarkerResult({ marker }: { marker: Marker }) {
  const controller = useController();
  const { settings } = controller.workspace.state.study;
  const { preparedStudy, interruption } = useRun();
  const { value, error } = useAsync(
    (signal) => preparedStudy && testMarker(controller.engine, preparedStudy, marker, settings, { signal, ...URGENT }),
    [preparedStudy, marker],
  );
  // The last result stays, dimmed, while the next is computed, so that the controls within it keep the focus.
  const [lastTest, setLastTest] = useState<MarkerTest>();
  useEffect(() => {
    if (value || error) setLastTest(value);
  }, [value, error]);
  const test = value ?? lastTest;
  if (error)
    return (
      <div class="card alert" role="alert">
        <p>{error}</p>
        {marker.reference && <ReferenceField />}
      </div>
    );
  if (interruption && !preparedStudy) return null;
  if (!test) return <p class="card placeholder">Testing…</p>;
  const controls = {
    verdict: <VerdictControls test={test} />,
    reference: <ReferenceField />,
    adjusted: <CovariateChoices />,
  };
  return (
    <div class={value ? "stack" : "stack outdated"} aria-busy={!value}>
      <MarkerTestView test={test} controls={controls} />
      <Section
        title="Export"
        intro="The report has a methods paragraph. A saved analysis holds your files and this marker."
      >
        <StudyNameField />
        <div class="row">
          <Button class="primary" disabled={!value} onClick={() => controller.downloadMarkerReport(test)}>
            Download the report
          </Button>
          <Button onClick={() => controller.saveAnalysisFile()}>Save the analysis</Button>
          <Button disabled={!value} onClick={() => downloadFile("scores.tsv", toTsv(buildScoreSheet(test)))}>
            All scores as TSV
          </Button>
        </div>
      </Section>
    </div>
  );
}

/**
 * Records that the screen shows the genes of `models`, which are therefore no longer fixed in advance for `study`.
 * @param searchedGene The index of a further gene that a search found; negative if there is none.
 */
export function useShownModels(study: Study, models: Parameters<typeof listSelectedGenes>[0], searchedGene = -1): void {
  const { rankedGenes, workspace } = useController();
  useEffect(() => {
    const { settings } = workspace.state.study;
    rankedGenes.record(study, listSelectedGenes(models, settings));
    if (searchedGene >= 0 && !getFixedGene(settings)) rankedGenes.record(study, [searchedGene]);
  });
}

/** Leads from an analysis whose gene list has one gene to the test of that gene as a marker. */
export function FixedGeneAdvice({ study }: { study: Study }) {
  const controller = useController();
  const gene = getFixedGene(controller.workspace.state.study.settings);
  if (!gene) return null;
  return (
    <div class="card">
      <p>{describeFixedGeneRun(gene)} test it as a marker.</p>
      <TestGeneButtons study={study} onTest={(side) => controller.updateMarker({ up: [], down: [], [side]: [gene] })} />
    </div>
  );
}

/** The buttons that test one gene as a marker, in either direction. */
export const TestGeneButtons = ({ study, onTest }: { study: Study; onTest(side: "up" | "down"): unknown }) => (
  <fieldset class="row">
    <legend>Test it as a marker that is expected to be</legend>
    <Button onClick={() => onTest("up")}>Higher {describePositiveSide(study)}</Button>
    <Button onClick={() => onTest("down")}>Lower {describePositiveSide(study)}</Button>
  </fieldset>
);

function StudyMarker() {
  const { marker } = useController().workspace.state.study;
  const { preparedStudy } = useRun();
  const questions = useOpenQuestions();
  if (questions.length > 0) return <SetupForm questions={questions} />;
  return (
    <>
      {!preparedStudy && <RunErrorBanner />}
      <MarkerForm />
      {marker && marker.up.length + marker.down.length > 0 && <MarkerResult marker={marker} />}
    </>
  );
}

/** The Marker screen. The genes can be typed before a study is open. */
export function MarkerScreen() {
  const controller = useController();
  if (controller.workspace.snapshot.value.study)
    return (
      <>
        <StudyBar />
        <StudyMarker />
      </>
    );
  return (
    <div class="start">
      <header>
        <h1>Does your marker validate in these data?</h1>
      </header>
      <MarkerForm />
      <FileList fileSetKind="study" />
      <DropZone
        title="Drop an expression table and its sample sheet"
        onFiles={(files) => controller.dropFilesWithoutIntent(files, "study")}
      >
        Your data never leave this machine.
      </DropZone>
    </div>
  );
}

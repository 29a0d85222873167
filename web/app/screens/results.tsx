import { useMemo, useState } from "preact/hooks";
import { formatThousands } from "../../common/text.ts";
import { estimateChecks } from "../../engine/check-estimates.ts";
import { getMethodInfo } from "../../engine/methods.ts";
import { PRIORITY } from "../../engine/priority.ts";
import {
  getMethodResult,
  getPrimaryResult,
  listMethodsAndPanels,
  type MethodResult,
  type StudyResults,
} from "../../engine/results.ts";
import { computeRoc } from "../../engine/roc.ts";
import { formatRoughDuration } from "../../export/numbers.ts";
import { DETAILS_TITLE } from "../../export/secondary-tests.ts";
import { describeOlderVersion } from "../../formats/stored.ts";
import { removeMethod } from "../../request/method-list.ts";
import { CollapsibleSection, Disclosure } from "../../views/blocks.tsx";
import { ComparisonSection, DifficultySection, Failures } from "../../views/sections/comparison.tsx";
import { Evidence } from "../../views/sections/evidence.tsx";
import { PLANNING_TITLE } from "../../views/sections/planning.tsx";
import { MarkerSection, MethodSummary, RuleSection, VerdictSection } from "../../views/sections/verdict.tsx";
import { Button, Select } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController, useRun } from "../state/controller.ts";
import { AddMethod } from "./add-method.tsx";
import { AddedValue, AdjustLink } from "./covariates.tsx";
import { DownloadsSection } from "./downloads.tsx";
import { FixedGeneAdvice, useShownModels } from "./marker.tsx";
import { Omissions } from "./omissions.tsx";
import { getOutcomeControls } from "./outcomes/registry.ts";
import { PanelSizes } from "./panel-sizes.tsx";
import { Planning } from "./planning.tsx";
import { SettingsPanel } from "./settings.tsx";
import { SetupForm, useOpenQuestions } from "./setup/setup-form.tsx";
import { NoStudy, RunErrorBanner, StudyBar } from "./study-bar.tsx";

/** The slower checks, each with an estimate of its time. */
function OptionalChecks({ method, studyResults: { results } }: { method: MethodResult; studyResults: StudyResults }) {
  const controller = useController();
  const { workspace, engine } = controller;
  const { preparedStudy, finishedResults } = useRun();
  const { settings } = workspace.state.study;
  const { key, mainSeconds, permutation, error } = method;
  const secondsByCheck = useMemo(
    () =>
      preparedStudy && settings.methods.includes(key)
        ? estimateChecks(engine, preparedStudy, settings, results, method)
        : {},
    [preparedStudy, settings, key, mainSeconds, error],
  );
  const renderCheckButton = (settingName: "permuted" | "bootstrapped", title: string) => {
    const seconds = secondsByCheck[settingName];
    return (
      seconds !== undefined && (
        <Button
          disabled={settings[settingName].includes(key)}
          onClick={() => controller.updateSettings({ [settingName]: [...settings[settingName], key] })}
        >
          {title} <span class="muted">about {formatRoughDuration(seconds)}</span>
        </Button>
      )
    );
  };
  const isPending = key === results.primaryMethodKey && !finishedResults;
  return (
    <div class="row">
      {!permutation &&
        !isPending &&
        renderCheckButton("permuted", `Test on ${formatThousands(settings.permutations)} permutations`)}
      {!isPending && !method.validations.bootstrap && renderCheckButton("bootstrapped", "Bootstrap the gene selection")}
    </div>
  );
}

function MethodDetail({
  studyResults,
  selectedKey,
  onSelect,
}: {
  studyResults: StudyResults;
  selectedKey?: string;
  onSelect(key: string): void;
}) {
  const methods = listMethodsAndPanels(studyResults.results);
  const primaryMethod = getPrimaryResult(studyResults.results);
  const method = getMethodResult(studyResults.results, selectedKey);
  const { engine, workspace } = useController();
  const { preparedStudy, studyResults: currentResults, interruption } = useRun();
  const { settings } = workspace.state.study;
  const { EvidenceFields } = getOutcomeControls(studyResults.study);
  const isFinal = method.rule !== undefined && studyResults === currentResults && !interruption;
  const { value: roc } = useAsync(
    (signal) =>
      preparedStudy && isFinal
        ? computeRoc(engine, preparedStudy, settings, studyResults.results, method, {
            signal,
            priority: PRIORITY.detail,
          })
        : undefined,
    [preparedStudy, method.key, isFinal],
  );
  return (
    <>
      <div class="row">
        <Select
          label="Method"
          value={method.key}
          options={methods.map(({ key, name }) => [key, name] as const)}
          onChange={onSelect}
        />
        <OptionalChecks method={method} studyResults={studyResults} />
      </div>
      <p class="muted">{getMethodInfo(method.key).summary}</p>
      {method !== primaryMethod && <MethodSummary studyResults={studyResults} method={method} />}
      <Evidence studyResults={studyResults} method={method} roc={roc} />
      {EvidenceFields && <EvidenceFields studyResults={studyResults} />}
    </>
  );
}

function ResultSections({ studyResults }: { studyResults: StudyResults }) {
  const controller = useController();
  const { workspace, actions } = controller;
  const { finishedResults, interruption } = useRun();
  const {
    method: selectedKey,
    study: { settings },
  } = workspace.state;
  const selectMethod = (method: string) => workspace.updateView({ method });
  const { RuleFields } = getOutcomeControls(studyResults.study);
  const versionNote = describeOlderVersion(studyResults.results);
  const { results } = studyResults;
  const shownModels = [getPrimaryResult(results), getMethodResult(results, selectedKey), ...results.markers];
  useShownModels(studyResults.study, shownModels, results.addedValue?.test?.gene);
  const renderName = ({ key, name }: MethodResult) => (
    <span class="method">
      <Button
        class="link"
        onClick={() => {
          selectMethod(key);
          const detail = document.getElementById("detail") as HTMLDetailsElement;
          detail.open = true;
          detail.querySelector("summary")?.focus({ preventScroll: true });
          // It is drawn after it opens, and the page is not long enough before that.
          setTimeout(() => detail.scrollIntoView(), 50);
        }}
      >
        {name}
      </Button>
      {results.methods.length > 1 && (
        <Button
          class="save"
          aria-label={`Remove ${name}`}
          onClick={() => {
            document.querySelector<HTMLElement>("#comparison .scroller")?.focus();
            controller.updateSettings(removeMethod(settings, results, key));
          }}
        >
          ×
        </Button>
      )}
    </span>
  );
  return (
    <>
      {versionNote && (
        <p class="caution">
          {versionNote}{" "}
          <Button class="link" onClick={() => actions.runAgain()}>
            Run it again
          </Button>
        </p>
      )}
      <VerdictSection
        studyResults={studyResults}
        status={finishedResults ? undefined : interruption ? "stopped" : "running"}
        adjustLink={<AdjustLink studyResults={studyResults} />}
      />
      <FixedGeneAdvice study={studyResults.study} />
      <RuleSection studyResults={studyResults}>
        <RuleFields studyResults={studyResults} />
      </RuleSection>
      <PanelSizes studyResults={studyResults} />
      <MarkerSection studyResults={studyResults} />
      <AddedValue studyResults={studyResults} />
      <Failures studyResults={studyResults} />
      <Omissions studyResults={studyResults} />
      <ComparisonSection studyResults={studyResults} renderName={renderName}>
        <Disclosure title="Add a method">
          <AddMethod results={results} />
        </Disclosure>
      </ComparisonSection>
      <CollapsibleSection title={DETAILS_TITLE} id="detail" hint="Any method's tests, curves, genes and predictions">
        <MethodDetail studyResults={studyResults} selectedKey={selectedKey} onSelect={selectMethod} />
      </CollapsibleSection>
      <DifficultySection studyResults={studyResults} />
      <CollapsibleSection
        title={PLANNING_TITLE}
        id="planning"
        hint="A learning curve, and the size of a validation cohort"
      >
        <Planning studyResults={studyResults} />
      </CollapsibleSection>
      <DownloadsSection studyResults={studyResults} />
    </>
  );
}

/** The results, or first the questions that they depend on. The analysis runs meanwhile, on the guesses. */
function ResultsOrForm() {
  const { workspace } = useController();
  const { studyResults: currentResults, interruption } = useRun();
  const questions = useOpenQuestions();
  const studyResults = currentResults ?? (interruption ? undefined : workspace.staleResults);
  if (questions.length > 0) return <SetupForm questions={questions} />;
  return (
    <>
      <RunErrorBanner />
      {studyResults ? (
        <div class={currentResults ? "stack" : "stack outdated"} aria-busy={!currentResults}>
          <ResultSections studyResults={studyResults} />
        </div>
      ) : interruption ? (
        <PanelSizes />
      ) : (
        <p class="card placeholder">Preparing the values…</p>
      )}
    </>
  );
}

export function ResultsScreen() {
  const { workspace } = useController();
  const [showsSettings, setShowsSettings] = useState(false);
  if (!workspace.snapshot.value.study)
    return <NoStudy description="Open one to see its single-gene rule, and how that compares with other methods." />;
  return (
    <>
      <StudyBar>
        <Button aria-expanded={showsSettings} onClick={() => setShowsSettings(!showsSettings)}>
          Settings
        </Button>
      </StudyBar>
      {showsSettings && <SettingsPanel />}
      <ResultsOrForm />
    </>
  );
}

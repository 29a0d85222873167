// Heads each screen of the open study: what was read, and the choices that matter most.

import type { ComponentChildren } from "preact";
import { formatRoughDuration } from "../../export/numbers.ts";
import { capitalise } from "../../export/tables.ts";
import { findOutcomeError } from "../../import/setup/check-outcome.ts";
import { DropZone } from "../controls/drop-zone.tsx";
import { Button } from "../controls/fields.tsx";
import { useController, useRun } from "../state/controller.ts";
import { EXAMPLES, getStudyName } from "../state/examples.ts";
import { route, toHref } from "../state/route.ts";
import { FileList } from "./files.tsx";
import { ClassLineUpTable } from "./setup/cohort-tables.tsx";
import { SetupLine } from "./setup/setup-line.tsx";

/** The study's name, its setup line and its warnings. `children` stand beside the name. */
export function StudyBar({ children }: { children?: ComponentChildren }) {
  const { analysedStudy: study, state } = useController().workspace;
  const warnings = study.notes.filter(({ isWarning }) => isWarning);
  return (
    <header class="study">
      <div>
        <h1>{getStudyName(state) ?? study.assembly.name}</h1>
        <p class="muted links">
          {route.value.screen !== "data" && <a href={toHref("data")}>What was read</a>}
          <a href={toHref("")}>Open another</a>
        </p>
      </div>
      <div class="row">{children}</div>
      <SetupLine />
      {route.value.screen !== "data" &&
        warnings.map(({ text }) => (
          <p key={text} class="caution">
            {text}
          </p>
        ))}
    </header>
  );
}

/** Why there are no results, with the way on. */
export function RunErrorBanner() {
  const controller = useController();
  const { workspace } = controller;
  const { message, kind, reductions = [] } = useRun().interruption ?? {};
  // A cancelled run says so where its progress was.
  if (!message || kind === "cancelled") return null;
  const fixes = (findOutcomeError(workspace.study) ?? findOutcomeError(workspace.analysedStudy))?.fixes ?? [];
  const renderRecoveryAction = () => {
    if (kind === "failed") return <Button onClick={() => workspace.resume()}>Run it again</Button>;
    if (reductions.length > 0)
      return (
        <div class="row">
          {reductions.map(({ label, changes, seconds }) => (
            <Button key={label} onClick={() => controller.updateSettings(changes)}>
              {capitalise(label)} {seconds && <span class="muted">up to about {formatRoughDuration(seconds)}</span>}
            </Button>
          ))}
        </div>
      );
    if (fixes.length > 0)
      return (
        <div class="row">
          {fixes.map((fix) => (
            <Button key={fix.label} onClick={() => controller.actions.setDecision("study", fix)}>
              {fix.label}
            </Button>
          ))}
        </div>
      );
    return route.value.screen !== "data" && <a href={toHref("data")}>Go to the data</a>;
  };
  return (
    <>
      <div class="card alert" role="alert">
        <p>{message}</p>
        {renderRecoveryAction()}
      </div>
      {workspace.study.lineUp?.error && (
        <div class="card">
          <ClassLineUpTable />
        </div>
      )}
    </>
  );
}

export function NoStudy({ description }: { description: string }) {
  const controller = useController();
  const { documents } = controller.workspace.snapshot.value.reads.study;
  const metadataMessage = documents.find(({ isMetadataOnly }) => isMetadataOnly)?.inputError?.message;
  return (
    <div class="start">
      <header>
        <h1>{documents.length > 0 ? "Now add the expression table" : "No study is open"}</h1>
        <p>
          {documents.length > 0
            ? (metadataMessage ?? "So far there is only what describes the samples or the genes.")
            : description}
        </p>
      </header>
      <FileList fileSetKind="study" />
      <DropZone
        title="Drop an expression table and its sample sheet"
        onFiles={(files) => controller.dropFilesWithoutIntent(files, "study")}
      >
        Your data never leave this machine.
      </DropZone>
      <p>
        <Button onClick={() => controller.openExample(EXAMPLES[0].id)}>Try the leukaemia example</Button>
      </p>
    </div>
  );
}

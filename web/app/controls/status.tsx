// Progress, errors and notices of the workspace.

import { useEffect, useRef } from "preact/hooks";
import { describeProgress } from "../../export/progress-text.ts";
import { Disclosure } from "../../views/blocks.tsx";
import { useController } from "../state/controller.ts";
import { findRetryTarget } from "../state/drop-intent.ts";
import { FileButton } from "./drop-zone.tsx";
import { Button, Select } from "./fields.tsx";
import { listMappableDocuments, MappingEditor } from "./mapping-editor.tsx";

/** More suggested fixes than this are shown as a drop-down list. */
const MAX_BUTTONS = 3;

/** The progress of reading or analysis with a Cancel button, or a Resume button after cancellation. */
export function Status() {
  const { workspace } = useController();
  const run = workspace.run.value;
  const [readFraction, progress, interruption] = [
    workspace.readFraction.value,
    run?.progress.value,
    run?.interruption.value,
  ];
  const isBusy = readFraction !== undefined || progress !== undefined;
  const isStopped = !isBusy && interruption?.kind === "cancelled";
  const statusText =
    readFraction === undefined
      ? ((progress && describeProgress(progress)) ?? "Preparing the values")
      : "Reading the files";
  return (
    <>
      <p class="visually-hidden" role="status">
        {isBusy ? "Working" : run?.finishedResults && "The analysis is complete"}
      </p>
      {(isBusy || isStopped) && (
        <div class="status">
          {isBusy && <progress value={readFraction ?? progress?.fraction} aria-label="Progress" />}
          <span>{isBusy ? statusText : interruption?.message}</span>
          <Button onClick={() => (isBusy ? workspace.cancel() : workspace.resume())}>
            {isBusy ? "Cancel" : "Resume"}
          </Button>
        </div>
      )}
    </>
  );
}

/** The error of the last action with its suggested fixes, or the question that stopped a drop with its options. */
export function ErrorBanner() {
  const controller = useController();
  const { actionError, snapshot } = controller.workspace;
  const bannerRef = useRef<HTMLDivElement>(null);
  useEffect(() => {
    bannerRef.current?.scrollIntoView({ block: "nearest" });
    if (actionError.value?.dropOptions) bannerRef.current?.focus({ preventScroll: true });
  }, [actionError.value]);
  if (!actionError.value) return null;
  const { message, fixes = [], failedAttempt, dropOptions, lastRead } = actionError.value;
  const availableFixes = failedAttempt ? fixes : [];
  const retryTarget = findRetryTarget(failedAttempt?.drop, fixes);
  return (
    <div ref={bannerRef} class={dropOptions ? "card alert question" : "card alert"} role="alert" tabIndex={-1}>
      <p>
        {message}{" "}
        {failedAttempt && snapshot.value.state[failedAttempt.fileSetKind].files.length > 0 && (
          <span class="muted">What was open is unchanged.</span>
        )}
      </p>
      <div class="row">
        {dropOptions?.map(({ label, drop }) => (
          <Button key={label} onClick={() => controller.dropFiles(drop)}>
            {label}
          </Button>
        ))}
        {retryTarget && (
          <FileButton onFiles={(files) => controller.dropFiles({ files, intent: retryTarget.intent })}>
            Choose another file
          </FileButton>
        )}
        {availableFixes.length > MAX_BUTTONS ? (
          <Select
            label="Read it again as"
            value=""
            options={[["", "Choose…"], ...availableFixes.map(({ label }, i) => [String(i), label] as const)]}
            onChange={(i) => controller.retryWithFix(availableFixes[Number(i)])}
          />
        ) : (
          availableFixes.map((fix) => (
            <Button key={fix.label} onClick={() => controller.retryWithFix(fix)}>
              {fix.label}
            </Button>
          ))
        )}
        <Button
          onClick={() => {
            actionError.value = undefined;
          }}
        >
          {dropOptions ? "Cancel" : "Dismiss"}
        </Button>
      </div>
      {failedAttempt && !dropOptions && lastRead && listMappableDocuments(lastRead.documents).length > 0 && (
        <Disclosure title="Set the header and the columns">
          <MappingEditor
            readResult={lastRead}
            message={message}
            onApply={(newFixes) => controller.retryWithFix(...newFixes)}
          />
        </Disclosure>
      )}
    </div>
  );
}

/** The notices on the side effects of the last action, each with an optional button that changes the choices. */
export function Notices() {
  const controller = useController();
  const { notices = [] } = controller.workspace.snapshot.value;
  return notices.map(({ text, action }) => (
    <p key={text} class="notice" role="status">
      {text}{" "}
      {action && (
        <Button class="link" onClick={() => controller.updateChoices(action.choices)}>
          {action.label}
        </Button>
      )}
    </p>
  ));
}

// The targets that appear at the top of the window while files are dragged over an open study or open new samples.

import { useController } from "../state/controller.ts";
import type { DropIntent } from "../state/drop-intent.ts";
import { getVisibleFileSetKind, route } from "../state/route.ts";
import { getDropTargetProps, isDragging } from "./drag.ts";

const HINTS: Partial<Record<DropIntent["operation"], string>> = {
  add: "A sample sheet, an annotation or more samples",
  open: "Starts afresh; Undo goes back",
  retry: "With the other files of the last drop",
};

/** Hidden from assistive technology: each target has an equivalent button on the Data, Predict or start screen. */
export function DropBar() {
  const controller = useController();
  if (!isDragging.value) return null;
  const targets = controller.actions.listDropTargets(getVisibleFileSetKind());
  if (targets.length < 2) return null;
  // On these screens each file's row is its replace target.
  const hasFileList = ["data", "predict"].includes(route.value.screen);
  const renderTargets = (areReplacements: boolean) => (
    <div class={areReplacements ? "replacements" : undefined}>
      {targets
        .filter(({ intent }) => (intent.operation === "replace") === areReplacements)
        .map(({ label, intent }) => (
          <div key={label} {...getDropTargetProps((files) => controller.dropFiles({ files, intent }))}>
            <strong>{label}</strong>
            {HINTS[intent.operation] && <small>{HINTS[intent.operation]}</small>}
          </div>
        ))}
    </div>
  );
  return (
    <div class="drop-bar" aria-hidden="true">
      {renderTargets(false)}
      {!hasFileList && renderTargets(true)}
    </div>
  );
}

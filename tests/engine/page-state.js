// The page's workspace and actions, without a DOM.
import { expect } from "vitest";
import { Actions } from "../../web/app/state/actions.ts";
import { Workspace } from "../../web/app/state/workspace.ts";
import { toInputFiles } from "../synthetic-data.js";
import { FAST_SETTINGS } from "./support.js";

export const OPEN = { operation: "open" };
export const createReplaceIntent = (...fileNames) => ({ operation: "replace", fileNames });

/** Creates an empty workspace, in which `settings` override `FAST_SETTINGS`. */
export function createPageState(engine, settings) {
  const workspace = new Workspace(engine);
  const actions = new Actions(workspace);
  actions.updateSettings({ ...FAST_SETTINGS, ...settings });
  return {
    workspace,
    actions,
    /** Drops `files` (contents by path) on the study's add target, unless `intent` overrides that. */
    dropFiles: (files, intent) =>
      actions.dropFiles({ files: toInputFiles(files), intent: { fileSetKind: "study", operation: "add", ...intent } }),
    /** Picks the option `label` of the pending drop question. */
    chooseOption: (label) =>
      actions.dropFiles(workspace.actionError.value.dropOptions.find((option) => option.label === label).drop),
    /** Resolves to the finished results of the current run, or to undefined if there are none. */
    async waitForResults() {
      await expect.poll(() => workspace.run.value?.progress.value, { interval: 2 }).toBeUndefined();
      return workspace.run.value?.finishedResults;
    },
  };
}

/** Like `createPageState`, and then drops `files` (contents by name) as the study. */
export async function createPageStateWithFiles(engine, files, settings) {
  const page = createPageState(engine, settings);
  await page.dropFiles(files, OPEN);
  return page;
}

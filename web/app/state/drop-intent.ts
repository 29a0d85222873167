// What a drop is for. The user states it by choosing a target; it is never inferred from the files' contents.

import { joinList } from "../../common/text.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import type { Document } from "../../import/document.ts";
import { InputError, type SuggestedFix } from "../../import/input-error.ts";
import type { FileSetKind } from "./app-state.ts";

/**
 * The operation of a drop on the file set `fileSetKind`.
 * - `open` discards the file set with its reading options and choices.
 * - `add` appends to it.
 * - `replace` substitutes the dropped files for the open files `fileNames`.
 * - `retry` repeats the last failed drop, with the dropped files in place of its rejected file `fileName`.
 */
export type DropIntent = { fileSetKind: FileSetKind } & (
  | { operation: "open" | "add" }
  | { operation: "replace"; fileNames: string[] }
  | { operation: "retry"; fileName: string }
);

/** A check that stops a drop until the user confirms it. */
export type DropCheck = "duplicateName" | "conflictingColumn" | "roleChange" | "dataLoss";

/** A request to apply files, whether they were dragged or picked in a file dialog. */
export interface Drop {
  /** Named by their relative paths, which begin with the dropped directory's name. */
  files: NamedBlob[];
  intent: DropIntent;
  /** The fixes that the user chose after earlier attempts at this drop failed. */
  fixes?: SuggestedFix[];
  confirmedChecks?: DropCheck[];
}

/** An intent with the text of its drop target or button. */
export interface DropTarget {
  label: string;
  intent: DropIntent;
}

/** One way to continue a drop that was stopped. */
export interface DropOption {
  label: string;
  drop: Drop;
}

/** Stops a drop, without changing the state, until the user picks one of `options`. */
export class DropQuestion extends InputError {
  constructor(
    message: string,
    readonly options: DropOption[],
  ) {
    super(message);
  }
}

const TARGET_LABELS = {
  study: { add: "Add to this study", open: "Open a new study" },
  predict: { add: "Add to these samples", open: "Predict other samples" },
};

/** Returns up to two file names as a list, and more as a count. */
export const formatFileNames = (names: string[]) => (names.length > 2 ? `${names.length} files` : joinList(names));

/** Returns the target that adds to the file set `fileSetKind`, or opens a new one. */
export const createTarget = (fileSetKind: FileSetKind, operation: "add" | "open"): DropTarget => ({
  label: TARGET_LABELS[fileSetKind][operation],
  intent: { fileSetKind, operation },
});

/** Returns the target that replaces the open files `fileNames`. */
export const createReplaceTarget = (fileSetKind: FileSetKind, fileNames: string[]): DropTarget => ({
  label: `Replace ${formatFileNames(fileNames)}`,
  intent: { fileSetKind, operation: "replace", fileNames },
});

/** Returns a replace target for each of `documents`. Documents from one archive or workbook share a target. */
export const listReplaceTargets = (fileSetKind: FileSetKind, documents: Document[]): DropTarget[] =>
  [...new Map(documents.map(({ sources }) => [sources.join("\n"), sources])).values()].map((sources) =>
    createReplaceTarget(fileSetKind, sources),
  );

/** Returns the option that applies the files of `drop` to `target` instead. */
export const createRedirectOption = ({ files, fixes }: Pick<Drop, "files" | "fixes">, target: DropTarget) => ({
  label: target.label,
  drop: { files, fixes, intent: target.intent },
});

/** Returns the option that repeats `drop` without the check `check`. */
export const createConfirmOption = (drop: Drop, check: DropCheck, label: string): DropOption => ({
  label,
  drop: { ...drop, confirmedChecks: [...(drop.confirmedChecks ?? []), check] },
});

/** Whether the user has confirmed `drop` despite `check`. */
export const isConfirmed = (drop: Drop, check: DropCheck) => drop.confirmedChecks?.includes(check) ?? false;

/** Whether the dropped path `path` is that of the open file `name`, which may lack the root directory. */
export const isPathOfFile = (path: string, name: string) => path === name || path.slice(path.indexOf("/") + 1) === name;

/**
 * Returns the target that corrects one file of `failedDrop`, so that its other files need not be dropped again.
 * @param fixes The fixes of the drop's error. The result is undefined unless one of them omits a dropped file.
 */
export function findRetryTarget(failedDrop?: Drop, fixes: SuggestedFix[] = []): DropTarget | undefined {
  if (!failedDrop || failedDrop.files.length < 2) return undefined;
  const fileName = fixes.find(
    ({ setting, value }) => setting === "ignore" && failedDrop.files.some(({ name }) => isPathOfFile(name, value)),
  )?.value;
  if (fileName === undefined) return undefined;
  return {
    label: `Use in place of ${fileName}`,
    intent: { fileSetKind: failedDrop.intent.fileSetKind, operation: "retry", fileName },
  };
}

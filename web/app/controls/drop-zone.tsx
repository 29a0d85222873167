// Controls that take files from a drop or, for the keyboard and touch, from a file dialog.

import type { ComponentChildren } from "preact";
import { listSelectedFiles } from "../dropped-files.ts";
import { type FilesHandler, getDropTargetProps } from "./drag.ts";

function submitSelection(input: HTMLInputElement, onFiles: FilesHandler): void {
  const files = listSelectedFiles(input.files);
  // Otherwise choosing the same file again would fire no event.
  input.value = "";
  if (files.length > 0) onFiles(files);
}

/** Shared by all `FileButton`s. Safari drops the selection of an input that is garbage-collected. */
const dialogInput = Object.assign(document.createElement("input"), { type: "file", multiple: true });

/** A button that opens a file dialog, or with `picksDirectory` a directory dialog. */
export function FileButton({
  onFiles,
  picksDirectory = false,
  ...attributes
}: {
  onFiles: FilesHandler;
  picksDirectory?: boolean;
  "aria-label"?: string;
  children: ComponentChildren;
}) {
  const openDialog = () => {
    dialogInput.webkitdirectory = picksDirectory;
    dialogInput.onchange = () => submitSelection(dialogInput, onFiles);
    dialogInput.click();
  };
  return <button type="button" onClick={openDialog} {...attributes} />;
}

/** A drop target with buttons to choose files or a directory. `children` say what it accepts. */
export const DropZone = ({
  title,
  isSmall,
  onFiles,
  children,
}: {
  title: string;
  isSmall?: boolean;
  onFiles: FilesHandler;
  children: ComponentChildren;
}) => (
  <div class={isSmall ? "drop small" : "drop"} {...getDropTargetProps(onFiles)}>
    <strong>{title}</strong>
    <span class="muted">{children}</span>
    <div class="drop-buttons">
      <label class={isSmall ? "button" : "button primary"}>
        <input
          type="file"
          multiple
          aria-label={`${title}: choose files`}
          onChange={({ currentTarget }) => submitSelection(currentTarget, onFiles)}
        />
        Choose files
      </label>
      <FileButton picksDirectory aria-label={`${title}: choose a folder`} onFiles={onFiles}>
        Choose a folder
      </FileButton>
    </div>
  </div>
);

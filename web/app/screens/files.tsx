// The files of the study or of Predict: their roles, the controls that change them, and the reading decisions.

import type { NamedBlob } from "../../formats/stored.ts";
import type { Document } from "../../import/document.ts";
import type { FileRole, Plan } from "../../import/plan.ts";
import { Disclosure } from "../../views/blocks.tsx";
import { getDropTargetProps } from "../controls/drag.ts";
import { DropZone, FileButton } from "../controls/drop-zone.tsx";
import { Button, Select } from "../controls/fields.tsx";
import { listMappableDocuments, MappingEditor } from "../controls/mapping-editor.tsx";
import type { FileSetKind } from "../state/app-state.ts";
import { useController } from "../state/controller.ts";
import { ROLES } from "../state/file-roles.ts";

const MAX_LISTED_FILES = 30;

interface FileListProps {
  fileSetKind: FileSetKind;
  /** Undefined while there is no expression table. */
  plan?: Plan;
}

/** One document with its role. The row is the drop target that replaces the document's source files. */
function FileRow({ fileSetKind, plan, document }: FileListProps & { document: Document }) {
  const controller = useController();
  const { workspace, actions } = controller;
  const { name, format, sources, inputError, isMetadataOnly } = document;
  const { reads, state } = workspace.snapshot.value;
  const defaultRole = state[fileSetKind].choices.ignore?.includes(name) ? "not used" : "sample sheet";
  const { role = defaultRole, evidence, isUserSet } = plan?.files.find((file) => file.name === name) ?? {};
  // An archive or a workbook is replaced or removed as a whole.
  const sharesSource = reads[fileSetKind].documents.some(
    (otherDocument) => otherDocument !== document && otherDocument.sources[0] === sources[0],
  );
  const sourceName = sharesSource ? sources[0] : name;
  const replaceFiles = (files: NamedBlob[]) =>
    controller.dropFiles({ files, intent: { fileSetKind, operation: "replace", fileNames: sources } });
  return (
    <li {...getDropTargetProps(replaceFiles)}>
      <span>
        <b>{name}</b>{" "}
        <small class="muted">
          {format}.{" "}
          {evidence ? `${evidence}.` : isMetadataOnly ? inputError?.message : "There is no expression table yet."}
        </small>
      </span>
      <select
        aria-label={`Role of ${name}`}
        value={role}
        onChange={({ currentTarget: { value } }) =>
          actions.setRole(fileSetKind, name, (value || undefined) as FileRole | undefined)
        }
      >
        {[...new Set([role, ...ROLES])].map((roleOption) => (
          <option key={roleOption} value={roleOption}>
            {roleOption}
          </option>
        ))}
        {isUserSet && <option value="">detect automatically</option>}
      </select>
      <FileButton
        aria-label={`Replace ${sourceName}`}
        picksDirectory={sources.length > 1 && sources[0].includes("/")}
        onFiles={replaceFiles}
      >
        {sharesSource ? `Replace ${sourceName}` : "Replace"}
      </FileButton>
      <Button aria-label={`Remove ${sourceName}`} onClick={() => actions.removeFiles(fileSetKind, sources)}>
        {sharesSource ? `Remove ${sourceName}` : "Remove"}
      </Button>
      <strong class="drop-hint" aria-hidden="true">
        Drop to replace
      </strong>
    </li>
  );
}

/** The documents of the file set `fileSetKind`, one row each. */
export function FileList(props: FileListProps) {
  const { workspace, actions } = useController();
  const readResult = workspace.snapshot.value.reads[props.fileSetKind];
  const { documents } = readResult;
  if (documents.length === 0) return null;
  return (
    <>
      <ul class="files">
        {documents.slice(0, MAX_LISTED_FILES).map((document) => (
          <FileRow key={document.name} {...props} document={document} />
        ))}
        {documents.length > MAX_LISTED_FILES && <li class="muted">and {documents.length - MAX_LISTED_FILES} more</li>}
      </ul>
      {listMappableDocuments(documents).length > 0 && (
        <Disclosure title="Set the header and the columns">
          <MappingEditor readResult={readResult} onApply={(fixes) => actions.setMapping(props.fileSetKind, fixes)} />
        </Disclosure>
      )}
    </>
  );
}

/** A small drop zone that applies `operation` to the file set `fileSetKind`. */
export function FileSetDropZone({
  fileSetKind,
  operation,
  title,
  children,
}: {
  fileSetKind: FileSetKind;
  operation: "add" | "open";
  title: string;
  children: string;
}) {
  const controller = useController();
  return (
    <DropZone
      isSmall
      title={title}
      onFiles={(files) => controller.dropFiles({ files, intent: { fileSetKind, operation } })}
    >
      {children}
    </DropZone>
  );
}

/** A drop-down list for each decision of `plan` that has alternatives, with its evidence. */
export function Decisions({ fileSetKind, plan }: { fileSetKind: FileSetKind; plan: Plan }) {
  const { actions } = useController();
  const ambiguousDecisions = plan.decisions.filter(({ options }) => options.length > 1);
  const files = [...new Set(ambiguousDecisions.map(({ file }) => file))];
  return files.map((file) => (
    <fieldset key={file} class="fields">
      {file && <legend>{file}</legend>}
      {ambiguousDecisions
        .filter((decision) => decision.file === file)
        .map(({ setting, label, value, options, evidence, isUserSet }) => (
          <Select
            key={label}
            label={label}
            hint={evidence}
            value={value}
            options={[...new Set([value, ...options]), ...(isUserSet ? [["", "Detect automatically"] as const] : [])]}
            onChange={(selectedValue) =>
              actions.setDecision(fileSetKind, { setting, file, value: selectedValue || undefined })
            }
          />
        ))}
    </fieldset>
  ));
}

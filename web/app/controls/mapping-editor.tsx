// Lets the user set a file's header rows, data rows and column roles on an excerpt of its cells. Each change rereads
// the file as a draft, and nothing is applied until the user confirms.

import { useEffect, useRef, useState } from "preact/hooks";
import { formatCount, formatNameList } from "../../common/text.ts";
import type { Document, GridPreview } from "../../import/document.ts";
import type { SuggestedFix } from "../../import/input-error.ts";
import { type ColumnRole, formatColumnRoles, getFileOptions, SEPARATORS } from "../../import/read/options.ts";
import { applyFix } from "../../request/from-flags.ts";
import { ScrollArea } from "../../views/blocks.tsx";
import { useController } from "../state/controller.ts";
import type { ReadResult } from "../state/documents.ts";
import { Button, Select, TextField } from "./fields.tsx";
import { useAsync } from "./use-async.ts";

type Draft = Partial<Record<SuggestedFix["setting"], string>>;
type PreviewedDocument = Document & { preview: GridPreview };

const ROLE_LABELS: Record<ColumnRole, string> = {
  id: "row id",
  gene: "gene id",
  sample: "sample id",
  value: "value",
  flag: "exclude if flagged",
  annotation: "annotation",
  ignore: "ignored",
};

/** Returns the documents whose cells can be mapped. */
export const listMappableDocuments = (documents: Document[]) =>
  documents.filter((document): document is PreviewedDocument => document.preview !== undefined);

const formatLines = (lines?: [number, number]) => (lines ? [...new Set(lines)].join("-") : "");
const isWithin = (line: number, lines?: [number, number]) =>
  lines !== undefined && line >= lines[0] && line <= lines[1];

function describeTable({ table }: Document): string {
  if (!table) return "";
  const [rowNoun, columnNoun] = { rows: ["gene", "sample"], columns: ["sample", "gene"], either: ["row", "column"] }[
    table.genesIn ?? "either"
  ];
  const describeAxis = ({ ids }: typeof table.rows, noun: string) =>
    `${formatCount(ids.length, noun)} (${formatNameList(ids, 2)})`;
  return `This gives ${describeAxis(table.rows, rowNoun)} by ${describeAxis(table.columns, columnNoun)}.`;
}

/** Returns the roles after `column` is given `role`. The role "values" also takes all the columns after it. */
function changeRole(roles: GridPreview["roles"], column: number, role: ColumnRole | "values") {
  const newRoles = Array.from({ length: Math.max(roles.length, column + 1) }, (_, i) => roles[i]);
  if (role === "values")
    return newRoles.map((oldRole, i) => (i >= column ? "value" : oldRole === "value" ? "annotation" : oldRole));
  // A wide table has one column of ids, and a long one has one of genes.
  const isReplaced = (oldRole?: ColumnRole) =>
    (oldRole === "id" && (role === "gene" || role === "sample")) ||
    (role === "id" && /^(id|gene|sample)$/.test(oldRole ?? "")) ||
    (role === "gene" && oldRole === "gene");
  return newRoles.map((oldRole) => (isReplaced(oldRole) ? "annotation" : oldRole)).with(column, role);
}

interface CellGridProps {
  preview: GridPreview;
  /** Whether the user has set the last data row. */
  hasDataEnd: boolean;
  onChange(changes: Draft): void;
}

function CellGrid({ preview, hasDataEnd, onChange }: CellGridProps) {
  const { rows, columnIndices, headerLines, dataLines, roles } = preview;
  const tableRef = useRef<HTMLTableElement>(null);
  useEffect(() => {
    const headerRow = tableRef.current?.querySelector<HTMLElement>("tr.header");
    tableRef.current?.parentElement?.scrollTo({
      top: (headerRow?.offsetTop ?? 0) - 4 * (headerRow?.offsetHeight ?? 0),
    });
  }, []);
  const listRowActions = (line: number): [label: string, changes: Draft][] => {
    const [first, last] = headerLines ?? [line, line];
    return [
      ["the header", { headerRows: `${line}`, dataRows: "auto" }],
      [
        "also a header row",
        { headerRows: formatLines([Math.min(first, line), Math.max(last, line)]), dataRows: "auto" },
      ],
      [
        "the first data row",
        {
          dataRows: `${line}-${hasDataEnd && dataLines && line <= dataLines[1] ? dataLines[1] : ""}`,
          ...(line <= first && { headerRows: "none" }),
        },
      ],
      ["the last data row", { dataRows: `${Math.min(dataLines?.[0] ?? line, line)}-${line}` }],
    ];
  };
  const hasGapBefore = (indices: number[], i: number) => i > 0 && indices[i] > indices[i - 1] + 1;
  const getCellClass = (i: number) =>
    `${roles[columnIndices[i]] ?? ""} ${hasGapBefore(columnIndices, i) ? "after-gap" : ""}`;
  const rowIndices = rows.map(({ index }) => index);
  return (
    <table ref={tableRef} class="cell-grid">
      <thead>
        <tr>
          <th scope="col">Line</th>
          {columnIndices.map((column, i) => (
            <th key={column} scope="col" class={getCellClass(i)}>
              {column + 1}
              <select
                aria-label={`Role of column ${column + 1}`}
                value={roles[column] ?? ""}
                onChange={({ currentTarget: { value } }) =>
                  onChange({ columnRoles: formatColumnRoles(changeRole(roles, column, value as ColumnRole)) })
                }
              >
                {!roles[column] && <option value="">not set</option>}
                {Object.entries({ ...ROLE_LABELS, values: "values from here on" }).map(([role, label]) => (
                  <option key={role} value={role}>
                    {label}
                  </option>
                ))}
              </select>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ line, cells }, rowIndex) => {
          const kind = isWithin(line, headerLines) ? "header" : isWithin(line, dataLines) ? "data" : "skipped";
          const actions = listRowActions(line);
          return (
            <tr key={line} class={`${kind} ${hasGapBefore(rowIndices, rowIndex) ? "after-gap" : ""}`}>
              <th scope="row">
                {line}
                <select
                  aria-label={`Role of line ${line}`}
                  value=""
                  onChange={({ currentTarget }) => onChange(actions[currentTarget.selectedIndex - 1][1])}
                >
                  <option value="">{kind}</option>
                  {actions.map(([label]) => (
                    <option key={label}>{label}</option>
                  ))}
                </select>
              </th>
              {cells.map((text, i) => (
                <td key={i} class={getCellClass(i)} title={text}>
                  {text}
                </td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

interface EditorProps {
  /** The files, and the documents that they give under the present options. */
  readResult: ReadResult;
  onApply(fixes: SuggestedFix[]): void;
}

function FileEditor({ readResult, document, onApply }: EditorProps & { document: PreviewedDocument }) {
  const { engine } = useController();
  const [draft, setDraft] = useState<Draft>({});
  const [path] = document.preview.files;
  const listFixes = (changes: Draft, paths: string[]) =>
    paths.flatMap((file) =>
      Object.entries(changes).map(([setting, value]) => ({ label: "", setting, value, file }) as SuggestedFix),
    );
  const getReading = (changes: Draft) =>
    listFixes(changes, [path]).reduce(applyFix, { reading: readResult.reading, choices: {} }).reading;
  const { value: draftDocument, error } = useAsync(
    async (signal) => {
      if (Object.keys(draft).length === 0) return document;
      const files = readResult.files.filter(({ name }) => name === document.sources[0]);
      const documents = await engine.read(files, getReading(draft), { signal });
      return documents.find(({ preview }) => preview?.files.includes(path)) ?? documents[0];
    },
    [draft],
  );
  const lastPreview = useRef(document.preview);
  const preview = draftDocument?.preview ?? lastPreview.current;
  lastPreview.current = preview;
  const updateDraft = (changes: Draft) => {
    getReading(changes);
    setDraft({ ...draft, ...changes });
  };
  // The mapping also goes to the files that have the same header, such as further plates.
  const getHeaderKey = ({ rows }: GridPreview) =>
    String(rows.find(({ line }) => line === preview.headerLines?.[0])?.cells);
  const hasSameHeader = (other: PreviewedDocument) =>
    other === document || (preview.headerLines && getHeaderKey(other.preview) === getHeaderKey(preview));
  const paths = listMappableDocuments(readResult.documents)
    .filter(hasSameHeader)
    .flatMap((other) => other.preview.files);
  const { layout, separator, dataRows = "" } = getFileOptions(getReading(draft), path);
  const inputError = draftDocument?.inputError;
  const renderLinesField = (
    setting: "headerRows" | "dataRows",
    label: string,
    hint: string,
    lines?: [number, number],
  ) => (
    <TextField
      label={label}
      hint={hint}
      value={formatLines(lines)}
      onCommit={(text) => updateDraft({ [setting]: text || "auto" })}
    />
  );
  return (
    <>
      <div class="fields">
        {renderLinesField("headerRows", "Header lines", "Such as 3, 3-5 or none.", preview.headerLines)}
        {renderLinesField("dataRows", "Data lines", "Such as 6-120 or 6-.", preview.dataLines)}
        <Select
          label="Layout"
          value={layout ?? ""}
          options={[
            ...(layout ? [] : [["", "Detect"] as const]),
            ["wide", "Wide (a matrix)"],
            ["long", "Long (one measurement per row)"],
          ]}
          onChange={(value) => updateDraft({ layout: value })}
        />
        {!document.worksheets && (
          <Select
            label="Separator"
            value={separator ?? ""}
            options={[...(separator ? [] : [["", "Detect"] as const]), ...Object.keys(SEPARATORS)]}
            onChange={(value) => updateDraft({ separator: value, columnRoles: "auto" })}
          />
        )}
      </div>
      <ScrollArea label={`Cells of ${path}`}>
        <CellGrid preview={preview} hasDataEnd={/\d$/.test(dataRows)} onChange={updateDraft} />
      </ScrollArea>
      <p role="status">{error ?? inputError?.message ?? (draftDocument ? describeTable(draftDocument) : "Reading…")}</p>
      <div class="row">
        <Button
          class="primary"
          disabled={!draftDocument?.table || Object.keys(draft).length === 0}
          onClick={() => onApply(listFixes(draft, paths))}
        >
          {paths.length > 1 ? `Read ${paths.length} files this way` : "Read it this way"}
        </Button>
        {inputError?.fixes?.map(({ label, setting, value }) => (
          <Button key={label} onClick={() => updateDraft({ [setting]: value })}>
            {label}
          </Button>
        ))}
        <Button onClick={() => setDraft({ headerRows: "auto", dataRows: "auto", columnRoles: "auto" })}>
          Detect again
        </Button>
      </div>
    </>
  );
}

/** The editor for any of the files of `readResult`. It starts on the one that `message` names, or else the largest. */
export function MappingEditor({ message, ...props }: EditorProps & { message?: string }) {
  const documents = listMappableDocuments(props.readResult.documents).sort((a, b) => b.size - a.size);
  const [selectedName, setSelectedName] = useState<string>();
  const document =
    documents.find(({ name }) => name === selectedName) ??
    documents.find(({ name, inputError }) => inputError && message?.startsWith(name)) ??
    documents[0];
  return (
    <div class="stack">
      {documents.length > 1 && (
        <div class="row">
          <Select
            label="File"
            value={document.name}
            options={documents.map(({ name }) => name)}
            onChange={setSelectedName}
          />
        </div>
      )}
      <FileEditor key={document.name + JSON.stringify(props.readResult.reading)} {...props} document={document} />
    </div>
  );
}

// Weka's attribute-relation file format.

import { createInputError } from "../input-error.ts";
import { createIndexRange, createTable, createTableDocument } from "../layout/create-table.ts";
import type { Format } from "./formats.ts";

const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/.source;
const ATTRIBUTE = new RegExp(`^\\s*@attribute\\s+(${QUOTED}|[^\\s{]+)\\s*(.*)$`, "i");
const QUOTED_OR_COMMENT = new RegExp(`${QUOTED}|%.*`, "g");

const unquote = (text: string) =>
  /^['"]/.test(text)
    ? text.slice(1, -1).replace(/\\(.)/g, (_, letter) => ("ntr".includes(letter) ? " " : letter))
    : text;

/** Converts an ARFF data line to CSV: removes its comment and requotes its strings. */
const toCsvLine = (line: string) =>
  line.replace(QUOTED_OR_COMMENT, (text) => (text[0] === "%" ? "" : `"${unquote(text).replaceAll('"', '""')}"`));

export const ARFF_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*(%[^\r\n]*[\r\n]\s*)*@relation\b/i.test(head),
  async readFile(file) {
    const attributes: { name: string; type: string }[] = [];
    let [line, isData] = [0, false];
    const rewriteLine = (text: string) => {
      line++;
      if (isData && /^\s*\{/.test(text))
        throw createInputError(
          file.name,
          line,
          "this is a sparse ARFF file. Save it in the dense form, with Weka's SparseToNonSparse filter.",
        );
      if (isData) return toCsvLine(text);
      const [, name, type] = ATTRIBUTE.exec(text) ?? [];
      if (name) attributes.push({ name: unquote(name), type: type.toLowerCase() });
      isData = /^\s*@data\b/i.test(text);
      return line === 1 ? "ARFF" : "";
    };
    const grid = await file.readGrid(",", rewriteLine);
    if (!isData) throw createInputError(grid.name, line, "the file ends before its @data line, so it is incomplete.");
    const rows = grid.listRows().slice(1);
    const columns = createIndexRange(0, attributes.length);
    const isNumber = (column: number) => /^(numeric|real|integer)/.test(attributes[column].type);
    const idColumn = columns.find(
      (column) =>
        attributes[column].type.startsWith("string") &&
        new Set(rows.map((row) => row.getText(column))).size === rows.length,
    );
    const table = createTable(grid, {
      header: attributes.map(({ name }) => name),
      rows,
      width: attributes.length,
      idColumn,
      annotationColumns: columns.filter((column) => !isNumber(column) && column !== idColumn),
      valueColumns: columns.filter(isNumber),
    });
    const nominal = attributes.filter(({ type }) => type.startsWith("{"));
    const classColumn = (nominal.find(({ name }) => /^class$/i.test(name)) ?? nominal.at(-1))?.name;
    return createTableDocument(grid, "ARFF", { ...table, genesIn: "columns", classColumn });
  },
};

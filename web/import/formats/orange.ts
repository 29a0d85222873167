// Orange's tables: each column's type and role are in two rows below its name, or in a prefix as in "cD#outcome".

import { createIndexRange, createTable, createTableDocument } from "../layout/create-table.ts";
import type { Row } from "../read/grid.ts";
import type { Format } from "./formats.ts";

const FLAGGED_NAME = /^([cmiwCDTS]{1,2})#(.*)$/s;

/** Types are C, D, S or T; roles are c (class), m (meta), i (ignored) or w (weight). */
interface Heading {
  name: string;
  type?: string;
  role?: string;
}

function readHeadings([headerRow, typeRow, thirdRow]: Row[]): { headings: Heading[]; rowCount: number } {
  const names = headerRow.listTrimmedTexts();
  if (names.some((name) => FLAGGED_NAME.test(name))) {
    const headings = names.map((text) => {
      const [, flags = "", name = text] = FLAGGED_NAME.exec(text) ?? [];
      return { name, type: /[CDTS]/.exec(flags)?.[0], role: /[cmiw]/.exec(flags)?.[0] };
    });
    return { headings, rowCount: 1 };
  }
  // An entirely blank role row is absent here, because the grid omits empty rows.
  const roleRow = thirdRow?.line === typeRow.line + 1 && thirdRow.countNumbers() === 0 ? thirdRow : undefined;
  const headings = names.map((name, column) => ({
    name,
    type: /^(c|continuous|s|string)$/.exec(typeRow.getText(column))?.[0][0].toUpperCase() ?? "D",
    role: /^(c|class|m|meta|i|ignore|w|weight)\b/.exec(roleRow?.getText(column) ?? "")?.[0][0],
  }));
  return { headings, rowCount: roleRow ? 3 : 2 };
}

export const ORANGE_FORMAT: Format = {
  matchesFile: ({ lines: [first = "", second = ""], head }) =>
    (/(^|\t)(continuous\t|c\tc\tc\t)/.test(second) && !/\t-?\d+\.\d+\t/.test(second)) ||
    (head.startsWith(first) && /(^|[\t,])"?([cm][CDTS]|[CDTS][cm])#/.test(head.slice(0, head.search(/[\r\n]/)))),
  async readFile(file) {
    const grid = await file.readGrid();
    const gridRows = grid.listRows();
    const { headings, rowCount } = readHeadings(gridRows);
    const rows = gridRows.slice(rowCount);
    const columns = createIndexRange(0, headings.length).filter((column) => !/[iw]/.test(headings[column].role ?? ""));
    const isNumber = (column: number) => {
      const { type, role } = headings[column];
      return !role && (type ? type === "C" : rows.some((row) => !Number.isNaN(row.getValue(column))));
    };
    const idColumn = columns.find(
      (column) => headings[column].type === "S" && new Set(rows.map((row) => row.getText(column))).size === rows.length,
    );
    const table = createTable(grid, {
      header: headings.map(({ name }) => name),
      headerLine: gridRows[0].line,
      rows,
      width: headings.length,
      idColumn,
      annotationColumns: columns.filter((column) => !isNumber(column) && column !== idColumn),
      valueColumns: columns.filter(isNumber),
    });
    const classColumn = headings.find(({ role }) => role === "c")?.name;
    return createTableDocument(grid, "Orange table", {
      ...table,
      genesIn: "columns",
      classColumn,
      hasDeclaredAnnotations: true,
    });
  },
};

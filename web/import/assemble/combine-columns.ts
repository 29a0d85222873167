// Merges the sample columns of several files.

import type { Column } from "./assemble.ts";

/** Merges columns of one name whose files agree, or describe different samples. Others of one name are numbered. */
export function combineColumns(columns: Column[]): Column[] {
  const columnsByKey = new Map<string, Column[]>();
  const combinedColumns: Column[] = [];
  for (const column of columns) {
    const key = column.name.toLowerCase();
    const earlierColumns = columnsByKey.get(key) ?? [];
    const compatibleColumn = earlierColumns.find(
      ({ file, values }) =>
        file !== column.file && values.every((value, i) => !value || !column.values[i] || value === column.values[i]),
    );
    if (compatibleColumn) {
      compatibleColumn.values = compatibleColumn.values.map((value, i) => value || column.values[i]);
      continue;
    }
    const isDuplicateName = earlierColumns.some(({ name }) => name === column.name);
    const name = isDuplicateName ? `${column.name} (${earlierColumns.length + 1})` : column.name;
    const addedColumn = { ...column, name };
    columnsByKey.set(key, [...earlierColumns, addedColumn]);
    combinedColumns.push(addedColumn);
  }
  return combinedColumns;
}

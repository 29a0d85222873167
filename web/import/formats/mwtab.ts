// The Metabolomics Workbench's mwTab: a table between markers, and a line of factors for each sample.

import { createInputError } from "../input-error.ts";
import { createIndexRange, createTable, createTableDocument } from "../layout/create-table.ts";
import { findSections } from "../layout/regions.ts";
import type { Format } from "./formats.ts";
import { createTruncationError, SampleFields } from "./geo.ts";

export const MWTAB_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*#METABOLOMICS WORKBENCH/.test(head),
  async readFile(file) {
    const grid = Object.assign(await file.readGrid("\t"), { isTrimmed: true });
    const sections = findSections(grid);
    const section = sections.find(
      ({ marker = "", start, end }) => /^(?!EXTENDED).*_DATA_START$/.test(marker) && start < end,
    );
    if (!section)
      throw createInputError(
        grid.name,
        undefined,
        "this analysis holds no table of metabolites. Add its results file instead.",
      );
    if (section === sections.at(-1)) throw createTruncationError(grid.name);
    const [headerRow, ...rows] = grid.listRows(section, (row) => row.getText(0) !== "Factors");
    const header = headerRow.listTrimmedTexts();
    const layout = { header, headerLine: headerRow.line, rows, width: header.length, idColumn: 0 };
    const table = createTable(grid, {
      ...layout,
      annotationColumns: [],
      valueColumns: createIndexRange(1, header.length),
    });
    const { ids } = table.columns;
    const fields = new SampleFields(ids.length);
    for (const row of grid.listRows(sections[0], (line) => line.getText(0) === "SUBJECT_SAMPLE_FACTORS")) {
      const sampleIndex = ids.indexOf(row.getText(2));
      for (const [, name, value] of row.getText(3).matchAll(/([^:|]+):([^|]*)/g))
        fields.add(name.trim(), sampleIndex, value.trim());
      if (row.getText(1) !== "-") fields.add("Subject", sampleIndex, row.getText(1));
    }
    table.columns.fields = [...fields.values()];
    return createTableDocument(grid, "mwTab", { ...table, genesIn: "rows", hasDeclaredAnnotations: true });
  },
};

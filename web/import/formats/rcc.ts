// NanoString's RCC file: one nCounter lane, with a count for each probe. A PlexSet lane holds up to eight samples.

import { createSampleTable, getColumnValues, type Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { createTable, createTableDocument } from "../layout/create-table.ts";
import { findSections } from "../layout/regions.ts";
import type { Format } from "./formats.ts";

const PLEXSET_CLASS = /^(\D+)([1-8])s$/;

/** Returns a table with one sample for each probe set of `lane`; `lane` itself if it has no sets. */
function splitProbeSets(lane: Table): Table {
  const counts = getColumnValues(lane, 0);
  const probes = lane.rows.fields[0].values.flatMap((text, row) => {
    const [, codeClass, set] = PLEXSET_CLASS.exec(text) ?? [];
    return set ? [{ id: lane.rows.ids[row], codeClass, set: "ABCDEFGH"[Number(set) - 1], count: counts[row] }] : [];
  });
  const sets = [...new Set(probes.map(({ set }) => set))];
  if (sets.length < 2) return lane;
  const classById = new Map(probes.map(({ id, codeClass }) => [id, codeClass]));
  const ids = [...classById.keys()];
  const countByKey = new Map(probes.map(({ id, set, count }) => [set + id, count]));
  return createSampleTable(
    sets.map((set) => `${lane.columns.ids[0]} Set ${set}`),
    [],
    { ids, heading: "Name", lines: [], fields: [{ name: "CodeClass", values: [...classById.values()] }] },
    sets.map((set) => Float64Array.from(ids, (id) => countByKey.get(set + id) ?? Number.NaN)),
  );
}

export const RCC_FORMAT: Format = {
  matchesFile: ({ head }) => /^\s*<Header>/.test(head) && head.includes("<Code_Summary>"),
  async readFile(file) {
    const grid = await file.readGrid(",");
    const sections = findSections(grid);
    const section = sections.slice(0, -1).find(({ marker, start, end }) => marker === "<Code_Summary>" && start < end);
    if (!section)
      throw createInputError(grid.name, undefined, "it ends before its counts do, so it is incomplete. Copy it again.");
    const [headerRow, ...rows] = grid.listRows(section);
    const header = headerRow.listTexts();
    const [codeClass, name, count] = ["CodeClass", "Name", "Count"].map((heading) => header.indexOf(heading));
    if (Math.min(codeClass, name, count) < 0)
      throw createInputError(grid.name, headerRow.line, "its counts lack their usual headings.");
    const lane = createTable(grid, {
      header: header.with(count, grid.name.replace(/^.*\/|\.rcc(\.gz)?$/gi, "")),
      rows,
      width: header.length,
      idColumn: name,
      annotationColumns: [codeClass],
      valueColumns: [count],
    });
    const table = grid.options.profile === "none" ? lane : splitProbeSets(lane);
    return createTableDocument(grid, "nCounter RCC", { ...table, scale: "counts" });
  },
};

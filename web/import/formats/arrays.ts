// Two-colour arrays from GenePix or Spot, with one file per array.

import { formatCount, quoteText } from "../../common/text.ts";
import { createNumberedIds, createSampleTable, type Document, getColumnValues } from "../document.ts";
import { createInputError, toErrorData } from "../input-error.ts";
import { createTable } from "../layout/create-table.ts";
import { createDecision } from "../plan.ts";
import type { Grid, Row } from "../read/grid.ts";
import { type ReadOptions, TWO_COLOUR_METHODS } from "../read/options.ts";
import type { ReadingCore } from "../read/scanner.ts";
import type { Format } from "./formats.ts";
import { deriveSampleNames } from "./sample-names.ts";

const [ABSENT_FLAG, BAD_FLAG] = [-75, -100];

/** A two-colour array or, without intensities, a print layout (GAL) that names the spots. */
export interface Spots {
  name: string;
  sources: string[];
  format: string;
  /** The position of each spot, as "block-row-column". */
  positions: string[];
  ids?: string[];
  names?: string[];
  /** For each spot, whether it is flagged as absent from the print layout. */
  isAbsent?: boolean[];
  /** For each spot, its background-subtracted intensities and its print-tip group. */
  intensities?: { red: number[]; green: number[]; printTip: number[] };
}

function createColumnReaders(grid: Grid, headerRow: Row | undefined) {
  const header = headerRow ? headerRow.listTrimmedTexts() : [];
  const rows = headerRow ? grid.listRows({ start: headerRow.index + 1, end: grid.end }) : [];
  const findColumn = (name: string) => {
    if (!header.includes(name))
      throw createInputError(grid.name, headerRow?.line, `the column ${quoteText(name)} is missing.`);
    return header.indexOf(name);
  };
  const readNumbers = (name: string) =>
    getColumnValues(
      createTable(grid, {
        header,
        rows,
        width: header.length,
        annotationColumns: [],
        valueColumns: [findColumn(name)],
      }),
      0,
    );
  const readTexts = (name: string) =>
    header.includes(name) ? rows.map((row) => row.getText(header.indexOf(name))) : undefined;
  const subtractBackground = (signal: string, background: string) => {
    const backgrounds = readNumbers(background);
    return readNumbers(signal).map((value, i) => value - backgrounds[i]);
  };
  const readPositions = (blocks: number[], rowName: string, columnName: string) => {
    const [spotRows, spotColumns] = [readNumbers(rowName), readNumbers(columnName)];
    return blocks.map((block, i) => `${block}-${spotRows[i]}-${spotColumns[i]}`);
  };
  return { header, rows, readNumbers, readTexts, subtractBackground, readPositions };
}

/** GenePix results and GAL files. As in limma, the signal is the foreground mean minus the background median. */
export const GENEPIX_FORMAT: Format = {
  matchesFile: ({ head }) => /^"?ATF"?\s/.test(head),
  async readFile(file) {
    const grid = await file.readGrid("\t");
    const headerRow = grid.findRow(grid, (row) => row.listTexts().includes("Block"));
    const { header, rows, readNumbers, readTexts, subtractBackground, readPositions } = createColumnReaders(
      grid,
      headerRow,
    );
    const wavelengths = header
      .flatMap((name) => /^F(\d+) Mean$/.exec(name)?.[1] ?? [])
      .sort((a, b) => Number(b) - Number(a));
    if (wavelengths.length === 0) {
      const getPosition = (row: Row) =>
        ["Block", "Row", "Column"].map((name) => row.getValue(header.indexOf(name))).join("-");
      return {
        name: grid.name,
        format: "GAL",
        positions: rows.map(getPosition),
        ids: readTexts("ID"),
        names: readTexts("Name"),
      };
    }
    if (wavelengths.length === 1)
      throw createInputError(grid.name, headerRow?.line, "this array has one colour. Export its values as a table.");
    const flags = header.includes("Flags") ? readNumbers("Flags") : [];
    const isAbsent = flags.map((flag) => flag === ABSENT_FLAG && file.options.profile !== "none");
    const readChannel = (wavelength: string) =>
      subtractBackground(`F${wavelength} Mean`, `B${wavelength} Median`).map((value, i) =>
        flags[i] <= BAD_FLAG || isAbsent[i] ? Number.NaN : value,
      );
    const printTip = readNumbers("Block");
    return {
      name: grid.name,
      format: "GenePix",
      positions: readPositions(printTip, "Row", "Column"),
      ids: readTexts("ID"),
      names: readTexts("Name"),
      isAbsent,
      intensities: { red: readChannel(wavelengths[0]), green: readChannel(wavelengths[1]), printTip },
    };
  },
};

/** Output of the Spot program. The signal is the foreground mean minus the morphological background. */
export const SPOT_FORMAT: Format = {
  matchesFile: ({ lines }) => /\bgrid\.r\b.*\bGmean\b/.test(lines[0] ?? ""),
  async readFile(file) {
    const grid = await file.readGrid();
    const { readNumbers, subtractBackground, readPositions } = createColumnReaders(grid, grid.getRow(0));
    const gridColumns = readNumbers("grid.c");
    const gridColumnCount = gridColumns.reduce((max, column) => Math.max(max, column));
    const printTip = readNumbers("grid.r").map((row, i) => (row - 1) * gridColumnCount + gridColumns[i]);
    const intensities = {
      red: subtractBackground("Rmean", "morphR"),
      green: subtractBackground("Gmean", "morphG"),
      printTip,
    };
    return { name: grid.name, format: "Spot", positions: readPositions(printTip, "spot.r", "spot.c"), intensities };
  },
};

function checkSameSpots([first, ...others]: Spots[]): void {
  const mismatch = others.find(({ positions }) => String(positions) !== String(first.positions));
  if (!mismatch) return;
  const cause =
    mismatch.positions.length === first.positions.length
      ? "its spots differ from"
      : `it has ${formatCount(mismatch.positions.length, "spot")} against the ${first.positions.length} of`;
  throw createInputError(
    mismatch.name,
    undefined,
    `${cause} ${first.name}. All files must list the same spots; one may be cut off.`,
  );
}

/** Returns one document of log ratios for all the arrays among `files`. */
export function combineArrays(files: Spots[], options: ReadOptions, core: ReadingCore): Document[] {
  const arrays = files.flatMap(({ intensities, ...array }) => (intensities ? [{ ...array, ...intensities }] : []));
  if (arrays.length === 0) {
    return files.map(({ name, sources, format }) => {
      const inputError = toErrorData(
        createInputError(name, undefined, "this is a print layout. Add the arrays' own files."),
      );
      return { name, sources, format, size: 0, inputError, isPerSample: true };
    });
  }
  checkSameSpots(arrays);
  const { positions } = arrays[0];
  const layout = files.find((array) => !array.intensities) ?? arrays[0];
  if (layout.positions.length > positions.length) checkSameSpots([layout, arrays[0]]);
  const indexByPosition = new Map(layout.positions.map((position, i) => [position, i]));
  const isPrinted = (_: unknown, spot: number) => arrays.some(({ isAbsent }) => !isAbsent?.[spot]);
  const printedPositions = positions.filter(isPrinted);
  const alignTexts = (texts?: string[]) =>
    texts && printedPositions.map((position) => texts[indexByPosition.get(position) ?? -1] ?? position);
  const symbols = alignTexts(layout.names);
  const genes = {
    ids: alignTexts(layout.ids) ?? createNumberedIds("Spot", printedPositions.length),
    heading: "spot",
    lines: [],
    fields: symbols ? [{ name: "Gene name", values: symbols }] : [],
  };
  const descriptor = { setting: "twoColour", label: "Normalise each array by", options: TWO_COLOUR_METHODS } as const;
  const normalisation = createDecision(descriptor, options.twoColour, () => ["lowess", "The default"]);
  const rows = arrays.map(({ red, green, printTip }) =>
    core.computeLogRatios(red, green, printTip, normalisation.value).filter(isPrinted),
  );
  const { name, ids, fields } = deriveSampleNames(arrays.map((array) => array.name));
  const text = `Each array became log2(red/green) after subtracting the background, normalised by: ${normalisation.value}. Dye swaps are not reversed.`;
  return [
    {
      name,
      sources: [...new Set(files.flatMap(({ sources }) => sources))],
      format: `${arrays[0].format} two-colour arrays`,
      size: rows.length * positions.length,
      table: { ...createSampleTable(ids, fields, genes, rows), scale: "log-ratios", notes: [{ text }] },
      decisions: [normalisation],
      isPerSample: true,
    },
  ];
}

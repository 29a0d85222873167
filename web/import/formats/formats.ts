// The registry of named text formats. Any other text is read as a grid.

import { toErrorData } from "../input-error.ts";
import { type GridDocument, readGrid } from "../layout/read-grid.ts";
import type { TextFile } from "../read/text-file.ts";
import { ARFF_FORMAT } from "./arff.ts";
import { GENEPIX_FORMAT, SPOT_FORMAT, type Spots } from "./arrays.ts";
import { CLS_FORMAT, GCT_FORMAT, RES_FORMAT } from "./genepattern.ts";
import { GEO_SERIES_MATRIX_FORMAT, GEO_SOFT_FORMAT } from "./geo.ts";
import { GEO_FAMILY_FORMAT } from "./geo-family.ts";
import { MWTAB_FORMAT } from "./mwtab.ts";
import { ORANGE_FORMAT } from "./orange.ts";
import { RCC_FORMAT } from "./rcc.ts";

export interface Format {
  /** Returns whether `file` is in this format, using only its `head` and `lines`. */
  matchesFile(file: TextFile): boolean;
  /** Parses the whole of `file`. Throws an `InputError` if it is malformed. */
  readFile(file: TextFile): Promise<GridDocument | GridDocument[] | Omit<Spots, "sources">>;
}

const FORMATS = [
  GEO_SERIES_MATRIX_FORMAT,
  GEO_FAMILY_FORMAT,
  GEO_SOFT_FORMAT,
  GCT_FORMAT,
  RES_FORMAT,
  CLS_FORMAT,
  ARFF_FORMAT,
  ORANGE_FORMAT,
  GENEPIX_FORMAT,
  SPOT_FORMAT,
  RCC_FORMAT,
  MWTAB_FORMAT,
];

async function readDelimitedText(file: TextFile): Promise<GridDocument[]> {
  const grid = await file.readGrid();
  const [, separator, decimal] = file.decisions.map(({ value }) => value);
  return readGrid(grid, `${separator}-separated text${decimal === "comma" ? " with decimal commas" : ""}`);
}

/** Parses `file` with the first matching format, or as delimited text if none matches or `headerRows` is set. */
export async function readTextFile(file: TextFile) {
  const { headerRows = "auto" } = file.options;
  const format = headerRows === "auto" ? FORMATS.find(({ matchesFile }) => matchesFile(file)) : undefined;
  return [await (format?.readFile ?? readDelimitedText)(file)].flat().map((document) => {
    if ("positions" in document) return document;
    const decisions = [...file.decisions, ...(document.decisions ?? [])];
    const error = file.decimalError && {
      table: undefined,
      measurements: undefined,
      inputError: toErrorData(file.decimalError),
    };
    return { ...document, decisions, ...error };
  });
}

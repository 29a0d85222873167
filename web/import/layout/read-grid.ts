// Reads a grid that follows no named format: finds its region and profile, maps its columns, and reads it as wide or long.

import { formatCount } from "../../common/text.ts";
import type { FormatResult, Note, Sheet } from "../document.ts";
import { createInputError, isRefusal, toErrorData } from "../input-error.ts";
import { createDecision } from "../plan.ts";
import type { Grid, Row } from "../read/grid.ts";
import { formatColumnRoles } from "../read/options.ts";
import { LongTableReader, type Measurements } from "./long.ts";
import { assignRoles, createProfileRegion, findProfile, type Mapping, readHeader } from "./mapping.ts";
import { createPreview } from "./preview.ts";
import {
  estimateNumberCount,
  findSections,
  guessRegion,
  MAX_PREAMBLE_ROWS,
  type Region,
  type Section,
  selectRegion,
} from "./regions.ts";
import { readWideTable } from "./wide.ts";

/** A grid below the first size may always be a sample sheet; below the second, if it holds much text. */
const [SMALL_SHEET_CELLS, MAX_SHEET_CELLS] = [100_000, 3_000_000];

const MAX_TITLE_ROWS = 3;
const MAX_TITLE_LENGTH = 200;

export interface GridDocument extends FormatResult {
  /** Of a long table. They become the table once all files are read. */
  measurements?: Measurements;
  /** How a wide table was read. It refers to the grid, and so must not leave the worker. */
  mapping?: Mapping;
}

function readSheet(grid: Grid, maxCellCount: number): Sheet | undefined {
  const sample = grid.sampleRows(grid, 50);
  const sum = (count: (row: Row) => number) => sample.reduce((total, row) => total + count(row), 0);
  const numberCount = sum((row) => row.countNumbers());
  const hasMuchText = sum((row) => row.countWords() - 1) > numberCount / 10;
  if (grid.cellCount >= (hasMuchText ? maxCellCount : SMALL_SHEET_CELLS)) return undefined;
  const headerCellCount = sample.length === grid.rowCount ? sample[0].width : 0;
  const rows = grid.listRows();
  return {
    rows: rows.map((row) => row.listTexts()),
    lines: rows.map((row) => row.line),
    isMostlyNumeric:
      numberCount >= 6 * sample.length && numberCount > 0.8 * (sum((row) => row.width) - headerCellCount),
  };
}

const listHeaderCandidates = (sections: Section[]) =>
  sections.flatMap(({ start, textRows }) => textRows.filter((row) => row.index < start + MAX_PREAMBLE_ROWS));

/** Returns the mappings of the regions to read: one, or all that have the same header of a long export. */
function mapRegions(grid: Grid, sections: Section[]): Mapping[] {
  const isProfileAllowed = grid.options.profile !== "none";
  let regions: Region[] = [];
  const region = selectRegion(grid, sections, (candidates) => {
    const match = isProfileAllowed ? findProfile(grid, listHeaderCandidates(candidates)) : undefined;
    const header = String(match?.signatureRows[0].listTrimmedTexts());
    regions = candidates.flatMap((section) => {
      const row = match?.signatureRows.find(({ index }) => index >= section.start && index < section.end);
      return match && row && String(row.listTrimmedTexts()) === header
        ? [createProfileRegion(grid, section, match.profile, row)]
        : [];
    });
    const sizes = candidates.map((section) => (candidates.length > 1 ? estimateNumberCount(grid, section) : 0));
    return regions[0] ?? guessRegion(grid, candidates[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))]);
  });
  const profile = findProfile(grid, region.headerRows)?.profile;
  const descriptor = { setting: "profile", label: "Export profile", options: ["auto", "none"] } as const;
  const decisions = profile
    ? [createDecision(descriptor, grid.options.profile, () => ["auto", `The headings are those of: ${profile.name}`])]
    : [];
  return (profile?.layout && region === regions[0] ? regions : [region]).map((eachRegion) => ({
    grid,
    region: eachRegion,
    profile: isProfileAllowed ? profile : undefined,
    header: [],
    roles: Array(eachRegion.width).fill(undefined),
    decisions: [...decisions],
    notes: [],
  }));
}

function describeSkippedRows({ grid, region, profile }: Mapping, sections: Section[]): Note[] {
  const notes: Note[] = [];
  if (grid.endsMidLine && !profile)
    notes.push({ text: "The last line has no line ending. If this was a download, check that it finished." });
  const skippedCount = grid.rowCount - (region.end - region.start) - region.headerRows.length;
  if (skippedCount === 0 || profile) return notes;
  const [firstLine, lastLine] = [region.headerRows[0] ?? grid.getRow(region.start), grid.getRow(region.end - 1)].map(
    (row) => row.line,
  );
  notes.push({
    text: `The table is on lines ${firstLine} to ${lastLine}. Skipped ${formatCount(skippedCount, "other line")}.`,
  });
  const minSize = estimateNumberCount(grid, region) / 10;
  const otherTable = sections.find(
    (section) => section !== region.section && estimateNumberCount(grid, section) > minSize,
  );
  if (otherTable && !grid.options.headerRows && !grid.options.dataRows) {
    const text = `${grid.name} holds another table from line ${grid.getRow(otherTable.start).line}. To read that one, set the header row.`;
    notes.push({ isWarning: true, text });
  }
  return notes;
}

/** Returns the text of the last `MAX_TITLE_ROWS` rows above the header that hold no numbers. */
function readTitle({ grid, region }: Mapping): string {
  const end = region.headerRows[0]?.index ?? region.start;
  return Array.from({ length: Math.min(end, MAX_TITLE_ROWS) }, (_, i) => grid.getRow(end - 1 - i))
    .filter((row) => row.countNumbers() === 0)
    .reverse()
    .map((row) => row.listTrimmedTexts().filter(Boolean).join(" "))
    .join(" ")
    .slice(0, MAX_TITLE_LENGTH);
}

function createNoSamplesError({ grid, roles }: Mapping): Error {
  const value = formatColumnRoles(roles.map((role) => (role === "flag" ? "ignore" : undefined)));
  const fix = { label: "Take the flagged rows as samples", setting: "columnRoles", value } as const;
  const cause = "it holds no samples: all its rows are controls, standards, omitted or unnamed.";
  return createInputError(grid.name, undefined, cause, roles.includes("flag") ? [fix] : []);
}

/**
 * Returns the documents of `grid`: one, or one for each plate in it. An input error is returned in the document, since
 * the file may still serve as a sample sheet.
 * @param format Describes the container, such as "Excel workbook".
 */
export function readGrid(grid: Grid, format: string): GridDocument[] {
  const sections = findSections(grid);
  const base = { name: grid.name, format, size: estimateNumberCount(grid, grid) };
  let mappings: Mapping[] = [];
  const readRegion = (mapping: Mapping): GridDocument => {
    const { profile, decisions, notes } = mapping;
    if (profile?.rejection)
      throw createInputError(grid.name, undefined, profile.rejection, [
        { label: "Read it as a plain table", setting: "profile", value: "none" },
      ]);
    grid.options.nonNumeric ??= profile?.defaults?.nonNumeric;
    readHeader(mapping);
    assignRoles(mapping);
    const longReader = new LongTableReader(mapping);
    const isLong = longReader.detectLayout();
    const measurements = isLong ? longReader.read() : undefined;
    if (isLong && !measurements)
      return { ...base, size: 0, isPerSample: true, inputError: toErrorData(createNoSamplesError(mapping)) };
    const table = isLong ? undefined : readWideTable(mapping);
    notes.push(...describeSkippedRows(mapping, sections));
    table?.notes.push(...notes);
    if (table && !profile) table.title = readTitle(mapping);
    return {
      ...base,
      ...(table ? { table, mapping } : { measurements, notes }),
      format: profile ? `${profile.name}, as ${format}` : format,
      decisions,
      sheet: readSheet(grid, table ? MAX_SHEET_CELLS : SMALL_SHEET_CELLS),
    };
  };
  try {
    mappings = mapRegions(grid, sections);
    return mappings.map((mapping) => ({ ...readRegion(mapping), preview: createPreview(grid, sections, mapping) }));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { profile } = mappings[0] ?? {};
    return [
      {
        ...base,
        ...(profile?.rejection && { size: 0 }),
        sheet: profile?.layout || profile?.rejection ? undefined : readSheet(grid, MAX_SHEET_CELLS),
        isPerSample: profile?.layout !== undefined,
        inputError: toErrorData(error),
        preview: createPreview(grid, sections, mappings[0]),
      },
    ];
  }
}

// Column mapping: the region of a grid, its headings, and each column's role as the profile and the user give it.

import { formatCount, quoteText } from "../../common/text.ts";
import type { Note } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { getNameShape, isIdHeading, normaliseName } from "../names.ts";
import { createDecision, type Decision } from "../plan.ts";
import type { Grid, Row } from "../read/grid.ts";
import { type ColumnRole, parseColumnRoles, parseRange } from "../read/options.ts";
import { createIndexRange } from "./create-table.ts";
import { compilePattern, type Exclusion, matchesPattern, PROFILES, type Profile } from "./profiles.ts";
import { createRegion, isComment, isSpanningRow, MAX_PREAMBLE_ROWS, type Region, type Section } from "./regions.ts";

/** Signatures are searched for among this many headings of a row. */
const MAX_SIGNATURE_COLUMNS = 1000;
const DEFAULT_EXCLUSION: Exclusion = {
  heading: ".*",
  value: "true|yes|y|x|1|fail(ed)?|omit(ted)?|excluded?|bad|flag(ged)?",
  reason: "omitted",
};

export interface Mapping {
  grid: Grid;
  region: Region;
  profile?: Profile;
  /** A name for each column; empty without a header. */
  header: string[];
  /** Undefined where neither the profile nor the user gives a role. The table readers fill those in. */
  roles: (ColumnRole | undefined)[];
  /** The readers append to these. */
  decisions: Decision[];
  notes: Note[];
}

const joinHeadings = (row: Row) =>
  createIndexRange(0, Math.min(row.width, MAX_SIGNATURE_COLUMNS))
    .map((column) => normaliseName(row.getText(column)))
    .join("\n");

/** Returns the first profile whose signature is in one of `rows`, and all the rows that have it. */
export function findProfile(grid: Grid, rows: Row[]): { profile: Profile; signatureRows: Row[] } | undefined {
  const candidates = rows.filter((row) => row.countWords() > 1 && !row.getText(0).startsWith("!"));
  const headings = candidates.map(joinHeadings);
  for (const profile of PROFILES) {
    if (profile.layout && grid.options.layout === "wide") continue;
    const hasSignature = (_: Row, i: number) =>
      profile.signature.every((pattern) => compilePattern(pattern).test(headings[i]));
    const signatureRows = candidates.filter(hasSignature);
    if (signatureRows.length > 0) return { profile, signatureRows };
  }
}

/** Returns the region of `section` whose header ends with `signatureRow`. */
export function createProfileRegion(grid: Grid, section: Section, profile: Profile, signatureRow: Row): Region {
  const { firstHeaderRow, footer } = profile;
  const end = signatureRow.index + 1;
  const rows = grid.listRows({ start: Math.max(section.start, end - MAX_PREAMBLE_ROWS), end });
  const firstIndex = firstHeaderRow
    ? rows.findLastIndex((row) => compilePattern(firstHeaderRow).test(joinHeadings(row)))
    : -1;
  const region = createRegion(grid, section, rows.slice(firstIndex));
  const footerRow = footer ? grid.findRow(region, (row) => matchesPattern(footer, row.getText(0))) : undefined;
  const isJoined = profile.layout === "long" && region.headerRows.length > 1;
  return { ...region, end: footerRow?.index ?? region.end, nameRow: isJoined ? undefined : region.headerRows[0] };
}

/** R omits the heading of the ids, and a spreadsheet then pads that header at its end, as if the last had none. */
function decideUnheaded(grid: Grid, nameRow: Row, names: string[], width: number): Decision {
  const isPadded = grid.isTrimmed || nameRow.width > names.length;
  const startsWithIds = isIdHeading(names[0]);
  const label = "The column without a heading";
  const descriptor = { setting: "unheaded", label, file: grid.name, options: ["first", "last"] } as const;
  return createDecision(descriptor, grid.options.unheaded, () => {
    if (names.length < width - 1 || (startsWithIds && !isPadded)) {
      const cause = `the header has ${formatCount(names.length, "name")}, but the rows below it have ${formatCount(width, "cell")}. Which columns have no name?`;
      const fixes = ["last", "first"].map((value) => ({ label: `The ${value}`, setting: "unheaded" as const, value }));
      throw createInputError(grid.name, nameRow.line, cause, fixes);
    }
    if (startsWithIds) return ["last", "The first heading is that of the ids"];
    if (!isPadded) return ["first", "The header is one name short, as R writes it"];
    if (names.slice(1).some((name) => getNameShape(name) === getNameShape(names[0])))
      return ["first", "The first heading is like the others"];
    const cause = `the header is one name short. What is ${quoteText(names[0])} the heading of?`;
    throw createInputError(grid.name, nameRow.line, cause, [
      { label: "The first column of numbers", setting: "unheaded", value: "first" },
      { label: "The ids", setting: "unheaded", value: "last" },
    ]);
  });
}

/** Returns `width` texts of `row`. A heading that spans columns is repeated for each of them. */
export function listSpannedTexts(row: Row, width: number): string[] {
  const texts = createIndexRange(0, width).map((column) => row.getText(column));
  if (isSpanningRow(row)) for (let column = 2; column < width; column++) texts[column] ||= texts[column - 1];
  return texts;
}

/** Sets `mapping.header` from the header rows. */
export function readHeader(mapping: Mapping): void {
  const { grid, region, profile } = mapping;
  const { headerRows, nameRow, width } = region;
  if (headerRows.length === 0) return;
  const lastRow = headerRows[headerRows.length - 1];
  const textLists = nameRow ? [] : headerRows.map((row) => listSpannedTexts(row, width));
  const joinTexts = (column: number) =>
    column === 0 && !profile && lastRow.getText(0)
      ? lastRow.getText(0)
      : [...new Set(textLists.map((texts) => texts[column]))].filter(Boolean).join(" ");
  if (nameRow?.index !== lastRow.index) {
    mapping.header = createIndexRange(0, width).map((column) =>
      nameRow ? nameRow.getText(column) || lastRow.getText(column) : joinTexts(column),
    );
    return;
  }
  const names = nameRow.listTrimmedTexts();
  if (isComment(nameRow)) names[0] = names[0].replace(/^[#!/]+\s*/, "");
  const isShort = names.length < width && region.start < region.end;
  const isTolerated =
    profile?.layout ||
    (names.length < width - 1 && !grid.options.unheaded && (profile || /^\d/.test(grid.options.headerRows ?? "")));
  const unheaded = isShort && !isTolerated ? decideUnheaded(grid, nameRow, names, width) : undefined;
  if (unheaded) mapping.decisions.push(unheaded);
  const offset = unheaded?.value === "first" ? width - names.length : 0;
  if (names.length > width && region.start < region.end) {
    const cause = `the header has ${formatCount(names.length, "name")}, but the rows below it have ${formatCount(width, "cell")}.`;
    throw createInputError(grid.name, grid.getRow(region.start).line, cause, [
      { label: `Take line ${nameRow.line} as the header`, setting: "headerRows", value: String(nameRow.line) },
    ]);
  }
  mapping.header = createIndexRange(0, width).map((column) => names[column - offset] ?? "");
}

/** Returns the indices of the columns that have `role`. */
export const listColumns = ({ roles }: Mapping, role: ColumnRole | undefined) =>
  createIndexRange(0, roles.length).filter((column) => roles[column] === role);

/** Returns the columns whose heading matches `pattern`, and that are not empty. */
export const findColumns = ({ grid, region, header }: Mapping, pattern: string | undefined) =>
  createIndexRange(0, header.length).filter(
    (column) => matchesPattern(pattern, header[column]) && grid.findRow(region, (row) => row.getText(column) !== ""),
  );

/** Returns the rule of the flag column `column`. */
export const getExclusion = ({ profile, header }: Mapping, column: number) =>
  profile?.exclusions?.find(({ heading }) => matchesPattern(heading, header[column] ?? "")) ?? DEFAULT_EXCLUSION;

/** Whether a cell with `text` excludes its row. MaxQuant's mark is a plus sign. */
export const isExcluded = (exclusion: Exclusion, text: string) => text === "+" || matchesPattern(exclusion.value, text);

function assignProfileRoles(mapping: Mapping, profile: Profile): void {
  const { header, roles, region } = mapping;
  header.forEach((heading, column) => {
    if (getExclusion(mapping, column) !== DEFAULT_EXCLUSION && isFlagColumn(mapping, column)) roles[column] = "flag";
    else if (matchesPattern(profile.annotation, heading)) roles[column] = "annotation";
    else if (matchesPattern(profile.ignore, heading)) roles[column] = "ignore";
  });
  for (const role of ["sample", "gene", "value"] as const) {
    const columns =
      profile[role]?.map((pattern) => findColumns(mapping, pattern)).find(({ length }) => length > 0) ?? [];
    for (const column of role === "value" ? columns : columns.slice(0, 1)) roles[column] = role;
  }
  // A header row can flag columns as a column flags rows.
  const firstValueColumn = roles.indexOf("value");
  for (const row of firstValueColumn > 0 ? region.headerRows.slice(0, -1) : []) {
    const exclusion = profile.exclusions?.find(({ heading }) =>
      matchesPattern(heading, row.getText(firstValueColumn - 1)),
    );
    for (const column of exclusion ? listColumns(mapping, "value") : [])
      if (matchesPattern(exclusion?.value, row.getText(column))) roles[column] = "ignore";
  }
}

/** A column headed "type" may hold the classes, and is then no flag, even if one class is a control. */
function isFlagColumn(mapping: Mapping, column: number): boolean {
  if (!/type$/i.test(mapping.header[column])) return true;
  const isOrdinary = (row: Row) => /^(unknown|unkn|sample|assay|test)$/i.test(row.getText(column));
  return mapping.grid.findRow(mapping.region, isOrdinary) !== undefined;
}

/** Returns the roles that the option `columnRoles` gives, by column index. */
function resolveUserRoles({ grid, header, region }: Mapping): Map<number, ColumnRole> {
  const entries = (parseColumnRoles(grid.options.columnRoles ?? "auto") ?? []).flatMap(([name, role]) => {
    const numbers = parseRange(name);
    const columns = numbers
      ? createIndexRange(numbers[0] - 1, Math.min(numbers[1], region.width))
      : createIndexRange(0, header.length).filter((column) => normaliseName(header[column]) === normaliseName(name));
    if (columns.length > 0 || role === "ignore") return columns.map((column) => [column, role] as const);
    const cause = `there is no column ${quoteText(name)} among the ${region.width} of this table.`;
    throw createInputError(grid.name, region.nameRow?.line, cause, [
      { label: "Detect the roles", setting: "columnRoles", value: "auto" },
    ]);
  });
  return new Map(entries);
}

/** Sets `mapping.roles`. The user's id and value columns replace the profile's. */
export function assignRoles(mapping: Mapping): void {
  const userRoles = resolveUserRoles(mapping);
  if (mapping.profile) assignProfileRoles(mapping, mapping.profile);
  const replacedRoles = new Set(
    [...userRoles.values()].filter((role) => role === "gene" || role === "sample" || role === "value"),
  ) as Set<ColumnRole>;
  mapping.roles = mapping.roles.map(
    (role, column) => userRoles.get(column) ?? (role && replacedRoles.has(role) ? "ignore" : role),
  );
}

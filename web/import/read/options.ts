// The options for reading files, and parsers for their values.

import type { SuggestedFix } from "../input-error.ts";

export const SEPARATORS = { tab: "\t", semicolon: ";", comma: ",", bar: "|", space: " " } as const;
export const TWO_COLOUR_METHODS = ["lowess", "print-tip", "linear", "median", "none"] as const;
export const ZERO_MEANINGS = ["values", "missing", "undetected"] as const;
export const TARGET_SOURCES = ["file", "first-word", "last-word"] as const;
/** An "id" column contains the row ids, whether the rows are genes or samples. */
export const COLUMN_ROLES = ["id", "gene", "sample", "value", "flag", "annotation", "ignore"] as const;
export type ColumnRole = (typeof COLUMN_ROLES)[number];

/** Display names of common encodings, by label. Any label of the WHATWG Encoding Standard is accepted. */
export const ENCODINGS: Record<string, string> = {
  "utf-8": "Unicode",
  "windows-1252": "Western, from Windows",
  macintosh: "Western, from a Mac",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  "utf-16le": "Unicode, from Windows",
};

/** Returns whether any of `texts` contains U+FFFD, which a decoder substitutes for invalid bytes. */
export const hasDecodingError = (texts: string[]) => texts.some((text) => text.includes("\ufffd"));

/** Returns a fix for each encoding other than UTF-8, for `file` or for all files. */
export const listEncodingFixes = (file?: string): SuggestedFix[] =>
  Object.entries(ENCODINGS)
    .slice(1)
    .map(([value, name]) => ({ label: `${name} (${value})`, setting: "encoding", value, file }));

/** User settings that override automatic detection. */
export interface ReadOptions {
  encoding?: string;
  separator?: keyof typeof SEPARATORS;
  decimal?: "point" | "comma";
  worksheet?: string;
  /** The name of the object to read from an R data file, and of the assay within it. */
  object?: string;
  assay?: string;
  /** Which column has no heading, if the header has one cell fewer than the data rows. */
  unheaded?: "first" | "last";
  /** "long" is one row for each measurement. */
  layout?: "wide" | "long";
  /** The heading of the value column to read, if each sample has several. */
  measure?: string;
  zeros?: (typeof ZERO_MEANINGS)[number];
  /** Line ranges in the syntax of `parseRange`, or "auto". `headerRows` may also be "none". */
  headerRows?: string;
  dataRows?: string;
  /** In the syntax of `parseColumnRoles`. */
  columnRoles?: string;
  /** "none" disables the rules for specific programs' exports, such as their control samples and value codes. */
  profile?: "auto" | "none";
  /** The source of target names in a long table with no target column: the file name, or a word of each sample name. */
  targets?: (typeof TARGET_SOURCES)[number];
  /** Treats non-numeric text in value cells as missing, instead of as an error. */
  nonNumeric?: "missing";
  /** How to handle rows with too few or too many cells. By default they are an error. */
  raggedRows?: "skip" | "pad";
  /** The value of a gene that is absent from some per-sample files. */
  absentGenes?: "missing" | "zero";
  /** Whether the value of a merged range is assigned to all its cells or only to the first. */
  mergedCells?: "fill" | "first";
  /** How a CLS file's class codes map to its class names: as indices, or by order of first appearance. */
  clsOrder?: "index" | "appearance";
  twoColour?: (typeof TWO_COLOUR_METHODS)[number];
}

/** The options for all files, with per-file overrides. */
export interface Reading extends ReadOptions {
  /** Overrides, keyed by file name or path. */
  files?: Record<string, ReadOptions>;
}

/** Parses "3", "3-5" or "3-" as a first and a last number, from 1. Undefined if `text` is none of these. */
export function parseRange(text: string): [first: number, last: number] | undefined {
  const [, first, dash, last] = /^([1-9]\d*)(-([1-9]\d*)?)?$/.exec(text) ?? [];
  return first ? [Number(first), dash ? Number(last ?? Number.POSITIVE_INFINITY) : Number(first)] : undefined;
}

/** Parses a list such as "1:gene,Notes:ignore,5-:value", or "auto", as pairs. Undefined if `text` is malformed. */
export function parseColumnRoles(text: string): [columns: string, role: ColumnRole][] | undefined {
  if (text === "auto") return [];
  const matches = [...text.matchAll(new RegExp(`(.+?):\\s*(${COLUMN_ROLES.join("|")})\\s*(?:,|$)`, "gy"))];
  const isComplete = matches.length > 0 && matches.map(([match]) => match).join("") === text;
  return isComplete ? matches.map(([, columns, role]) => [columns.trim(), role as ColumnRole]) : undefined;
}

/** The inverse of `parseColumnRoles`. `roles` is indexed by column; consecutive equal roles are written as a range. */
export function formatColumnRoles(roles: (ColumnRole | undefined)[]): string {
  const entries: string[] = [];
  for (let start = 0, end = 1; start < roles.length; start = end++) {
    while (end < roles.length && roles[end] === roles[start]) end++;
    if (roles[start]) entries.push(`${start + 1}${end > start + 1 ? `-${end}` : ""}:${roles[start]}`);
  }
  return entries.join(",") || "auto";
}

/** Returns whether `name` identifies `path`: as the whole path, its last segments, or the workbook of a worksheet. */
export const matchesFileName = (path: string, name: string) =>
  path === name || path.endsWith(`/${name}`) || path.startsWith(`${name} [`);

/** Returns a new object with the options that apply to the file `path`. */
export function getFileOptions({ files = {}, ...sharedOptions }: Reading, path: string): ReadOptions {
  const matchingOptions = Object.entries(files).flatMap(([name, options]) =>
    matchesFileName(path, name) ? [options] : [],
  );
  // Options for the exact path take precedence over those for its base name.
  return Object.assign(sharedOptions, ...matchingOptions, Object.hasOwn(files, path) ? files[path] : {});
}

/** The splice junctions and the logs that STAR writes beside its counts. */
export const STAR_AUXILIARY_FILE = /(SJ\.out\.tab|Log(\.\w+)?\.out)$/;

/** Returns whether `path`, in a directory or an archive, is a hidden or auxiliary file with no expression data. */
export const isIgnoredPath = (path: string) =>
  STAR_AUXILIARY_FILE.test(path) ||
  /(^|\/)(\.[^./]|__MACOSX|(aux_info|logs|libParams)\/)|\.(pdf|png|jpe?g|svg|docx?|html?|md|json|monogene|log|h5|ba[mi]|f(ast)?q(\.gz)?)$/i.test(
    path,
  );

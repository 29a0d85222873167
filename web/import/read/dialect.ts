// Detects the separator and the number format of delimited text from its head.

import type { SuggestedFix } from "../input-error.ts";
import { SEPARATORS } from "./options.ts";
import type { NumberFormat } from "./scanner.ts";

const MAX_SAMPLED_LINES = 60;
const MAX_LINE_LENGTH = 3000;
const MAX_SAMPLED_CELLS = 2000;

/** Returns the most frequent of `items`. Ties go to the item that reaches the maximum count first. */
export function findMode<T>(items: Iterable<T>): T | undefined {
  const counts = new Map<T, number>();
  let mode: T | undefined;
  let maxCount = 0;
  for (const item of items) {
    const count = (counts.get(item) ?? 0) + 1;
    counts.set(item, count);
    if (count > maxCount) [mode, maxCount] = [item, count];
  }
  return mode;
}

/** Returns up to `MAX_SAMPLED_LINES` non-comment, non-blank lines of `head`, truncated to `MAX_LINE_LENGTH`. */
export function extractHeadLines(head: string): string[] {
  const lines: string[] = [];
  for (const [line] of head.matchAll(/[^\r\n]+/g)) {
    if (!/^\s*("?[#!^%@]|\* |$)/.test(line)) lines.push(line.slice(0, MAX_LINE_LENGTH));
    if (lines.length === MAX_SAMPLED_LINES) break;
  }
  return lines;
}

type Separator = keyof typeof SEPARATORS;

/**
 * Returns the separator that gives the most `lines` a consistent field count. Ties go to the earlier entry of
 * `SEPARATORS`. A separator needs over 1.5 times the best score to replace tab, and so does space to replace any other.
 */
export function detectSeparator(lines: string[]): Separator {
  const unquotedLines = lines.map((line) => line.replace(/"[^"]*"/g, "_").trimEnd());
  let bestSeparator: Separator = "tab";
  let maxScore = 0;
  for (const [name, separator] of Object.entries(SEPARATORS)) {
    const counts = unquotedLines.map(
      (line) => (separator === " " ? line.trimStart().split(/ +/) : line.split(separator)).length - 1,
    );
    const modalCount = findMode(counts.filter((count) => count > 0)) ?? 0;
    const isConsistent = (count: number, i: number) =>
      count > 0 && (separator === "\t" || lines[i].length === MAX_LINE_LENGTH || Math.abs(count - modalCount) <= 1);
    const score = counts.filter(isConsistent).length;
    if (score > maxScore * (separator === " " || bestSeparator === "tab" ? 1.5 : 1))
      [bestSeparator, maxScore] = [name as Separator, score];
  }
  return bestSeparator;
}

/** The number format for each value of the option `decimal`. */
export const NUMBER_FORMATS = {
  point: { decimal: ".", thousands: "," },
  comma: { decimal: ",", thousands: "." },
} as const;

/** The suggested fixes for an ambiguous decimal sign. */
export const DECIMAL_FIXES: SuggestedFix[] = [
  { label: "Decimal points: 1,234.5", setting: "decimal", value: "point" },
  { label: "Decimal commas: 1.234,5", setting: "decimal", value: "comma" },
];

const AMBIGUOUS_NUMBER = /^[-+−]?[1-9]\d{0,2}([.,])\d{3}$/;
const UNAMBIGUOUS_NUMBERS = Object.entries({
  commaGroups: /^[-+−]?\d{1,3}(,\d{3})+(,\d{3}|\.\d+)$/,
  pointGroups: /^[-+−]?\d{1,3}(\.\d{3})+(\.\d{3}|,\d+)$/,
  points: /^[-+−]?\d*\.\d+(e[-+]?\d+)?$/i,
  commas: /^[-+−]?(\d*|\d{1,3}(\s\d{3})+),\d+(e[-+]?\d+)?$/i,
});

/** Yields the cells of `text` with a point or a comma among digits, except in the first row and column. */
function* findPunctuatedNumbers(text: string, separator: string): Iterable<string> {
  const boundary = separator === "|" ? "\\|" : separator;
  const digit = separator === "," ? "[-+−\\d.e]" : separator === " " ? "[-+−\\d.,e]" : "[-+−\\d.,e \\u00a0\\u202f]";
  const mark = separator === "," ? "\\." : "[.,]";
  const cell = new RegExp(
    `${boundary}(?:"([-+−\\d\\s]*[.,][\\d.,e+-]+)"|([-+−\\d\\u00a0\\u202f${separator === " " ? "" : " "}]*${mark}${digit}+))(?=${boundary}|[\\r\\n])`,
    "gi",
  );
  cell.lastIndex = text.indexOf(extractHeadLines(text)[1] ?? "");
  for (let match = cell.exec(text); match; match = cell.exec(text)) yield (match[1] ?? match[2]).trim();
}

/**
 * Infers the decimal sign and the thousands separator from the unambiguous numbers in `head`.
 * @returns `example` is a cell that determines the format. If there is none, `ambiguousText` may be a cell such as
 * "1,234", whose comma could be either.
 */
export function detectNumberFormat(
  head: string,
  separator: string,
): { numberFormat: NumberFormat; example?: string; ambiguousText?: string } {
  const cells: Record<string, string[]> = {
    commaGroups: [],
    pointGroups: [],
    points: [],
    commas: [],
    ".": [],
    ",": [],
  };
  let cellCount = 0;
  for (const cell of findPunctuatedNumbers(head, separator)) {
    const kind = AMBIGUOUS_NUMBER.exec(cell)?.[1] ?? UNAMBIGUOUS_NUMBERS.find(([, pattern]) => pattern.test(cell))?.[0];
    if (kind) cells[kind].push(cell);
    if (++cellCount === MAX_SAMPLED_CELLS) break;
  }
  const points = [...cells.commaGroups, ...cells.points];
  const commas = [...cells.pointGroups, ...cells.commas];
  if (commas.length > points.length) {
    const isGrouped = cells.pointGroups.length > 0 || cells["."].length === 0;
    return { numberFormat: { decimal: ",", thousands: isGrouped ? "." : "" }, example: commas[0] };
  }
  const numberFormat: NumberFormat = { decimal: ".", thousands: cells.commaGroups.length > 0 ? "," : "" };
  if (points.length > 0) return { numberFormat, example: points[0] };
  return { numberFormat, ambiguousText: cells[","].length > cells["."].length ? cells[","][0] : undefined };
}

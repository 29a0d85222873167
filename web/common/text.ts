// Formatting of numbers and lists in messages.

/** Formats the integer `count` with thousands separators: "12,345". */
export const formatThousands = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** Formats `count` followed by `noun`, or by `plural` unless `count` is 1: "1,200 genes". */
export const formatCount = (count: number, noun: string, plural = `${noun}s`) =>
  `${formatThousands(count)} ${count === 1 ? noun : plural}`;

/** Puts `text` in typographic quotation marks, truncated to 80 characters. */
export const quoteText = (text: string) => `“${text.length > 80 ? `${text.slice(0, 80)}…` : text}”`;

/** Joins `items` with commas, and `conjunction` before the last: "a, b and c". */
export function joinList(items: readonly string[], conjunction = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** Lists the first `maxCount` of `names` in quotation marks and counts the remainder: “a”, “b” and 7 more. */
export function formatNameList(names: readonly string[], maxCount = 5): string {
  const quotedNames = names.slice(0, maxCount).map(quoteText);
  return joinList(
    names.length > maxCount ? [...quotedNames, `${formatThousands(names.length - maxCount)} more`] : quotedNames,
  );
}

/** Formats a user-specified `fraction` (0 to 1) as a percentage with up to six significant digits. */
export const formatExactPercent = (fraction: number) => `${Number((100 * fraction).toPrecision(6))}%`;

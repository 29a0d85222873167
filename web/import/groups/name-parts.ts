// The parts of sample names, or of titles, that could identify something that samples share. No word has a meaning here.

/** One way to shorten each name. */
export interface NamePart {
  /** Such as "up to word 2". Unique among the parts of one list of names. */
  description: string;
  /** One for each name; empty if the name has no such part. */
  values: string[];
  /** Whether it is the word or the field at one position. */
  isSingleWord?: boolean;
}

/** Longer names are truncated to this many characters. */
const MAX_NAME_LENGTH = 200;
/** Tokens are counted up to this many from either end of a name. */
const MAX_TOKEN_COUNT = 12;
/** With more varying tokens, only single tokens and all but one are combined. */
const MAX_COMBINED_TOKEN_COUNT = 4;
const MAX_CHARACTER_COUNT = 8;

/**
 * Each pattern matches one token. "S-01b_x" has the words S, 01b and x; the parts S, 01, b and x; the number 01; and the
 * fields S-01b and x.
 */
const TOKEN_PATTERNS = {
  word: /[\p{L}\p{N}]+/gu,
  part: /\p{N}+|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+/gu,
  number: /\p{N}+/gu,
  field: /[^_,;|/\s]+/gu,
};

/** Returns the runs of letters and digits in `name`. */
export const splitWords = (name: string): string[] => name.slice(0, MAX_NAME_LENGTH).match(TOKEN_PATTERNS.word) ?? [];

const listIntegers = (count: number) => Array.from({ length: Math.max(count, 0) }, (_, i) => i + 1);
const formatTokenCount = (count: number, noun: string) => (count === 1 ? noun : `${count} ${noun}s`);

/** Returns the subsets of `indices` to try, without the empty and the full one. */
function listSubsets(indices: number[]): number[][] {
  if (indices.length > MAX_COMBINED_TOKEN_COUNT)
    return indices.flatMap((index) => [[index], indices.filter((otherIndex) => otherIndex !== index)]);
  return listIntegers(2 ** indices.length - 2).map((mask) => indices.filter((_, bit) => mask & (1 << bit)));
}

/** Yields prefixes, suffixes and combinations of the tokens that `pattern` matches. */
function* generateTokenParts(names: string[], noun: string, pattern: RegExp): Iterable<NamePart> {
  const matchLists = names.map((name) => [...name.matchAll(pattern)]);
  const tokenLists = matchLists.map((matches) => matches.map(([token]) => token.replace(/^0+(?=\d+$)/, "")));
  const maxTokenCount = Math.max(...tokenLists.map(({ length }) => length));
  const hasEqualCounts = tokenLists.every(({ length }) => length === maxTokenCount);
  const counts = listIntegers(Math.min(maxTokenCount, MAX_TOKEN_COUNT));
  /** Each name up to the end of the token at `index`, which counts from the end if negative. */
  const getPrefixes = (index: number) =>
    matchLists.map((matches, i) => {
      const match = matches.at(index);
      return match ? names[i].slice(0, match.index + match[0].length) : names[i];
    });
  for (const count of counts) {
    const tokens = formatTokenCount(count, noun);
    yield { description: `up to ${noun} ${count}`, values: getPrefixes(count - 1) };
    if (hasEqualCounts) continue;
    yield { description: `without the last ${tokens}`, values: getPrefixes(-count - 1) };
    yield { description: `without the first ${tokens}`, values: tokenLists.map((list) => list.slice(count).join(" ")) };
  }
  for (const isFromEnd of hasEqualCounts ? [false] : [false, true]) {
    const getToken = (tokens: string[], position: number) => tokens.at(isFromEnd ? -position : position - 1) ?? "";
    const varyingPositions = counts.filter((position) =>
      tokenLists.some((tokens) => getToken(tokens, position) !== getToken(tokenLists[0], position)),
    );
    for (const positions of varyingPositions.length === 1 ? [varyingPositions] : listSubsets(varyingPositions)) {
      const orderedPositions = isFromEnd ? positions.toReversed() : positions;
      yield {
        description: `${noun}${positions.length > 1 ? "s" : ""} ${positions.join("+")}${isFromEnd ? " from the end" : ""}`,
        isSingleWord: positions.length === 1 && (pattern === TOKEN_PATTERNS.word || pattern === TOKEN_PATTERNS.field),
        values: tokenLists.map((tokens) =>
          orderedPositions
            .map((position) => getToken(tokens, position))
            .join(" ")
            .trim(),
        ),
      };
    }
  }
}

/** Yields the parts of codes without separators, such as "JSa" or "10402". */
function* generateCharacterParts(names: string[]): Iterable<NamePart> {
  const maxLength = Math.max(...names.map(({ length }) => length));
  /** Splits each name at `offset`, unless that divides serial numbers: those end in nearly every possible way. */
  const splitNames = (offset: number) => {
    const [heads, tails] = [names.map((name) => name.slice(0, offset)), names.map((name) => name.slice(offset))];
    const trailingDigits = tails.flatMap((tail, i) => (/\d$/.test(heads[i]) ? (/^\d+/.exec(tail) ?? []) : []));
    const maxDistinctCount = Math.min(trailingDigits[0]?.length === 1 ? 7 : 12, trailingDigits.length / 4);
    return new Set(trailingDigits).size > maxDistinctCount ? undefined : { heads, tails };
  };
  for (const count of listIntegers(Math.min(maxLength - 1, MAX_CHARACTER_COUNT))) {
    const characters = formatTokenCount(count, "character");
    const [fromStart, fromEnd] = [splitNames(count), count <= 3 ? splitNames(-count) : undefined];
    if (fromEnd) yield { description: `without the last ${characters}`, values: fromEnd.heads };
    if (fromEnd) yield { description: `last ${characters}`, values: fromEnd.tails };
    if (fromStart) yield { description: `first ${characters}`, values: fromStart.heads };
    if (fromStart && count <= 3) yield { description: `without the first ${characters}`, values: fromStart.tails };
  }
}

/** Yields the parts of `names`, the simplest first. Their number is bounded, and several may group the names alike. */
export function* generateNameParts(names: string[]): Iterable<NamePart> {
  const truncatedNames = names.map((name) => name.slice(0, MAX_NAME_LENGTH));
  for (const [noun, pattern] of Object.entries(TOKEN_PATTERNS))
    yield* generateTokenParts(truncatedNames, noun, pattern);
  yield* generateCharacterParts(truncatedNames);
}

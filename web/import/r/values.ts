// R's values as data, and accessors that tolerate any shape: a file can put any value in any slot.

/** The kinds of value, in the order of `RecordKind` in wasm/core/rdata/records.hpp. */
export const VALUE_KINDS = [
  "null",
  "opaque",
  "oversized",
  "symbol",
  "logical",
  "integer",
  "double",
  "character",
  "list",
  "pairlist",
  "environment",
  "s4",
  "altrep",
] as const;

/** R's `NA_integer_`, which is also the logical `NA`. */
export const MISSING_INTEGER = -0x80000000;

export type NumberArray = Int32Array | Float64Array;

/** A node of the object graph. Only environments and symbols are shared, so only environments form cycles. */
export interface RValue {
  kind: (typeof VALUE_KINDS)[number];
  /** The elements of a logical, integer or double vector. */
  numbers?: NumberArray;
  /** Stands for `numbers` in a compact sequence such as `1:n`, which is expanded only when it is used. */
  sequence?: { length: number; start: number; step: number };
  /** The elements of a character vector, with null for `NA`, or the name of a symbol. */
  strings?: (string | null)[];
  /** Stands for `strings` in a deferred `as.character`: the numeric vector to convert. */
  unformatted?: RValue;
  /** The elements of a list or pairlist. */
  items?: RValue[];
  /** The tag of each of a pairlist's `items`, if it has one. */
  tags?: (RValue | undefined)[];
  /** A pairlist. The slots of an S4 object are its attributes. */
  attributes?: RValue;
}

export type NamedValue = [name: string, value: RValue];

/** Whether `value` is an integer or double vector, of any class. */
export const isNumeric = (value?: RValue) => value?.kind === "integer" || value?.kind === "double";

/** The number of elements in a vector or list, without expanding it; 0 for any other value. */
export function getLength(value?: RValue): number {
  const vector = value?.unformatted ?? value;
  return (vector?.numbers ?? vector?.sequence ?? vector?.strings ?? vector?.items)?.length ?? 0;
}

/** The elements of a logical, integer or double vector; empty for any other value. Check `getLength` first. */
export function getNumbers(value?: RValue): NumberArray {
  if (!value?.sequence) return value?.numbers ?? new Int32Array();
  const { length, start, step } = value.sequence;
  return new (value.kind === "integer" ? Int32Array : Float64Array)(length).map((_, index) => start + index * step);
}

const getTagName = (pairlist: RValue | undefined, index: number) => pairlist?.tags?.[index]?.strings?.[0] ?? "";

/** The attribute or S4 slot called `name`; undefined if it is absent or `NULL`. */
export function getAttribute(value: RValue | undefined, name: string): RValue | undefined {
  const attributes = value?.attributes;
  const attribute = attributes?.items?.find((_, index) => getTagName(attributes, index) === name);
  // R stores a slot that is NULL as a special symbol.
  return attribute?.kind === "null" || attribute?.kind === "symbol" ? undefined : attribute;
}

/** Follows a path of attributes or slots, as `value@a@b` does. */
export const getSlot = (value: RValue | undefined, ...path: string[]) => path.reduce(getAttribute, value);

/** The `class` attribute, most specific first. */
export const getClasses = (value?: RValue) => getAttribute(value, "class")?.strings ?? [];

/** The elements of a list, a pairlist or an S4 `SimpleList`, or the bindings of an environment. No name is "". */
export function listMembers(container?: RValue): NamedValue[] {
  const value = container?.kind === "s4" ? (getSlot(container, "listData") ?? getSlot(container, ".xData")) : container;
  const listTagged = (pairlist?: RValue) =>
    (pairlist?.kind === "pairlist" ? (pairlist.items ?? []) : []).map(
      (item, index): NamedValue => [getTagName(pairlist, index), item],
    );
  if (value?.kind === "environment") {
    const [frame, hashTable] = value.items ?? [];
    return [frame, ...(hashTable?.items ?? [])].flatMap(listTagged);
  }
  if (value?.kind !== "list") return listTagged(value);
  const names = getAttribute(value, "names")?.strings;
  return (value.items ?? []).map((item, index) => [names?.[index] ?? "", item]);
}

/** The member called `name`, as `container$name` without partial matching. */
export const getMember = (container: RValue | undefined, name: string) =>
  listMembers(container).find(([memberName]) => memberName === name)?.[1];

// R serialises some vectors in an alternative representation (ALTREP): a class name and a state.

import { getLength, isNumeric, type RValue } from "./values.ts";

const VECTOR_KINDS = new Set(["logical", "integer", "double", "character", "list", "oversized"]);

function decodeState(className: string, state: RValue): RValue {
  if (className === "compact_intseq" || className === "compact_realseq") {
    const [length, start, step] = state.numbers ?? [];
    if (!Number.isInteger(length) || length < 0) return { kind: "opaque" };
    return { kind: className === "compact_intseq" ? "integer" : "double", sequence: { length, start, step } };
  }
  const [source] = state.items ?? [];
  if (className === "deferred_string" && isNumeric(source)) return { kind: "character", unformatted: source };
  if (className.startsWith("wrap_") && VECTOR_KINDS.has(source?.kind)) return source;
  // The arrow package stores the ordinary vector as the state.
  return className.startsWith("arrow::") && VECTOR_KINDS.has(state.kind) && getLength(state) > 0
    ? state
    : { kind: "opaque" };
}

/** Turns an "altrep" node into the vector that it stands for, in place. One of an unknown class becomes opaque. */
export function resolveAltrep(node: RValue): void {
  const [description, state] = node.items ?? [];
  const className = description?.items?.[0]?.strings?.[0] ?? "";
  Object.assign(node, { items: undefined }, decodeState(className, state), { attributes: node.attributes });
}

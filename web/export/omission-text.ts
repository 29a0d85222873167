// The sentences on the slow parts that an analysis left out.

import { joinList } from "../common/text.ts";
import type { Results } from "../engine/results.ts";
import { formatRoughDuration } from "./numbers.ts";

/** Names the parts that were left out, each with its estimated time if `hasEstimates`; undefined if there are none. */
export function describeOmissions({ omittedParts = [] }: Results, hasEstimates = false): string | undefined {
  if (omittedParts.length === 0) return undefined;
  const names = omittedParts.map(({ name, seconds }) =>
    hasEstimates ? `${name} (about ${formatRoughDuration(seconds)})` : name,
  );
  return `The default analysis left out what is slow for a study of this size: ${joinList(names)}.${hasEstimates ? " The estimates are for one processor core." : ""}`;
}

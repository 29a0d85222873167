// Finds the pairs of classes whose difference is confounded with that between strata.

import type { Strata } from "../import/setup/strata.ts";
import type { Labels } from "../import/setup/study.ts";

/** Two indices into a study's class names. */
export interface ClassPair {
  firstClass: number;
  secondClass: number;
}

/** Lists the pairs of classes in `labels` that share none of `strata`, with the lower index first. */
export function listConfoundedPairs({ names, classLabels }: Labels, strata?: Strata): ClassPair[] {
  if (!strata || names.length <= 2) return [];
  const strataByClass = names.map(() => new Set<number>());
  for (const [i, stratumIndex] of strata.stratumIndices.entries()) strataByClass[classLabels[i]].add(stratumIndex);
  return strataByClass.flatMap((firstStrata, firstClass) =>
    strataByClass.flatMap((secondStrata, secondClass) =>
      firstClass < secondClass && ![...firstStrata].some((stratumIndex) => secondStrata.has(stratumIndex))
        ? [{ firstClass, secondClass }]
        : [],
    ),
  );
}

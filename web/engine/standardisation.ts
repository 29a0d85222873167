// The last step in preparing a study that has strata.
import type { PreparedStudy } from "./engine.ts";

/** Returns `preparedStudy` with each gene standardised within its study's strata; unchanged if there are none. */
export function standardiseStudy(preparedStudy: PreparedStudy): PreparedStudy {
  const { study, dataset, preprocessing } = preparedStudy;
  if (!study.strata) return preparedStudy;
  return {
    ...preparedStudy,
    dataset: dataset.standardise({ stratumIndices: study.strata.stratumIndices, preprocessing }),
    preprocessing: { ...preprocessing, isStandardisedWithinStrata: true },
  };
}

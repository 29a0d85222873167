// Samples that seem to be in two cohorts. A held-out cohort is not independent of a training cohort that shares them.

import { quoteText } from "../common/text.ts";
import { findPartColumns, listTableParts } from "../import/cohorts/table-parts.ts";
import { addFindings, omitSamples } from "../import/setup/findings.ts";
import type { Study } from "../import/setup/study.ts";
import type { Dataset } from "./dataset.ts";
import type { TaskOptions } from "./pool.ts";

const MAX_LISTED_PAIR_COUNT = 5;
/** Ids that are unique worldwide, so that two cohorts with one of them share that sample. */
const ACCESSION = /^(GSM\d{4,}|[SED]R[RSX]\d{5,}|TCGA[-.]\w\w[-.]\w{4}[-.]\d\d)/;

/** Returns the pairs of indices into `accessions` that hold the same one in different cohorts. */
function pairAccessions(samples: string[], cohortIndices: number[]): number[][] {
  const firstIndexByAccession = new Map<string, number>();
  return samples.flatMap((id, i) => {
    const accession = ACCESSION.exec(id)?.[0].replaceAll(".", "-");
    if (!accession) return [];
    const firstIndex = firstIndexByAccession.get(accession) ?? i;
    firstIndexByAccession.set(accession, firstIndex);
    return cohortIndices[firstIndex] === cohortIndices[i] ? [] : [[firstIndex, i]];
  });
}

/**
 * Returns `study` with a warning on the samples that two of its cohorts share, by their values or their accessions.
 * The later cohort's copies are left out, unless the user has chosen the groups.
 * @param dataset The values of the study's samples.
 */
export async function checkSharedSamples(study: Study, dataset: Dataset, taskOptions?: TaskOptions): Promise<Study> {
  const parts = listTableParts(study.assembly);
  const cohortIndices = parts.flatMap((part, i) => findPartColumns(part, study.includedSampleIndices).map(() => i));
  const { value: similarPairs } = await dataset.run("findSharedSamples", { cohortIndices }, taskOptions);
  const allPairs = [...similarPairs, ...pairAccessions(study.samples, cohortIndices)];
  const { groupIndices } = study.labels;
  const pairs = [...new Map(allPairs.map((pair) => [pair[1], pair])).values()].filter(
    ([first, second]) => groupIndices[first] !== groupIndices[second],
  );
  if (pairs.length === 0) return study;
  const describeSample = (i: number) => {
    const { name, assembly, sampleStart } = parts[cohortIndices[i]];
    return `${quoteText(assembly.samples[study.includedSampleIndices[i] - sampleStart])} in ${name}`;
  };
  const pairTexts = pairs.slice(0, MAX_LISTED_PAIR_COUNT).map((pair) => pair.map(describeSample).join(" and "));
  const subject = pairs.length > 1 ? `${pairs.length} samples seem` : "One sample seems";
  const text = `${subject} to be in two cohorts: ${pairTexts.join("; ")}${pairs.length > pairTexts.length ? "; and others" : ""}.`;
  const copies = pairs.map(([, copy]) => copy);
  if (study.grouping.isAutomatic)
    return omitSamples(study, copies, "that another cohort has too", `${text} The second of each pair is left out.`);
  const advice =
    "A duplicate in the training set inflates the performance in a held-out cohort: exclude one of each pair.";
  return addFindings(study, {}, [{ text: `${text} ${advice}`, isWarning: true }]);
}

// Which probes of an nCounter panel can normalise it.

import { formatCount, formatNameList } from "../../common/text.ts";
import type { Assembly } from "../assemble/assemble.ts";
import { selectEvenly } from "../assemble/axes.ts";
import { getColumnValues, getRowValues } from "../document.ts";
import { getValue } from "./value-sample.ts";

/** The usual background of an nCounter lane, for a table without negative controls. */
const DEFAULT_BACKGROUND = 20;
/** nSolver normalises a microRNA panel by so many of its most abundant probes. */
const TOP_PROBE_COUNT = 100;
const MIN_DETECTED_FRACTION = 0.9;
const MAX_SAMPLE_COUNT = 100;

const computeMean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Returns the mean of the negative controls plus two standard deviations. */
function computeBackground({ plan, sourceTables: [{ table, genesIn }] }: Assembly): number {
  const counts = plan.tables[0].lines
    .filter(({ name, axisName, role }) => axisName === "genes" && role === "left out" && /^neg/i.test(name))
    .flatMap(({ lineIndex }) => (genesIn === "rows" ? getRowValues : getColumnValues)(table, lineIndex))
    .filter(Number.isFinite);
  if (counts.length < 2) return DEFAULT_BACKGROUND;
  const mean = computeMean(counts);
  return mean + 2 * Math.sqrt(computeMean(counts.map((count) => (count - mean) ** 2)));
}

/**
 * Returns `assembly` without the housekeeping probes that are at background, with a note. If most are, as the mRNA
 * probes of a microRNA panel can be, the most abundant probes above background replace them.
 */
export function selectHousekeepingProbes(assembly: Assembly): Assembly {
  const { housekeeping, genes, samples, notes } = assembly;
  if (assembly.scale !== "panel") return assembly;
  const background = computeBackground(assembly);
  const sampleIndices = selectEvenly([...samples.keys()], MAX_SAMPLE_COUNT);
  const probes = genes.ids.map((id, gene) => ({
    id,
    counts: sampleIndices.map((sample) => getValue(assembly, gene, sample)),
  }));
  // Values that have been logged cannot be compared with a background in counts.
  if (!probes.some(({ counts }) => counts.some((count) => count > 2 * DEFAULT_BACKGROUND))) return assembly;
  const detectedProbes = probes.filter(
    ({ counts }) => counts.filter((count) => count > background).length >= MIN_DETECTED_FRACTION * counts.length,
  );
  const detectedIds = new Set(detectedProbes.map(({ id }) => id));
  const undetectedIds = housekeeping.filter((id) => !detectedIds.has(id));
  if (undetectedIds.length === 0) return assembly;
  const hasEnough = 2 * undetectedIds.length <= housekeeping.length;
  const ids = hasEnough
    ? housekeeping.filter((id) => detectedIds.has(id))
    : detectedProbes
        .map(({ id, counts }) => ({ id, mean: computeMean(counts.filter(Number.isFinite)) }))
        .sort((a, b) => b.mean - a.mean)
        .slice(0, TOP_PROBE_COUNT)
        .map(({ id }) => id);
  const replacement = hasEnough ? "the others" : `the ${formatCount(ids.length, "probe")} most abundant above it`;
  const text = `Of the housekeeping probes, ${formatNameList(undetectedIds)} ${undetectedIds.length > 1 ? "are" : "is"} at background (${Math.round(background)} counts), so ${ids.length > 0 ? `automatic normalisation uses ${replacement}` : "there is no automatic normalisation"}.`;
  return { ...assembly, housekeeping: ids, notes: [...notes, { text }] };
}

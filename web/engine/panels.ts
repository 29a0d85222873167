// Which panels an analysis holds, and their method keys.

import type { PreparedStudy } from "./engine.ts";
import { formatGenesOption, formatMethodKey, getMethodInfo, parseGeneList } from "./methods.ts";
import { getOutcome } from "./outcomes.ts";
import type { Settings } from "./settings.ts";
import type { MethodSpec } from "./types.ts";

export const PANEL_SIZES = [1, 2, 3, 5, 10, 20];
/** The size of the verdict's comparator, which is fixed in advance. */
export const REFERENCE_PANEL_SIZE = 10;

/** The number of genes that `method` searches: those of its gene list or of the study, less the excluded ones. */
export function countSearchedGenes({ study, preprocessing }: PreparedStudy, { options }: MethodSpec): number {
  const excludedGenes = new Set(preprocessing.excludedGenes);
  return Array.isArray(options.genes)
    ? options.genes.filter((gene) => !excludedGenes.has(gene)).length
    : study.assembly.genes.ids.length - excludedGenes.size;
}

/** The ascending `sizes` that `geneCount` genes allow. The first size that is too large becomes `geneCount`. */
export const limitSizes = (sizes: number[], geneCount: number) => [
  ...new Set(sizes.map((size) => Math.min(size, Math.max(geneCount, 1)))),
];

/** The index in the ascending `sizes` of the panel of ten, or of the largest panel if there are fewer genes. */
export const findReferenceIndex = (sizes: number[]) => sizes.findLastIndex((size) => size <= REFERENCE_PANEL_SIZE);

/** The key of the panel of `size` genes that searches the same genes as `primaryMethod`. */
export function formatPanelKey(
  { study }: PreparedStudy,
  settings: Settings,
  primaryMethod: MethodSpec,
  size: number,
): string {
  const id = getOutcome(study).panelMethodId;
  const geneList = parseGeneList(primaryMethod.key);
  if (geneList) return formatMethodKey(id, { top: size, genes: formatGenesOption(geneList) });
  const hasList = primaryMethod.options.select === "list";
  if (hasList === (settings.options.select === "list")) return formatMethodKey(id, { top: size });
  return formatMethodKey(id, { top: size, select: hasList ? "list" : getMethodInfo(id).selector });
}

// Ranks genes with the labels of all samples. The ranking is descriptive, and is not validated.

import { createDesign, getOutcomeKind } from "./design.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { createBasicSpec, findSelector, getMethodInfo, listMethodsByUsage, resolveOptions } from "./methods.ts";
import { getOutcome } from "./outcomes.ts";
import type { TaskOptions } from "./pool.ts";
import type { Results } from "./results.ts";
import { Runner } from "./runner.ts";
import type { Settings } from "./settings.ts";
import type { AlternativeGene, GeneEffects, GeneRanking } from "./types.ts";

const CANDIDATE_COUNT = 100;
const RESAMPLE_COUNT = 500;

export interface Ranking extends GeneRanking {
  selector: string;
  /** The id of the selector that gives the p-values: `selector`, or the t-test if that has none. */
  test: string;
  /** The number of permutations behind the family-wise p-values; 0 if there are none. */
  permutationCount: number;
  isExhaustive: boolean;
}

export interface AlternativeGenes {
  topGene: number;
  genes: AlternativeGene[];
  /** The ranking among which they were sought. With more than two classes, it is that of `classSets`. */
  ranking: Ranking;
  /** With more than two classes: the two sets of classes that the top gene separates best, the higher set first. */
  classSets?: [higherClasses: number[], lowerClasses: number[]];
  resampleCount: number;
  /** Whether genes beyond the tested candidates might qualify too. */
  isTruncated: boolean;
}

/**
 * The id of the selector that the primary method uses, so that its gene heads the ranking; else the outcome's default.
 */
export function getPrimarySelector(
  engine: Engine,
  { study }: PreparedStudy,
  settings: Settings,
  { primaryMethodKey }: Pick<Results, "primaryMethodKey">,
): string {
  const selector = findSelector(
    resolveOptions(engine, primaryMethodKey, settings).select ?? getMethodInfo(primaryMethodKey).selector,
  );
  const outcome = getOutcome(study);
  const isSuitable =
    selector?.outcome === outcome.id && (selector.supportsMulticlass || study.labels.names.length === 2);
  if (!isSuitable || selector.statisticIndex === undefined) return outcome.defaultSelector;
  return selector.id === "t" && settings.preset === "paper" ? "welch" : selector.id;
}

/** The maximum of the statistic `test` over all genes, under each permutation of the verdict's test. */
async function computePermutationMaxima(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  test: string,
  taskOptions: TaskOptions,
) {
  const statistic = findSelector(test)?.statisticIndex;
  if (statistic === undefined || settings.permutations === 0) return { maxStatistics: [], isExhaustive: false };
  const [id] = listMethodsByUsage("verdict", getOutcomeKind(preparedStudy.study));
  const { preprocessing } = preparedStudy;
  // The paper's preset would restrict the search to some of the genes.
  const unfilteredStudy =
    preprocessing.preset === "paper"
      ? { ...preparedStudy, preprocessing: { ...preprocessing, preset: undefined } }
      : preparedStudy;
  const runner = new Runner(
    engine,
    unfilteredStudy,
    createBasicSpec(test === "welch" ? `${id}:select=welch` : id),
    settings,
    false,
  );
  const { scores, isExhaustive } = (await runner.testGenes(settings.permutations, taskOptions)).test;
  return { maxStatistics: scores[statistic], isExhaustive };
}

/** Ranks all genes by the selector with the id `selector`. */
export async function rankGenes(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  selector: string,
  taskOptions: TaskOptions = {},
): Promise<Ranking> {
  const { dataset, study, preprocessing } = preparedStudy;
  const test = findSelector(selector)?.isTest ? selector : "t";
  const { maxStatistics, isExhaustive } = await computePermutationMaxima(
    engine,
    preparedStudy,
    settings,
    test,
    taskOptions,
  );
  const { value } = await dataset.run(
    "rankGenes",
    { design: createDesign(study), preprocessing, selector, test, maxStatistics },
    taskOptions,
  );
  return { ...value, selector, test, permutationCount: maxStatistics.length, isExhaustive };
}

/**
 * Divides more than two classes into the two sets that the top gene separates best, and ranks all genes on those sets.
 * Only genes that are higher in the same set as the top gene are candidates.
 */
async function rankOnClassSets(
  { dataset, study, preprocessing }: PreparedStudy,
  { selector, order: [topGene] }: Ranking,
  taskOptions?: TaskOptions,
) {
  const studyDesign = createDesign(study);
  const splitJob = { design: studyDesign, preprocessing, test: selector, geneIndex: topGene };
  const { value: sides } = await dataset.run("splitClasses", splitJob, taskOptions);
  const classLabels = studyDesign.classLabels.map((label) => sides[label]);
  const design = { ...studyDesign, classLabels, classCount: 2, positiveClass: 1 };
  const rankJob = { design, preprocessing, selector, test: selector, maxStatistics: [] };
  const { value } = await dataset.run("rankGenes", rankJob, taskOptions);
  const higherSide = value.highestClass[topGene];
  const listClasses = (side: number) => [...sides.keys()].filter((label) => sides[label] === side);
  return {
    design,
    ranking: { ...value, selector, test: selector, permutationCount: 0, isExhaustive: false },
    candidates: value.order.filter((gene) => gene !== topGene && value.highestClass[gene] === higherSide),
    classSets: [listClasses(higherSide), listClasses(1 - higherSide)] satisfies AlternativeGenes["classSets"],
  };
}

/**
 * The genes that separate the same classes as the top gene, and that bootstrap resampling does not show to be worse.
 * Undefined unless the selector scores each gene independently, since only the leading genes are resampled.
 */
export async function findAlternativeGenes(
  preparedStudy: PreparedStudy,
  { seed }: Settings,
  studyRanking: Ranking,
  taskOptions?: TaskOptions,
): Promise<AlternativeGenes | undefined> {
  const { dataset, study, preprocessing } = preparedStudy;
  const { selector, order } = studyRanking;
  if (findSelector(selector)?.statisticIndex === undefined || order.length < 2) return undefined;
  const { design, candidates, ...comparison } =
    study.labels.names.length > 2
      ? await rankOnClassSets(preparedStudy, studyRanking, taskOptions)
      : { design: createDesign(study), ranking: studyRanking, candidates: order.subarray(1) };
  const genes = [order[0], ...candidates.subarray(0, CANDIDATE_COUNT)];
  const job = { design, preprocessing, test: selector, genes, resampleCount: RESAMPLE_COUNT, seed };
  const { value } = await dataset.run("listAlternativeGenes", job, taskOptions);
  const isTruncated =
    candidates.length > CANDIDATE_COUNT && value.some(({ gene }) => genes.indexOf(gene) > 0.9 * CANDIDATE_COUNT);
  return { topGene: order[0], genes: value, resampleCount: RESAMPLE_COUNT, isTruncated, ...comparison };
}

/** The preprocessed values of each of `genes` (indices), with its one-gene rule on all samples. */
export const computeProfiles = async (
  { dataset, study, preprocessing }: PreparedStudy,
  genes: number[],
  taskOptions?: TaskOptions,
) => (await dataset.run("getGeneProfiles", { design: createDesign(study), preprocessing, genes }, taskOptions)).value;

/** The effect of the gene with index `geneIndex` in each stratum, and pooled. Undefined without strata. */
export async function computeGeneEffects(
  { dataset, study, preprocessing }: PreparedStudy,
  geneIndex?: number,
  taskOptions?: TaskOptions,
): Promise<GeneEffects | undefined> {
  if (!study.strata || geneIndex === undefined) return undefined;
  const job = { design: createDesign(study), preprocessing, genes: [geneIndex] };
  return (await dataset.run("computeGeneEffects", job, taskOptions)).value[0];
}

export const HEAT_MAP_GENE_COUNT = 25;

// Tables of the ranked genes. The page, the report and the exported table share their columns.

import { formatCount, formatThousands, joinList } from "../common/text.ts";
import { findSelector } from "../engine/methods.ts";
import { getPredictionNames } from "../engine/outcomes.ts";
import type { AlternativeGenes, Ranking } from "../engine/ranking.ts";
import type { Results } from "../engine/results.ts";
import type { Study } from "../import/setup/study.ts";
import type { GeneColumn, StudyWithScale } from "./gene-column.ts";
import { createNumberColumn } from "./gene-column.ts";
import { getTestName } from "./method-phrases.ts";
import { formatLog10P, formatNumber, formatP, formatPercent } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { formatGeneName } from "./rule-text.ts";
import type { Sheet, TextTable } from "./tables.ts";

/** Returns the p-value as a number, or as text in exponential notation if it would underflow a double. */
function toExactP(log10P: number): string | number {
  if (!(log10P < -300 && Number.isFinite(log10P))) return 10 ** log10P;
  const exponent = Math.floor(log10P);
  return `${(10 ** (log10P - exponent)).toFixed(4)}e${exponent}`;
}

/** Returns the name of the test that ranked the genes, as used within a sentence. */
export const getRankingTestName = ({ study }: StudyWithScale, { test }: Ranking) =>
  getTestName(test, study.labels.names.length > 2);

/** Describes the effect size that suits the study's outcome and preprocessing. */
export const describeEffectSize = (scaledStudy: StudyWithScale) =>
  getOutcomeText(scaledStudy.study).genes.describeEffectSize(scaledStudy);

/** Creates the column that names the prediction with which each gene is higher. */
function createDirectionColumn({ study }: StudyWithScale, { highestClass, effectSize }: Ranking): GeneColumn {
  const names = getPredictionNames(study);
  const getName = (gene: number) => (Number.isNaN(effectSize[gene]) ? "–" : names[highestClass[gene]]);
  return { heading: names.length > 2 ? "Highest in" : "Higher in", formatCell: getName, getValue: getName };
}

/** Lists the columns that follow the rank and the gene: direction, effect sizes, p, FDR and family-wise p. */
export function listGeneColumns(scaledStudy: StudyWithScale, ranking: Ranking): GeneColumn[] {
  const { log10P, log10Fdr, familywiseP, permutationCount } = ranking;
  const createPColumn = (heading: string, log10Values: Float64Array): GeneColumn => ({
    heading,
    formatCell: (gene) => formatLog10P(log10Values[gene]),
    getValue: (gene) => toExactP(log10Values[gene]),
  });
  return [
    createDirectionColumn(scaledStudy, ranking),
    ...describeEffectSize(scaledStudy).listColumns(ranking),
    createPColumn("p", log10P),
    createPColumn("FDR", log10Fdr),
    ...(permutationCount > 0
      ? [
          createNumberColumn(
            "Family-wise p",
            familywiseP,
            (p) => (ranking.isExhaustive || p * permutationCount > 1.5 ? "" : "≤ ") + formatP(p),
          ),
        ]
      : []),
  ];
}

/** Returns the note under the ranked genes: the test, its assumptions and the number of unranked genes. */
export function describeRanking(scaledStudy: StudyWithScale, ranking: Ranking): string {
  const { study } = scaledStudy;
  const { note, caveat } = describeEffectSize(scaledStudy);
  const unrankedCount = study.assembly.genes.ids.length - ranking.order.length;
  const isGrouped = study.grouping.groupCount < study.samples.length;
  return [
    `p and FDR are by ${getRankingTestName(scaledStudy, ranking)}${study.strata ? ` on values standardised within each ${study.strata.kind}` : ""}${ranking.test === "wilcoxon" ? ", without a correction for ties" : ""}${isGrouped ? ", which treats the samples as independent" : ""}.`,
    ranking.permutationCount > 0 &&
      `The family-wise p is adjusted for testing all genes with this one statistic, by permutations of the labels${study.strata ? ` within each ${study.strata.kind}` : ""}${isGrouped ? ", which respect the groups" : ""}.`,
    note,
    caveat,
    unrankedCount > 0 &&
      `${formatCount(unrankedCount, "gene is", "genes are")} constant, mostly missing, filtered out or excluded, and not ranked.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Builds the exported table of all ranked genes, in rank order. */
export function buildRankingSheet(scaledStudy: StudyWithScale, ranking: Ranking): Sheet {
  const { ids, symbols } = scaledStudy.study.assembly.genes;
  const columns = listGeneColumns(scaledStudy, ranking);
  const test = getRankingTestName(scaledStudy, ranking).replace(/^the /, "");
  const selectorName = findSelector(ranking.selector)?.name ?? ranking.selector;
  return {
    header: [
      "Rank",
      "Gene",
      "Symbol",
      ...columns.map(({ heading, field }) => field ?? heading),
      "Test",
      "Score",
      "Ranked by",
    ],
    rows: Array.from(ranking.order, (gene, rank) => [
      rank + 1,
      ids[gene],
      symbols[gene] ?? "",
      ...columns.map(({ getValue }) => getValue(gene)),
      test,
      ranking.scores[gene],
      selectorName,
    ]),
  };
}

/** Builds the table of the `geneCount` top-ranked genes. `test` is the verdict's, which the note distinguishes. */
export function buildTopGenesTable(
  scaledStudy: StudyWithScale,
  ranking: Ranking,
  geneCount: number,
  test: Results["test"],
): TextTable {
  const hasOtherFamilywiseP = test && !test.validation && !test.listedGeneCount && ranking.permutationCount > 0;
  const columns = listGeneColumns(scaledStudy, ranking);
  return {
    header: ["Gene", ...columns.map(({ heading }) => heading)],
    rows: Array.from(ranking.order.subarray(0, geneCount), (gene) => [
      formatGeneName(scaledStudy.study.assembly.genes, gene),
      ...columns.map(({ formatCell }) => formatCell(gene)),
    ]),
    note: `${describeRanking(scaledStudy, ranking)}${hasOtherFamilywiseP ? " The family-wise p to report is that of the first section, which also allows for the choice between two statistics." : ""}`,
  };
}

/** Describes what the top gene separates, and how many genes the bootstrap does not show to be worse at that. */
export function describeAlternativeGenes(
  { study }: StudyWithScale,
  { familywiseP }: Ranking,
  { topGene, genes, resampleCount, isTruncated, classSets }: AlternativeGenes,
): string {
  const name = formatGeneName(study.assembly.genes, topGene);
  const [higherNames, lowerNames] = (classSets ?? []).map((labels) =>
    joinList(labels.map((label) => study.labels.names[label])),
  );
  const introduction = classSets
    ? `${name} is higher in ${higherNames} than in ${lowerNames}, so an alternative must be too. It`
    : name;
  if (genes.length === 0)
    return `${introduction} has no alternative: it scores better than each other top-ranked gene in at least 95% of ${resampleCount} bootstrap samples.`;
  const advice =
    familywiseP[topGene] > 0.05
      ? "The top gene itself is not significant."
      : "Consider them if it has no good assay; the higher that percentage, the better the substitute.";
  return `${introduction} has ${isTruncated ? "at least " : ""}${formatCount(genes.length, "alternative")}, ${genes.length > 1 ? "each of which" : "which"} scores at least as well in more than 5% of ${resampleCount} bootstrap samples. ${advice}`;
}

/**
 * Builds the table of the alternative genes: each one's rank, the fraction of bootstrap samples in which it matches the
 * top gene, and its correlation with the top gene.
 */
export function buildAlternativeGenesTable(
  scaledStudy: StudyWithScale,
  ranking: Ranking,
  { genes, classSets, ranking: comparedRanking }: AlternativeGenes,
): TextTable {
  const { isShownForAlternatives, listColumns } = describeEffectSize(scaledStudy);
  const columns = [
    ...(classSets ? [] : [createDirectionColumn(scaledStudy, ranking)]),
    ...(isShownForAlternatives ? listColumns(comparedRanking) : []),
  ];
  const setNames = classSets?.map((labels) => joinList(labels.map((label) => scaledStudy.study.labels.names[label])));
  return {
    header: [
      "Gene",
      "Rank",
      ...columns.map(({ heading }) => heading),
      "Matches the top gene in",
      "Correlation with it",
    ],
    rows: genes.map(({ gene, fraction, correlation }) => [
      formatGeneName(scaledStudy.study.assembly.genes, gene),
      formatThousands(ranking.order.indexOf(gene) + 1),
      ...columns.map(({ formatCell }) => formatCell(gene)),
      formatPercent(fraction),
      correlation.toFixed(2).replace("-", "−"),
    ]),
    note: setNames && `The rank is over all classes. The other columns compare ${setNames[0]} with ${setNames[1]}.`,
  };
}

/** Builds the table of the study's signal strength: smallest p, largest effect and number of significant genes. */
export function buildDifficultyTable({ difficulty, preprocessing, summary }: Results, study: Study): TextTable {
  if (!difficulty || difficulty.testedGeneCount === 0) return { header: [], rows: [] };
  const {
    assembly: { genes },
    labels,
  } = study;
  const effectSize = describeEffectSize({ study, preprocessing, summary });
  const statistic = `${labels.names.length > 2 ? "F" : "t"} = ${difficulty.statistic === null ? "∞" : formatNumber(Math.abs(difficulty.statistic))}`;
  const rows = [
    ["Smallest p", formatLog10P(difficulty.log10P), `${statistic}, ${formatGeneName(genes, difficulty.bestGene)}`],
    ...effectSize.listLargestEffectRows(difficulty),
    [
      "Genes with p < 0.001",
      formatThousands(difficulty.significantCount),
      `${formatNumber(difficulty.expectedByChance, 2)} expected by chance among ${formatThousands(difficulty.testedGeneCount)}`,
    ],
  ];
  return { header: ["Measure", "Value", "Detail"], rows };
}

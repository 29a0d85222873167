// The answers of "Test a marker", in the order in which they are given.

import { formatCount, formatNameList, formatThousands, joinList, quoteText } from "../common/text.ts";
import { getOutcomeKind } from "../engine/design.ts";
import { describeAmbiguousName, describeUnavailableLookup, type MarkerTest } from "../engine/marker.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import type { Study } from "../import/setup/study.ts";
import { formatAuc, formatP, formatPercent } from "./numbers.ts";
import { formatGeneName } from "./rule-text.ts";
import {
  ALPHA,
  type Answer,
  type DescribedScore,
  describeAdjustedScore,
  describeContradiction,
  describeScoreByStratum,
  describeUncertainPooling,
  formatEstimate,
  formatUnits,
  listRegressionCautions,
  SCORE_TERMS,
} from "./score-evaluation.ts";
import { capitalise, type Sheet, type TextTable } from "./tables.ts";

/** A table with fewer genes was probably chosen for its subject, so that its genes are no random ones. */
const MIN_GENOME_WIDE_GENES = 200;
/** A marker with a p-value from `ALPHA` up to this beats most random genes, so the answer is "unclear", not "no". */
const MAX_UNCLEAR_RANDOM_P = 0.2;
const MAX_NAMED_GENES = 20;

/** The four questions, in their order. */
export const MARKER_QUESTIONS = {
  discrimination: "Does it discriminate in the expected direction?",
  random: "Is it better than random genes?",
  reference: "Is it better than the reference marker?",
  adjusted: "Is it independent of the clinical variables?",
};
export type MarkerQuestion = keyof typeof MARKER_QUESTIONS;

/** The word for each verdict. */
export const VERDICT_WORDS: Record<Answer["verdict"], string> = {
  yes: "Yes",
  no: "No",
  unclear: "Unclear",
  untested: "Not tested",
};

/** Returns the phrase that says where an up gene is higher: "in tumour". */
export const describePositiveSide = ({ labels, positiveClass, followUp }: Study) =>
  labels.times ? `in patients at high risk (${getEndpointName(followUp)})` : `in ${labels.names[positiveClass]}`;

/** Returns the advice for an analysis whose gene list is only `gene`, up to the way to test it as a marker. */
export const describeFixedGeneRun = (gene: string) =>
  `${gene} was prespecified, but these results estimate its direction and cut-off from the data, and their CIs allow for gene selection. For standard inference in the direction that you expect,`;

const isOneGene = ({ usedGenes }: MarkerTest) => usedGenes.length === 1;

/** Names the marker within a sentence: its gene as the user wrote it, or "the signature". */
const getSubject = (test: MarkerTest) => (isOneGene(test) ? test.usedGenes[0].name : "the signature");

/** Returns the marker's genes with their sides, such as "GBP5 and DUSP3 up, KLF2 down"; long lists are counted. */
export function formatMarkerTitle({ usedGenes }: MarkerTest): string {
  return (["up", "down"] as const)
    .flatMap((side) => {
      const names = usedGenes.flatMap((gene) => (gene.side === side ? [gene.name] : []));
      return names.length === 0
        ? []
        : `${names.length > 5 ? formatCount(names.length, "gene") : joinList(names)} ${side}`;
    })
    .join(", ");
}

/** Returns the marker's evaluation with the study's names; undefined if it is withheld or could not be computed. */
export const describeScore = ({ evaluation, study }: MarkerTest): DescribedScore | undefined =>
  evaluation && {
    evaluation,
    outcome: getOutcomeKind(study),
    positiveName: study.labels.names[study.positiveClass],
    covariates: study.covariates,
    strata: study.strata,
  };

function answerDiscrimination(test: MarkerTest, score: DescribedScore): Answer & { headline: string } {
  const { estimate, verdict, discrimination } = score.evaluation;
  const { labels, strata } = test.study;
  const { metric } = SCORE_TERMS[score.outcome];
  const subject = isOneGene(test) ? getSubject(test) : "The signature";
  const isDownGene = isOneGene(test) && test.usedGenes[0].side === "down";
  const [expectedSide, oppositeSide] = isDownGene ? ["lower", "higher"] : ["higher", "lower"];
  const describeSide = (side: string) =>
    `${isOneGene(test) ? "is" : "scores"} ${side} ${describePositiveSide(test.study)}${labels.names.length > 2 ? " than in the other classes together" : ""}`;
  const headline = {
    yes: `${subject} ${describeSide(expectedSide)}, as expected${describeContradiction(score)}`,
    reversed: `${subject} has the opposite direction: it ${describeSide(oppositeSide)}`,
    no: `${subject} does not discriminate in these samples`,
    unclear:
      describeUncertainPooling(subject, score) ?? `These samples do not show that ${getSubject(test)} discriminates`,
  }[verdict];
  const strataSentences = describeScoreByStratum(subject, score);
  const excludesChance = (estimate.low ?? 0) > 0.5 || (estimate.high ?? 1) < 0.5;
  const sentences = [
    strataSentences.length === 0 &&
      `On ${formatUnits(discrimination)}, its ${metric}${strata ? ` within each ${strata.kind}` : ""} is ${formatEstimate(estimate, formatAuc)}, where 0.5 is chance.`,
    ...strataSentences,
    verdict === "no" && "The CI rules out a useful marker.",
    verdict === "unclear" && excludesChance && "With so few samples that CI is too narrow to rely on.",
    verdict !== "reversed" && (estimate.value ?? 1) < 0.5 && "The estimate lies in the opposite direction.",
  ].filter((text) => text !== false);
  return { headline, verdict: verdict === "reversed" ? "no" : verdict, sentences };
}

function answerRandom(test: MarkerTest, { evaluation, outcome }: DescribedScore): Answer {
  if (!test.randomSignatures) return { verdict: "untested", sentences: ["The table has no other genes to draw."] };
  const { p, signatureCount, asExtremeCount, geneCount, isExhaustive } = test.randomSignatures;
  if (geneCount < 1 / ALPHA)
    return {
      verdict: "untested",
      sentences: [
        `There ${geneCount > 1 ? "are" : "is"} only ${formatCount(geneCount, "gene")} to draw from, too few for this test.`,
      ],
    };
  const isOpposite = (evaluation.discrimination.estimate.value ?? 1) < 0.5;
  const fraction = asExtremeCount / signatureCount;
  const countText =
    fraction >= 0.1 ? formatPercent(fraction) : asExtremeCount ? formatThousands(asExtremeCount) : "none";
  const population = isExhaustive
    ? `the table's ${formatCount(signatureCount, "gene")}, counting ${getSubject(test)} itself`
    : `${formatThousands(signatureCount)} random signatures with as many up and down genes`;
  const sentences = [
    `Of ${population}, ${countText} ${asExtremeCount > 1 ? "have" : "has"} ${outcome === "survival" ? "a C-index" : "an AUC"} at least as far from 0.5 (p = ${formatP(p)}).`,
    p <= ALPHA && isOpposite && "It exceeds random genes only in the opposite direction.",
    p > ALPHA && evaluation.verdict === "yes" && "A randomly chosen gene could have performed as well.",
    geneCount < MIN_GENOME_WIDE_GENES &&
      `The table has only ${formatCount(geneCount, "gene")} to draw from, which may have been chosen for this outcome.`,
  ].filter((text) => text !== false);
  if (p > MAX_UNCLEAR_RANDOM_P || isOpposite) return { verdict: "no", sentences };
  return { verdict: p <= ALPHA && evaluation.verdict === "yes" ? "yes" : "unclear", sentences };
}

/** Returns the name of the reference marker as the user wrote it. */
export const getReferenceName = ({ reference }: MarkerTest) =>
  typeof reference === "string" ? reference : reference?.name;

function answerReference(test: MarkerTest, { outcome, strata }: DescribedScore): Answer {
  const name = getReferenceName(test);
  const comparison = test.reversedComparison ?? test.comparison;
  if (!name) return { verdict: "untested", sentences: ["No reference marker was named."] };
  if (!comparison) return { verdict: "untested", sentences: [`Too few samples have ${name}.`] };
  const { marker, reference, difference, p } = comparison;
  const formatDifference = (value?: number | null) =>
    typeof value === "number" ? `${value < 0 ? "−" : value > 0 ? "+" : ""}${Math.abs(value).toFixed(3)}` : "–";
  const isSignificant = p !== null && p <= ALPHA;
  const isBetter = (difference.value ?? 0) > 0;
  const sentences = [
    `On the ${formatUnits(marker)} with both${strata ? `, compared within each ${strata.kind}` : ""}, the ${SCORE_TERMS[outcome].metric} is ${formatAuc(marker.estimate.value)} for ${getSubject(test)} and ${formatAuc(reference.estimate.value)} for ${name}, a difference of ${formatEstimate(difference, formatDifference, ...(p === null ? [] : [`paired test p = ${formatP(p)}`]))}.`,
    isSignificant && !isBetter && `${name} does better.`,
    test.reversedComparison !== undefined &&
      `${name} is lower ${describePositiveSide(test.study)}, and is compared in that direction.`,
  ].filter((text) => text !== false);
  return { verdict: isSignificant ? (isBetter ? "yes" : "no") : "unclear", sentences };
}

function describeWithholding({ marker: { selected = [] } }: MarkerTest) {
  return {
    headline: "This marker was not prespecified",
    sentences: [
      `${formatNameList(selected)} ${selected.length > 1 ? "were" : "was"} selected from this study's own ranking. A CI, a p-value or a regression on the same samples would be optimistically biased, so they are withheld.`,
      "The study's cross-validated results allow for gene selection. For standard inference, test the marker in another cohort.",
    ],
  };
}

/**
 * Returns the headline, and either the `answers` to `MARKER_QUESTIONS` or the `sentences` that say why there are none.
 */
export function buildMarkerVerdict(test: MarkerTest): {
  headline: string;
  sentences: string[];
  answers?: Record<MarkerQuestion, Answer>;
} {
  if (test.isWithheld) return describeWithholding(test);
  const score = describeScore(test);
  if (!score || new Set(test.standardScores.filter((value) => value !== null)).size < 2)
    return {
      headline: "The marker cannot be tested in these samples",
      sentences: [
        score
          ? "Its score is the same in every sample. The genes may be undetected, or be those that the samples are normalised by."
          : "Too few samples of each outcome have a value for its genes.",
      ],
    };
  const { headline, ...discrimination } = answerDiscrimination(test, score);
  const random = answerRandom(test, score);
  const isUnremarkable = discrimination.verdict === "yes" && ["no", "unclear"].includes(random.verdict);
  const randomClause = `it is ${random.verdict === "no" ? "no" : "not clearly"} better than random genes`;
  return {
    headline: `${headline}${isUnremarkable ? `${headline.includes(", but") ? ", and" : ", but"} ${randomClause}` : ""}`,
    sentences: [],
    answers: {
      discrimination,
      random,
      reference: answerReference(test, score),
      adjusted: describeAdjustedScore(score),
    },
  };
}

/** Returns the warnings on genes that the score lacks. */
export function listGeneCautions({ usedGenes, unusedGenes, study }: MarkerTest): string[] {
  const absentNames = unusedGenes.flatMap(({ name, candidates }) => (candidates ? [] : [name]));
  const source = study.assembly.cohorts ? "the genes that the cohorts share" : "the table";
  return [
    absentNames.length > 0 &&
      `${formatNameList(absentNames, Number.POSITIVE_INFINITY)} ${absentNames.length > 1 ? "are" : "is"} absent from ${source}.`,
    ...describeUnavailableLookup(unusedGenes),
    ...unusedGenes.filter(({ candidates }) => candidates).map(describeAmbiguousName),
    unusedGenes.length > 0 &&
      `The score uses ${usedGenes.length} of the ${usedGenes.length + unusedGenes.length} genes, so it is not the whole signature.`,
  ].filter((text) => text !== false);
}

/** Returns the warnings on the regression. */
export function listMarkerCautions(test: MarkerTest): string[] {
  const score = describeScore(test);
  return score ? listRegressionCautions(score, test.outcomeProxies) : [];
}

/** Returns the notes on how the names were matched, on missing values, and on the user's declaration. */
export function listMarkerNotes(test: MarkerTest): string[] {
  const { usedGenes, signatureGenes, scores, reference, marker, study } = test;
  const { genes } = study.assembly;
  const namedGenes = [...usedGenes, ...(typeof reference === "object" ? [reference] : [])];
  const listPhrases = (phrases: string[]) =>
    joinList(phrases.length > MAX_NAMED_GENES ? [...phrases.slice(0, MAX_NAMED_GENES), "others"] : phrases);
  const renamings = namedGenes.flatMap(({ name, row = 0, isRenamed }) =>
    isRenamed ? [`${quoteText(name)} as ${formatGeneName(genes, row)}`] : [],
  );
  const probeChoices = namedGenes.flatMap(({ name, row = 0, rows }) =>
    rows.length > 1 ? [`${genes.ids[row]} of ${rows.length} for ${name}`] : [],
  );
  const isNormalised = test.preprocessing.normalise !== "none";
  const unscoredCount = scores.filter((score) => score === null).length;
  const filledCount = signatureGenes.reduce((sum, { missingCount }) => sum + missingCount - unscoredCount, 0);
  return [
    renamings.length > 0 && `The table has ${listPhrases(renamings)}.`,
    probeChoices.length > 0 &&
      `Of a gene's several rows, the most variable was used, regardless of the outcome: ${listPhrases(probeChoices)}.`,
    filledCount > 0 &&
      `${formatCount(filledCount, "missing value was", "missing values were")} imputed with the gene's mean.`,
    unscoredCount > 0 && `${formatCount(unscoredCount, "sample has", "samples have")} no value, and so no score.`,
    usedGenes.every(({ side }) => side === "down") &&
      "With down genes only, a high score means low expression. The estimates are those of the score.",
    test.preprocessing.transform === "ct" && "Cycle thresholds are negated, so that up means higher expression.",
    test.preprocessing.transform === "ct" &&
      !isNormalised &&
      new Set(usedGenes.map(({ side }) => side)).size === 1 &&
      "They are not normalised to a reference gene here, so unless they are ΔCt values the score also reflects each sample's amount of RNA.",
    Boolean(marker.isDeclaredFixed && marker.selected?.length) &&
      `This study's own ranking had shown ${formatNameList(marker.selected ?? [])}. The analyst declared that the marker had been chosen beforehand; otherwise these estimates are optimistically biased.`,
  ].filter((text) => text !== false);
}

/** Builds the table of the marker's genes, with each one's AUC or C-index alone unless that is withheld. */
export function buildMarkerGeneTable({ usedGenes, signatureGenes, study, isWithheld }: MarkerTest): TextTable {
  const { metric } = SCORE_TERMS[getOutcomeKind(study)];
  return {
    header: ["Gene", "Row", "Expected", ...(isWithheld ? [] : [`${metric} alone`])],
    rows: usedGenes.map(({ name, row, side }, i) => [
      name,
      formatGeneName(study.assembly.genes, row),
      capitalise(side),
      ...(isWithheld ? [] : [formatAuc(signatureGenes[i].concordance)]),
    ]),
    note: isWithheld ? undefined : "A value below 0.5 means that the gene's direction is opposite to the expected one.",
  };
}

/** Builds the exported table of each sample's score. */
export const buildScoreSheet = ({ study, scores }: MarkerTest): Sheet => ({
  header: ["sample", "score"],
  rows: study.samples.map((sample, i) => [sample, scores[i] ?? undefined]),
});

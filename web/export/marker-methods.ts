// The methods section for a tested marker, with citations.

import { formatNameList, formatThousands, joinList, quoteText } from "../common/text.ts";
import type { Engine } from "../engine/engine.ts";
import type { MarkerTest } from "../engine/marker.ts";
import { buildCitedText, CITATIONS, type Cite, type Sentences } from "./cited-text.ts";
import { describeMissingCount, describeSamples, describeScaling } from "./data-methods.ts";
import {
  buildMarkerVerdict,
  describeScore,
  getReferenceName,
  listGeneCautions,
  listMarkerNotes,
} from "./marker-text.ts";
import { describeIndependentUnits, SCORE_TERMS } from "./score-evaluation.ts";
import { describeDiscrimination, describeRegression, hasScoredGroups } from "./score-methods.ts";

function describeSignature(test: MarkerTest): Sentences {
  const describeSide = (side: string) => {
    const names = test.usedGenes.flatMap((gene) => (gene.side === side ? [gene.name] : []));
    return names.length > 1 ? `the mean of ${joinList(names)}` : names.map((name) => `the value of ${name}`).join();
  };
  const [up, down] = ["up", "down"].map(describeSide);
  return [
    `The score was ${up && down ? `${up} minus ${down}` : up || `the negative of ${down}`}, on the transformed scale.`,
    test.isWithheld
      ? `${formatNameList(test.marker.selected ?? [])} had been chosen on these samples, so the score was not tested.`
      : "Its genes and their directions were fixed in advance, and nothing in it was fitted to these samples.",
    test.signatureGenes.some(({ missingCount }) => missingCount > 0) &&
      `${test.usedGenes.length > 1 ? `A missing value was replaced by its gene's mean${test.study.strata ? ` in the ${test.study.strata.kind}` : ""}, and a sample that lacked every gene` : "A sample that lacked the gene"} had no score and was omitted.`,
    ...listGeneCautions(test),
    ...listMarkerNotes(test),
  ];
}

function describeInference(test: MarkerTest, cite: Cite): Sentences {
  const score = describeScore(test);
  if (!score) return [];
  const { outcome, strata } = score;
  const { randomSignatures, comparison, medianSplit, study } = test;
  return [
    study.labels.names.length > 2 && `The class ${quoteText(score.positiveName)} was compared with all others.`,
    ...describeDiscrimination(score, cite),
    medianSplit &&
      `Kaplan–Meier curves were drawn for the scores above and below the median${strata ? ` of each ${strata.kind}` : ""}.`,
    randomSignatures &&
      buildMarkerVerdict(test).answers?.random.verdict !== "untested" &&
      `The ${SCORE_TERMS[outcome].metric}'s distance from 0.5 was ranked among those of ${randomSignatures.isExhaustive ? `all ${formatThousands(randomSignatures.signatureCount)} genes that vary` : `${formatThousands(randomSignatures.signatureCount)} random signatures with as many up and down genes`}${cite(CITATIONS.venet)}.`,
    comparison &&
      `The score was compared with ${getReferenceName(test)} by ${outcome === "survival" || hasScoredGroups(score) ? "a paired jackknife test" : `DeLong's paired test${cite(CITATIONS.deLong)}`}.`,
    ...describeRegression(score, cite),
    "All tests were two-sided, and were not corrected for any other markers that were tested.",
  ];
}

/** Builds the methods section of a tested marker. */
export const buildMarkerMethodsText = (engine: Engine, test: MarkerTest) =>
  buildCitedText((cite) => ({
    "Samples and outcome": [
      ...describeSamples(engine, test.study, cite),
      describeIndependentUnits(test.study.grouping)?.replace(" count as", " counted as"),
    ],
    Preprocessing: [
      ...describeScaling(test.study, test.preprocessing, cite, "the study"),
      describeMissingCount(test.study, test.summary),
    ],
    Marker: describeSignature(test),
    "Statistical analysis": describeInference(test, cite),
    Software: [`All analyses used ${test.generator} with seed ${test.seed}.`],
  }));

// What the names in a table say of its scale, where its format declares none.

import { quoteText } from "../../common/text.ts";
import type { Assembly } from "../assemble/assemble.ts";
import { computeFraction, selectEvenly } from "../assemble/axes.ts";
import type { Table } from "../document.ts";
import { MAX_LOG_VALUE } from "../limits.ts";
import {
  hasPeakWord,
  hasQpcrWord,
  hasReadCountWord,
  isDeltaCt,
  isDerivedFromCt,
  isMetaboliteName,
  isRatioName,
} from "../names.ts";
import type { Fact } from "./facts.ts";
import { sampleValues } from "./value-sample.ts";

export interface ScaleHint extends Fact {
  scale: NonNullable<Table["scale"]> | "ratios";
}

/** Sequencing leaves some genes with no more reads than this, even in a table without the weakest genes. */
const MAX_LOW_COUNT = 30;
/** The sum of fewer genes' counts does not measure the sequencing depth. */
export const MIN_DEPTH_GENE_COUNT = 500;

const NORMALISED_COUNTS_HINT: ScaleHint = {
  scale: "abundances",
  basis: "guessed",
  evidence: "The counts are fractional and of few genes, so they seem to be normalised already.",
  question: {
    text: "What are the values?",
    guess: "Normalised counts",
    alternatives: [
      { label: "Read counts, to be normalised by library size", setting: "transform", value: "log-capped-cpm" },
    ],
  },
};

/** Whether all `values` are possible cycle thresholds, and most are typical ones. */
const isInCycleRange = (values: number[]) =>
  values.every((value) => value > 4 && value <= 50) && computeFraction(values, (value) => value >= 15) > 0.5;

/** Returns the hint that `caption`, a title or a file name, gives. `guess` is the label of `scale`. */
const createCaptionGuess = (scale: ScaleHint["scale"], caption: string, guess: string): ScaleHint => ({
  scale,
  basis: "guessed",
  evidence: `Suggested by ${quoteText(caption)} and by the range of the values.`,
  question: {
    text: "What are the values?",
    guess,
    alternatives: [{ label: "Log expression", setting: "transform", value: "none" }],
  },
});

function findScaleHint(assembly: Assembly): ScaleHint | undefined {
  if (assembly.cohorts) {
    const [hint, ...otherHints] = assembly.cohorts.map((cohort) => getScaleHint(cohort.assembly));
    return otherHints.every((otherHint) => otherHint?.scale === hint?.scale) ? hint : undefined;
  }
  const { scale, plan, genes, sourceTables } = assembly;
  const declaredHint = scale && ({ scale, basis: "declared", evidence: "The file says what was measured." } as const);
  if (declaredHint && (scale !== "counts" || genes.ids.length >= MIN_DEPTH_GENE_COUNT)) return declaredHint;
  const values = sampleValues(assembly).flat().filter(Number.isFinite);
  if (declaredHint) return computeFraction(values, Number.isInteger) < 0.5 ? NORMALISED_COUNTS_HINT : declaredHint;
  const { rows, columns, title = "" } = sourceTables[0].table;
  const measures = plan.decisions.filter(({ setting }) => setting === "measure").map(({ value }) => value);
  const headings = [...measures, rows.heading, columns.heading];
  const fileName = plan.tables[0].file.replace(/^.*\//, "");
  const ids = selectEvenly(genes.ids, 200);
  const isInHeadings = (isMatch: (text: string) => boolean) =>
    headings.some(isMatch) || computeFraction(ids, isMatch) > 0.5;
  // A dash between phrases is no minus sign, unless it follows a cycle count.
  const captions = [title.replace(/(?<!\b(35|40|45|50)) [-–] /g, ", "), fileName];
  const isInLogRange = computeFraction(values, (value) => Math.abs(value) <= MAX_LOG_VALUE) >= 0.99;
  // The logarithm of a ratio of 0 is missing, which would hide the weakest samples if there were many.
  const couldBeRatios = values.every((value) => value >= 0) && computeFraction(values, (value) => value > 0) >= 0.99;
  if (isInLogRange && isInHeadings(isDeltaCt))
    return {
      scale: "ct",
      basis: "declared",
      evidence: "The headings name ΔCt, for which a lower value means higher expression.",
    };
  if (couldBeRatios && isInHeadings(isRatioName))
    return { scale: "ratios", basis: "declared", evidence: "The headings name ratios, such as 2^−ΔΔCt." };
  const qpcrCaption = captions.find(hasQpcrWord);
  const deltaCaption = isInLogRange ? captions.find(isDeltaCt) : undefined;
  const ratioCaption = couldBeRatios ? captions.find(isRatioName) : undefined;
  if (deltaCaption) return createCaptionGuess("ct", deltaCaption, "ΔCt values");
  // Values such as 40 − ΔCt lie in the range of cycles too, but higher means more.
  const isDerived = [...captions, ...headings, ...ids].some(isDerivedFromCt);
  if (qpcrCaption && !ratioCaption && !isDerived && isInCycleRange(values))
    return createCaptionGuess("ct", qpcrCaption, "Cycle thresholds (Ct)");
  if (isInLogRange)
    return ratioCaption ? createCaptionGuess("ratios", ratioCaption, "Ratios, to be log-transformed") : undefined;
  if (computeFraction(values, (value) => Number.isInteger(value) && value >= 0) < 0.995) return undefined;
  if (computeFraction(ids, isMetaboliteName) > 0.3 || headings.some(hasPeakWord))
    return {
      scale: "intensities",
      basis: "evident",
      evidence: "The values are integers, but of metabolites or peaks.",
    };
  const isNamedAsCounts =
    [fileName, ...headings].some(hasReadCountWord) || computeFraction(ids, (id) => /^ENS[A-Z]*[GT]\d/.test(id)) > 0.5;
  const hasLowCounts = computeFraction(values, (value) => value > 0 && value <= MAX_LOW_COUNT) >= 0.005;
  if (isNamedAsCounts || (hasLowCounts && !hasPeakWord(fileName))) return undefined;
  return {
    scale: "intensities",
    basis: "guessed",
    evidence: hasLowCounts
      ? `The values are integers, but the name ${quoteText(fileName)} suggests intensities.`
      : "The values are integers, but lack the low counts that sequencing gives.",
    question: {
      text: "What are the values?",
      guess: "Intensities or concentrations",
      alternatives: [
        { label: "Read counts, to be normalised by library size", setting: "transform", value: "log-capped-cpm" },
      ],
    },
  };
}

const hintCache = new WeakMap<Assembly, ScaleHint | undefined>();

/** Returns the scale that the format or the names of `assembly` give; undefined if the core is to judge by the values. */
export function getScaleHint(assembly: Assembly): ScaleHint | undefined {
  if (!hintCache.has(assembly)) hintCache.set(assembly, findScaleHint(assembly));
  return hintCache.get(assembly);
}

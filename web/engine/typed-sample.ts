// Predicts one sample from typed values, by the same path as a table.

import { quoteText } from "../common/text.ts";
import type { Assembly } from "../import/assemble/assemble.ts";
import { ABSENT } from "../import/assemble/gene-match.ts";
import { createSampleTable } from "../import/document.ts";
import { InputError } from "../import/input-error.ts";
import { MAX_CYCLE, UNDETECTED_WORD } from "../import/layout/undetected.ts";
import type { Engine } from "./engine.ts";
import { canUseLaboratoryMoments, type FittedModel, getRequiredGenes, needsAllGenes } from "./fitted-model.ts";
import { type CohortPrediction, type PredictOptions, predict } from "./predict.ts";
import { getCpmUnits, isIdentityTransform } from "./scales.ts";

const NUMBER_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const SAMPLE_NAME = "typed sample";

/** The model that applies to typed values. One that divides by the depth takes counts per million. */
function getTypedModel(fittedModel: FittedModel): FittedModel {
  const { preprocessing } = fittedModel;
  return getCpmUnits(preprocessing.transform) && (preprocessing.floor ?? preprocessing.ceiling) === undefined
    ? { ...fittedModel, preprocessing: { ...preprocessing, transform: "log2p1" } }
    : fittedModel;
}

/** Whether the values of the required genes suffice for a prediction. */
export const acceptsTypedValues = (fittedModel: FittedModel) =>
  !needsAllGenes(getTypedModel(fittedModel)) && (!fittedModel.standardisation || canUseLaboratoryMoments(fittedModel));

/** Parses a typed number, which may have a typographic minus or a decimal comma. Throws an input error otherwise. */
export function parseTypedNumber(text: string): number {
  // A comma before exactly three digits could separate thousands.
  const normalisedText = text
    .trim()
    .replace("−", "-")
    .replace(/^([+-]?0),/, "$1.")
    .replace(/,(?!\d{3}$)/, ".");
  if (!NUMBER_PATTERN.test(normalisedText) || !Number.isFinite(Number(normalisedText)))
    throw new InputError(`${quoteText(text)} is not a number such as 1234.5.`);
  return Number(normalisedText);
}

/**
 * Parses one gene's typed value for `fittedModel`. A word such as "Undetermined" gives its last cycle.
 * @throws An input error if `text` is not a possible measurement.
 */
export function parseTypedValue(
  text: string,
  { codes: { lastCycle }, preprocessing, standardisation }: FittedModel,
): number {
  if (lastCycle !== undefined && UNDETECTED_WORD.test(text.trim())) return lastCycle;
  const value = parseTypedNumber(text);
  if (lastCycle !== undefined && !(value > 0 && value <= MAX_CYCLE))
    throw new InputError(`A Ct lies between 0 and ${MAX_CYCLE}. Type “Undetermined” if the gene was not detected.`);
  // Background subtraction can leave intensities negative.
  const isNonNegative =
    !standardisation &&
    !isIdentityTransform(preprocessing.transform) &&
    preprocessing.transform !== "log2" &&
    preprocessing.transform !== "log10";
  if (isNonNegative && value < 0) throw new InputError("The value cannot be negative. Give it before any logarithm.");
  return value;
}

function createAssembly(ids: string[], values: number[]): Assembly {
  const geneAxis = { ids, heading: "gene", lines: [], fields: [] };
  const table = createSampleTable([SAMPLE_NAME], [], geneAxis, [Float64Array.from(values)]);
  return {
    name: SAMPLE_NAME,
    plan: { files: [], tables: [{ file: SAMPLE_NAME, genesIn: "columns", lines: [] }], sheets: [], decisions: [] },
    sourceTables: [{ table, genesIn: "columns", geneIndices: Uint32Array.from(ids.keys()), sampleIndices: [0] }],
    genes: { ids, symbols: [] },
    samples: [SAMPLE_NAME],
    columns: [],
    housekeeping: [],
    notes: [],
  };
}

/**
 * Predicts one sample.
 * @param values From `parseTypedValue`, in the order of `getRequiredGenes`. For a model of standardised values they
 *   are on the scale of `options.laboratoryMoments`.
 */
export function predictTypedSample(
  engine: Engine,
  fittedModel: FittedModel,
  values: number[],
  options: PredictOptions = {},
): Promise<CohortPrediction> {
  const genes = getRequiredGenes(fittedModel);
  const assembly = createAssembly(
    genes.map((gene) => fittedModel.genes.ids[gene]),
    values,
  );
  const rowByGene = new Map(genes.map((gene, row) => [gene, row]));
  const geneIndices = fittedModel.genes.ids.map((_, gene) => rowByGene.get(gene) ?? ABSENT);
  const isCt = fittedModel.preprocessing.transform === "ct";
  const cohort = {
    assembly,
    includedSampleIndices: [0],
    parts: [{ assembly, sampleIndices: [0], positions: [0], geneIndices, matches: [] }],
    observedOutcomes: { levels: [], classLabels: [-1], notes: [] },
    isTraining: [false],
    notes: [],
  };
  const transform = isCt ? "ct" : fittedModel.standardisation && "none";
  return predict(engine, getTypedModel(fittedModel), cohort, { transform, ...options });
}

// What is reported about a fitted model: its rule as text, and its validated performance.
import { version } from "../../package.json";
import { type FittedModel, getHousekeepingGenes } from "../engine/fitted-model.ts";
import type { MethodResult } from "../engine/results.ts";
import { getUnits } from "../engine/scales.ts";
import { SchemeKind } from "../engine/types.ts";
import type { ValidatedMetrics } from "./outcomes/outcome-text.ts";
import { getModelOutcomeText } from "./outcomes/registry.ts";
import { createVocabulary, formatStatement, listStatements } from "./rule-text.ts";

/** A fitted model with its validated performance: the contents of a model file, in memory. */
export interface ModelFile extends FittedModel {
  /** The program's name and version. */
  generator: string;
  validatedMetrics: ({ validation: string } & ValidatedMetrics)[];
  permutationP?: number;
  /** Whether the training study gave no evidence that the model is better than chance. */
  isUnproven: boolean;
}

/** Returns the gene names, class names and units with which a fitted model is described. */
export const getModelVocabulary = ({
  genes,
  classNames,
  positiveClass,
  preprocessing,
  digits,
  model,
  standardisation,
}: FittedModel) => ({
  ...createVocabulary(genes, classNames, positiveClass, {
    ...preprocessing,
    housekeeping: getHousekeepingGenes({ model, preprocessing, standardisation }),
  }),
  units: getUnits(
    { ...preprocessing, isStandardisedWithinStrata: standardisation !== undefined },
    standardisation?.kind,
  ),
  digits,
});

/** Returns each statement of a simple rule as text; an empty array for other models. */
export function formatRules(fittedModel: FittedModel): string[] {
  const vocabulary = getModelVocabulary(fittedModel);
  return listStatements(fittedModel.model, vocabulary).map((statement) => formatStatement(statement, vocabulary));
}

/** Combines a fitted model with the validated performance and the p-value in its method's result. */
export const modelFileOf = (fittedModel: FittedModel, { validations, significance }: MethodResult): ModelFile => ({
  generator: `Monogene ${version}`,
  validatedMetrics: SchemeKind.flatMap((kind) => validations[kind] ?? []).flatMap((validation) => {
    const metrics = getModelOutcomeText(fittedModel).performance.getValidatedMetrics(validation);
    return metrics ? [{ validation: validation.name, ...metrics }] : [];
  }),
  permutationP: significance?.p,
  isUnproven: significance?.isUnproven ?? true,
  ...fittedModel,
});

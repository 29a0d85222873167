// The model file. docs/outputs.md describes it; a change to its schema needs a new version and a migration.
import * as v from "valibot";
import type { ClassPair } from "../engine/confounded-pairs.ts";
import type { Engine } from "../engine/engine.ts";
import type { SavedModel } from "../engine/saved-model.ts";
import type { GeneDistribution, PlattScaling, ReferenceGene, ScaleReference } from "../engine/types.ts";
import { formatRules, type ModelFile } from "../export/model-description.ts";
import type { Genes } from "../import/assemble/genes.ts";
import { type Mapper, mapArray, mapFields, mapIdentity } from "./field-map.ts";
import { migrateModel1 } from "./migrations/model-1.ts";
import { migrateModel2 } from "./migrations/model-2.ts";
import {
  type ArrayElement,
  CoreModelSchema,
  type Infer,
  index,
  NormalisationSchema,
  PresetSchema,
  ScaleSchema,
  TimeUnitSchema,
  TransformSchema,
} from "./schema-parts.ts";
import {
  createDamageError,
  getFormatVersion,
  type NamedBlob,
  parseContents,
  runIntegrityCheck,
  type StoredFormat,
} from "./stored.ts";

const FORMAT: StoredFormat = { format: "monogene-model", noun: "model", migrations: [migrateModel1, migrateModel2] };

const MOST_BYTES = 400 * 2 ** 20;

const finiteNumber = v.pipe(v.number(), v.finite());

const ModelFileSchema = v.pipe(
  v.object({
    madeBy: v.string(),
    method: v.object({ id: v.string(), name: v.string() }),
    validated: v.array(
      v.union([
        v.object({ validation: v.string(), accuracy: finiteNumber, balancedAccuracy: finiteNumber }),
        v.object({ validation: v.string(), concordance: finiteNumber }),
      ]),
    ),
    followUp: v.optional(
      v.object({
        event: v.string(),
        time: v.string(),
        name: v.optional(v.string()),
        unit: v.optional(TimeUnitSchema),
        horizon: v.optional(v.pipe(finiteNumber, v.gtValue(0))),
      }),
    ),
    permutationP: v.optional(finiteNumber),
    isUnproven: v.boolean(),
    merged: v.array(v.tuple([v.string(), v.string()])),
    fingerprints: v.array(v.string()),
    digits: v.pipe(index, v.minValue(1), v.maxValue(17)),
    codes: v.object({
      lastCycle: v.optional(v.pipe(finiteNumber, v.gtValue(0))),
      areZerosMissing: v.optional(v.boolean()),
    }),
    controlGenes: v.optional(v.array(index)),
    study: v.optional(v.object({ name: v.string(), classColumn: v.optional(v.string()), classSizes: v.array(index) })),
    standardisation: v.optional(
      v.object({
        kind: v.picklist(["cohort", "batch"]),
        column: v.string(),
        names: v.array(v.string()),
        housekeepingGenes: v.array(index),
        scale: v.optional(ScaleSchema),
        isInCycleRange: v.boolean(),
        confoundedPairs: v.optional(v.array(v.object({ firstClass: index, secondClass: index }))),
      }),
    ),
    classes: v.pipe(v.array(v.string()), v.minLength(2), v.maxLength(30)),
    positive: index,
    preprocessing: v.object({
      transform: TransformSchema,
      floor: v.optional(finiteNumber),
      ceiling: v.optional(finiteNumber),
      normalise: NormalisationSchema,
      preset: v.optional(PresetSchema),
    }),
    model: CoreModelSchema,
    genes: v.object({
      ids: v.pipe(v.array(v.string()), v.minLength(1)),
      symbols: v.array(v.string()),
      entrez: v.optional(v.array(v.string())),
    }),
    training: v.optional(
      v.object({
        spreads: v.array(v.object({ gene: index, mean: finiteNumber, deviation: finiteNumber })),
        classOf: v.array(index),
        values: v.array(v.array(v.nullable(finiteNumber))),
      }),
    ),
    logistic: v.optional(v.object({ intercept: finiteNumber, slope: finiteNumber })),
    repeats: v.array(
      v.pipe(
        v.object({ gene: index, nth: index, of: index }),
        v.check(({ nth, of }) => nth >= 1 && nth <= of),
      ),
    ),
    gauge: v.object({
      landmarks: v.array(v.object({ gene: index, low: finiteNumber, median: finiteNumber, high: finiteNumber })),
      levels: v.strictTuple([finiteNumber, finiteNumber, finiteNumber, finiteNumber]),
      spreads: v.strictTuple([finiteNumber, finiteNumber]),
      noise: finiteNumber,
    }),
  }),
  v.check(
    ({ classes, positive, genes, gauge, standardisation, controlGenes = [] }) =>
      positive < classes.length &&
      [
        ...gauge.landmarks.map(({ gene }) => gene),
        ...(standardisation?.housekeepingGenes ?? []),
        ...controlGenes,
      ].every((gene) => gene < genes.ids.length),
  ),
);

type StoredModel = Infer<typeof ModelFileSchema>;

const validatedMetric: Mapper<ArrayElement<ModelFile["validatedMetrics"]>, ArrayElement<StoredModel["validated"]>> = {
  encode: (metric) =>
    "concordance" in metric
      ? { validation: metric.validation, concordance: metric.concordance }
      : { validation: metric.validation, accuracy: metric.accuracy, balancedAccuracy: metric.balancedAccuracy },
  decode: (stored) =>
    "concordance" in stored
      ? { validation: stored.validation, concordance: stored.concordance }
      : { validation: stored.validation, accuracy: stored.accuracy, balancedAccuracy: stored.balancedAccuracy },
};
const method = mapFields<NonNullable<ModelFile["method"]>, NonNullable<StoredModel["method"]>>({
  id: "id",
  name: "name",
});
const followUp = mapFields<NonNullable<ModelFile["followUp"]>, NonNullable<StoredModel["followUp"]>>({
  event: "event",
  time: "time",
  unit: "unit",
  horizon: "horizon",
  name: "name",
});
const preprocessing = mapFields<NonNullable<ModelFile["preprocessing"]>, NonNullable<StoredModel["preprocessing"]>>({
  transform: "transform",
  floor: "floor",
  ceiling: "ceiling",
  normalise: "normalise",
  preset: "preset",
});
const codes = mapFields<ModelFile["codes"], StoredModel["codes"]>({
  lastCycle: "lastCycle",
  areZerosMissing: "areZerosMissing",
});
const study = mapFields<NonNullable<ModelFile["study"]>, NonNullable<StoredModel["study"]>>({
  name: "name",
  classColumn: "classColumn",
  classSizes: "classSizes",
});
const classPair = mapFields<ClassPair, { firstClass: number; secondClass: number }>({
  firstClass: "firstClass",
  secondClass: "secondClass",
});
const standardisation = mapFields<
  NonNullable<ModelFile["standardisation"]>,
  NonNullable<StoredModel["standardisation"]>
>({
  kind: "kind",
  column: "column",
  names: "names",
  housekeepingGenes: "housekeepingGenes",
  scale: "scale",
  isInCycleRange: "isInCycleRange",
  confoundedPairs: ["confoundedPairs", mapArray(classPair)],
});
const genes = mapFields<Genes, StoredModel["genes"]>({ ids: "ids", symbols: "symbols", entrez: "entrez" });
const geneMoments = mapFields<GeneDistribution, NonNullable<StoredModel["training"]>["spreads"][number]>({
  gene: "gene",
  mean: "mean",
  standardDeviation: "deviation",
});
const training = mapFields<NonNullable<ModelFile["training"]>, NonNullable<StoredModel["training"]>>({
  distributions: ["spreads", mapArray(geneMoments)],
  classLabels: "classOf",
  values: "values",
});
const logistic = mapFields<PlattScaling, NonNullable<StoredModel["logistic"]>>({
  intercept: "intercept",
  slope: "slope",
});
const repeatedId = mapFields<ArrayElement<ModelFile["repeatedIds"]>, ArrayElement<StoredModel["repeats"]>>({
  gene: "gene",
  occurrence: "nth",
  occurrenceCount: "of",
});
const referenceGene = mapFields<ReferenceGene, StoredModel["gauge"]["landmarks"][number]>({
  gene: "gene",
  low: "low",
  median: "median",
  high: "high",
});
const scaleReference = mapFields<ScaleReference, StoredModel["gauge"]>({
  referenceGenes: ["landmarks", mapArray(referenceGene)],
  offsetQuantiles: "levels",
  iqrRatioRange: "spreads",
  residualStandardDeviation: "noise",
});
const modelMapper = mapFields<ModelFile, StoredModel>({
  generator: "madeBy",
  method: ["method", method],
  validatedMetrics: ["validated", mapArray(validatedMetric)],
  permutationP: "permutationP",
  isUnproven: "isUnproven",
  digits: "digits",
  codes: ["codes", codes],
  controlGenes: "controlGenes",
  study: ["study", study],
  standardisation: ["standardisation", standardisation],
  mergedClasses: "merged",
  fingerprints: "fingerprints",
  classNames: "classes",
  followUp: ["followUp", followUp],
  positiveClass: "positive",
  preprocessing: ["preprocessing", preprocessing],
  model: ["model", mapIdentity<SavedModel>()],
  genes: ["genes", genes],
  training: ["training", training],
  plattScaling: ["logistic", logistic],
  repeatedIds: ["repeats", mapArray(repeatedId)],
  scaleReference: ["gauge", scaleReference],
});

/** Serialises `file` as the JSON of a model file: one line for each field, with the rule as text near the top. */
export function modelText(file: ModelFile): string {
  const stored = modelMapper.encode(file);
  const header = {
    format: FORMAT.format,
    formatVersion: getFormatVersion(FORMAT),
    madeBy: stored.madeBy,
    method: stored.method,
    rule: formatRules(file),
  };
  const lines = Object.entries({ ...header, ...stored }).map(
    ([name, value]) => `  "${name}": ${JSON.stringify(value)}`,
  );
  return `{\n${lines.join(",\n")}\n}\n`;
}

/**
 * Parses and validates a model file of any released version.
 * @param file The file's contents, and its name for error messages.
 * @throws An input error if the file is damaged or of a newer version.
 */
export async function readModel({ core }: Engine, { name, source }: NamedBlob): Promise<ModelFile> {
  if (source.size > MOST_BYTES) throw createDamageError(FORMAT, name, "it is too large");
  const file = modelMapper.decode(parseContents(FORMAT, name, await source.text(), ModelFileSchema));
  runIntegrityCheck(FORMAT, name, () => {
    core.checkModel({ model: file.model, geneCount: file.genes.ids.length, classCount: file.classNames.length });
    formatRules(file);
  });
  return file;
}

import * as v from "valibot";
import { findExactDigits, roundModel } from "../../engine/cutoff-rounding.ts";
import { findRunLength } from "../../engine/value-codes.ts";
import { CoreModelSchema, NormalisationSchema, number, PresetSchema, TransformSchema } from "../schema-parts.ts";

const Version2Schema = v.looseObject({
  digits: number,
  model: CoreModelSchema,
  preprocessing: v.looseObject({
    transform: TransformSchema,
    normalise: NormalisationSchema,
    preset: v.optional(PresetSchema),
  }),
  gauge: v.looseObject({ landmarks: v.array(v.looseObject({ low: number, median: number, high: number })) }),
});

/**
 * Migrates a model file of version 2 to version 3. Version 2 printed rounded cutoffs but applied exact ones, so they
 * now get all their digits, and the predictions stay. The last cycle is inferred from the training ranges.
 */
export function migrateModel2(contents: unknown) {
  const file = v.parse(Version2Schema, contents);
  const { model, preprocessing } = file;
  const { landmarks } = file.gauge;
  const digits = findExactDigits(model, preprocessing, file.digits);
  const lastCycle = findRunLength(preprocessing.transform, {
    min: landmarks.reduce((min, { low }) => Math.min(min, low), Number.POSITIVE_INFINITY),
    mean: landmarks.reduce((sum, { median }) => sum + median, 0) / landmarks.length,
    max: landmarks.reduce((max, { high }) => Math.max(max, high), 0),
  });
  return { ...file, digits, model: roundModel(model, preprocessing, digits), codes: { lastCycle } };
}

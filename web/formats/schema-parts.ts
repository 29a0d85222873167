// The building blocks of the stored formats' schemas. The words of each enumeration are part of the formats, so they
// are listed here and not taken from the core.
import * as v from "valibot";
import type { SavedModel } from "../engine/saved-model.ts";

export const number = v.number();
export const string = v.string();
export const boolean = v.boolean();
export const index = v.pipe(number, v.integer(), v.minValue(0));
export const numbers = v.array(number);
export const strings = v.array(string);
export const nullableNumber = v.nullable(number);
export const optionalNumber = v.optional(number);
export const optionalString = v.optional(string);

export const TransformSchema = v.picklist([
  "none",
  "log2",
  "log2p1",
  "log2-ratio",
  "log-capped-cpm",
  "log-cpm",
  "log10",
  "ct",
]);
export const NormalisationSchema = v.picklist(["none", "median", "housekeeping", "quantile", "centre", "standardise"]);
export const ScaleSchema = v.picklist([
  "intensities",
  "counts",
  "abundances",
  "ratios",
  "logged",
  "log-ratios",
  "ct",
  "panel",
]);
export const PresetSchema = v.picklist(["paper", "dudoit"]);
export const TimeUnitSchema = v.picklist(["days", "weeks", "months", "years"]);

/** The model JSON that the core writes is a format of its own, and the core validates the rest of it. */
export const CoreModelSchema = v.custom<SavedModel>((model) => v.is(v.looseObject({ kind: string }), model));

/** The type of the values that `Schema` accepts. */
export type Infer<Schema extends v.GenericSchema> = v.InferOutput<Schema>;

/** The element type of an array field that may be optional. */
export type ArrayElement<Values extends unknown[] | undefined> = NonNullable<Values>[number];

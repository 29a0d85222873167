import * as v from "valibot";
import { formatThousands, joinList } from "../common/text.ts";
import { InputError } from "../import/input-error.ts";
import { CATALOGUE, Normalisation, OutcomeKind, Preset, SchemeKind, Transform } from "./types.ts";

/** The ids of the methods that an analysis of `outcome` runs by default. */
export const listDefaultMethods = (outcome: OutcomeKind) =>
  CATALOGUE.methods.flatMap((method) =>
    method.usage !== "onRequest" && method.outcome === outcome ? [method.id] : [],
  );
export const DEFAULT_CLASS_METHODS = listDefaultMethods("classes");
/** Whether `keys` are exactly the default methods of some kind of outcome. */
export const isDefaultMethodList = (keys: string[]) =>
  OutcomeKind.some((outcome) => String(listDefaultMethods(outcome)) === String(keys));
export const TRANSFORMS = ["auto", ...Transform] as const;

/** A schema for one of `values`. Every schema's message completes the sentence "The setting … must be". */
export const createEnumSchema = <const Values extends readonly string[]>(values: Values) =>
  v.picklist(values, joinList(values, "or"));

/** A schema for a number from `min` to `max`, inclusive. */
export function createRangeSchema(min: number, max: number, isInteger = false) {
  const message = `a ${isInteger ? "whole " : ""}number from ${min} to ${max < 1e4 ? max : formatThousands(max)}`;
  return v.pipe(
    v.number(message),
    v.check((value) => value >= min && value <= max && (!isInteger || Number.isInteger(value)), message),
  );
}

/** Lowers the case of the id in a method `key`. */
export const normaliseMethodKey = (key: string) => key.replace(/^[^:]*/, (id) => id.toLowerCase());

/** A schema for an array of strings. */
export const createNamesSchema = () => v.array(v.string("a list of names"), "a list of names");
const createMethodKeysSchema = () =>
  v.pipe(
    createNamesSchema(),
    v.transform((keys) => keys.map(normaliseMethodKey)),
  );
/** A schema for a finite number above 0. */
export const createPositiveSchema = () =>
  v.pipe(v.number("a number above 0"), v.finite("a number above 0"), v.gtValue(0, "a number above 0"));
const FiniteNumberSchema = v.pipe(v.number("a number"), v.finite("a number"));

export const SettingsSchema = v.strictObject({
  transform: v.optional(createEnumSchema(TRANSFORMS), "auto"),
  floor: v.optional(FiniteNumberSchema),
  ceiling: v.optional(FiniteNumberSchema),
  /** "auto" normalises only a panel, by the housekeeping genes that it declares. */
  normalise: v.optional(createEnumSchema(["auto", ...Normalisation]), "auto"),
  housekeeping: v.optional(createNamesSchema(), []),
  maxMissing: v.optional(createRangeSchema(0, 1), 1),
  mostVariable: v.optional(createRangeSchema(0.001, 1), 1),
  minFold: v.optional(createRangeSchema(1, 1000), 1),
  preset: v.optional(createEnumSchema(Preset)),

  methods: v.optional(
    v.pipe(createMethodKeysSchema(), v.minLength(1, "at least one method"), v.maxLength(100, "at most 100 methods")),
    DEFAULT_CLASS_METHODS,
  ),
  /** The default methods and checks to run even if they are slow for the study's shape, or "all". */
  includeSlow: v.optional(createMethodKeysSchema()),
  /** Whether slow default methods are also left out of a list of methods that is not the default. */
  omitSlow: v.optional(v.boolean("true or false")),
  /** Given to each method that has the option and does not set it itself. */
  options: v.optional(v.record(v.string(), v.union([v.string(), v.number()])), {}),
  /** The genes of the selector "list". */
  geneList: v.optional(createNamesSchema(), []),
  /** The ids or symbols of the genes that no method may use. */
  excludedGenes: v.optional(createNamesSchema(), []),

  /** The first is the main one, which each method's own permutation test repeats. See `listSchemeKinds`. */
  validation: v.optional(v.pipe(v.array(createEnumSchema(SchemeKind)), v.minLength(1, "at least one scheme"))),
  folds: v.optional(createRangeSchema(2, 5000, true)),
  /** By default 10 for k-fold validation, and 100 for random splits. */
  repeats: v.optional(createRangeSchema(1, 1000, true)),
  splitColumn: v.optional(v.string()),
  permutations: v.optional(createRangeSchema(0, 100_000, true), 1000),
  /** The methods to permute in addition to the default one-gene rules. */
  permuted: v.optional(createMethodKeysSchema(), []),
  bootstraps: v.optional(createRangeSchema(0, 10_000, true), 200),
  /** The methods that get intervals and bootstrap stability in addition to the primary one. */
  bootstrapped: v.optional(createMethodKeysSchema(), []),
  /** The methods whose accuracy is plotted against the number of genes. */
  curves: v.optional(createMethodKeysSchema(), []),
  /** The size of the panel that is shown in detail, in place of the preselected one. It changes no result. */
  panelSize: v.optional(createRangeSchema(1, 20, true)),
  prevalence: v.optional(createRangeSchema(0.000001, 0.999999)),
  /** The time at which survival is reported, in the follow-up's unit. */
  at: v.optional(createPositiveSchema()),
  seed: v.optional(createRangeSchema(0, 2 ** 32 - 1, true), 1),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;

/** Parses `input`, and throws an input error that names the first invalid setting. */
export function parseWithSchema<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = String(issue.path?.[0]?.key ?? "settings").replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (issue.expected === "never") throw new InputError(`There is no setting “${name}”.`);
  throw new InputError(
    `The setting ${name} must be ${issue.message}, not ${JSON.stringify(issue.input)?.slice(0, 60)}.`,
  );
}

/** Checks `input`, and fills in the defaults. Throws an input error for an unknown or invalid setting. */
export const settingsOf = (input: Partial<Settings> = {}): Settings => parseWithSchema(SettingsSchema, input);

/** The settings that differ from the defaults. */
export function getChangedSettings(settings: Settings): Partial<Settings> {
  const defaults: Record<string, unknown> = settingsOf();
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(defaults[name])),
  );
}

/** The settings without a cutoff goal, for results that do not depend on the cutoff. */
export function omitCutoffOptions(settings: Settings): Settings {
  const { cut, target, ...options } = settings.options;
  return { ...settings, options };
}

/** Replaces method lists that equal another outcome's defaults with the defaults for `outcome`, and drops its curves. */
export function adaptSettings(outcome: OutcomeKind, settings: Settings): Settings {
  // The defaults that analyses of format versions 1 and 2 store lack the panel.
  const formatKeys = (keys: string[]) => String(keys.filter((key) => key !== "panel"));
  const otherDefaults = OutcomeKind.filter((kind) => kind !== outcome).map((kind) =>
    formatKeys(listDefaultMethods(kind)),
  );
  const adaptMethods = (keys: string[]) =>
    otherDefaults.includes(formatKeys(keys)) ? listDefaultMethods(outcome) : keys;
  const [methods, permuted, bootstrapped] = [settings.methods, settings.permuted, settings.bootstrapped].map(
    adaptMethods,
  );
  const curves = settings.curves.filter(
    (key) => !CATALOGUE.methods.some((method) => method.id === key && method.outcome !== outcome),
  );
  if (methods === settings.methods && curves.length === settings.curves.length) return settings;
  return { ...settings, methods, permuted, bootstrapped, curves };
}

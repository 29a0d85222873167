// What a table's scale calls for, and how scaled values read in the file's own units.

import type { Question } from "../import/setup/facts.ts";
import type { Strata } from "../import/setup/strata.ts";
import { CATALOGUE, type Preprocessing, type Scale, type Transform } from "./types.ts";

export const SCALES: Record<Scale, { name: string; transform: Transform }> = {
  intensities: { name: "raw intensities", transform: "log2" },
  counts: { name: "read counts", transform: "log-capped-cpm" },
  abundances: { name: "abundances such as TPM", transform: "log2p1" },
  ratios: { name: "ratios", transform: "log2-ratio" },
  logged: { name: "log scale", transform: "none" },
  "log-ratios": { name: "centred log values", transform: "none" },
  ct: { name: "cycle thresholds", transform: "ct" },
  panel: { name: "counts of an nCounter panel", transform: "log2" },
};

/** Asked of logarithms that lie where cycle thresholds do. */
export const CYCLE_THRESHOLD_QUESTION: Question = {
  text: "What are the values?",
  guess: "Log expression",
  alternatives: [{ label: "Cycle thresholds (Ct)", setting: "transform", value: "ct" }],
};

/** Whether a transform leaves the values as they are. */
export const isIdentityTransform = (transform: Transform) => transform === "none" || transform === "ct";
export const isLogged = (scale: Scale) => isIdentityTransform(SCALES[scale].transform);

export const TRANSFORM_NAMES: Record<Transform, string> = {
  none: "no transform",
  log2: "log2(max(x, 1))",
  log2p1: "log2(x + 1)",
  "log2-ratio": "log2(x)",
  "log-capped-cpm": "log2(capped CPM + 1)",
  "log-cpm": "log2(CPM + 1)",
  log10: "log10(max(x, 1))",
  ct: "cycle thresholds",
};

/** What a transform's counts are per million of, if it divides by the depth. */
export const getCpmUnits = (transform: string) =>
  ({
    "log-cpm": { name: "counts per million", suffix: " CPM" },
    "log-capped-cpm": { name: "capped counts per million", suffix: " capped CPM" },
  })[transform];

export const findPreset = ({ preset }: Pick<Preprocessing, "preset">) =>
  CATALOGUE.presets.find(({ id }) => id === preset);

/** Whether `settings` fix the transform, by name or by a preset. */
export const isTransformSet = (settings: { transform: string; preset?: string }) =>
  settings.transform !== "auto" || settings.preset !== undefined;

type NormalisationOptions = Pick<Preprocessing, "normalise" | "preset">;
export const isStandardised = (options: NormalisationOptions) =>
  options.normalise === "standardise" || findPreset(options)?.standardisesArrays === true;
export const isNormalised = (options: NormalisationOptions) => options.normalise !== "none" || isStandardised(options);

export interface Units {
  /** What the numbers on an axis or in a rule are. */
  name: string;
  /** What follows a number in a rule; empty for the file's own units. */
  suffix: string;
  /** Whether shown values are the scaled ones with their logarithm undone. */
  isLogarithmic: boolean;
  /** A lower value then means more of the gene. */
  isCycleThreshold?: boolean;
  /** Whether each gene is standardised within its cohort or batch. */
  isRelativeToStratum?: boolean;
  toDisplay(scaledValue: number): number;
  toScaled(displayValue: number): number;
}

const identity = (value: number) => value;

/**
 * Returns the units in which preprocessed values are shown.
 * @param stratumKind What the strata are called, if the values were standardised within strata.
 */
export function getUnits(preprocessing: Preprocessing, stratumKind: Strata["kind"] = "cohort"): Units {
  const { transform } = preprocessing;
  if (preprocessing.isStandardisedWithinStrata) {
    const name = `SD from the ${stratumKind}'s mean`;
    const isCycleThreshold = transform === "ct";
    return {
      name: isCycleThreshold ? `Ct in ${name} (inverse to expression)` : name,
      suffix: ` ${name}`,
      isLogarithmic: false,
      isCycleThreshold,
      isRelativeToStratum: true,
      toDisplay: identity,
      toScaled: identity,
    };
  }
  if (transform === "ct") {
    const isDifference = preprocessing.normalise === "housekeeping";
    const [name, suffix] = isDifference
      ? ["ΔCt", ""]
      : isNormalised(preprocessing)
        ? ["normalised Ct", " (normalised)"]
        : ["Ct", ""];
    return {
      name: `${name} (inverse to expression)`,
      suffix,
      isLogarithmic: false,
      isCycleThreshold: true,
      toDisplay: identity,
      toScaled: identity,
    };
  }
  if (isNormalised(preprocessing))
    return {
      name: "normalised expression",
      suffix: " (normalised)",
      isLogarithmic: false,
      toDisplay: identity,
      toScaled: identity,
    };
  if (transform === "none")
    return { name: "expression", suffix: "", isLogarithmic: false, toDisplay: identity, toScaled: identity };
  const base = transform === "log10" ? 10 : 2;
  const offset = transform === "log2p1" || getCpmUnits(transform) ? 1 : 0;
  return {
    ...(getCpmUnits(transform) ?? { name: "expression", suffix: "" }),
    isLogarithmic: true,
    toDisplay: (value) => base ** value - offset,
    toScaled: (value) => Math.log(value + offset) / Math.log(base),
  };
}

export const MIN_DIGITS = 3;
export const MAX_DIGITS = 15;

/** From this magnitude on, numbers are printed with an exponent. */
export const MAX_PLAIN_NUMBER = 1e9;

/** Rounds `value` as it is printed: without an exponent, never to fewer digits than its integer part has. */
export const roundToSignificant = (value: number, digits: number) =>
  Math.abs(value) >= 10 ** digits && Math.abs(value) < MAX_PLAIN_NUMBER
    ? Math.round(value)
    : Number(value.toPrecision(digits));

/** The scaled `value` as it is printed in `units` with `digits` significant digits. */
export const roundValue = (value: number, units: Units, digits: number) =>
  units.toScaled(roundToSignificant(units.toDisplay(value), digits));

/** A cutoff of fewer SD than this in magnitude has a number of decimals, since significant digits would run on. */
const SMALL_STANDARDISED_CUTOFF = 0.1;
const MAX_DECIMALS = 8;

/**
 * The scaled value of `cutoff` as it is printed in `units` with `digits` significant digits. One near 0 SD has `digits`
 * decimals instead, and is rounded up, so that a sample at a median cutoff stays at or below it.
 */
export function roundCutoff(cutoff: number, units: Units, digits: number): number {
  if (!units.isRelativeToStratum || Math.abs(cutoff) >= SMALL_STANDARDISED_CUTOFF)
    return roundValue(cutoff, units, digits);
  const factor = 10 ** Math.min(digits, MAX_DECIMALS);
  return Math.ceil((cutoff - 2 * getCutoffTolerance(cutoff)) * factor) / factor || 0;
}

/** More than the rounding error of a logarithm or a difference near `cutoff`, and less than any measurement's. */
export const getCutoffTolerance = (cutoff: number) =>
  10 ** (Math.floor(Math.log10(Math.max(Math.abs(cutoff), 10))) - 11);

/** The fewest significant digits with which every printed cutoff divides its gene's values as the exact one does. */
export function findRequiredDigits(cutoffs: { cutoff: number; values: (number | null)[] }[], units: Units): number {
  // Most folds share their gene and cutoff with another.
  const cutoffsByValues = new Map<(number | null)[], Set<number>>();
  const distinctCutoffs = cutoffs.filter(({ cutoff, values }) => {
    const seenCutoffs = cutoffsByValues.get(values) ?? new Set();
    return !seenCutoffs.has(cutoff) && cutoffsByValues.set(values, seenCutoffs.add(cutoff));
  });
  const isSufficient = (digits: number) =>
    distinctCutoffs.every(({ cutoff, values }) => {
      const roundedCutoff = roundCutoff(cutoff, units, digits);
      // Logarithms round, so a printed cutoff must also keep clear of the values.
      const tolerance = 1e-13 * Math.abs(cutoff);
      if (Math.abs(roundedCutoff - cutoff) <= tolerance) return true;
      // A value that equals the cutoff, as a median can, stays on its side if the cutoff is rounded up.
      const [low, high] = [Math.min(roundedCutoff - tolerance, cutoff), Math.max(roundedCutoff, cutoff) + tolerance];
      return values.every((value) => value === null || value <= low || value > high);
    });
  let digits = MIN_DIGITS;
  while (digits < MAX_DIGITS && !isSufficient(digits)) digits++;
  return digits;
}

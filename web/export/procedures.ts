// What an analysis ran, as its results record it. The methods section reads these, and not the settings.

import type { Engine } from "../engine/engine.ts";
import { BEST_METHOD, getMethodInfo, parseGeneList, resolveOptions } from "../engine/methods.ts";
import type { Provenance } from "../engine/provenance.ts";
import {
  listMethodsAndPanels,
  type MethodResult,
  type Results,
  type StudyResults,
  type Validation,
} from "../engine/results.ts";
import { getSchemeInfo } from "../engine/schemes.ts";
import type { Settings } from "../engine/settings.ts";
import type { MethodInfo, OptionValue, SchemeKind } from "../engine/types.ts";
import type { Study } from "../import/setup/study.ts";
import { getShortGeneName } from "./rule-text.ts";
import { formatSchemeName } from "./validation-text.ts";

/** One method as it ran. */
export interface MethodRun {
  result: MethodResult;
  info: MethodInfo;
  /** The id of its selector: "list" for genes that were fixed in advance, or "none". */
  selector: string;
  /** The id of the selector that ranks its genes, also within a list. */
  ranker: string;
  /** Each option of the method and its selector, in the catalogue's order, with the defaults filled in. */
  options: Record<string, OptionValue | undefined>;
  /** The names of the genes that were fixed in advance, if any were. */
  geneList?: string[];
  /** For the method "best": the keys of the methods among which it selected, if they were recorded. */
  candidateKeys?: string[];
}

/** The provenance of any of a method's results; undefined in analyses of formats 1 and 2. */
export const findProvenance = ({ rule, validations }: MethodResult): Provenance | undefined =>
  [rule, ...Object.values(validations)].find((result) => result?.provenance)?.provenance;

/** Whether `results` are those of Monogene 0.1, which had other intervals and another criterion for tuning. */
export const isFirstRelease = ({ generator }: Results) => generator.startsWith("Monogene 0.1.");

/** Whether some samples of `study` were kept together. */
export const isGrouped = ({ grouping, samples }: Study) => grouping.groupCount < samples.length;

/**
 * Resolves the options with which `result` was computed.
 * @param storedSettings Read only for a result of format 1 or 2. It has no provenance, and was stored with these.
 */
export function resolveMethodRun(
  engine: Engine,
  { study, results }: StudyResults,
  result: MethodResult,
  storedSettings: Settings,
): MethodRun {
  const info = getMethodInfo(result.key);
  const recordedMethod = findProvenance(result)?.method;
  if (info === BEST_METHOD)
    return {
      result,
      info,
      selector: "none",
      ranker: "none",
      options: {},
      candidateKeys: recordedMethod?.candidateKeys,
    };
  const { genes, ...explicitOptions } = recordedMethod?.options ?? resolveOptions(engine, result.key, storedSettings);
  const usesWelch = results.preprocessing.preset === "paper" && info.fixedGeneCount > 0 && info.selector === "t";
  const defaultSelector = usesWelch ? "welch" : info.selector;
  const selector = String(explicitOptions.select ?? defaultSelector);
  const defaults = engine.core
    .getMethodOptions({ method: info.id, selector })
    .map(({ id, defaultValue }) => [id, id === "top" && "alpha" in explicitOptions ? undefined : defaultValue]);
  const listGeneNames = () =>
    Array.isArray(genes)
      ? genes.map((gene) => getShortGeneName(study.assembly.genes, gene))
      : (parseGeneList(result.key) ?? storedSettings.geneList);
  return {
    result,
    info,
    selector,
    ranker: selector === "list" ? defaultSelector : selector,
    options: { ...Object.fromEntries(defaults), ...explicitOptions },
    geneList: selector === "list" ? listGeneNames() : undefined,
  };
}

/** One validation scheme as it ran. */
export interface SchemeRun {
  kind: SchemeKind;
  /** Its name within a sentence: "10 × 10-fold cross-validation". */
  name: string;
  splitCount: number;
  /** For k-fold: the number of times that each sample was held out. */
  repeatCount: number;
  /** Those of the requested methods and of the panels. */
  validations: Validation[];
}

/** Lists the schemes by which any method or panel was validated, the main one first. */
export function listSchemeRuns({ study, results }: StudyResults): SchemeRun[] {
  const methods = listMethodsAndPanels(results);
  const kinds = [...results.schemes, ...methods.flatMap(({ validations }) => Object.keys(validations) as SchemeKind[])];
  return [...new Set(kinds)].flatMap((kind) => {
    const validations = methods.flatMap((method) => method.validations[kind] ?? []);
    if (validations.length === 0) return [];
    const [{ name, fits, predictions, provenance }] = validations;
    const { splitCount = fits.length, repeatCount = Math.round(predictions.sample.length / study.samples.length) } =
      provenance?.scheme ?? {};
    return [{ kind, name: formatSchemeName(name || getSchemeInfo(kind).name), splitCount, repeatCount, validations }];
  });
}

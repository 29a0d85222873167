// A method key is the method's id followed by any options: "svm", "knn:k=5", "dlda:select=wilcoxon:top=50".

import { formatExactPercent, joinList, quoteText } from "../common/text.ts";
import { findGeneRows, type Genes } from "../import/assemble/genes.ts";
import { InputError } from "../import/input-error.ts";
import type { Engine } from "./engine.ts";
import type { Settings } from "./settings.ts";
import { CATALOGUE, type MethodInfo, type MethodSpec, type OptionInfo, type OutcomeKind, type Usage } from "./types.ts";

export const BEST_METHOD = CATALOGUE.bestMethod;

/** The ids of the methods with this `usage` for `outcome`, in the registry's order. */
export const listMethodsByUsage = (usage: Usage, outcome: OutcomeKind = "classes") =>
  CATALOGUE.methods.flatMap((method) => (method.usage === usage && method.outcome === outcome ? [method.id] : []));
/** The catalogue's entry for the selector `id`, if there is one. */
export const findSelector = (id: unknown) => CATALOGUE.selectors.find((selector) => selector.id === id);

/** The options that can be set for all methods at once, as the first method that has each one defines it. */
export const SHARED_OPTIONS = ["alpha", "top", "k", "cost", "trees", "candidates", "pairs"].flatMap(
  (id) => CATALOGUE.methods.flatMap(({ options }) => options).find((option) => option.id === id) ?? [],
);

/** A phrase that lists the values which an option accepts. */
export const formatOptionHint = ({ isNumeric, keywords, isTunable }: OptionInfo) =>
  joinList([...(isNumeric ? ["A number"] : []), ...keywords.map(quoteText), ...(isTunable ? ["“tune”"] : [])], "or");

/** A number if `text` is one, and otherwise the trimmed text. */
export const parseOptionValue = (text: string) =>
  text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text.trim();

/** Splits a method key into its id and options. Throws an input error if an option has no value. */
export function parseMethod(key: string): { id: string; options: Record<string, string | number> } {
  const [id, ...pairs] = key.split(":");
  const options = pairs.map((pair) => {
    const [name, value] = pair.split("=");
    if (value === undefined) throw new InputError(`Write the options of “${key}” as name=value, such as svm:cost=10.`);
    return [name, parseOptionValue(value)];
  });
  return {
    id: id.toLowerCase(),
    options: { ...(parseGeneList(key) && { select: "list" }), ...Object.fromEntries(options) },
  };
}

/** The inverse of `parseMethod`. */
export const formatMethodKey = (id: string, options: Record<string, string | number>) =>
  [id, ...Object.entries(options).map(([name, value]) => `${name}=${value}`)].join(":");

/** The value of a key's `genes` option, such as "ESR1+ERBB2". Delimiters within `names` are percent-encoded. */
export const formatGenesOption = (names: string[]) =>
  names.map((name) => name.replace(/[%+:=,\\]/g, (character) => encodeURIComponent(character))).join("+");

/** The names in the `genes` option of `key`, if it has one. */
export const parseGeneList = (key: string) =>
  /:genes=([^:]*)/
    .exec(key)?.[1]
    .split("+")
    .map((name) => name.replace(/%(25|2B|3A|3D|2C|5C)/gi, decodeURIComponent));

/** The catalogue's entry for the method of `key`. An unknown id gets a placeholder, and is rejected by the core. */
export function getMethodInfo(key: string): MethodInfo {
  const [id] = key.toLowerCase().split(":");
  return (
    CATALOGUE.methods.find((method) => method.id === id) ??
    (id === BEST_METHOD.id ? BEST_METHOD : { ...BEST_METHOD, id, name: id, summary: "" })
  );
}

export const DEFAULT_CUTOFF_TARGET = CATALOGUE.methods[0].options.find(({ id }) => id === "target")?.defaultValue;

/** The first names of a long gene list, and the number of the others. */
const abbreviateGeneList = (names: string[]) =>
  names.length > 3 ? `${names.slice(0, 2).join(", ")} and ${names.length - 2} more` : names.join(", ");

/**
 * The 1-based number of the gene list of `key` among the distinct lists of `methodKeys`. Undefined if its abbreviation
 * already differs from those of the other lists.
 */
export function findGeneListNumber(key: string, methodKeys: string[]): number | undefined {
  const listsByText = new Map([...methodKeys, key].map(parseGeneList).map((names = []) => [String(names), names]));
  const lists = [...listsByText.values()].filter((names) => names.length > 0);
  const geneList = listsByText.get(String(parseGeneList(key))) ?? [];
  const isAmbiguous = lists.some(
    (names) => names !== geneList && abbreviateGeneList(names) === abbreviateGeneList(geneList),
  );
  return isAmbiguous ? lists.indexOf(geneList) + 1 : undefined;
}

/** The method's display name, followed by each option that was set. */
function formatMethodName({ key, options }: Pick<MethodSpec, "key" | "options">, listNumber?: number): string {
  const geneList = parseGeneList(key) ?? [];
  const details = Object.entries(options).flatMap(([name, value]) => {
    if (name === "genes") return `${listNumber ? `list ${listNumber}: ` : ""}${abbreviateGeneList(geneList)}`;
    if (value === "list" && geneList.length > 0) return [];
    if (name === "target") return [];
    if (name === "cut")
      return value === "sensitivity" || value === "specificity"
        ? `cut-off for ${formatExactPercent(Number(options.target ?? DEFAULT_CUTOFF_TARGET))} ${value}`
        : `${value} cut-off`;
    if (name === "select") return findSelector(value)?.name ?? value;
    return `${name} ${value === "tune" ? "tuned" : value}`;
  });
  return getMethodInfo(key).name + (details.length > 0 ? ` (${details.join(", ")})` : "");
}

/**
 * The shared options that apply to a method. A shared selector applies to many-gene methods; of the others, only
 * Welch's test and a gene list do. A gene list applies to every method.
 */
function selectSharedOptions(
  { core }: Engine,
  info: MethodInfo,
  methodOptions: Record<string, unknown>,
  sharedOptions: Settings["options"],
) {
  const { select, welch, ...otherOptions } = sharedOptions;
  const isManyGeneMethod = info.fixedGeneCount === 0 && info.selector !== "none";
  const fallback =
    isManyGeneMethod || select === "list" ? select : welch && info.selector === "t" ? "welch" : undefined;
  const selector = String(methodOptions.select ?? fallback ?? info.selector);
  if (!info.selectors.includes(selector)) return fallback ? { select: fallback } : {};
  const ids =
    Object.keys(otherOptions).length > 0
      ? core.getMethodOptions({ method: info.id, selector }).map(({ id }) => id)
      : [];
  // A shared "top" or "alpha" does not shorten a list, unless the method takes a few genes from any list.
  const choosesGenes =
    "top" in methodOptions || "alpha" in methodOptions || (selector === "list" && info.selector !== "none");
  const isApplicable = ([name]: [string, unknown]) =>
    ids.includes(name) && !(choosesGenes && (name === "top" || name === "alpha"));
  return {
    ...(fallback && { select: fallback }),
    ...Object.fromEntries(Object.entries(otherOptions).filter(isApplicable)),
  };
}

/** The options of `key`, with those from `settings` that apply and that it does not set itself. */
export function resolveOptions(engine: Engine, key: string, settings: Settings): MethodSpec["options"] {
  const { id, options } = parseMethod(key);
  if (id === BEST_METHOD.id) return options;
  return { ...selectSharedOptions(engine, getMethodInfo(key), options, settings.options), ...options };
}

/** The display name of the method `key` under `settings`. */
export const getMethodTitle = (engine: Engine, key: string, settings: Settings) =>
  formatMethodName({ key, options: resolveOptions(engine, key, settings) }, findGeneListNumber(key, settings.methods));

/** The spec of `key` without shared options or gene lists. */
export const createBasicSpec = (key: string): MethodSpec => ({ key, ...parseMethod(key), candidates: [] });

/** The spec that the core runs. Gene names become indices into `genes`; an unknown name throws an input error. */
export function createMethodSpec(engine: Engine, key: string, settings: Settings, genes: Genes): MethodSpec {
  const { id, options } = parseMethod(key);
  if (id === BEST_METHOD.id) {
    const { outcome } = settings.methods.map(getMethodInfo).find((info) => info !== BEST_METHOD) ?? BEST_METHOD;
    const [simplestKey] = listMethodsByUsage("verdict", outcome);
    const otherKeys = settings.methods.filter(
      (candidateKey) => getMethodInfo(candidateKey) !== BEST_METHOD && candidateKey !== simplestKey,
    );
    const getComplexity = (candidateKey: string) =>
      getMethodInfo(candidateKey).fixedGeneCount || (getMethodInfo(candidateKey).comparesPairs ? 2 : 3);
    const candidateKeys = [
      simplestKey,
      ...(otherKeys.length > 0 ? otherKeys : listMethodsByUsage("candidate", outcome)),
    ].sort((a, b) => getComplexity(a) - getComplexity(b));
    return {
      key,
      id,
      options,
      candidates: candidateKeys.map((candidateKey) => createMethodSpec(engine, candidateKey, settings, genes)),
    };
  }
  const spec: MethodSpec = { key, id, options: resolveOptions(engine, key, settings), candidates: [] };
  if (spec.options.select === "list") spec.options.genes = findGeneRows(genes, parseGeneList(key) ?? settings.geneList);
  return spec;
}

/** The primary method until the gene test selects one: the first one-gene rule among `methods`, or else the first. */
export const getDefaultPrimaryKey = (methods: string[]) =>
  methods.find((key) => getMethodInfo(key).fixedGeneCount === 1) ?? methods[0];

/** The index of the gene test's statistic by which a one-gene rule selects its gene; −1 for any other method. */
export function getStatisticIndex({ key, options }: MethodSpec): number {
  const { fixedGeneCount, selector } = getMethodInfo(key);
  const test = options.select === undefined || options.select === "list" ? selector : options.select;
  return fixedGeneCount === 1 ? (findSelector(test)?.statisticIndex ?? -1) : -1;
}

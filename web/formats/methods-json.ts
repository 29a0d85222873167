// The output of `monogene methods --json`.
import type { MethodInfo, OptionInfo, SelectorInfo } from "../engine/types.ts";
import type { MethodInfoJson, MethodsJson, OptionInfoJson, SelectorInfoJson } from "./json-types.ts";

const toOptionJson = (option: OptionInfo): OptionInfoJson => ({
  id: option.id,
  label: option.label,
  defaultValue: option.defaultValue,
  allowed: option.allowedValues,
  words: option.keywords,
  numeric: option.isNumeric,
  tunable: option.isTunable,
});

const toMethodJson = (method: MethodInfo): MethodInfoJson => ({
  id: method.id,
  name: method.name,
  summary: method.summary,
  citation: method.citation,
  outcome: method.outcome,
  usage: method.usage,
  fixedGenes: method.fixedGeneCount,
  manyClasses: method.supportsMulticlass,
  spreads: method.isParallelisable,
  bulky: method.hasLargeModel,
  selector: method.selector,
  selectors: method.selectors,
  options: method.options.map(toOptionJson),
});

const toSelectorJson = (selector: SelectorInfo): SelectorInfoJson => ({
  id: selector.id,
  name: selector.name,
  summary: selector.summary,
  ranks: selector.isRanker,
  tests: selector.isTest,
  manyClasses: selector.supportsMulticlass,
  isScreened: selector.isScreened,
  statistic: selector.statisticIndex,
  outcome: selector.outcome,
});

/** Converts the registry's `methods` and `selectors` to the output of `monogene methods --json`. */
export const toMethodsJson = (methods: MethodInfo[], selectors: SelectorInfo[]): MethodsJson => ({
  methods: methods.map(toMethodJson),
  selectors: selectors.map(toSelectorJson),
});

// The constant inputs of an analysis, which all of its tasks share.

import { InputError, ignoreInputError } from "../../import/input-error.ts";
import { checkOutcome } from "../../import/setup/check-outcome.ts";
import { CostModel } from "../cost-model.ts";
import { createDesign, getOutcomeKind } from "../design.ts";
import type { Engine, PreparedStudy } from "../engine.ts";
import { createMethodSpec, getMethodInfo, getMethodTitle } from "../methods.ts";
import { countSearchedGenes } from "../panels.ts";
import type { OmittedPart } from "../results.ts";
import { getSchemeInfo, listSchemeKinds, type PlannedScheme, planScheme, tryPlanScheme } from "../schemes.ts";
import { adaptSettings, type Settings } from "../settings.ts";
import type { MethodSpec, SchemeKind } from "../types.ts";

export interface AnalysisContext {
  engine: Engine;
  preparedStudy: PreparedStudy;
  settings: Settings;
  costModel: CostModel;
  /** The requested methods, without repeats and without those that are omitted. */
  methodKeys: string[];
  /** The slow parts that the analysis leaves out. */
  omittedParts: OmittedPart[];
  isOmitted(id: string): boolean;
  /** The number of label sets in a test with `permutationCount` permutations; a small study may have fewer. */
  countPermutations(permutationCount: number): number;
  /** The requested schemes. The first is the main one. */
  schemes: PlannedScheme[];
  /** The requested scheme on which the methods are compared, if any can serve. */
  comparisonScheme?: PlannedScheme;
  /** Any scheme, requested or not; undefined if the study is too small for it. */
  findScheme(kind: SchemeKind): PlannedScheme | undefined;
  /** The method with its options resolved; undefined if they are invalid. */
  findMethodSpec(methodKey: string): MethodSpec | undefined;
  getMethodName(methodKey: string): string;
}

/** Whether two methods search the same genes, so that one gene test covers both. */
export function hasSameGeneSearch({ findMethodSpec }: AnalysisContext, methodKey: string, otherKey: string): boolean {
  const [genes, otherGenes] = [methodKey, otherKey].map((key) => {
    const method = findMethodSpec(key);
    return method && String((method.candidates.at(0) ?? method).options.genes);
  });
  return genes !== undefined && genes === otherGenes;
}

/** Whether two method keys, such as "panel" and "panel:top=10", stand for the same panel in this study. */
export function isSamePanel({ findMethodSpec, preparedStudy }: AnalysisContext, methodKey: string, panelKey: string) {
  const [method, panel] = [methodKey, panelKey].map((key) => {
    const spec = findMethodSpec(key);
    if (!spec) return undefined;
    const defaultTop = spec.options.select === "list" && spec.id !== "panel" ? "all" : undefined;
    const { top = defaultTop ?? getMethodInfo(key).options.find(({ id }) => id === "top")?.defaultValue, ...options } =
      spec.options;
    const size = Math.min(
      top === "all" ? Number.POSITIVE_INFINITY : Number(top),
      countSearchedGenes(preparedStudy, spec),
    );
    return JSON.stringify([spec.id, size, Object.entries(options).sort()]);
  });
  return method !== undefined && method === panel;
}

function memoise<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const valuesByKey = new Map<Key, Value>();
  return (key) => {
    if (!valuesByKey.has(key)) valuesByKey.set(key, compute(key));
    return valuesByKey.get(key) as Value;
  };
}

/** Throws an input error if the study cannot be analysed, a scheme does not suit it, or a method key is malformed. */
export function createAnalysisContext(
  engine: Engine,
  preparedStudy: PreparedStudy,
  requestedSettings: Settings,
): AnalysisContext {
  const { study, summary } = preparedStudy;
  const settings = adaptSettings(getOutcomeKind(study), requestedSettings);
  checkOutcome(study);
  if (summary.mean === null) throw new InputError(`${study.assembly.name}: every value of these samples is missing.`);

  const schemes = listSchemeKinds(engine.core, study, settings).map((kind) =>
    planScheme(engine.core, kind, study, settings),
  );
  const getRank = ({ scheme }: PlannedScheme) => getSchemeInfo(scheme.kind).comparisonRank ?? -1;
  const [comparisonScheme] = schemes
    .filter((candidate) => getRank(candidate) >= 0 && candidate.splitCount > 1)
    .sort((a, b) => getRank(a) - getRank(b));
  const getMethodName = memoise((methodKey: string) => getMethodTitle(engine, methodKey, settings));
  // A malformed key throws here, before any task starts.
  for (const methodKey of settings.methods) getMethodName(methodKey);
  return {
    engine,
    preparedStudy,
    settings,
    costModel: new CostModel(preparedStudy),
    methodKeys: [...new Set(settings.methods)],
    omittedParts: [],
    isOmitted: () => false,
    countPermutations: memoise((permutationCount) =>
      engine.core.countPermutations({ design: createDesign(study), permutationCount }),
    ),
    schemes,
    comparisonScheme,
    findScheme: memoise(
      (kind) => schemes.find(({ scheme }) => scheme.kind === kind) ?? tryPlanScheme(engine.core, kind, study, settings),
    ),
    findMethodSpec: memoise((methodKey) => {
      try {
        return createMethodSpec(engine, methodKey, settings, study.assembly.genes);
      } catch (error) {
        return ignoreInputError(error);
      }
    }),
    getMethodName,
  };
}

/** Returns `context` without the parts in `omissions`. */
export function withOmissions(context: AnalysisContext, omittedParts: OmittedPart[]): AnalysisContext {
  const isOmitted = (id: string) => omittedParts.some((part) => part.id === id);
  return { ...context, omittedParts, isOmitted, methodKeys: context.methodKeys.filter((key) => !isOmitted(key)) };
}

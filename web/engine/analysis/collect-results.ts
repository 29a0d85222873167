// Derives `Results` from the tasks that have ended. Nothing here starts work or changes state.

import { version } from "../../../package.json";
import { findConfounders } from "../confounding.ts";
import { getDefaultPrimaryKey, getMethodInfo, getStatisticIndex } from "../methods.ts";
import type { MethodResult, PanelSet, PermutationTest, Results } from "../results.ts";
import { isTransformSet } from "../scales.ts";
import { type AnalysisContext, hasSameGeneSearch } from "./context.ts";
import { contrastTask, geneTestTask, type MethodInput, permutationTask, validationTask } from "./method-tasks.ts";
import { panelComparisonTask, panelValidationTask, preselectionTask } from "./panel-tasks.ts";
import { assessSignificance } from "./significance.ts";
import { addedValueTask, comparisonTask, dataCheckTask, geneCurveTask } from "./study-tasks.ts";
import type { Task, TaskGraph, TaskRecord } from "./task-graph.ts";

export type AnalysisGraph = TaskGraph<AnalysisContext>;

export const isOneGeneRule = (methodKey: string) => getMethodInfo(methodKey).fixedGeneCount === 1;

const getMethodKey = ({ input }: TaskRecord) => (input as Partial<MethodInput> | null)?.methodKey;

/** The error of the first of a method's tasks that failed. */
export const findMethodError = (graph: AnalysisGraph, methodKey: string) =>
  graph.records.find((record) => record.error !== undefined && getMethodKey(record) === methodKey)?.error;

/** The output of a task that an analysis requests at most once. */
const findOutput = <Input, Output>(graph: AnalysisGraph, task: Task<AnalysisContext, Input, Output>) =>
  graph.getRecords(task).at(0)?.output;

/** The one-gene rules that `test` covers and that rank genes by its most significant statistic, in the requested order. */
export function listPrimaryCandidates(context: AnalysisContext, test: PermutationTest): string[] {
  return context.methodKeys.filter((methodKey) => {
    const method = context.findMethodSpec(methodKey);
    return (
      method &&
      getStatisticIndex(method) === test.bestStatisticIndex &&
      hasSameGeneSearch(context, methodKey, getDefaultPrimaryKey(context.methodKeys))
    );
  });
}

/** The method that the verdict is about: the first candidate whose main validation has not failed, or else the default. */
export function selectPrimaryMethod(graph: AnalysisGraph): string {
  const test = findOutput(graph, geneTestTask)?.test;
  const hasFailed = (methodKey: string) =>
    graph
      .getRecords(validationTask)
      .some(({ input, error }) => input.methodKey === methodKey && input.isMain && error !== undefined);
  const candidates = test ? listPrimaryCandidates(graph.context, test) : [];
  return candidates.find((methodKey) => !hasFailed(methodKey)) ?? getDefaultPrimaryKey(graph.context.methodKeys);
}

/** The scheme that tests a primary method which is not a one-gene rule. */
export const getTestScheme = ({ findScheme, schemes }: AnalysisContext) => findScheme("kfold") ?? schemes[0];

function collectMethodResult(graph: AnalysisGraph, methodKey: string): MethodResult {
  const getOutputs = <Input extends MethodInput, Output>(task: Task<AnalysisContext, Input, Output>) =>
    graph
      .getRecords(task)
      .flatMap(({ input, output }) => (output && input.methodKey === methodKey ? [{ input, output }] : []));
  const validationRuns = getOutputs(validationTask);
  const permutationRuns = getOutputs(permutationTask);
  const mainOutput = validationRuns.find(({ input }) => input.isMain)?.output;
  return {
    key: methodKey,
    name: graph.context.getMethodName(methodKey),
    summary: getMethodInfo(methodKey).summary,
    isOneGene: isOneGeneRule(methodKey),
    seconds: [...validationRuns, ...permutationRuns, ...getOutputs(geneTestTask)].reduce(
      (sum, { output }) => sum + output.seconds,
      0,
    ),
    mainSeconds: mainOutput?.seconds,
    error: findMethodError(graph, methodKey),
    rule: mainOutput?.rule,
    validations: Object.fromEntries(
      validationRuns.flatMap(({ input: { scheme, sharedScheme }, output }) => [
        [scheme.scheme.kind, output.validation],
        ...(sharedScheme ? [[sharedScheme.scheme.kind, output.sharedValidation]] : []),
      ]),
    ),
    permutation: permutationRuns.find(({ input }) => input.scheme === graph.context.schemes[0])?.output.test,
  };
}

/** The test of the verdict: the gene test, or else the permutation test of the primary method's validation. */
function findVerdictTest(graph: AnalysisGraph, primaryKey: string): PermutationTest | undefined {
  if (isOneGeneRule(primaryKey)) return findOutput(graph, geneTestTask)?.test;
  return graph
    .getRecords(permutationTask)
    .find(({ input }) => input.methodKey === primaryKey && input.scheme === getTestScheme(graph.context))?.output?.test;
}

/** The panels, once the scheme on which they are compared has run. */
function collectPanels(graph: AnalysisGraph): PanelSet | undefined {
  const runs = graph.getRecords(panelValidationTask);
  const comparedRun = runs.find(({ input }) => input.isCompared);
  if (!comparedRun?.output) return undefined;
  const { panels, referenceIndex, preselectedIndex } = comparedRun.output;
  const classCount = graph.context.preparedStudy.study.labels.names.length;
  const sizes = panels.map(({ key, size, rule }, i) => {
    // With too few eligible genes, as when one is a lone reference, the largest panel has fewer than were requested.
    const geneCount = rule && classCount === 2 ? rule.geneCount : size;
    const outputs = runs.flatMap(({ input, output }) =>
      (output?.panels ?? []).flatMap((panel) =>
        panel.key === key ? [{ ...panel, kind: input.scheme.scheme.kind }] : [],
      ),
    );
    return {
      key,
      size: i > 0 && geneCount > panels[i - 1].size ? Math.min(size, geneCount) : size,
      name: graph.context.getMethodName(key),
      summary: getMethodInfo(key).summary,
      isOneGene: false,
      seconds: outputs.reduce((sum, { seconds }) => sum + seconds, 0),
      rule,
      validations: Object.fromEntries(outputs.map(({ kind, validation }) => [kind, validation])),
    };
  });
  return {
    scheme: comparedRun.input.scheme.scheme.kind,
    sizes,
    referenceKey: panels[referenceIndex].key,
    preselectedKey: panels[preselectedIndex].key,
    nested: findOutput(graph, preselectionTask) ?? undefined,
    comparison: findOutput(graph, panelComparisonTask),
  };
}

type StudyDescription = Pick<
  Results,
  | "generator"
  | "grouping"
  | "strata"
  | "findings"
  | "summary"
  | "preprocessing"
  | "isTransformSet"
  | "schemes"
  | "reportTime"
  | "duplicates"
  | "confounders"
>;

/** The part of the results that needs no task. */
export function describeAnalysedStudy({ engine, preparedStudy, settings, schemes }: AnalysisContext): StudyDescription {
  const { study, summary, preprocessing, replicates } = preparedStudy;
  const { groupIndices } = study.labels;
  return {
    generator: `Monogene ${version}`,
    grouping: study.grouping,
    strata: study.strata,
    findings: study.findings,
    summary,
    preprocessing,
    isTransformSet: isTransformSet(settings),
    schemes: schemes.map(({ scheme }) => scheme.kind),
    reportTime: settings.at,
    duplicates: replicates.flatMap(([first, ...otherSamples]) =>
      otherSamples.flatMap((otherSample): [number, number][] =>
        groupIndices[otherSample] === groupIndices[first] ? [] : [[first, otherSample]],
      ),
    ),
    confounders: findConfounders(engine, study),
  };
}

/** A snapshot of the results so far. Each task's output is the same object in every snapshot. */
export function collectResults(graph: AnalysisGraph, description: StudyDescription): Results {
  const { context } = graph;
  const primaryKey = selectPrimaryMethod(graph);
  const curves = graph.getRecords(geneCurveTask).flatMap(({ output }) => output ?? []);
  const results: Results = {
    ...description,
    primaryMethodKey: primaryKey,
    methods: context.methodKeys.map((methodKey) => collectMethodResult(graph, methodKey)),
    omittedParts: context.omittedParts.length > 0 ? context.omittedParts : undefined,
    test: findVerdictTest(graph, primaryKey),
    panels: collectPanels(graph),
    comparison: findOutput(graph, comparisonTask),
    addedValue: findOutput(graph, addedValueTask),
    markers: [],
    ...findOutput(graph, contrastTask),
    ...findOutput(graph, dataCheckTask),
    curves: curves.sort((a, b) => context.settings.curves.indexOf(a.key) - context.settings.curves.indexOf(b.key)),
    failures: graph.records.flatMap((record) => (getMethodKey(record) === undefined ? (record.error ?? []) : [])),
  };
  const addSignificance = <Method extends MethodResult>(method: Method) => ({
    ...method,
    significance: assessSignificance(context, results, method),
  });
  const { methods, panels } = results;
  return {
    ...results,
    methods: methods.map(addSignificance),
    panels: panels && { ...panels, sizes: panels.sizes.map(addSignificance) },
  };
}

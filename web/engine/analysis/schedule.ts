// Decides which tasks an analysis needs, what each waits for, and how urgent it is.

import { getDefaultPrimaryKey } from "../methods.ts";
import { PRIORITY } from "../priority.ts";
import type { PlannedScheme } from "../schemes.ts";
import {
  type AnalysisGraph,
  findMethodError,
  getTestScheme,
  isOneGeneRule,
  listPrimaryCandidates,
  selectPrimaryMethod,
} from "./collect-results.ts";
import { type AnalysisContext, isSamePanel } from "./context.ts";
import {
  countVerdictPermutations,
  findGradingScheme,
  findPanelTestScheme,
  findSharedScheme,
  isComparedPanel,
  isPairSearch,
  isVerdictRule,
  listPanels,
  planMethod,
} from "./method-plan.ts";
import { contrastTask, geneTestTask, type MethodInput, permutationTask, validationTask } from "./method-tasks.ts";
import { panelComparisonTask, panelValidationTask, preselectionTask } from "./panel-tasks.ts";
import { addedValueTask, comparisonTask, dataCheckTask, geneCurveTask } from "./study-tasks.ts";
import type { Task } from "./task-graph.ts";

/** What the gene test decided. */
interface VerdictBasis {
  primaryKey: string;
  /** Whether no gene was significant, so that a gain of more genes would be the only claim of signal. */
  isOnlySignalTest: boolean;
}

/** With fewer workers, a job that starts early delays one that is needed sooner. */
const hasSpareWorkers = ({ preparedStudy }: AnalysisContext) => preparedStudy.dataset.workerCount >= 4;

/** Requests a task, but starts no new work for a method that has already failed. */
async function requestMethodTask<Input extends MethodInput, Output>(
  graph: AnalysisGraph,
  task: Task<AnalysisContext, Input, Output>,
  input: Input,
  priority: number,
) {
  const hasFailed = findMethodError(graph, input.methodKey) !== undefined;
  const output = await (hasFailed ? graph.findRequest(task, input) : graph.request(task, input, priority));
  if (!output) graph.activities.cancelGroup(input.methodKey);
  return output;
}

function getValidationPriority(context: AnalysisContext, methodKey: string, scheme: PlannedScheme): number {
  const { methodKeys, schemes, comparisonScheme = scheme } = context;
  const isMain = scheme === schemes[0];
  if (methodKey === getDefaultPrimaryKey(methodKeys)) return isMain ? PRIORITY.primary : PRIORITY.oneGene;
  // It is the longest job, so it starts before the other comparators.
  if (isMain && findSharedScheme(context, methodKey)) return PRIORITY.long;
  if (isOneGeneRule(methodKey)) return isMain ? PRIORITY.oneGene : PRIORITY.secondary;
  return scheme === comparisonScheme ? PRIORITY.comparator : PRIORITY.secondary;
}

/** The compared panel that equals the method `methodKey`; undefined if the panels failed. */
const requestSamePanel = async (graph: AnalysisGraph, methodKey: string) =>
  (await requestPanels(graph))?.panels.find(({ key }) => isSamePanel(graph.context, methodKey, key));

/** The validation of a method under `scheme`; undefined if the method failed. */
async function requestValidation(graph: AnalysisGraph, methodKey: string, scheme: PlannedScheme, priority?: number) {
  const { context } = graph;
  const sharedScheme = findSharedScheme(context, methodKey);
  const isMain = scheme === context.schemes[0] || scheme === sharedScheme;
  const input = isMain
    ? { methodKey, scheme: context.schemes[0], isMain, sharedScheme }
    : {
        methodKey,
        scheme,
        isMain,
        panel: isComparedPanel(context, methodKey, scheme) ? await requestSamePanel(graph, methodKey) : undefined,
      };
  const resolvedPriority = priority ?? getValidationPriority(context, methodKey, input.scheme);
  // When these start depends on the number of workers, so an earlier failure must not decide whether they run.
  if (isOneGeneRule(methodKey) && context.schemes.includes(scheme))
    void graph.request(validationTask, input, resolvedPriority);
  const output = await requestMethodTask(graph, validationTask, input, resolvedPriority);
  return scheme === sharedScheme ? output?.sharedValidation : output?.validation;
}

function requestGrade(graph: AnalysisGraph, methodKey: string, priority: number) {
  const scheme = findGradingScheme(graph.context);
  return scheme && requestValidation(graph, methodKey, scheme, priority);
}

/** The bootstrap gives the stability of a method's genes. */
function requestBootstrap(graph: AnalysisGraph, methodKey: string, priority: number) {
  const { findScheme, settings } = graph.context;
  const isBootstrapped =
    settings.bootstraps > 0 && (isVerdictRule(methodKey) || settings.bootstrapped.includes(methodKey));
  const scheme = isBootstrapped && findScheme("bootstrap");
  return scheme && requestValidation(graph, methodKey, scheme, priority);
}

/**
 * A method's requested validations, and then its own permutation test and bootstrap.
 * @param verdict Resolves when the verdict is complete. Only the validations of one-gene rules may start earlier.
 */
async function scheduleMethod(graph: AnalysisGraph, methodKey: string, verdict: Promise<unknown>): Promise<void> {
  const { schemes } = graph.context;
  if (!isOneGeneRule(methodKey) || !hasSpareWorkers(graph.context)) await verdict;
  const [mainScheme, ...otherSchemes] = schemes;
  const mainValidation = requestValidation(graph, methodKey, mainScheme);
  // A pair search can take minutes, and must not occupy every worker at once.
  if (isPairSearch(methodKey)) await mainValidation;
  const otherValidations = Promise.all(otherSchemes.map((scheme) => requestValidation(graph, methodKey, scheme)));
  if (await mainValidation) {
    await verdict;
    const priority = isVerdictRule(methodKey) ? PRIORITY.detail : PRIORITY.requested;
    const { permutationCount, isGraded, isBootstrapped } = planMethod(graph.context, methodKey);
    await Promise.all([
      permutationCount > 0 &&
        requestMethodTask(graph, permutationTask, { methodKey, scheme: mainScheme, permutationCount }, priority),
      isGraded && requestGrade(graph, methodKey, priority),
      isBootstrapped && requestBootstrap(graph, methodKey, priority),
    ]);
  }
  await otherValidations;
}

/** Validates the panels under the scheme that compares them, if the analysis has any. */
function requestPanels(graph: AnalysisGraph) {
  const plan = listPanels(graph.context);
  return plan && graph.request(panelValidationTask, { ...plan, isCompared: true }, PRIORITY.verdict);
}

/** The panels' other validations, and the nested validation of the preselected size. */
async function schedulePanelDetails(graph: AnalysisGraph): Promise<void> {
  const output = await requestPanels(graph);
  if (!output) return;
  const { schemes } = graph.context;
  const comparedScheme = findPanelTestScheme(graph.context) ?? schemes[0];
  const panels = output.panels.map(({ key, size }) => ({ key, size }));
  const candidates = panels.slice(0, output.referenceIndex + 1);
  await Promise.all([
    ...schemes
      .filter((scheme) => scheme !== comparedScheme)
      .map((scheme) => graph.request(panelValidationTask, { panels, scheme, isCompared: false }, PRIORITY.comparator)),
    candidates.length > 1 &&
      !graph.context.isOmitted("panel-size") &&
      graph.request(preselectionTask, { panels: candidates, scheme: comparedScheme }, PRIORITY.secondary),
  ]);
}

/** Tests the reference panel against the primary one-gene rule. */
async function schedulePanelComparison(graph: AnalysisGraph, { primaryKey, isOnlySignalTest }: VerdictBasis) {
  const scheme = findPanelTestScheme(graph.context);
  const output = await requestPanels(graph);
  if (!scheme || !output || output.referenceIndex === 0) return;
  const primary = await requestValidation(graph, primaryKey, scheme, PRIORITY.oneGene);
  if (!primary) return;
  const { key, validation } = output.panels[output.referenceIndex];
  await graph.request(
    panelComparisonTask,
    {
      scheme,
      primary: { key: primaryKey, predictions: primary.predictions },
      panel: { key, predictions: validation.predictions },
      isOnlySignalTest,
    },
    PRIORITY.primary,
  );
}

/** Compares the primary one-gene rule with every other method that uses more than one gene. */
async function scheduleComparison(graph: AnalysisGraph, { primaryKey, isOnlySignalTest }: VerdictBasis): Promise<void> {
  const { comparisonScheme: scheme, methodKeys, schemes } = graph.context;
  if (!scheme) return;
  const output = await requestPanels(graph);
  const isReferencePanel = (methodKey: string) =>
    output && isSamePanel(graph.context, methodKey, output.panels[output.referenceIndex].key);
  const comparatorKeys = methodKeys.filter((methodKey) => !isOneGeneRule(methodKey) && !isReferencePanel(methodKey));
  const [primary, ...validations] = await Promise.all(
    [primaryKey, ...comparatorKeys].map(async (methodKey) => {
      if (isPairSearch(methodKey)) await requestValidation(graph, methodKey, schemes[0]);
      return requestValidation(graph, methodKey, scheme);
    }),
  );
  const comparators = validations.flatMap((validation, i) =>
    validation && validation.geneUsage.meanGeneCount > 1
      ? [{ key: comparatorKeys[i], predictions: validation.predictions }]
      : [],
  );
  if (!primary || comparators.length === 0) return;
  await graph.request(
    comparisonTask,
    { scheme, primary: { key: primaryKey, predictions: primary.predictions }, comparators, isOnlySignalTest },
    PRIORITY.primary,
  );
}

/** Tests the best gene, and resolves once that has selected the primary one-gene rule. */
async function requestPrimaryRule(graph: AnalysisGraph, firstKey: string) {
  const { context } = graph;
  const geneTest =
    context.settings.permutations > 0
      ? await graph.request(geneTestTask, { methodKey: firstKey }, PRIORITY.verdict)
      : undefined;
  const test = geneTest?.test;
  for (const methodKey of test ? listPrimaryCandidates(context, test) : []) {
    const mainValidation = requestValidation(graph, methodKey, context.schemes[0]);
    void requestGrade(graph, methodKey, PRIORITY.oneGene);
    if (await mainValidation) break;
  }
  return { test, primaryKey: selectPrimaryMethod(graph) };
}

/** What the primary rule's gene adds to the covariates, and what the best gene given them does. */
async function scheduleAddedValue(graph: AnalysisGraph): Promise<void> {
  const { methodKeys, schemes } = graph.context;
  const searchMethodKey = getDefaultPrimaryKey(methodKeys);
  const primaryKey = isOneGeneRule(searchMethodKey) && (await requestPrimaryRule(graph, searchMethodKey)).primaryKey;
  if (primaryKey) await requestValidation(graph, primaryKey, schemes[0]);
  const genes = graph.getRecords(validationTask).find(({ input }) => input.methodKey === primaryKey && input.isMain)
    ?.output?.rule?.genes;
  await graph.request(
    addedValueTask,
    { searchMethodKey, ruleGene: genes?.length === 1 ? genes[0] : undefined },
    PRIORITY.long,
  );
}

/** The grade and the permutation test of a primary method that is not a one-gene rule. */
async function scheduleValidationTest(graph: AnalysisGraph, methodKey: string): Promise<void> {
  const permutationCount = countVerdictPermutations(graph.context.settings, methodKey);
  await Promise.all([
    requestGrade(graph, methodKey, PRIORITY.oneGene),
    requestBootstrap(graph, methodKey, PRIORITY.detail),
    permutationCount > 0 &&
      requestMethodTask(
        graph,
        permutationTask,
        { methodKey, scheme: getTestScheme(graph.context), permutationCount },
        PRIORITY.secondary,
      ),
  ]);
}

/** The gene test, which selects the primary one-gene rule, and then all that the verdict says about that rule. */
async function scheduleVerdict(graph: AnalysisGraph, firstKey: string): Promise<VerdictBasis> {
  const { context } = graph;
  // The panels do not depend on the gene test, and are the longest job that the verdict needs.
  if (context.preparedStudy.dataset.workerCount > 1) void requestPanels(graph);
  // The first result needs a second, short job, which must not wait for a worker.
  if (!hasSpareWorkers(context)) await requestValidation(graph, firstKey, context.schemes[0]);
  const primaryRule = requestPrimaryRule(graph, firstKey);
  // It gives the verdict's cautions.
  const dataCheck = graph.request(dataCheckTask, null, PRIORITY.verdict);
  const { test, primaryKey } = await primaryRule;
  const basis = { primaryKey, isOnlySignalTest: test !== undefined && test.signal !== "real" };
  const needsContrasts = context.preparedStudy.study.labels.names.length > 2 && test?.signal === "real";
  await Promise.all([
    dataCheck,
    requestValidation(graph, primaryKey, context.schemes[0]),
    requestGrade(graph, primaryKey, PRIORITY.oneGene),
    schedulePanelComparison(graph, basis),
    needsContrasts && requestMethodTask(graph, contrastTask, { methodKey: primaryKey }, PRIORITY.verdict),
  ]);
  return basis;
}

/** Everything that follows the verdict and belongs to no requested method. */
async function scheduleDetails(graph: AnalysisGraph, verdict: Promise<VerdictBasis | undefined>): Promise<void> {
  const basis = await verdict;
  await Promise.all([
    schedulePanelDetails(graph),
    basis && scheduleComparison(graph, basis),
    basis && requestBootstrap(graph, basis.primaryKey, PRIORITY.detail),
    ...graph.context.settings.curves.map((curveMethodKey) =>
      graph.request(geneCurveTask, { curveMethodKey }, PRIORITY.detail),
    ),
  ]);
}

/**
 * Requests every task of the analysis, and resolves when all have ended.
 * @param onVerdict Called when the verdict on a one-gene rule is complete, before the remaining tasks are requested.
 */
export async function scheduleAnalysis(graph: AnalysisGraph, onVerdict: () => void): Promise<void> {
  const { methodKeys, preparedStudy, schemes } = graph.context;
  const firstKey = getDefaultPrimaryKey(methodKeys);
  // An idle worker starts a task at once, so the first result is requested first.
  void requestValidation(graph, firstKey, schemes[0]);
  const verdict = isOneGeneRule(firstKey)
    ? scheduleVerdict(graph, firstKey).finally(onVerdict)
    : Promise.resolve(undefined);
  await Promise.all([
    ...methodKeys.map((methodKey) => scheduleMethod(graph, methodKey, verdict)),
    !isOneGeneRule(firstKey) && scheduleValidationTest(graph, firstKey),
    scheduleDetails(graph, verdict),
    preparedStudy.study.covariates.length > 0 && scheduleAddedValue(graph),
    verdict.then(() => graph.request(dataCheckTask, null, PRIORITY.comparator)),
  ]);
}

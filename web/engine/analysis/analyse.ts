import { runInTimeSlice } from "../../common/time-slices.ts";
import { InputError } from "../../import/input-error.ts";
import { type Activity, ActivityTracker } from "../activity.ts";
import { getStudyShape } from "../design.ts";
import type { Engine, PreparedStudy } from "../engine.ts";
import { createMethodSpec } from "../methods.ts";
import { getOutcome } from "../outcomes.ts";
import { rankGenes } from "../ranking.ts";
import type { Results } from "../results.ts";
import type { Settings } from "../settings.ts";
import { collectResults, describeAnalysedStudy } from "./collect-results.ts";
import { checkCutoffTargets } from "./cutoff-target.ts";
import { planAnalysis } from "./omissions.ts";
import { scheduleAnalysis } from "./schedule.ts";
import { TaskGraph } from "./task-graph.ts";
import { checkTimeLimit } from "./time-limit.ts";
import { formatWorkKey } from "./work-key.ts";
import { listWork } from "./work-plan.ts";

export interface Progress {
  /** An immutable snapshot, which is a new object only when a task has ended. */
  results: Results;
  /** Whether everything that the verdict rests on has ended. */
  isVerdictComplete: boolean;
  /** The tasks that are waiting or running, the running ones first. */
  activities: Activity[];
  /** Of the whole analysis, from 0 to 1. */
  fraction: number;
  /** An estimate for the whole analysis: from the study's shape at first, and then from the measured rates. */
  secondsLeft: number;
}

/** Progress is also reported at this interval, so that the estimate stays current during a long step. */
const REPORT_INTERVAL_MS = 1000;

export interface AnalysisOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Throws an input error, with the allowed range, if an option of one of `methodKeys` is invalid for the study. */
export function checkMethods(
  engine: Engine,
  { study, preprocessing }: Pick<PreparedStudy, "study" | "preprocessing">,
  settings: Settings,
  methodKeys = settings.methods,
): void {
  for (const methodKey of methodKeys) {
    const method = createMethodSpec(engine, methodKey, settings, study.assembly.genes);
    engine.core.checkMethod({ method, preprocessing, ...getStudyShape(study) });
  }
}

/** Throws an input error if `settings` hold a gene list that a shared selector would override. */
export function checkGeneList({ geneList, options: { select }, methods }: Settings): void {
  if (geneList.length > 0 && select && select !== "list" && !methods.some((key) => key.includes("select=list")))
    throw new InputError(`--gene-list is a selector itself, so it cannot be combined with --select ${select}.`);
}

/** Throws an input error if the floor, ceiling or filters of `settings` leave no gene that a method could use. */
async function checkRemainingGenes(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  signal?: AbortSignal,
) {
  const selector = getOutcome(preparedStudy.study).defaultSelector;
  const { order } = await rankGenes(engine, preparedStudy, { ...settings, permutations: 0 }, selector, { signal });
  if (order.length === 0)
    throw new InputError("No gene is left that varies among the samples. Relax the floor, the ceiling or the filters.");
}

const hasGeneFilter = ({ floor, ceiling, minFold, maxMissing }: Settings) =>
  floor !== undefined || ceiling !== undefined || minFold > 1 || maxMissing < 1;

/**
 * Runs everything that `settings` request on a prepared study, the one-gene rules first.
 * A method that fails carries its error in the results. The promise rejects only if the study, a scheme or the
 * syntax of a method key is invalid, the request exceeds the time limit, or `signal` aborts.
 */
export async function analyse(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  { signal, onProgress }: AnalysisOptions = {},
): Promise<Results> {
  const context = await runInTimeSlice(() => planAnalysis(engine, preparedStudy, settings));
  const work = await runInTimeSlice(() => listWork(context));
  checkTimeLimit(context, work);
  // A target that only one method has fails that method alone.
  if (settings.options.cut) checkCutoffTargets(context);
  if (hasGeneFilter(settings)) await checkRemainingGenes(engine, preparedStudy, settings, signal);
  const description = describeAnalysedStudy(context);
  let snapshot: { recordCount: number; results: Results } | undefined;
  const getResults = (): Results => {
    if (snapshot?.recordCount !== graph.records.length)
      snapshot = { recordCount: graph.records.length, results: collectResults(graph, description) };
    return snapshot.results;
  };
  let isVerdictComplete = false;
  const reportProgress = () => {
    if (signal?.aborted) return;
    onProgress?.({
      results: getResults(),
      isVerdictComplete,
      activities: activities.current,
      ...activities.estimateProgress(),
    });
  };
  const plannedWork = work.map((item) => ({
    key: formatWorkKey(item.kind, item),
    // A search on permuted labels shares no code with its method's validations.
    group: item.scheme ? item.methodKey : item.kind,
    seconds: item.seconds,
  }));
  const activities: ActivityTracker = new ActivityTracker(
    plannedWork,
    preparedStudy.dataset.workerCount,
    signal,
    reportProgress,
  );
  const graph = new TaskGraph(context, activities);

  const completion = scheduleAnalysis(graph, () => {
    isVerdictComplete = true;
    reportProgress();
  });
  reportProgress();
  const interval = onProgress && setInterval(reportProgress, REPORT_INTERVAL_MS);
  await completion.finally(() => clearInterval(interval));
  signal?.throwIfAborted();
  return getResults();
}

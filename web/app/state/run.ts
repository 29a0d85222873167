// The analysis of one study with one set of settings. A change to either creates a new `Run`, so no result is stale.

import { computed, signal } from "@preact/signals";
import { formatExactPercent } from "../../common/text.ts";
import { yieldToEventLoop } from "../../common/time-slices.ts";
import { analyse, type Progress } from "../../engine/analysis/analyse.ts";
import { CutoffTargetError } from "../../engine/analysis/cutoff-target.ts";
import { TimeLimitError } from "../../engine/analysis/time-limit.ts";
import type { Engine, PreparedStudy } from "../../engine/engine.ts";
import type { Results, StudyResults } from "../../engine/results.ts";
import type { Settings } from "../../engine/settings.ts";
import { getErrorMessage, isRefusal } from "../../import/input-error.ts";
import { checkOutcome } from "../../import/setup/check-outcome.ts";
import type { Study } from "../../import/setup/study.ts";

/** The minimum interval between updates of the signals while results arrive. */
const REDRAW_INTERVAL_MS = 350;

const MAX_SAMPLES_IN_ONE_TASK = 300;

interface Interruption {
  message: string;
  kind: "cancelled" | "failed" | "refused";
  /** For a refusal: the changes of the settings that avoid it, with the estimated `seconds` if time is the cause. */
  reductions?: { label: string; changes: Partial<Settings>; seconds?: number }[];
}

function listReductions(error: unknown, { options }: Settings): Interruption["reductions"] {
  if (error instanceof TimeLimitError) return error.reductions;
  if (!(error instanceof CutoffTargetError)) return undefined;
  const target = error.maxTarget;
  return [{ label: `lower the target to ${formatExactPercent(target)}`, changes: { options: { ...options, target } } }];
}

/** Starts on construction, and publishes its progress as signals. With `storedResults`, it only preprocesses. */
export class Run {
  readonly preparedStudy = signal<PreparedStudy | undefined>(undefined);
  /** The results so far, which may be partial. */
  readonly studyResults = signal<StudyResults | undefined>(undefined);
  /** Undefined once the run has ended. */
  readonly progress = signal<Pick<Progress, "activities" | "fraction" | "secondsLeft"> | undefined>({
    activities: [],
    fraction: 0,
    secondsLeft: 0,
  });
  /** Why the results are absent or partial. The kind "refused" is an input error, which a restart would repeat. */
  readonly interruption = signal<Interruption | undefined>(undefined);
  /** Changes only when the run ends, unlike `progress`, so that screens are not redrawn at every step. */
  private readonly hasEnded = computed(() => !this.progress.value);
  private readonly abortController = new AbortController();

  constructor(
    engine: Engine,
    readonly study: Study,
    readonly settings: Settings,
    readonly storedResults?: Results,
  ) {
    void this.start(engine);
  }

  /** The results once the run has ended without interruption; otherwise undefined. */
  get finishedResults(): StudyResults | undefined {
    return !this.hasEnded.value || this.interruption.value ? undefined : this.studyResults.value;
  }

  /** Aborts the run, and keeps its partial results. Does nothing once it has ended. */
  cancel(): void {
    if (!this.progress.peek()) return;
    this.abortController.abort();
    this.interruption.value = { message: "The analysis was cancelled before it finished.", kind: "cancelled" };
    this.progress.value = undefined;
  }

  private async start(engine: Engine): Promise<void> {
    const { study, settings, storedResults } = this;
    const { signal } = this.abortController;
    let latestProgress: Progress | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let lastPublishTime = Number.NEGATIVE_INFINITY;
    const publishProgress = () => {
      timer = undefined;
      if (signal.aborted || !latestProgress) return;
      // The first result is drawn without delay.
      if (latestProgress.results.methods.some(({ rule }) => rule)) lastPublishTime = performance.now();
      this.progress.value = latestProgress;
      if (latestProgress.results !== this.studyResults.peek()?.results)
        this.studyResults.value = { study: this.preparedStudy.peek()?.study ?? study, results: latestProgress.results };
    };
    const onProgress = (progress: Progress) => {
      const hasNewVerdict = progress.isVerdictComplete && !latestProgress?.isVerdictComplete;
      latestProgress = progress;
      if (hasNewVerdict) {
        clearTimeout(timer);
        return publishProgress();
      }
      timer ??= setTimeout(publishProgress, Math.max(lastPublishTime + REDRAW_INTERVAL_MS - performance.now(), 0));
    };
    try {
      const preparedStudy = await engine.prepare(study, settings, { signal });
      // Grouping the samples, drawing the study and planning its analysis each take long with many samples.
      const isLarge = study.samples.length > MAX_SAMPLES_IN_ONE_TASK;
      if (isLarge) await yieldToEventLoop();
      signal.throwIfAborted();
      this.preparedStudy.value = preparedStudy;
      if (isLarge) await yieldToEventLoop();
      signal.throwIfAborted();
      checkOutcome(study);
      checkOutcome(preparedStudy.study);
      const results = storedResults ?? (await analyse(engine, preparedStudy, settings, { signal, onProgress }));
      signal.throwIfAborted();
      this.studyResults.value = { study: preparedStudy.study, results };
    } catch (error) {
      if (!signal.aborted)
        this.interruption.value = {
          message: getErrorMessage(error),
          kind: isRefusal(error) ? "refused" : "failed",
          reductions: listReductions(error, settings),
        };
    } finally {
      clearTimeout(timer);
      this.progress.value = undefined;
    }
  }
}

// Tracks the tasks of an analysis, and estimates the time that the whole analysis still needs.

import type { JobState, TaskOptions } from "./pool.ts";

/** A task of an analysis that is queued or running. */
export interface Activity {
  label: string;
  fraction: number;
}

/** Work that the analysis is expected to request. */
export interface PlannedWork {
  key: string;
  /** Work of one group, such as one method, tends to deviate from its estimate by the same factor. */
  group: string;
  /** The estimate on one worker. */
  seconds: number;
}

/** Until a task has had this much time in the workers, its start-up makes its rate unrepresentative. */
const WARM_UP_SECONDS = 0.5;
/** The weight of a prior speed factor, in seconds of measured work. */
const PRIOR_SECONDS = 0.5;
const SMOOTHING_SECONDS = 1;

/** A deviation from the estimates is partly the machine's speed, which applies to other groups too, and partly not. */
const SHARED_SPEED_EXPONENT = 0.75;

/** The measurements of one task. Its time is summed over the workers that run its jobs. */
class TaskTimer {
  fraction = 0;
  isEnded = false;
  /** Those that are queued or running. */
  jobCount = 0;
  private runningJobCount = 0;
  private recordedSeconds = 0;
  private recordTime = 0;
  private secondsAtLastReport = 0;

  constructor(
    readonly label: string,
    readonly work: PlannedWork | undefined,
    private readonly getTime: () => number,
  ) {}

  get isRunning(): boolean {
    return this.runningJobCount > 0;
  }

  get spentSeconds(): number {
    return this.recordedSeconds + this.runningJobCount * (this.getTime() - this.recordTime);
  }

  recordJobState(state: JobState): void {
    [this.recordedSeconds, this.recordTime] = [this.spentSeconds, this.getTime()];
    this.jobCount += { queued: 1, started: 0, ended: -1 }[state];
    this.runningJobCount += { queued: 0, started: 1, ended: -1 }[state];
  }

  recordFraction(fraction: number): void {
    [this.fraction, this.secondsAtLastReport] = [fraction, this.spentSeconds];
  }

  /** The task's total time at its rate so far; undefined if that is not known yet. */
  extrapolateSeconds(): number | undefined {
    if (this.isEnded) return this.spentSeconds;
    const isRateKnown = this.fraction > 0 && this.secondsAtLastReport > WARM_UP_SECONDS;
    return isRateKnown ? this.secondsAtLastReport / this.fraction : undefined;
  }
}

/** Calls `onChange` whenever the progress changes. Its estimates are only shown; no decision depends on them. */
export class ActivityTracker {
  private readonly timers: TaskTimer[] = [];
  private readonly unrequestedWork: Map<string, PlannedWork>;
  private lastEstimate?: { time: number; seconds: number };

  /**
   * @param plannedWork All the work that is expected, whether or not it has been requested yet.
   * @param getTime The clock, in seconds.
   */
  constructor(
    plannedWork: PlannedWork[],
    private readonly workerCount: number,
    private readonly signal: AbortSignal | undefined,
    private readonly onChange: () => void,
    private readonly getTime = () => performance.now() / 1000,
  ) {
    this.unrequestedWork = new Map(plannedWork.map((work) => [work.key, work]));
  }

  /** The unfinished tasks, the running ones first. */
  get current(): Activity[] {
    return this.timers
      .filter(({ isEnded }) => !isEnded)
      .sort((a, b) => Number(b.isRunning) - Number(a.isRunning))
      .map(({ label, fraction }) => ({ label, fraction }));
  }

  /** The time that all remaining work needs, and the fraction of the work that is done. */
  estimateProgress(): { fraction: number; secondsLeft: number } {
    const overallFactor = this.computeSpeedFactor(this.timers, 1) ** SHARED_SPEED_EXPONENT;
    const scaleEstimate = ({ group, seconds }: PlannedWork) =>
      seconds *
      this.computeSpeedFactor(
        this.timers.filter(({ work }) => work?.group === group),
        overallFactor,
      );
    let [spentSeconds, remainingSeconds, longestSeconds] = [0, 0, 0];
    for (const work of this.unrequestedWork.values()) remainingSeconds += scaleEstimate(work);
    for (const timer of this.timers) {
      spentSeconds += timer.spentSeconds;
      if (timer.isEnded) continue;
      const totalSeconds = timer.extrapolateSeconds() ?? (timer.work ? scaleEstimate(timer.work) : 0);
      // A task that has outlasted its estimate is assumed to need a part of its time again.
      const seconds = Math.max(totalSeconds - timer.spentSeconds, (timer.spentSeconds * (1 - timer.fraction)) / 2);
      remainingSeconds += seconds;
      longestSeconds = Math.max(longestSeconds, seconds / Math.max(timer.jobCount, 1));
    }
    return {
      fraction: spentSeconds / (spentSeconds + remainingSeconds) || 0,
      secondsLeft: this.smoothEstimate(Math.max(remainingSeconds / this.workerCount, longestSeconds)),
    };
  }

  /** Forgets the unrequested work of `group`, as when its method has failed. */
  cancelGroup(group: string): void {
    for (const work of this.unrequestedWork.values()) if (work.group === group) this.unrequestedWork.delete(work.key);
  }

  /** Runs `runTask` with options that report its progress under `label`. `workKey` identifies its planned work. */
  async track<T>(
    { label, workKey = "", priority }: { label: string; workKey?: string; priority: number },
    runTask: (taskOptions: TaskOptions) => Promise<T>,
  ): Promise<T> {
    const timer = new TaskTimer(label, this.unrequestedWork.get(workKey), this.getTime);
    this.unrequestedWork.delete(workKey);
    this.timers.push(timer);
    const onProgress = (fraction: number) => {
      timer.recordFraction(fraction);
      this.onChange();
    };
    try {
      return await runTask({
        priority,
        signal: this.signal,
        onProgress,
        onJobState: (state) => timer.recordJobState(state),
      });
    } finally {
      timer.isEnded = true;
      this.onChange();
    }
  }

  /** An exponential moving average of the logarithm of `seconds`, so that one unrepresentative report is not shown. */
  private smoothEstimate(seconds: number): number {
    const time = this.getTime();
    const previous = this.lastEstimate;
    const weight = previous?.seconds && seconds > 0 ? Math.exp((previous.time - time) / SMOOTHING_SECONDS) : 0;
    this.lastEstimate = { time, seconds: seconds ** (1 - weight) * (previous?.seconds ?? 1) ** weight };
    return this.lastEstimate.seconds;
  }

  /** The ratio of measured to estimated time over `timers`, which is `priorFactor` while little has been measured. */
  private computeSpeedFactor(timers: TaskTimer[], priorFactor: number): number {
    let [weightedLogSum, totalWeight] = [PRIOR_SECONDS * Math.log(priorFactor), PRIOR_SECONDS];
    for (const timer of timers) {
      const totalSeconds = timer.extrapolateSeconds();
      // A cached result takes no time, and a short task is mostly overhead.
      if (!timer.work || !totalSeconds || timer.work.seconds < WARM_UP_SECONDS / 5) continue;
      weightedLogSum += timer.spentSeconds * Math.log(totalSeconds / timer.work.seconds);
      totalWeight += timer.spentSeconds;
    }
    return Math.exp(weightedLogSum / totalWeight);
  }
}

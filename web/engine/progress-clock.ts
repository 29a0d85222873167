/**
 * Converts a job's fraction of steps into its fraction of time. The core weights the phases of a job equally, although
 * one of them may take nearly all of the time, so the remaining steps are extrapolated at the recent rate.
 */
export class ProgressClock {
  private readonly reports: { time: number; fraction: number }[] = [];

  constructor(private readonly startTime: number) {}

  /** Records that `fraction` of the steps are done at `time`. Undefined until two reports give a rate. */
  convertFraction(fraction: number, time: number): number | undefined {
    const elapsedTime = time - this.startTime;
    const anchor =
      this.reports.findLast((report) => report.time - this.startTime <= elapsedTime / 2) ?? this.reports.at(0);
    this.reports.push({ time, fraction });
    if (!anchor || fraction <= anchor.fraction) return undefined;
    const remainingTime = ((1 - fraction) * (time - anchor.time)) / (fraction - anchor.fraction);
    return elapsedTime / (elapsedTime + remainingTime) || 0;
  }
}

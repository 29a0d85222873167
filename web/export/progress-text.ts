import type { Progress } from "../engine/analysis/analyse.ts";
import { formatRoughDuration } from "./numbers.ts";

/** A shorter remaining time is not worth showing. */
const MIN_SHOWN_SECONDS = 3;

/** Names the running task, with the time that the whole analysis still needs; undefined if no task is unfinished. */
export const describeProgress = ({
  activities: [activity],
  secondsLeft,
}: Pick<Progress, "activities" | "secondsLeft">) =>
  activity &&
  `${activity.label}${secondsLeft < MIN_SHOWN_SECONDS ? "" : `; about ${formatRoughDuration(secondsLeft)} left in all`}`;

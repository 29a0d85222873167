import { computeLearningCurves } from "../../engine/learning-curves.ts";
import { PRIORITY } from "../../engine/priority.ts";
import type { StudyResults } from "../../engine/results.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { DEFAULT_MARGIN, describeCohortSize } from "../../export/planning.ts";
import { LearningCurves } from "../../views/sections/planning.tsx";
import { Slider } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController, useRun } from "../state/controller.ts";

/** Sample size planning: the learning curves, and the cohort size for a chosen confidence interval width. */
export function Planning({ studyResults }: { studyResults: StudyResults }) {
  const { engine, workspace } = useController();
  const { preparedStudy, finishedResults, interruption } = useRun();
  const [margin, setMargin] = useRetainedState("planned margin", DEFAULT_MARGIN);
  const { value, error } = useAsync(
    (signal) =>
      preparedStudy &&
      finishedResults &&
      computeLearningCurves(engine, preparedStudy, workspace.state.study.settings, finishedResults.results, {
        signal,
        priority: PRIORITY.detail,
      }).then((learningCurves) => ({ learningCurves })),
    [preparedStudy, finishedResults],
  );
  const placeholderText = value
    ? "This study is too small, or its method too slow, for a learning curve."
    : interruption
      ? "The analysis has to finish first."
      : "Computing the learning curve…";
  return (
    <div class="columns">
      {value?.learningCurves ? (
        <LearningCurves learningCurves={value.learningCurves} study={studyResults.study} />
      ) : (
        <p class={value ? "muted" : "placeholder"}>{error ?? placeholderText}</p>
      )}
      <div class="stack">
        <h3>A validation cohort</h3>
        <Slider
          label="Precision (95% CI)"
          value={margin}
          range={[0.01, 0.2, 0.01]}
          text={getOutcomeText(studyResults.study).metric.formatMargin(margin)}
          onInput={setMargin}
        />
        <p>{describeCohortSize(engine, studyResults, margin)}</p>
      </div>
    </div>
  );
}

import type { LearningCurveSet } from "../../engine/learning-curves.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { describeLearningCurves } from "../../export/planning.ts";
import { capitalise } from "../../export/tables.ts";
import type { Study } from "../../import/setup/study.ts";
import { Figure } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { LearningPlot } from "../plots/line-plots.tsx";

export const PLANNING_TITLE = "Sample size";

/** The figure of each method's performance against the number of training samples. */
export function LearningCurves({ learningCurves, study }: { learningCurves: LearningCurveSet; study: Study }) {
  const { metric } = getOutcomeText(study);
  return (
    <Figure title={`${capitalise(metric.shortName)} by training size`} note={describeLearningCurves(learningCurves)}>
      <LearningPlot
        curves={learningCurves.curves}
        sampleCount={study.samples.length}
        format={metric.format}
        createAxis={getOutcomeViews(study).createMetricAxis}
      />
    </Figure>
  );
}

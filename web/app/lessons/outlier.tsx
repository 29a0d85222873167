// Lesson: one outlier affects the t-test, but not Wilcoxon's rank-sum test.
import { useState } from "preact/hooks";
import { createDesign } from "../../engine/design.ts";
import { getUnits } from "../../engine/scales.ts";
import { formatNumber } from "../../export/numbers.ts";
import { Figure, Stats } from "../../views/blocks.tsx";
import { DotPlot } from "../../views/plots/dot-plot.tsx";
import { Slider } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import type { Lesson } from "./lesson.tsx";

const HEALTHY_VALUES = [3.6, 4.1, 4.4, 4.6, 4.9, 5, 5.2, 5.5, 5.7, 6.2];
const DISEASED_VALUES = [5.4, 5.9, 6.1, 6.4, 6.6, 6.8, 7, 7.3, 7.6];
const DOMAIN: [number, number] = [0, 30];

const classLabels = [...HEALTHY_VALUES.map(() => 0), ...DISEASED_VALUES.map(() => 1), 1];
const labels = { names: ["healthy", "ill"], classLabels, groupIndices: [...classLabels.keys()] };
const samples = {
  ids: classLabels.map((_, i) => `Simulated sample ${i + 1}`),
  classLabels,
  classNames: labels.names,
  highlight: {
    flags: classLabels.map((_, i) => i === classLabels.length - 1),
    description: "The sample that you move",
  },
};

/** Formats a p-value without an exponent, so that magnitudes are easy to compare. */
const formatDecimalP = (log10P: number) => (10 ** log10P).toFixed(Math.ceil(-log10P) + 1);

function Experiment() {
  const { core } = useController().engine;
  const [outlierValue, setOutlierValue] = useState(8);
  const values = [...HEALTHY_VALUES, ...DISEASED_VALUES, outlierValue];
  const { t, tLog10P, z, zLog10P } = core.runTwoSampleTests({
    values,
    design: createDesign({ labels, positiveClass: 1 }),
  });
  return (
    <>
      <Figure title="Drag across the plot to move the ringed sample">
        <DotPlot
          gene="A simulated gene"
          values={values}
          samples={samples}
          units={getUnits({ transform: "none", normalise: "none" })}
          domain={DOMAIN}
          onDrag={setOutlierValue}
        />
      </Figure>
      <div class="columns">
        <Slider
          label="Its value"
          value={outlierValue}
          range={[...DOMAIN, 0.1]}
          text={outlierValue.toFixed(1)}
          onInput={setOutlierValue}
        />
        <Stats
          stats={[
            { name: "t-test", value: `p = ${formatDecimalP(tLog10P)}`, detail: `t = ${formatNumber(Math.abs(t))}` },
            {
              name: "Wilcoxon test",
              value: `p = ${formatDecimalP(zLog10P)}`,
              detail: `z = ${formatNumber(Math.abs(z))}`,
            },
          ]}
        />
      </div>
    </>
  );
}

export const OUTLIER_LESSON: Lesson = {
  id: "outlier",
  title: "One outlier",
  summary: "One outlier changes the t-test, but not the Wilcoxon test.",
  text: "The t-test compares the difference between the class means with the standard deviation within the classes. One extreme value increases the standard deviation faster than the difference. The Wilcoxon test uses only ranks, so the size of the highest value does not matter.",
  task: "Drag the ringed sample far to the right. The classes are no less separate, but what does each test say?",
  Experiment,
};

// Lesson: how accuracy and predictive values depend on prevalence.
import { useState } from "preact/hooks";
import { formatPercent } from "../../export/numbers.ts";
import { Figure, Stats } from "../../views/blocks.tsx";
import { Dot } from "../../views/plots/marks.tsx";
import { Plot } from "../../views/plots/plot.tsx";
import { Slider } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import type { Lesson } from "./lesson.tsx";

const [ROW_COUNT, COLUMN_COUNT] = [10, 20];

function Experiment() {
  const { core } = useController().engine;
  const [test, setTest] = useState({ prevalence: 0.5, sensitivity: 0.9, specificity: 0.9 });
  const { positive, negative, accuracy } = core.computePredictiveValues(test);
  const diseasedCount = Math.round(ROW_COUNT * COLUMN_COUNT * test.prevalence);
  const [truePositiveCount, trueNegativeCount] = [
    Math.round(diseasedCount * test.sensitivity),
    Math.round((ROW_COUNT * COLUMN_COUNT - diseasedCount) * test.specificity),
  ];
  const categories = [
    { name: "True positive", series: 1, count: truePositiveCount },
    { name: "False positive", series: 0, count: ROW_COUNT * COLUMN_COUNT - diseasedCount - trueNegativeCount },
    { name: "False negative", series: 1, isHollow: true, count: diseasedCount - truePositiveCount },
    { name: "True negative", series: 0, isHollow: true, count: trueNegativeCount },
  ];
  const people = categories.flatMap((category) => Array<typeof category>(category.count).fill(category));
  const renderSlider = (name: keyof typeof test, label: string, min: number) => (
    <Slider
      label={label}
      value={test[name]}
      range={[min, 0.99, 0.01]}
      text={formatPercent(test[name])}
      onInput={(value) => setTest({ ...test, [name]: value })}
    />
  );
  const createBlankAxis = (count: number) => ({ domain: [-0.6, count - 0.4] as [number, number], ticks: () => [] });
  return (
    <>
      <div class="row">
        {renderSlider("prevalence", "Prevalence", 0.01)}
        {renderSlider("sensitivity", "Sensitivity", 0)}
        {renderSlider("specificity", "Specificity", 0)}
      </div>
      <div class="columns wide-first">
        <Figure title={`${ROW_COUNT * COLUMN_COUNT} people who take the test`}>
          <Plot
            label={categories.map(({ name, count }) => `${name}: ${count}`).join(". ")}
            height={230}
            x={createBlankAxis(COLUMN_COUNT)}
            y={createBlankAxis(ROW_COUNT)}
            legend={categories.map((category) => ({ ...category, name: `${category.name}: ${category.count}` }))}
          >
            {({ x, y }) =>
              people.map(({ name, series, isHollow }, i) => (
                <Dot
                  key={i}
                  x={x(Math.floor(i / ROW_COUNT))}
                  y={y(i % ROW_COUNT)}
                  radius={5.5}
                  series={series}
                  isHollow={isHollow}
                  tip={name}
                />
              ))
            }
          </Plot>
        </Figure>
        <Stats
          stats={[
            { name: "Accuracy", value: formatPercent(accuracy) },
            { name: "Majority class", value: formatPercent(Math.max(test.prevalence, 1 - test.prevalence)) },
            { name: "Balanced accuracy", value: formatPercent((test.sensitivity + test.specificity) / 2) },
            { name: "Positive predictive value", value: formatPercent(positive) },
            { name: "Negative predictive value", value: formatPercent(negative) },
          ]}
        />
      </div>
    </>
  );
}

export const PREVALENCE_LESSON: Lesson = {
  id: "prevalence",
  title: "Accuracy misleads",
  summary: "With a rare class, a useless test looks good and a good one gives mostly false positives.",
  text: "When one class is rare, classifying everyone as healthy is almost always correct, so accuracy says little. What a patient wants to know is the predictive value: how often a prediction is correct. That depends on the prevalence as much as on the test.",
  task: "Lower the prevalence to 2%. How many of the people who test positive are ill? Then make the test useless, with 0% sensitivity and 99% specificity, and look at the accuracy.",
  Experiment,
};

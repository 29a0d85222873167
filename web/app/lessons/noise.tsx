// Lesson: selecting genes outside cross-validation (data leakage) yields high accuracy on noise.
import { useState } from "preact/hooks";
import { formatThousands } from "../../common/text.ts";
import { createDesign } from "../../engine/design.ts";
import { URGENT } from "../../engine/pool.ts";
import { formatPercent } from "../../export/numbers.ts";
import { Select, Slider } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import { AccuracyHistogram, type Lesson, Placeholder, useDataSource, useSimulations } from "./lesson.tsx";

const [BATCH_SIZE, BATCH_COUNT] = [10, 20];

function Experiment() {
  const { engine } = useController();
  const { openStudy, dataSourceSelect } = useDataSource("Random numbers");
  const [patientCount, setPatientCount] = useState(30);
  const [geneCount, setGeneCount] = useState(1000);
  const [topGeneCount, setTopGeneCount] = useState(10);
  const { simulations, error } = useSimulations(
    async (batch) =>
      openStudy
        ? (
            await openStudy.dataset.run(
              "simulateLeakageOnPermutations",
              {
                design: createDesign(openStudy.study),
                topGeneCount,
                seed: 1,
                first: batch * BATCH_SIZE,
                last: (batch + 1) * BATCH_SIZE,
              },
              URGENT,
            )
          ).value
        : engine.compute("simulateLeakageOnNoise", {
            simulation: { patientCount, geneCount, informativeGeneCount: 0, effectSize: 0, replicateCount: 1 },
            studyCount: BATCH_SIZE,
            seed: batch,
            topGeneCount,
          }),
    BATCH_COUNT,
    [openStudy, patientCount, geneCount, topGeneCount],
  );
  return (
    <>
      <div class="row">
        {dataSourceSelect}
        <Select
          label="Rule"
          value={String(topGeneCount)}
          options={[
            ["1", "The best gene"],
            ["10", "DLDA on the best 10"],
            ["50", "DLDA on the best 50"],
          ]}
          onChange={(text) => setTopGeneCount(Number(text))}
        />
        {!openStudy && <Slider label="Samples" value={patientCount} range={[10, 100, 2]} onInput={setPatientCount} />}
        {!openStudy && (
          <Slider
            label="Genes on the array"
            value={geneCount}
            range={[100, 3000, 100]}
            text={formatThousands(geneCount)}
            onInput={setGeneCount}
          />
        )}
      </div>
      {simulations.length === 0 ? (
        <Placeholder error={error} />
      ) : (
        <div class="columns three">
          <AccuracyHistogram
            isBiased
            title="Incorrect: tested on the training samples"
            accuracies={simulations.map((result) => result.resubstitution)}
          />
          <AccuracyHistogram
            isBiased
            title="Incorrect: genes chosen before validation"
            accuracies={simulations.map((result) => result.selectionBeforeValidation)}
          />
          <AccuracyHistogram
            title="Correct: genes chosen in each fold"
            accuracies={simulations.map((result) => result.crossValidated)}
            note={`${formatPercent(simulations.filter((result) => result.crossValidated >= 0.7).length / simulations.length)} of them reach 70%.`}
          />
        </div>
      )}
      <p class="note">
        {simulations.length} {openStudy ? "permutations of the study's labels" : "studies of pure noise"}. The true
        balanced accuracy is 50% in every one.
      </p>
    </>
  );
}

export const NOISE_LESSON: Lesson = {
  id: "noise",
  title: "Noise looks like signal",
  summary: "Two common mistakes find a classifier in random numbers.",
  text: "Among thousands of genes, some separate the classes by chance. If the test samples helped to select the genes, the accuracy is overestimated, which is called selection bias. Only validation that repeats the selection in each fold avoids that bias, and even its estimate varies widely, so one study can mislead.",
  task: "Add genes, then add samples. Which change makes the two biased estimates worse? How often does the correct one reach 70%?",
  Experiment,
};

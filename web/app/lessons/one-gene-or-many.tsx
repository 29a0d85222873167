// Lesson: one gene against panels of 1 to 20, by the number and effect size of the informative genes.
import { mean } from "d3-array";
import { useState } from "preact/hooks";
import { formatCount, formatThousands } from "../../common/text.ts";
import { createBasicSpec } from "../../engine/methods.ts";
import { formatPercent } from "../../export/numbers.ts";
import { Figure } from "../../views/blocks.tsx";
import { PanelSizePlot } from "../../views/plots/line-plots.tsx";
import { createPercentAxis } from "../../views/plots/plot.tsx";
import { Slider } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import { AccuracyHistogram, type Lesson, Placeholder, useSimulations } from "./lesson.tsx";

const [BATCH_SIZE, BATCH_COUNT] = [8, 12];
const SIZES = [1, 2, 3, 5, 10, 20];
/** The one-gene rule, followed by the panel of each size. */
const METHODS = ["sgc-t", ...SIZES.map((size) => `panel:top=${size}`)].map(createBasicSpec);

function Experiment() {
  const { engine } = useController();
  const [simulation, setSimulation] = useState({
    patientCount: 40,
    geneCount: 1000,
    informativeGeneCount: 1,
    effectSize: 2.5,
    replicateCount: 1,
  });
  const [sizeIndex, setSizeIndex] = useState(SIZES.indexOf(10));
  const { simulations, error } = useSimulations(
    async (seed) => {
      const accuraciesByMethod = await engine.compute("simulateTrueAccuracies", {
        simulation,
        methods: METHODS,
        studyCount: BATCH_SIZE,
        seed,
      });
      return accuraciesByMethod[0].map((_, studyIndex) =>
        accuraciesByMethod.map((accuracies) => accuracies[studyIndex]),
      );
    },
    BATCH_COUNT,
    [simulation],
  );
  const [ruleAccuracies, ...panelAccuracies] = METHODS.map((_, methodIndex) =>
    simulations.map((studyAccuracies) => studyAccuracies[methodIndex]),
  );
  const ruleAccuracy = mean(ruleAccuracies) ?? 0;
  const renderSlider = (
    name: keyof typeof simulation,
    label: string,
    range: [number, number, number],
    text = formatThousands(simulation[name]),
  ) => (
    <Slider
      label={label}
      value={simulation[name]}
      range={range}
      text={text}
      onInput={(value) => setSimulation({ ...simulation, [name]: value })}
    />
  );
  return (
    <>
      <div class="row">
        {renderSlider("patientCount", "Samples", [10, 100, 2])}
        {renderSlider("geneCount", "Genes on the array", [100, 3000, 100])}
        {renderSlider("informativeGeneCount", "Informative genes", [0, 100, 1])}
        {renderSlider("effectSize", "Effect size", [0, 4, 0.1], `${simulation.effectSize.toFixed(1)} SD`)}
        <Slider
          label="Genes in the panel"
          value={sizeIndex}
          range={[0, SIZES.length - 1, 1]}
          text={String(SIZES[sizeIndex])}
          onInput={setSizeIndex}
        />
      </div>
      {simulations.length === 0 ? (
        <Placeholder error={error} />
      ) : (
        <div class="columns three">
          <AccuracyHistogram title="The one-gene rule" label="True accuracy" accuracies={ruleAccuracies} />
          <AccuracyHistogram
            title={`A panel of ${formatCount(SIZES[sizeIndex], "gene")}`}
            label="True accuracy"
            accuracies={panelAccuracies[sizeIndex]}
          />
          <Figure title="The mean for each size">
            <PanelSizePlot
              points={SIZES.map((size, i) => ({ size, score: mean(panelAccuracies[i]) ?? 0 }))}
              selectedSize={SIZES[sizeIndex]}
              reference={{ position: ruleAccuracy, text: "The one-gene rule" }}
              label="Genes in the panel"
              format={formatPercent}
              createAxis={(domain) => createPercentAxis("True accuracy", domain)}
              onSelect={(size) => setSizeIndex(SIZES.indexOf(size))}
            />
          </Figure>
        </div>
      )}
      <p class="note">
        {simulations.length} simulated studies, in which half of the informative genes go up and half go down. Each rule
        is tested on 300 independent samples.
      </p>
    </>
  );
}

export const ONE_GENE_OR_MANY_LESSON: Lesson = {
  id: "enough",
  title: "When is one gene enough?",
  summary: "One strong gene, or a panel of weaker ones.",
  text: "Wang and Simon found that one gene does about as well as standard classifiers when a study has one strongly differing gene. A panel subtracts the mean of a few down genes from the mean of as many up genes. Averaging cancels noise if its genes are informative, and dilutes the signal if they are not. The verdict therefore tests one panel, of ten genes, against the one-gene rule. A real study has no independent samples, so the test uses cross-validation, and a small study may leave it undecided.",
  task: "Begin with one informative gene, and compare the rule with the panel of ten. Then make it 10 genes with an effect of 1.3. Which wins each time, and why do 20 genes then do worse than 10?",
  Experiment,
};

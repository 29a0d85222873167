// Lesson: an optimised gene and cutoff separate Kaplan–Meier curves even on noise.
import { useState } from "preact/hooks";
import { formatThousands } from "../../common/text.ts";
import type { SurvivalPerformance } from "../../engine/types.ts";
import { formatP, formatRange } from "../../export/numbers.ts";
import { formatRatio } from "../../export/survival-text.ts";
import { Figure, Stats } from "../../views/blocks.tsx";
import { SurvivalPlot } from "../../views/plots/survival-plots.tsx";
import { Button, Slider } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import { type Lesson, Placeholder, useSimulations } from "./lesson.tsx";

function Curves({
  title,
  survivalPerformance,
  isBiased,
}: {
  title: string;
  survivalPerformance: SurvivalPerformance;
  isBiased?: boolean;
}) {
  const { curves, hazardRatio, p } = survivalPerformance;
  return (
    <div class="stack">
      <Figure title={title} isSaveDisabled={isBiased}>
        <SurvivalPlot curves={curves} unit="years" />
      </Figure>
      <Stats
        stats={[
          {
            name: "Hazard ratio",
            value: formatRatio(hazardRatio.value),
            detail: `95% CI ${formatRange(hazardRatio, formatRatio)}`,
          },
          p !== undefined && {
            name: "Unadjusted log-rank p",
            value: formatP(p),
            detail: "It ignores the selection",
          },
        ]}
      />
    </div>
  );
}

function Experiment() {
  const { engine } = useController();
  const [patientCount, setPatientCount] = useState(100);
  const [geneCount, setGeneCount] = useState(1000);
  const [seed, setSeed] = useState(1);
  const simulation = { patientCount, geneCount, informativeGeneCount: 0, effectSize: 0, replicateCount: 1 };
  const {
    simulations: [simulated],
    error,
  } = useSimulations(() => engine.compute("simulateNoiseCurves", { simulation, studyCount: 1, seed }), 1, [
    patientCount,
    geneCount,
    seed,
  ]);
  return (
    <>
      <div class="row">
        <Slider label="Patients" value={patientCount} range={[40, 300, 10]} onInput={setPatientCount} />
        <Slider
          label="Genes on the array"
          value={Math.log10(geneCount)}
          range={[0, 4, 1]}
          text={formatThousands(geneCount)}
          onInput={(power) => setGeneCount(10 ** power)}
        />
        <Button onClick={() => setSeed(seed + 1)}>Another study</Button>
      </div>
      {simulated ? (
        <div class="columns half-width">
          <Curves
            isBiased
            title="Incorrect: the patients used to select gene and cut-off"
            survivalPerformance={simulated.apparent}
          />
          <Curves title="Correct: held-out predictions, by 10 × 10-fold" survivalPerformance={simulated.heldOut} />
        </div>
      ) : (
        <Placeholder error={error} />
      )}
      <p class="note">Genes and survival times are separate random numbers. The true hazard ratio is 1.</p>
    </>
  );
}

export const SURVIVAL_CURVES_LESSON: Lesson = {
  id: "curves",
  title: "Survival curves from noise",
  summary: "The best cut-off of the best gene always separates two curves.",
  text: "Take the gene that is most strongly associated with survival, try every cut-off of it, and keep the one with the smallest log-rank p: the two curves will lie far apart even if no gene matters. That p is valid for one prespecified test, not for the best of thousands. Classify each patient by a rule that was fitted without them, and the curves close again.",
  task: "Draw a few studies. Then go down to a single gene: how often is the unadjusted p still below 0.05, just from choosing the cut-off?",
  Experiment,
};

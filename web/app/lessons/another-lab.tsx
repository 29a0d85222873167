// Lesson: shifting or scaling all values changes a cutoff's predictions, but not a gene pair's.
import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine.ts";
import type { Rule } from "../../engine/results.ts";
import { getModelGenes, restrictToRows, type SavedModel } from "../../engine/saved-model.ts";
import { getStudyVocabulary } from "../../export/rule-text.ts";
import { getPlotSamples, RulePlot } from "../../views/sections/rule-plot.tsx";
import { Slider } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController } from "../state/controller.ts";
import { type Lesson, loadExampleStudy, Placeholder, runLeaveOneOut } from "./lesson.tsx";

const DOMAIN: [number, number] = [-5.6, 7.6];

/** Returns the class labels that the two-class `model` predicts from `rows`: its genes × samples, as it reads them. */
function predictFromValues({ core }: Engine, model: SavedModel, rows: number[][]): number[] {
  const study = new core.Study();
  try {
    study.resize(rows.length, rows[0].length);
    study.cells().set(rows.flat());
    const job = { model: restrictToRows(model, getModelGenes(model)), classCount: 2, genes: [], reportedGeneCount: 0 };
    return study.predictSamples(job).predictions.predicted;
  } finally {
    study.delete();
  }
}

function Experiment() {
  const { engine } = useController();
  const [shift, setShift] = useState(0);
  const [scaleFactor, setScaleFactor] = useState(1);
  const { value, error } = useAsync(async () => {
    const preparedStudy = await loadExampleStudy(engine, "golub");
    return Promise.all(["sgc-t", "tsp"].map((key) => runLeaveOneOut(engine, preparedStudy, key)));
  }, []);
  if (!value) return <Placeholder error={error} />;
  const [{ preparedStudy }] = value;
  const { study } = preparedStudy;
  const renderPanel = (name: string, rule?: Rule) => {
    const { model, profiles } = rule ?? {};
    if (!rule || model?.kind !== "selected" || !profiles) return null;
    const shiftedProfiles = profiles.map(({ values }) => ({
      values: values.map((x) => (x ?? Number.NaN) * scaleFactor + shift),
    }));
    const predictProfiles = (geneProfiles: typeof profiles) =>
      predictFromValues(
        engine,
        model,
        getModelGenes(model).map((gene) => geneProfiles[rule.genes.indexOf(gene)].values as number[]),
      );
    const originalPredictions = predictProfiles(profiles);
    const changedFlags = predictProfiles(shiftedProfiles).map((prediction, i) => prediction !== originalPredictions[i]);
    return (
      <RulePlot
        title={`${name}: ${changedFlags.filter(Boolean).length} of ${changedFlags.length} predictions change`}
        rule={{ ...rule, profiles: shiftedProfiles }}
        selected={model}
        classes={[0, 1]}
        samples={{
          ...getPlotSamples(study),
          highlight: { flags: changedFlags, description: "Its prediction changed" },
        }}
        vocabulary={getStudyVocabulary({ study, results: preparedStudy })}
        domain={DOMAIN}
      />
    );
  };
  return (
    <>
      <div class="row">
        <Slider
          label="Shift"
          value={shift}
          range={[-3, 3, 0.05]}
          text={`${shift < 0 ? "−" : "+"}${Math.abs(shift).toFixed(2)} on the log scale`}
          onInput={setShift}
        />
        <Slider
          label="Scale factor"
          value={scaleFactor}
          range={[0.3, 1.5, 0.05]}
          text={`× ${scaleFactor.toFixed(2)}`}
          onInput={setScaleFactor}
        />
      </div>
      <div class="columns">
        {renderPanel("One gene and a cut-off", value[0].rule)}
        {renderPanel("A pair of genes", value[1].rule)}
      </div>
    </>
  );
}

export const ANOTHER_LAB_LESSON: Lesson = {
  id: "another-lab",
  title: "Another lab",
  summary: "Rescale the samples: a cut-off fails, and a gene pair does not.",
  text: "A cut-off is a number on one laboratory's scale. Another scanner or protocol moves every value, and the cut-off stays where it was. A top-scoring pair asks only which of two genes is higher within a sample, and no rescaling of the whole sample can change that.",
  task: "Shift the values up until the cut-off assigns them all to one class. Can you change any prediction of the pair?",
  Experiment,
};

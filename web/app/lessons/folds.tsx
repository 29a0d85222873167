// Lesson: leave-one-out cross-validation, one fold at a time.
import { mode } from "d3-array";
import { useEffect, useState } from "preact/hooks";
import { joinList } from "../../common/text.ts";
import type { Engine, PreparedStudy } from "../../engine/engine.ts";
import { URGENT } from "../../engine/pool.ts";
import { computeProfiles } from "../../engine/ranking.ts";
import type { Validation } from "../../engine/results.ts";
import { findRequiredDigits, getUnits } from "../../engine/scales.ts";
import { formatCutoff, formatGeneName, getStudyVocabulary } from "../../export/rule-text.ts";
import { Figure } from "../../views/blocks.tsx";
import { DotPlot } from "../../views/plots/dot-plot.tsx";
import { getPlotSamples } from "../../views/sections/rule-plot.tsx";
import { Button, Slider } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController } from "../state/controller.ts";
import { type Lesson, loadExampleStudy, Placeholder, runLeaveOneOut, useDataSource } from "./lesson.tsx";

const STEP_INTERVAL_MS = 1100;

function Stepper({
  preparedStudy,
  validation: { fits, predictions },
}: {
  preparedStudy: PreparedStudy;
  validation: Validation;
}) {
  const { study } = preparedStudy;
  const [fold, setFold] = useState(0);
  const [isPlaying, setPlaying] = useState(false);
  const isLast = fold === fits.length - 1;
  useEffect(() => {
    if (isLast) setPlaying(false);
    const timer = isPlaying && !isLast ? setTimeout(() => setFold(fold + 1), STEP_INTERVAL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, fold]);
  const genes = [...new Set(fits.flatMap((fit) => fit.genes))];
  const { value: profiles, error } = useAsync(() => computeProfiles(preparedStudy, genes, URGENT), [preparedStudy]);
  const [gene] = fits[fold].genes;
  const { cutoff } = fits[fold];
  const profile = profiles?.[genes.indexOf(gene)];
  if (!profiles) return <Placeholder error={error} />;

  const vocabulary = getStudyVocabulary(
    { study, results: preparedStudy },
    {
      digits: findRequiredDigits(
        cutoff === undefined || !profile ? [] : [{ cutoff, values: profile.values }],
        getUnits(preparedStudy.preprocessing),
      ),
    },
  );
  const heldOutPredictions = predictions.sample.map((sample, i) => ({
    sample,
    fold: predictions.fold[i],
    label: predictions.predicted[i],
    isCorrect: predictions.predicted[i] === study.labels.classLabels[sample],
  }));
  const [foldPredictions, cumulativePredictions] = [
    heldOutPredictions.filter((prediction) => prediction.fold === fold),
    heldOutPredictions.filter((prediction) => prediction.fold <= fold),
  ];
  const { sample, label } = foldPredictions[0];
  const value = profile?.values[sample] ?? null;
  // A fit does not record its direction, so infer `lowClass` from the fold's prediction.
  const lowClass =
    value === null || cutoff === undefined ? (profile?.rule?.lowClass ?? 0) : value <= cutoff ? label : 1 - label;
  const usualGene = mode(fits, (fit) => fit.genes[0]);
  return (
    <>
      <div class="row">
        <Button disabled={fold === 0} onClick={() => setFold(fold - 1)}>
          Back
        </Button>
        <Button class="primary" disabled={isLast} onClick={() => setPlaying(!isPlaying)}>
          {isPlaying ? "Pause" : "Play"}
        </Button>
        <Button disabled={isLast} onClick={() => setFold(fold + 1)}>
          Next
        </Button>
        <Slider
          label="Fold"
          value={fold}
          range={[0, fits.length - 1, 1]}
          text={`${fold + 1} of ${fits.length}`}
          onInput={setFold}
        />
      </div>
      {profile && cutoff !== undefined ? (
        <div class="columns wide-first">
          <Figure title="The rule of this fold">
            <DotPlot
              gene={formatGeneName(vocabulary.genes, gene)}
              values={profile.values}
              samples={getPlotSamples(study)}
              units={vocabulary.units}
              rule={{ cut: cutoff, lowClass }}
              heldOutSamples={foldPredictions.map((prediction) => prediction.sample)}
            />
          </Figure>
          <ol class="steps" aria-live="polite">
            <li>
              Hold out <b>{joinList(foldPredictions.map((prediction) => study.samples[prediction.sample]))}</b>.
            </li>
            <li>
              The best gene among the rest is <b>{formatGeneName(vocabulary.genes, gene)}</b>
              {gene !== usualGene &&
                usualGene !== undefined &&
                `, in place of the usual ${formatGeneName(vocabulary.genes, usualGene)}`}
              .
            </li>
            <li>
              Its best cut-off is <b>{formatCutoff(cutoff, vocabulary)}</b>.
            </li>
            <li>
              The prediction is{" "}
              <b>
                {joinList(
                  foldPredictions.map(
                    (prediction) =>
                      `${vocabulary.classNames[prediction.label]} (${prediction.isCorrect ? "correct" : "incorrect"})`,
                  ),
                )}
              </b>
              .
            </li>
            <li>
              So far{" "}
              <b>
                {cumulativePredictions.filter(({ isCorrect }) => isCorrect).length} of {cumulativePredictions.length}
              </b>{" "}
              are correct.
            </li>
          </ol>
        </div>
      ) : (
        <Placeholder error="No gene gives a rule in this fold." />
      )}
    </>
  );
}

/** Loads the leukaemia example with its larger class cut to the size of the smaller, which destabilises the top gene. */
async function loadBalancedExample(engine: Engine): Promise<PreparedStudy> {
  const { samples, labels, classSizes } = (await loadExampleStudy(engine, "golub")).study;
  const exclude = labels.names.flatMap((_, label) =>
    samples.filter((_, i) => labels.classLabels[i] === label).slice(Math.min(...classSizes)),
  );
  return loadExampleStudy(engine, "golub", { exclude });
}

function Experiment() {
  const { engine } = useController();
  const { openStudy, dataSourceSelect, labelIndex } = useDataSource(
    "Leukaemia, 22 samples",
    "Leukaemia, all 38 samples",
  );
  const { value, error } = useAsync(async () => {
    const preparedStudy =
      openStudy ?? (await (labelIndex === 0 ? loadBalancedExample(engine) : loadExampleStudy(engine, "golub")));
    return runLeaveOneOut(engine, preparedStudy, "sgc-t");
  }, [openStudy, labelIndex]);
  return (
    <>
      <div class="row">{dataSourceSelect}</div>
      {value ? <Stepper key={value.preparedStudy} {...value} /> : <Placeholder error={error} />}
    </>
  );
}

export const FOLDS_LESSON: Lesson = {
  id: "folds",
  title: "One fold at a time",
  summary: "Watch leave-one-out validation, step by step.",
  text: "To learn how a rule does on a sample that it has never seen, hold one out, fit the rule to the rest, and predict the held-out sample. Everything is done again in each fold, including the choice of the gene.",
  task: "Play through the folds. Watch for those that select an unusual gene, and see whether the held-out sample is then classified correctly. Then use all 38 samples: does the gene still change?",
  Experiment,
};

// Lesson: repeated samples of a patient, and batch effects, bias cross-validation.
import { useState } from "preact/hooks";
import { createBasicSpec } from "../../engine/methods.ts";
import { getStudyVocabulary } from "../../export/rule-text.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { computeLevels } from "../../import/setup/levels.ts";
import { Table } from "../../views/blocks.tsx";
import { getPlotSamples, RulePlot } from "../../views/sections/rule-plot.tsx";
import { Select, Slider } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController } from "../state/controller.ts";
import { IS_SINGLE_FILE_BUILD } from "../state/examples.ts";
import {
  AccuracyHistogram,
  LeaveOneOutStats,
  type Lesson,
  loadExampleStudy,
  Placeholder,
  runLeaveOneOut,
  useSimulations,
} from "./lesson.tsx";
import { StrataRemedy } from "./strata-remedy.tsx";

const [BATCH_SIZE, BATCH_COUNT] = [10, 15];

function RepeatedPatients() {
  const { engine } = useController();
  const [replicateCount, setReplicateCount] = useState(3);
  const { simulations, error } = useSimulations(
    (seed) =>
      engine.compute("simulateRepeatedPatients", {
        simulation: { patientCount: 16, geneCount: 500, informativeGeneCount: 0, effectSize: 0, replicateCount },
        method: createBasicSpec("dlda:top=10"),
        studyCount: BATCH_SIZE,
        seed,
      }),
    BATCH_COUNT,
    [replicateCount],
  );
  return (
    <>
      <h2>Repeated patients</h2>
      <div class="row">
        <Slider
          label="Samples from each patient"
          value={replicateCount}
          range={[1, 5, 1]}
          onInput={setReplicateCount}
        />
      </div>
      {simulations.length === 0 ? (
        <Placeholder error={error} />
      ) : (
        <div class="columns">
          <AccuracyHistogram
            isBiased
            title="Incorrect: one sample left out at a time"
            accuracies={simulations.map((result) => result.bySample)}
          />
          <AccuracyHistogram
            title="Correct: one patient left out at a time"
            accuracies={simulations.map((result) => result.byPatient)}
          />
        </div>
      )}
      <p class="note">
        {simulations.length} simulated studies of 16 patients whose classes do not differ, with DLDA on 10 genes. The
        true accuracy is 50%.
      </p>
    </>
  );
}

const SUPERFICIAL_TUMOUR_CHOICES: Choices = { classColumn: "histology", classes: ["sTCC+CIS", "sTCC-CIS"], strata: "" };

function Batches() {
  const { engine } = useController();
  const [target, setTarget] = useState("histology");
  const { value, error } = useAsync(async () => {
    const tumours = await loadExampleStudy(engine, "bladder", SUPERFICIAL_TUMOUR_CHOICES);
    const exclude = tumours.study.assembly.samples.filter((id) => !tumours.study.samples.includes(id));
    const preparedStudy = await loadExampleStudy(engine, "bladder", { classColumn: target, exclude, strata: "" });
    return { tumours: tumours.study, ...(await runLeaveOneOut(engine, preparedStudy, "sgc-t")) };
  }, [target]);
  const renderResult = () => {
    const { rule } = value ?? {};
    if (!value || rule?.model?.kind !== "selected") return <Placeholder error={error} />;
    const {
      tumours,
      preparedStudy,
      validation: { metrics },
    } = value;
    const batches = computeLevels(tumours.columns.find(({ name }) => name === "batch")?.values ?? []);
    const rows = tumours.labels.names.map((name, label) => [
      name,
      ...batches.names.map((_, batch) =>
        String(
          batches.levelIndices.filter(
            (sampleBatch, i) => sampleBatch === batch && tumours.labels.classLabels[i] === label,
          ).length,
        ),
      ),
    ]);
    return (
      <div class="columns wide-first">
        <RulePlot
          title="The best single gene"
          rule={rule}
          selected={rule.model}
          classes={[0, 1]}
          samples={getPlotSamples(preparedStudy.study)}
          vocabulary={getStudyVocabulary({ study: preparedStudy.study, results: preparedStudy })}
        />
        <div>
          <LeaveOneOutStats metrics={metrics} />
          <Table
            title="When the tumours were processed"
            table={{ header: ["Histology", ...batches.names], rows }}
            note="Superficial bladder tumours with and without carcinoma in situ (CIS), from Dyrskjøt et al. 2004."
          />
        </div>
      </div>
    );
  };
  return (
    <>
      <h2>Batches, in a real study</h2>
      <div class="row">
        <Select
          label="Outcome to predict"
          value={target}
          options={[
            ["histology", "Histology"],
            ["batch", "Batch"],
          ]}
          onChange={setTarget}
        />
      </div>
      {renderResult()}
    </>
  );
}

export const BATCHES_LESSON: Lesson = {
  id: "batches",
  title: "Batches and repeated patients",
  summary: "Two design flaws that bias even a correct validation, and their remedies.",
  text: "Validation assumes that a held-out sample is independent of the training samples. If the same patient is also in the training set, the rule can recognise the patient; keeping each patient in one fold prevents that. If the classes were processed in different batches, the rule can recognise the batch, and no validation can tell the two apart. If every batch holds both classes, there is a remedy: standardise each gene within each batch, and compare only samples of one batch.",
  task: `Go from one sample per patient to five.${IS_SINGLE_FILE_BUILD ? "" : " Then predict the batch instead of the histology. Which is easier to predict? Last, pool three cohorts in two ways. Which gene differs within them?"}`,
  Experiment: () => (
    <>
      <RepeatedPatients />
      {!IS_SINGLE_FILE_BUILD && <Batches />}
      {!IS_SINGLE_FILE_BUILD && <StrataRemedy />}
    </>
  ),
};

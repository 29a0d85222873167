// The `Lesson` interface, and the helpers that the lessons share.

import { mean } from "d3-array";
import type { FunctionComponent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { getOutcomeKind } from "../../engine/design.ts";
import type { Engine, PreparedStudy } from "../../engine/engine.ts";
import { URGENT } from "../../engine/pool.ts";
import { createRunner } from "../../engine/runner.ts";
import { settingsOf } from "../../engine/settings.ts";
import type { Metrics } from "../../engine/types.ts";
import { formatPercent } from "../../export/numbers.ts";
import { assemble } from "../../import/assemble/assemble.ts";
import type { Document } from "../../import/document.ts";
import { getErrorMessage } from "../../import/input-error.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { studyOf } from "../../import/setup/study.ts";
import { Figure, Stats } from "../../views/blocks.tsx";
import { Histogram } from "../../views/plots/accuracy-plots.tsx";
import { Select } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";
import { fetchExampleFiles } from "../state/examples.ts";

/** An interactive lesson. */
export interface Lesson {
  /** The last segment of the lesson's URL hash. */
  id: string;
  title: string;
  /** One sentence for the list of lessons. */
  summary: string;
  /** The explanation above the experiment. */
  text: string;
  /** The exercise for the reader. */
  task: string;
  Experiment: FunctionComponent;
}

const documentCache = new Map<string, Document[]>();

/** Loads and preprocesses the bundled example `id` with `choices`, without affecting the open study. */
export async function loadExampleStudy(engine: Engine, id: string, choices: Choices = {}): Promise<PreparedStudy> {
  const documents = documentCache.get(id) ?? (await engine.read(await fetchExampleFiles(id)));
  documentCache.set(id, documents);
  return engine.prepare(studyOf(assemble(documents, choices), choices), settingsOf(), URGENT);
}

/** Runs leave-one-out validation of the method `methodKey` with default settings, and fits it to all samples. */
export async function runLeaveOneOut(engine: Engine, preparedStudy: PreparedStudy, methodKey: string) {
  return {
    preparedStudy,
    ...(await createRunner(engine, preparedStudy, settingsOf(), methodKey).runLeaveOneOut(URGENT)),
  };
}

/**
 * Lets a lesson choose among its own data sets, and the open study if that has two classes.
 * @param labels The names of the lesson's own data sets. The first is the default.
 * @returns The open study if it is selected, the control (null without a choice), and the index of the selected label.
 */
export function useDataSource(...labels: string[]) {
  const { workspace } = useController();
  const [dataSource, setDataSource] = useState("");
  const preparedStudy = workspace.run.value?.studyResults.value && workspace.run.value.preparedStudy.value;
  const isSuitable =
    preparedStudy?.study.labels.names.length === 2 && getOutcomeKind(preparedStudy.study) === "classes";
  const options = [
    ...labels.map((label, i) => [i === 0 ? "" : String(i), label] as const),
    ...(isSuitable ? [["own", "The study that is open"] as const] : []),
  ];
  const value = dataSource === "own" && !isSuitable ? "" : dataSource;
  return {
    openStudy: value === "own" ? preparedStudy : undefined,
    dataSourceSelect: options.length > 1 && <Select label="Data" {...{ value, options }} onChange={setDataSource} />,
    labelIndex: Number(value) || 0,
  };
}

/**
 * Runs simulations in batches, and returns the results so far or an error message. When `dependencies` change, the
 * remaining batches are skipped, and the previous results are kept until the first new batch completes.
 * @param simulateBatch Simulates the batch with the given 0-based index.
 * @param batchCount The number of batches to run.
 */
export function useSimulations<T>(
  simulateBatch: (batch: number) => Promise<T[]>,
  batchCount: number,
  dependencies: unknown[],
) {
  const [state, setState] = useState<{ simulations: T[]; error?: string }>({ simulations: [] });
  const queueRef = useRef(Promise.resolve());
  useEffect(() => {
    let isCurrent = true;
    const runBatches = async () => {
      let simulations: T[] = [];
      for (let batch = 0; batch < batchCount && isCurrent; batch++) {
        simulations = [...simulations, ...(await simulateBatch(batch))];
        if (isCurrent || batch === 0) setState({ simulations });
      }
    };
    queueRef.current = queueRef.current
      .then(runBatches)
      .catch((error) => setState({ simulations: [], error: getErrorMessage(error) }));
    return () => {
      isCurrent = false;
    };
  }, dependencies);
  return state;
}

/** Shown in place of a pending result, or shows `error`. */
export const Placeholder = ({ error }: { error?: string }) => <p class="placeholder">{error ?? "Working…"}</p>;

/** A histogram of the `accuracies` (0 to 1) of simulated studies, with their mean. A biased one cannot be saved. */
export function AccuracyHistogram({
  title,
  accuracies,
  label = "Estimated accuracy",
  isBiased,
  note,
}: {
  title: string;
  accuracies: number[];
  label?: string;
  isBiased?: boolean;
  note?: string;
}) {
  const meanAccuracy = mean(accuracies) ?? 0;
  return (
    <Figure title={title} note={note} isSaveDisabled={isBiased}>
      <Histogram
        values={accuracies}
        label={label}
        nouns={["study", "studies"]}
        series={isBiased ? 1 : 2}
        height={170}
        marker={{ position: meanAccuracy, text: `Mean ${formatPercent(meanAccuracy)}` }}
      />
    </Figure>
  );
}

/** The leave-one-out accuracy in `metrics`, beside that of always predicting the largest class. */
export function LeaveOneOutStats({ metrics }: { metrics: Metrics }) {
  const detail = `${metrics.correctCount} of ${metrics.totalCount}`;
  return (
    <Stats
      stats={[
        { name: "Leave-one-out", value: formatPercent(metrics.accuracy), detail },
        { name: "Majority class", value: formatPercent(metrics.baselineAccuracy) },
      ]}
    />
  );
}

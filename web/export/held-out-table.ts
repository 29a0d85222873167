// The table of each sample's held-out predictions.

import { formatCount } from "../common/text.ts";
import type { MethodResult, StudyResults } from "../engine/results.ts";
import { countErrorsBySample, getMainValidation, testsEachSampleOnce } from "../engine/results.ts";
import type { Roc } from "../engine/roc.ts";
import { formatProbability } from "./numbers.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { formatCutoff, formatGeneName, getStudyVocabulary } from "./rule-text.ts";
import type { TextTable } from "./tables.ts";

/**
 * Builds a table with a row per sample that the main validation of `method` tested. A row has the prediction and the
 * fold's rule if each sample was tested once, and counts of predictions otherwise.
 * @param roc If it has a calibration, the table gains a column of probabilities.
 * @returns The table, with a flag per row for whether the sample was mostly misclassified.
 */
export function buildHeldOutTable(
  method: MethodResult,
  studyResults: StudyResults,
  roc?: Roc,
): TextTable & { misclassifiedFlags: boolean[] } {
  const { samples, labels, positiveClass } = studyResults.study;
  const table = buildBaseTable(method, studyResults);
  const probabilities = roc?.calibration?.probabilities;
  if (!probabilities || table.rows.length === 0) return table;
  const probabilityById = new Map(samples.map((id, sample) => [id, formatProbability(probabilities[sample])]));
  return {
    ...table,
    header: [...table.header, `Probability of ${labels.names[positiveClass]}, by ${roc.calibration?.validation}`],
    rows: table.rows.map((row) => [...row, probabilityById.get(row[0]) ?? "–"]),
  };
}

function buildBaseTable(
  method: MethodResult,
  studyResults: StudyResults,
): TextTable & { misclassifiedFlags: boolean[] } {
  const { samples, labels } = studyResults.study;
  const mainValidation = getMainValidation(studyResults.results, method);
  if (!mainValidation) return { header: [], rows: [], misclassifiedFlags: [] };
  const errors = countErrorsBySample(mainValidation, labels.classLabels);
  const testedSamples = [...samples.keys()].filter((sample) => errors[sample].testCount > 0);
  const sampleText = getOutcomeText(studyResults.study).samples;
  const observedColumns = sampleText.listObservedColumns(studyResults.study);
  const { heading, counts, isMisclassified } = sampleText.tallyPredictions(mainValidation, studyResults.study);
  const misclassifiedFlags = testedSamples.map((sample) => isMisclassified?.[sample] ?? false);
  const header = ["Sample", ...observedColumns.map((column) => column.heading)];
  const listLeadingCells = (sample: number) => [
    samples[sample],
    ...observedColumns.map(({ formatCell }) => formatCell(sample)),
  ];
  if (!testsEachSampleOnce(mainValidation)) {
    const rows = testedSamples.map((sample) => [
      ...listLeadingCells(sample),
      String(errors[sample].testCount),
      String(counts[sample]),
    ]);
    return { header: [...header, "Times tested", heading], rows, misclassifiedFlags };
  }
  const vocabulary = getStudyVocabulary(studyResults, mainValidation);
  const { predictions, fits } = mainValidation;
  const hasCutoffs = fits.some(({ cutoff }) => cutoff !== undefined);
  const rows = testedSamples.map((sample, row) => {
    const i = predictions.sample.indexOf(sample);
    const { genes, geneCount, cutoff } = fits[predictions.fold[i]];
    return [
      ...listLeadingCells(sample),
      vocabulary.classNames[predictions.predicted[i]] + (predictions.hasPrediction[i] ? "" : " (no prediction)"),
      ...(isMisclassified ? [misclassifiedFlags[row] ? "incorrect" : "correct"] : []),
      geneCount > 0 && geneCount <= 2
        ? genes.map((gene) => formatGeneName(vocabulary.genes, gene)).join(", ")
        : formatCount(geneCount, "gene"),
      ...(hasCutoffs ? [cutoff === undefined ? "–" : formatCutoff(cutoff, vocabulary)] : []),
    ];
  });
  return {
    header: [
      ...header,
      "Prediction",
      ...(isMisclassified ? ["Result"] : []),
      "Selected in training",
      ...(hasCutoffs ? ["Cut-off"] : []),
    ],
    rows,
    misclassifiedFlags,
  };
}

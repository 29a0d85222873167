// Exported TSV tables, with numbers at full precision.

import { FAILURE_REASONS } from "../engine/failed-samples.ts";
import type { FittedModel } from "../engine/fitted-model.ts";
import { getPredictionNames } from "../engine/outcomes.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import type { PartScaling } from "../engine/predict-part.ts";
import type { StudyResults } from "../engine/results.ts";
import { getModelOutcomeText, getOutcomeText } from "./outcomes/registry.ts";
import { getStudyVocabulary } from "./rule-text.ts";
import type { Cell, Sheet } from "./tables.ts";
import { listAllValidations } from "./validation-text.ts";

/**
 * Prevents formula injection: text that starts like a spreadsheet formula is prefixed with an apostrophe. A control
 * character that quoting does not protect is replaced, since some readers take it for the end of a line or of the file.
 */
function formatTsvCell(cell: Cell): string {
  if (typeof cell !== "string") return cell === null || cell === undefined || Number.isNaN(cell) ? "NA" : String(cell);
  const printableText = cell.replace(/[^\P{Cc}\t\n\r]|[\u2028\u2029]/gu, "�");
  const text = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(cell) ? `'${printableText}` : printableText;
  // Commas and semicolons are quoted too, since a spreadsheet may treat them as separators.
  return /["\t\r\n,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Serialises a sheet as tab-separated text, with "NA" for missing values. */
export const toTsv = ({ header, rows }: Sheet) =>
  [header, ...rows].map((row) => `${row.map(formatTsvCell).join("\t")}\n`).join("");

/** Builds the table of every method's metrics in every validation. */
export const buildAccuracySheet = (studyResults: StudyResults) =>
  getOutcomeText(studyResults.study).performance.buildSheet(studyResults);

function buildPredictionsSheet(studyResults: StudyResults): Sheet {
  const { study } = studyResults;
  const { strata } = studyResults.results;
  const observedColumns = getOutcomeText(study).samples.listObservedColumns(study);
  return {
    header: [
      "method",
      "validation",
      "fold",
      "sample",
      ...observedColumns.map(({ field }) => field),
      "predicted",
      "no_call",
      ...(strata ? ["stratum"] : []),
    ],
    rows: listAllValidations(studyResults).flatMap(({ method, validation: { name, predictions } }) =>
      predictions.sample.map((sample, i) => [
        method.key,
        name,
        predictions.fold[i] + 1,
        study.samples[sample],
        ...observedColumns.map(({ getValue }) => getValue(sample)),
        getPredictionNames(study)[predictions.predicted[i]],
        1 - predictions.hasPrediction[i],
        ...(strata ? [strata.names[strata.stratumIndices[sample]]] : []),
      ]),
    ),
  };
}

/** The column `cut` is in display units, and `cut_transformed` on the transformed scale. */
function buildFoldsSheet(studyResults: StudyResults): Sheet {
  const { name, toDisplay } = getStudyVocabulary(studyResults).units;
  return {
    header: [
      "method",
      "validation",
      "fold",
      "gene_count",
      "genes",
      "cut",
      "tied",
      "tuned",
      "cut_units",
      "cut_transformed",
    ],
    rows: listAllValidations(studyResults).flatMap(({ method, validation }) =>
      validation.fits.map(({ geneCount, genes, cutoff, tiedCount, tunedSetting }, fold) => [
        ...[method.key, validation.name, fold + 1, geneCount],
        genes.map((gene) => studyResults.study.assembly.genes.ids[gene]).join(" "),
        ...[cutoff === undefined ? cutoff : toDisplay(cutoff), tiedCount, tunedSetting],
        ...(cutoff === undefined ? [cutoff, cutoff] : [name, cutoff]),
      ]),
    ),
  };
}

/** The builder of each exported table, keyed by its file name without the extension. */
export const SHEET_BUILDERS = { accuracy: buildAccuracySheet, calls: buildPredictionsSheet, folds: buildFoldsSheet };

const getScalingName = ({ isRescaled, standardisedBy }: PartScaling) =>
  standardisedBy ? "standardised" : isRescaled ? "rescaled" : "none";

/** Builds the table of the predictions for new samples. It has a `truth` column for every outcome, even if empty. */
export function buildCohortSheet(prediction: CohortPrediction, model: FittedModel): Sheet {
  const { classNames } = model;
  const extraColumns = getModelOutcomeText(model)
    .external.listObservedColumns(prediction, model)
    .filter(({ field }) => field !== "truth");
  const hasFormula = prediction.samplePredictions.some(({ formulaValue }) => formulaValue !== undefined);
  return {
    header: [
      "sample",
      "call",
      "status",
      "truth",
      "score",
      "probability",
      ...extraColumns.map(({ field }) => field),
      "training",
      "scaling",
      "failure",
      "cohort",
      ...(hasFormula ? ["formula_value"] : []),
    ],
    rows: prediction.samplePredictions.map(
      (
        {
          sample,
          predicted,
          isWithheld,
          observedClass,
          score,
          probability,
          isTraining,
          failure,
          partIndex,
          formulaValue,
        },
        sampleIndex,
      ) => [
        sample,
        classNames[predicted ?? -1],
        isWithheld ? "withheld" : predicted === undefined ? "no call" : "called",
        classNames[observedClass ?? -1],
        score,
        probability,
        ...extraColumns.map(({ getValue }) => getValue(sampleIndex)),
        Number(isTraining),
        getScalingName(prediction.parts[partIndex]),
        failure && FAILURE_REASONS[failure].summary,
        prediction.parts[partIndex].name,
        ...(hasFormula ? [formulaValue] : []),
      ],
    ),
  };
}

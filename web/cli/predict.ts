import { basename } from "node:path";
import * as v from "valibot";
import { quoteText } from "../common/text.ts";
import { type Cohort, cohortOf } from "../engine/cohort.ts";
import { canUseLaboratoryMoments, type FittedModel } from "../engine/fitted-model.ts";
import { type CohortPrediction, predict } from "../engine/predict.ts";
import type { LaboratoryMoments } from "../engine/predict-part.ts";
import { TRANSFORM_NAMES } from "../engine/scales.ts";
import { createEnumSchema, parseWithSchema } from "../engine/settings.ts";
import { Transform } from "../engine/types.ts";
import { buildExternalMetricsTable, buildExternalVerdict } from "../export/external-validation.ts";
import { formatRules } from "../export/model-description.ts";
import { buildMomentsTable } from "../export/model-provenance.ts";
import {
  buildPredictionTable,
  describeAccuracy,
  describeModelUsage,
  describeValidatedMetrics,
  listPredictionNotes,
} from "../export/prediction-text.ts";
import { describeScaleShift, suggestNormalisation } from "../export/scale-shift-text.ts";
import { buildRegressionTable, buildScoreByStratumTable, listRegressionCautions } from "../export/score-evaluation.ts";
import { buildCohortSheet, toTsv } from "../export/tsv.ts";
import { readModel } from "../formats/model-file.ts";
import { toPredictJson } from "../formats/predict-json.ts";
import { InputError } from "../import/input-error.ts";
import { printOutput, resolveInputs, withEngine } from "./commands.ts";
import { checkDistinct, checkWritable, writeOutputFile } from "./files.ts";
import { captureInput, readBlob } from "./input-capture.ts";
import { type ParsedFlags, parseNameFlag } from "./options.ts";
import { formatTable, joinParagraphs, sanitiseForTerminal } from "./print.ts";

/** Exit code when predictions are withheld because the samples are not on the model's scale. */
const EXIT_WITHHELD = 3;

/** Parses one value of `--mean-sd`. */
function parseMoments(text: string): LaboratoryMoments {
  const [, gene, mean, standardDeviation] = /^(.+)=([^,]+),([^,]+)$/.exec(text.replaceAll("−", "-")) ?? [];
  if (!gene) throw new InputError(`--mean-sd takes GENE=MEAN,SD, as in ESR1=9.4,1.8, not ${quoteText(text)}.`);
  return { gene, mean: Number(mean), standardDeviation: Number(standardDeviation) };
}

/** The flags that would remedy the scale of the parts whose predictions are invalid. */
function listRemedies({ parts }: CohortPrediction, model: FittedModel, cohort: Cohort): string[] {
  const remedies = parts.flatMap((part, i) => {
    const normalise = suggestNormalisation(part, model, cohort.parts[i]);
    return [
      part.scaleShift?.suggestedTransform && `If they are, add --transform ${part.scaleShift.suggestedTransform}.`,
      normalise && `Fit the model again with --normalise ${normalise}.`,
      part.scaleShift?.cause === "depth" &&
        "Use the whole table or, if these are counts per million, add --transform log2p1.",
      part.isCycleGuess && "For logarithms, add --transform none.",
      part.scaleShift?.cause === "kind" && part.scaleShift.scale !== "ct" && "If they are, add --transform ct.",
      part.scaleShift &&
        part.canRescale &&
        "If the mix of classes is like the training study's, --rescale cohort gives a common scale.",
      part.obstacle &&
        part.standardisedBy === "cohort" &&
        `Add a reference cohort from the same laboratory to the table${canUseLaboratoryMoments(model) ? `, or give each gene's values there (${TRANSFORM_NAMES[part.transform]}) with --mean-sd GENE=MEAN,SD` : ""}.`,
      part.obstacle === "tooFewSamples" && parts.length > 1 && "--strata none treats the batches of one table as one.",
    ];
  });
  return [...new Set(remedies.flatMap((remedy) => remedy || []))];
}

/**
 * The `predict` command: applies the model at `modelPath` to the samples in the files at `paths`, and prints the
 * predictions, with an external validation if the outcomes are known.
 */
export const predictFiles = (
  modelPath: string,
  paths: string[],
  flags: ParsedFlags & { output?: string; report?: string; meanSd?: string[] },
) =>
  withEngine(flags, async (engine) => {
    const outputPaths = [flags.output, flags.report].flatMap((path) => path ?? []);
    checkDistinct(outputPaths);
    for (const path of outputPaths) checkWritable(path, [modelPath, ...paths, ...((flags.labels ?? []) as string[])]);
    const predictOptions = parseWithSchema(
      v.object({
        transform: v.optional(createEnumSchema(Transform)),
        rescale: v.optional(createEnumSchema(["cohort"])),
      }),
      flags,
    );
    const modelFile = { name: modelPath, source: readBlob(modelPath) };
    const model = await readModel(engine, modelFile);
    const { files, request } = resolveInputs(paths, flags);
    const { documents, checksums } = await captureInput(engine, files, request.reading, {
      shouldHash: Boolean(flags.report),
    });
    const cohort = cohortOf(model, documents, request.choices);
    const prediction = await predict(engine, model, cohort, {
      ignoreScale: flags.ignoreScale === true,
      reportTime: request.settings.at,
      laboratoryMoments: flags.meanSd?.map(parseMoments),
      ...predictOptions,
    });
    if (flags.output) await writeOutputFile(flags.output, toTsv(buildCohortSheet(prediction, model)));
    if (flags.report) {
      const { renderExternalReport } = await import("../views/report.tsx");
      const hashes = [...(await engine.hashFiles([{ ...modelFile, name: basename(modelPath) }])), ...checksums];
      await writeOutputFile(
        flags.report,
        renderExternalReport({ engine, cohort, prediction, model, files: hashes, name: parseNameFlag(flags) }),
      );
    }
    const verdict = buildExternalVerdict(prediction, model);
    const momentsTable = buildMomentsTable(prediction, model);
    printOutput(
      flags,
      () => toPredictJson(prediction, model),
      () =>
        joinParagraphs(
          [
            `${model.method.name}. ${describeValidatedMetrics(model)}`,
            ...formatRules(model),
            describeModelUsage(model) || undefined,
          ],
          verdict ? [verdict.headline, ...verdict.sentences] : [],
          verdict ? [formatTable(buildExternalMetricsTable(prediction, model))] : [],
          [describeAccuracy(prediction)],
          verdict ? [formatTable(buildScoreByStratumTable(verdict.score))] : [],
          verdict
            ? [
                formatTable(buildRegressionTable(verdict.score)),
                ...listRegressionCautions(verdict.score).map((caution) => `Caution: ${caution}`),
              ]
            : [],
          listPredictionNotes(prediction, model).map(
            ({ text, isWarning }) => `${isWarning ? "Warning" : "Note"}: ${text}`,
          ),
          momentsTable.rows.length > 0 ? [formatTable(momentsTable)] : [],
          [formatTable(buildPredictionTable(prediction, model))],
        ),
    );
    const scaleTexts = [describeScaleShift(prediction, model) ?? [], listRemedies(prediction, model, cohort)].flat();
    if (scaleTexts.length > 0) console.error(sanitiseForTerminal(scaleTexts.join(" ")));
    if (prediction.samplePredictions.some(({ isWithheld }) => isWithheld)) process.exitCode = EXIT_WITHHELD;
  });

// The files that `run` writes on request.

import { formatNameList } from "../common/text.ts";
import type { Engine, PreparedStudy } from "../engine/engine.ts";
import { type FittedModel, freeze } from "../engine/fitted-model.ts";
import { computeReportData } from "../engine/report-data.ts";
import { getMethodResult, type Results } from "../engine/results.ts";
import { normaliseMethodKey } from "../engine/settings.ts";
import type { InputFile } from "../engine/worker.ts";
import { CODE_FILES, generateCode } from "../export/code/generate.ts";
import { LANGUAGES } from "../export/code/syntax.ts";
import { buildRankingSheet } from "../export/gene-tables.ts";
import { modelFileOf } from "../export/model-description.ts";
import { buildStrataSheet } from "../export/strata-results.ts";
import { nameTrainingStudy } from "../export/study-name.ts";
import { SHEET_BUILDERS, toTsv } from "../export/tsv.ts";
import { saveAnalysis } from "../formats/analysis-file.ts";
import { modelText } from "../formats/model-file.ts";
import type { Request } from "../request/request.ts";
import { renderReport, renderReportPlots } from "../views/report.tsx";
import { checkExportDirectory, type ProtectedPaths, writeExportDirectory } from "./export-directory.ts";
import { writeOutputFile } from "./files.ts";
import type { CapturedInput } from "./input-capture.ts";
import { sanitiseForTerminal } from "./print.ts";
import type { OutputFlags } from "./run.ts";

interface CompletedRun extends Pick<CapturedInput, "blobs" | "checksums"> {
  engine: Engine;
  preparedStudy: PreparedStudy;
  results: Results;
  request: Request;
  files: InputFile[];
}

const getProtectedPaths = ({ report, model, save }: OutputFlags, inputPaths: string[]): ProtectedPaths => ({
  inputPaths,
  outputPaths: [report, model, save],
});

/** Throws an input error if the tables that every export has cannot be written to the directory `outputs.export`. */
export function checkExport(outputs: OutputFlags, inputPaths: string[]): void {
  const names = [...Object.keys(SHEET_BUILDERS), "ranking"].map((name) => `${name}.tsv`);
  if (outputs.export) checkExportDirectory(outputs.export, names, getProtectedPaths(outputs, inputPaths));
}

/**
 * Writes the report, model file, saved analysis and export directory of a completed run.
 * @param outputs The output paths; an output without a path is skipped.
 * @throws An input error if a file cannot be written.
 */
export async function writeOutputs(
  outputs: OutputFlags,
  { engine, preparedStudy, results, request, files, blobs, checksums }: CompletedRun,
): Promise<void> {
  const studyResults = { study: preparedStudy.study, results };
  const method = getMethodResult(results, outputs.modelOf && normaliseMethodKey(outputs.modelOf));
  const reportData =
    outputs.report || outputs.export
      ? await computeReportData(engine, preparedStudy, request.settings, results)
      : undefined;
  let pendingModel: Promise<FittedModel> | undefined;
  const getFittedModel = () => {
    pendingModel ??= freeze(engine, preparedStudy, request.settings, method.key).then((model) =>
      nameTrainingStudy(model, request.name),
    );
    return pendingModel;
  };
  if (outputs.report && reportData)
    await writeOutputFile(
      outputs.report,
      renderReport({ engine, studyResults, request, reportData, files: checksums }),
    );
  if (outputs.model) await writeOutputFile(outputs.model, modelText(modelFileOf(await getFittedModel(), method)));
  if (outputs.save) await writeOutputFile(outputs.save, await saveAnalysis(blobs, request, studyResults));
  if (!outputs.export || !reportData) return;
  const sheets = {
    ...Object.fromEntries(Object.entries(SHEET_BUILDERS).map(([name, buildSheet]) => [name, buildSheet(studyResults)])),
    ...(results.strata && { strata: buildStrataSheet(studyResults) }),
    ranking: buildRankingSheet(preparedStudy, reportData.ranking),
  };
  const textByName = new Map(Object.entries(sheets).map(([name, sheet]) => [`${name}.tsv`, toTsv(sheet)]));
  for (const [name, svg] of renderReportPlots({ engine, studyResults, request, reportData, files: [] }))
    textByName.set(`${name}.svg`, svg);
  for (const language of method.error ? [] : LANGUAGES) {
    const code = generateCode(await getFittedModel(), language);
    if (code) textByName.set(CODE_FILES[language], code);
  }
  const inputPaths = files.flatMap(({ source }) => (typeof source === "string" ? [source] : []));
  const editedNames = await writeExportDirectory(outputs.export, textByName, getProtectedPaths(outputs, inputPaths));
  if (editedNames.length > 0)
    console.error(
      sanitiseForTerminal(
        `${outputs.export} still holds ${formatNameList(editedNames)} from an earlier export. An edited file is never removed, and does not describe this analysis.`,
      ),
    );
}

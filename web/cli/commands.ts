// The `inspect` and `methods` commands, and the engine setup, input and output that all commands share.

import { resolve } from "node:path";
import * as v from "valibot";
import { getOutcomeKind } from "../engine/design.ts";
import type { Engine } from "../engine/engine.ts";
import { BEST_METHOD } from "../engine/methods.ts";
import { createEngine } from "../engine/node.ts";
import { isTransformSet } from "../engine/scales.ts";
import { adaptSettings, createRangeSchema, parseWithSchema } from "../engine/settings.ts";
import type { InputFile } from "../engine/worker.ts";
import { findNameInFiles } from "../export/study-name.ts";
import type { SavedAnalysis } from "../formats/analysis-file.ts";
import { toInspectJson } from "../formats/data-json.ts";
import { toMethodsJson } from "../formats/methods-json.ts";
import { ANALYSIS_EXTENSION } from "../formats/stored.ts";
import { assemble } from "../import/assemble/assemble.ts";
import { studyOf } from "../import/setup/study.ts";
import type { Request } from "../request/request.ts";
import { findDirectoryName, listInputFiles } from "./files.ts";
import { type CaptureOptions, captureInput, readBlob } from "./input-capture.ts";
import { buildRequest, hasStudyFlags, type ParsedFlags, parseIntegerFlag, parseNameFlag } from "./options.ts";
import { formatInspection, formatTable, sanitiseForTerminal } from "./print.ts";

/** Writes the result of `buildJson` to stdout if `flags.json` is set, and that of `buildText` otherwise. */
export function printOutput(flags: ParsedFlags, buildJson: () => object, buildText: () => string): void {
  process.stdout.write(`${flags.json ? JSON.stringify(buildJson()) : sanitiseForTerminal(buildText())}\n`);
}

/** Runs `action` with a new engine of `flags.workers` workers, and closes the engine even if `action` throws. */
export async function withEngine(flags: ParsedFlags, action: (engine: Engine) => Promise<void>): Promise<void> {
  const { workers } = parseWithSchema(v.object({ workers: v.optional(createRangeSchema(1, 64, true)) }), {
    workers: parseIntegerFlag(flags.workers),
  });
  const engine = await createEngine(workers);
  try {
    await action(engine);
  } finally {
    engine.close();
  }
}

/** Returns the input files at `paths` and `flags.labels`, and the request that `flags` specify. */
export function resolveInputs(paths: string[], flags: ParsedFlags) {
  const request = buildRequest(flags);
  const sheetPaths = (flags.labels ?? []) as string[];
  const inputFiles = listInputFiles([...paths, ...sheetPaths]);
  // A single file that is given both ways is a table with its own classes.
  if (sheetPaths.length > 0 && inputFiles.length > 1)
    request.choices.labels = inputFiles
      .filter(({ path }) => sheetPaths.some((sheet) => resolve(sheet) === resolve(path)))
      .map(({ name }) => name);
  return { files: inputFiles.map(({ name, source }) => ({ name, source })), request };
}

type StudyInputs = Omit<Partial<SavedAnalysis>, "files"> & { files: InputFile[]; request: Request };

/** Opens a saved analysis. Any request flag invalidates its results; a reading or sample flag also its study. */
async function readSavedInputs(engine: Engine, path: string, flags: ParsedFlags): Promise<StudyInputs> {
  const { openAnalysis } = await import("../formats/analysis-file.ts");
  const savedAnalysis = await openAnalysis({ name: path, source: readBlob(path) }, (files, reading) =>
    engine.read(files, reading),
  );
  if (savedAnalysis.note) console.error(sanitiseForTerminal(savedAnalysis.note));
  const request = buildRequest(flags, savedAnalysis.request);
  if (request === savedAnalysis.request) return savedAnalysis;
  return hasStudyFlags(flags)
    ? { files: savedAnalysis.files, request }
    : { ...savedAnalysis, request, results: undefined };
}

/**
 * Reads the study at `paths`: input files and directories, or one saved analysis.
 * @param flags The parsed flags.
 * @param captureOptions Whether to return the `blobs` and `checksums` of the bytes that were read.
 */
export async function readStudy(
  engine: Engine,
  paths: string[],
  flags: ParsedFlags,
  captureOptions: CaptureOptions = {},
) {
  const isSaved = paths.length === 1 && paths[0].toLowerCase().endsWith(ANALYSIS_EXTENSION);
  const inputs: StudyInputs = isSaved ? await readSavedInputs(engine, paths[0], flags) : resolveInputs(paths, flags);
  const { files, request } = inputs;
  const { documents, blobs, checksums } = await captureInput(
    engine,
    files,
    request.reading,
    captureOptions,
    inputs.documents,
  );
  const study = inputs.study ?? studyOf(assemble(documents, request.choices), request.choices);
  const settings = adaptSettings(getOutcomeKind(study), request.settings);
  const name =
    parseNameFlag(flags) ?? request.name ?? (findNameInFiles(study.assembly) ? undefined : findDirectoryName(paths));
  return { files, blobs, checksums, request: { ...request, settings, name }, storedResults: inputs.results, study };
}

/** The `inspect` command: prints a summary of the study at `paths` without analysing it. */
export const inspectFiles = (paths: string[], flags: ParsedFlags) =>
  withEngine({ workers: "1", ...flags }, async (engine) => {
    const { request, study } = await readStudy(engine, paths, flags);
    const describedStudy = {
      ...(await engine.prepare(study, request.settings)),
      isTransformSet: isTransformSet(request.settings),
    };
    printOutput(
      flags,
      () => toInspectJson(describedStudy),
      () => formatInspection(describedStudy),
    );
  });

/** The `methods` command: prints the available methods and gene selectors. */
export const listMethods = (flags: ParsedFlags) =>
  withEngine(flags, async ({ catalogue: { methods, selectors } }) => {
    const rows = [...methods, BEST_METHOD].map(({ id, summary, options }) => [
      id,
      options.flatMap((option) => (option.id === "select" ? [] : option.id)).join(" "),
      summary,
    ]);
    printOutput(
      flags,
      () => toMethodsJson(methods, selectors),
      () =>
        [
          formatTable({ header: ["Method", "Options", "Description"], rows }),
          formatTable({
            header: ["Selector", "Description"],
            rows: selectors.map(({ id, summary }) => [id, summary]),
          }),
          "Combine them as in --methods svm:cost=10,dlda:select=wilcoxon:top=50",
        ].join("\n\n"),
    );
  });

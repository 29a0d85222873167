import { joinList } from "../common/text.ts";
import { analyse, checkGeneList, checkMethods, type Progress } from "../engine/analysis/analyse.ts";
import { planAnalysis } from "../engine/analysis/omissions.ts";
import { getFixedGene } from "../engine/marker.ts";
import { listFailures, listMethodsAndPanels, type Results } from "../engine/results.ts";
import { normaliseMethodKey } from "../engine/settings.ts";
import { describeFixedGeneRun } from "../export/marker-text.ts";
import { formatPercent } from "../export/numbers.ts";
import { describeProgress } from "../export/progress-text.ts";
import { runSummary } from "../formats/run-json.ts";
import { describeOlderVersion } from "../formats/stored.ts";
import { InputError } from "../import/input-error.ts";
import { checkOutcome } from "../import/setup/check-outcome.ts";
import { includePart } from "../request/method-list.ts";
import { printOutput, readStudy, withEngine } from "./commands.ts";
import { checkDistinct, checkWritable } from "./files.ts";
import type { ParsedFlags } from "./options.ts";
import { formatResults, sanitiseForTerminal } from "./print.ts";

/** The flags of `run` that are not part of the request. `report`, `save`, `model` and `export` are output paths. */
export interface OutputFlags {
  report?: string;
  save?: string;
  model?: string;
  /** Key of the method to save as the model and as code; by default the primary method. */
  modelOf?: string;
  export?: string;
  /** Whether to recompute a saved analysis instead of showing its stored results. */
  again?: boolean;
}

function showProgress(progress: Progress): void {
  const text = describeProgress(progress);
  const line = text ? `${formatPercent(progress.fraction)}  ${text}` : "";
  process.stderr.write(`\r\x1b[K${sanitiseForTerminal(line).slice(0, process.stderr.columns - 1)}`);
}

/** Whether `key` may be that of a panel size. Which sizes a study has is known only from its results. */
const isPanelKey = (key: string) => /^[\w-]+:top=\d+$/.test(key);

function checkModelKey(key: string, methodKeys: string[]): void {
  if (!methodKeys.includes(normaliseMethodKey(key)))
    throw new InputError(`--model-of must be one of the methods that are run: ${methodKeys.join(", ")}.`);
}

/**
 * The key of the method to save: that of `--model-of`, or else of `--panel-size`; undefined for the primary method.
 * @throws An input error if `results` have no such method, or no panel of `panelSize`.
 */
function selectModelKey(flags: ParsedFlags & OutputFlags, results: Results, panelSize?: number) {
  const { panels } = results;
  const sizes = panels?.sizes ?? [];
  const panel = flags.panelSize ? sizes.find(({ size }) => size === panelSize) : undefined;
  if (flags.panelSize && !panel)
    throw new InputError(
      panels
        ? `--panel-size must be ${joinList(
            sizes.map(({ size }) => String(size)),
            "or",
          )}.`
        : `--panel-size needs panels, and this analysis has none. ${listFailures(results)[0] ?? "Add a method with several genes to --methods."}`,
    );
  if (flags.modelOf)
    checkModelKey(
      flags.modelOf,
      listMethodsAndPanels(results).map(({ key }) => key),
    );
  return flags.modelOf ?? panel?.key;
}

/**
 * The `run` command: analyses the study at `paths`, writes the outputs named in `flags` and prints the results. Sets
 * the exit code to 1 if part of the analysis failed.
 */
export const runAnalysis = (paths: string[], flags: ParsedFlags & OutputFlags) =>
  withEngine(flags, async (engine) => {
    const inputPaths = [...paths, ...((flags.labels ?? []) as string[])];
    for (const path of [flags.report, flags.save, flags.model]) if (path) checkWritable(path, inputPaths);
    checkDistinct([flags.report, flags.save, flags.model, flags.export]);
    if (flags.export) {
      checkWritable(flags.export, inputPaths, "directory");
      (await import("./outputs.ts")).checkExport(flags, inputPaths);
    }
    const { files, blobs, checksums, study, ...inputs } = await readStudy(engine, paths, flags, {
      shouldKeepBytes: Boolean(flags.save),
      shouldHash: Boolean(flags.report),
    });
    let { request, storedResults } = inputs;
    const { settings } = request;
    if (flags.modelOf && !isPanelKey(flags.modelOf)) checkModelKey(flags.modelOf, settings.methods);
    if (!storedResults) checkGeneList(settings);
    checkOutcome(study);
    const preparedStudy = await engine.prepare(study, settings);
    checkOutcome(preparedStudy.study);
    checkMethods(engine, preparedStudy, settings);
    if (flags.again) storedResults = undefined;
    if (flags.modelOf) {
      // The method whose model is requested is asked for by name.
      const key = normaliseMethodKey(flags.modelOf);
      const { omittedParts = [] } = storedResults ?? planAnalysis(engine, preparedStudy, settings);
      if (omittedParts.some(({ id }) => id === key))
        [request, storedResults] = [
          { ...request, settings: { ...settings, ...includePart(settings, key) } },
          undefined,
        ];
    }
    const results =
      storedResults ??
      (await analyse(engine, preparedStudy, request.settings, {
        onProgress: process.stderr.isTTY ? showProgress : undefined,
      }));
    const modelOf = selectModelKey(flags, results, settings.panelSize);
    if (flags.report || flags.save || flags.model || flags.export) {
      const { writeOutputs } = await import("./outputs.ts");
      await writeOutputs({ ...flags, modelOf }, { engine, preparedStudy, results, request, files, blobs, checksums });
    }
    printOutput(
      flags,
      () => runSummary(results, preparedStudy.study),
      () => formatResults(results, preparedStudy.study, settings.panelSize),
    );
    const fixedGene = getFixedGene(settings);
    if (fixedGene)
      console.error(
        sanitiseForTerminal(
          `${describeFixedGeneRun(fixedGene)} use monogene evaluate with --up ${fixedGene} or --down ${fixedGene}.`,
        ),
      );
    if (describeOlderVersion(results))
      console.error(sanitiseForTerminal(`${describeOlderVersion(results)} Add --again to recompute them.`));
    const failures = listFailures(results);
    for (const failure of failures) console.error(sanitiseForTerminal(failure));
    if (failures.length > 0) process.exitCode = 1;
  });

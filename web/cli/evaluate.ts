// The `evaluate` command.

import { existsSync, readFileSync, statSync } from "node:fs";
import { findMarkerGenes, listSelectedGenes, type Marker, type MarkerTest, testMarker } from "../engine/marker.ts";
import { getPrimaryResult } from "../engine/results.ts";
import {
  buildMarkerGeneTable,
  buildMarkerVerdict,
  describePositiveSide,
  describeScore,
  formatMarkerTitle,
  listGeneCautions,
  listMarkerCautions,
  listMarkerNotes,
  MARKER_QUESTIONS,
  type MarkerQuestion,
  VERDICT_WORDS,
} from "../export/marker-text.ts";
import {
  buildRegressionTable,
  buildScoreByStratumTable,
  describeIndependentUnits,
} from "../export/score-evaluation.ts";
import { toEvaluateJson } from "../formats/evaluate-json.ts";
import { splitGeneNames } from "../import/assemble/gene-names.ts";
import { InputError } from "../import/input-error.ts";
import { checkOutcome } from "../import/setup/check-outcome.ts";
import { printOutput, readStudy, withEngine } from "./commands.ts";
import { checkDistinct, checkWritable, runFileOperation, writeOutputFile } from "./files.ts";
import type { ParsedFlags } from "./options.ts";
import { describeData, formatTable, joinParagraphs } from "./print.ts";

/** The flags of `evaluate` that are not part of the request. */
interface EvaluateFlags {
  up?: string[];
  down?: string[];
  reference?: string;
  selected?: string[];
  report?: string;
  save?: string;
}

const isFile = (text: string) => existsSync(text) && !statSync(text).isDirectory();

/** Returns the gene names in `texts`, each of which is a list or the path of a file that holds one. */
const parseGeneFlag = (texts: string[] = []) =>
  texts.flatMap((text) =>
    splitGeneNames(isFile(text) ? runFileOperation(text, "read", () => readFileSync(text, "utf8")) : text),
  );

/** Returns the marker of `flags`. What they do not set comes from `savedMarker`, that of a saved analysis. */
function buildMarker({ up, down, reference, selected }: EvaluateFlags, savedMarker?: Marker): Marker {
  const marker = up || down ? { up: parseGeneFlag(up), down: parseGeneFlag(down) } : savedMarker;
  if (!marker) throw new InputError("Name the marker's genes with --up, --down or both.");
  return {
    ...marker,
    ...(reference !== undefined && { reference }),
    ...(selected && {
      selected: parseGeneFlag(selected).filter((name) => name !== "none"),
      isDeclaredFixed: undefined,
    }),
  };
}

function formatMarkerTest(test: MarkerTest): string {
  const { headline, sentences, answers } = buildMarkerVerdict(test);
  const score = answers && describeScore(test);
  const formatAnswer = (question: MarkerQuestion) =>
    answers
      ? [`${MARKER_QUESTIONS[question]} ${VERDICT_WORDS[answers[question].verdict]}.`, ...answers[question].sentences]
      : [];
  const formatCaution = (caution: string) => `Caution: ${caution}`;
  return joinParagraphs(
    [describeData(test.study, test, false), describeIndependentUnits(test.study.grouping)],
    [
      `Marker: ${formatMarkerTitle(test)}, where up means higher ${describePositiveSide(test.study)}.`,
      ...listGeneCautions(test).map(formatCaution),
      ...listMarkerNotes(test).map((note) => `Note: ${note}`),
    ],
    [`${headline}.`, ...sentences, test.isWithheld && "If it was chosen beforehand, add --selected none."],
    [...formatAnswer("discrimination"), score && formatTable(buildScoreByStratumTable(score))],
    formatAnswer("random"),
    test.reference ? formatAnswer("reference") : [],
    [...formatAnswer("adjusted"), ...listMarkerCautions(test).map(formatCaution)],
    [score && formatTable(buildRegressionTable(score))],
    [test.usedGenes.length > 1 && formatTable(buildMarkerGeneTable(test))],
  );
}

/** Tests the marker of `flags` in the study at `paths`, writes the requested files and prints the answers. */
export const evaluateMarker = (paths: string[], flags: ParsedFlags & EvaluateFlags) =>
  withEngine({ workers: "1", ...flags }, async (engine) => {
    const outputPaths = [flags.report, flags.save].flatMap((path) => path ?? []);
    const geneFiles = [flags.up, flags.down].flatMap((texts) => texts?.filter(isFile) ?? []);
    checkDistinct(outputPaths);
    for (const path of outputPaths)
      checkWritable(path, [...paths, ...geneFiles, ...((flags.labels ?? []) as string[])]);
    const { blobs, checksums, request, study, storedResults } = await readStudy(engine, paths, flags, {
      shouldKeepBytes: Boolean(flags.save),
      shouldHash: Boolean(flags.report),
    });
    const marker = buildMarker(flags, request.marker);
    checkOutcome(study);
    // A saved analysis shows which genes its search found.
    if (storedResults && (flags.up || flags.down) && !flags.selected) {
      const ruleGenes = listSelectedGenes(
        [getPrimaryResult(storedResults), ...storedResults.markers],
        request.settings,
      );
      marker.selected = (await findMarkerGenes(engine, study, marker)).flatMap(({ name, rows }) =>
        rows.some((row) => ruleGenes.includes(row)) ? [name] : [],
      );
    }
    const preparedStudy = await engine.prepare(study, request.settings);
    const test = await testMarker(engine, preparedStudy, marker, request.settings);
    if (flags.report) {
      const { renderMarkerReport } = await import("../views/marker-report.tsx");
      await writeOutputFile(flags.report, renderMarkerReport({ engine, test, request, files: checksums }));
    }
    if (flags.save) {
      const { saveAnalysis } = await import("../formats/analysis-file.ts");
      const state = { study: preparedStudy.study, preprocessing: preparedStudy.preprocessing, results: storedResults };
      await writeOutputFile(flags.save, await saveAnalysis(blobs, { ...request, marker }, state));
    }
    printOutput(
      flags,
      () => toEvaluateJson(test),
      () => formatMarkerTest(test),
    );
  });

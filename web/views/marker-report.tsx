// The HTML report of a tested marker.

import type { MarkerTest } from "../engine/marker.ts";
import { SECTION_TITLES } from "../export/checklist.ts";
import { buildMarkerMethodsText } from "../export/marker-methods.ts";
import { formatMarkerTitle } from "../export/marker-text.ts";
import { getTestedMarker, listCompleteCases } from "../export/reported-model.ts";
import { describeStudySize } from "../export/sample-tables.ts";
import { getDefaultStudyName } from "../export/study-name.ts";
import { formatEvaluateCommand, pinDecisions } from "../request/to-flags.ts";
import { ReportHeader, type ReportInput, renderPage } from "./report.tsx";
import { ManuscriptSections, ReproductionSection } from "./sections/manuscript.tsx";
import { MarkerTestView } from "./sections/marker-test.tsx";

/** Renders the report of `test` as a self-contained HTML document. `files` are the inputs' names and checksums. */
export function renderMarkerReport({
  engine,
  test,
  request,
  files,
}: Pick<ReportInput, "engine" | "request" | "files"> & { test: MarkerTest }): string {
  const { study, marker, evaluation } = test;
  const name = request.name ?? getDefaultStudyName(study);
  const fileNames = files.map((file) => file.name);
  const hasAdjustment = evaluation?.regression !== undefined && study.covariates.length > 0;
  return renderPage(
    `${name}: ${formatMarkerTitle(test)}`,
    files,
    <main class="report">
      <ReportHeader
        name={name}
        subtitle={`Monogene report on the marker ${formatMarkerTitle(test)}. ${describeStudySize(study)}.`}
      />
      <MarkerTestView test={test} />
      <ManuscriptSections
        engine={engine}
        study={study}
        values={test}
        marker={getTestedMarker(test)}
        analysisSubsets={hasAdjustment ? listCompleteCases(study) : []}
        methodsText={buildMarkerMethodsText(engine, test)}
        contents={{
          isFixedMarker: true,
          modelSection: SECTION_TITLES.methods,
          hasPerformance: evaluation !== undefined,
          hasIntervals: evaluation !== undefined,
          hasCalibration: false,
          hasAdjustment,
        }}
      />
      <ReproductionSection
        intro={`With ${test.generator}, this command gives the same results.`}
        command={formatEvaluateCommand(fileNames, pinDecisions(request, study), marker)}
        files={files}
      />
    </main>,
  );
}

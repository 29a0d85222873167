// Renders standalone files: the HTML reports, and plots as SVG.

import { cloneElement, Fragment, h, type VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { joinList } from "../common/text.ts";
import type { Cohort } from "../engine/cohort.ts";
import type { Engine } from "../engine/engine.ts";
import type { CohortPrediction } from "../engine/predict.ts";
import type { ReportData } from "../engine/report-data.ts";
import { getPrimaryResult, type StudyResults } from "../engine/results.ts";
import { SECTION_TITLES } from "../export/checklist.ts";
import { buildExternalMethodsText } from "../export/external-methods.ts";
import { buildTopGenesTable } from "../export/gene-tables.ts";
import { hasInterval } from "../export/interval-methods.ts";
import { buildMethodsText } from "../export/methods-text.ts";
import { getModelVocabulary, type ModelFile } from "../export/model-description.ts";
import { buildMomentsTable, buildNewCohortTable, buildTrainingTable } from "../export/model-provenance.ts";
import { describeOmissions } from "../export/omission-text.ts";
import { buildPanelSizesTable, selectPanel } from "../export/panel-text.ts";
import { DEFAULT_MARGIN, describeCohortSize } from "../export/planning.ts";
import { describeModelUsage, describeValidatedMetrics } from "../export/prediction-text.ts";
import {
  buildCoefficientTable,
  findRuleMarker,
  isRuleComplete,
  listAnalysisSubsets,
} from "../export/reported-model.ts";
import { listStatements } from "../export/rule-text.ts";
import { groupMethodsByRule } from "../export/same-rules.ts";
import { describeStudySize } from "../export/sample-tables.ts";
import { findCommonDirectory, findNameInFiles, getDefaultStudyName } from "../export/study-name.ts";
import { describeOlderVersion } from "../formats/stored.ts";
import type { Request } from "../request/request.ts";
import { formatCommandLine, pinDecisions } from "../request/to-flags.ts";
import { Section, Table } from "./blocks.tsx";
import { type Caption, PRINT_TARGET, type RenderTarget, RenderTargetContext } from "./render-target.ts";
import { AddedValueSection } from "./sections/added-value.tsx";
import { ComparisonSection, DifficultySection, Failures } from "./sections/comparison.tsx";
import { Evidence } from "./sections/evidence.tsx";
import { ExternalValidationView } from "./sections/external-validation.tsx";
import { AlternativeGeneList, TopGenes, VolcanoFigure } from "./sections/genes.tsx";
import {
  ChecksumTable,
  type FileChecksum,
  ManuscriptSections,
  MethodsSection,
  ReproductionSection,
} from "./sections/manuscript.tsx";
import { ModelPlots, ModelStatements, Statements } from "./sections/model.tsx";
import { PanelSizesSection } from "./sections/panel-sizes.tsx";
import { LearningCurves, PLANNING_TITLE } from "./sections/planning.tsx";
import { GeneForest } from "./sections/strata.tsx";
import { MarkerSection, RuleSection, VerdictSection } from "./sections/verdict.tsx";
import styles from "./views.css?inline";

/** The contents of an analysis report. */
export interface ReportInput {
  engine: Engine;
  studyResults: StudyResults;
  request: Request;
  reportData: ReportData;
  files: FileChecksum[];
}

const LISTED_GENE_COUNT = 10;

/** The heading of a report: the study's name, above what the report is and the study's size. */
export const ReportHeader = ({ name, subtitle }: { name: string; subtitle: string }) => (
  <header>
    <h1>{name}</h1>
    <p class="muted">{subtitle}</p>
  </header>
);

function Report({ engine, studyResults, request, reportData, files }: ReportInput) {
  const { study, results } = studyResults;
  const { roc, ranking, profiles, topGeneEffects, alternativeGenes, learningCurves } = reportData;
  const geneProps = { scaledStudy: { ...results, study }, ranking };
  const primaryMethod = getPrimaryResult(results);
  const { panels } = results;
  const methodsText = buildMethodsText(engine, studyResults, request.settings, reportData);
  const coefficientTable = buildCoefficientTable(studyResults);
  const primaryValidations = Object.values(primaryMethod.validations);
  const isOlderVersion = describeOlderVersion(results) !== undefined;
  const omissionText = describeOmissions(results, true);
  const otherRuleGroups = groupMethodsByRule(studyResults).filter(
    (group) => !group.includes(primaryMethod) && group[0].rule?.model,
  );
  return (
    <main class="report">
      <ReportHeader
        name={request.name ?? getDefaultStudyName(study)}
        subtitle={`Monogene report. ${describeStudySize(study)}.${isOlderVersion ? ` The saved results of ${results.generator} are shown; “${SECTION_TITLES.methods}” says what this version added.` : ""}`}
      />
      <VerdictSection studyResults={studyResults} />
      <RuleSection studyResults={studyResults} />
      {coefficientTable && (
        <Section title={SECTION_TITLES.model}>
          <Table title={`${primaryMethod.name}, fitted to all samples`} table={coefficientTable} />
        </Section>
      )}
      {panels && (
        <PanelSizesSection
          studyResults={studyResults}
          panels={panels}
          panel={selectPanel(panels, request.settings.panelSize)}
        >
          <Table title="Each size" table={buildPanelSizesTable(studyResults, panels)} hasTermTooltips />
        </PanelSizesSection>
      )}
      <MarkerSection studyResults={studyResults} />
      <AddedValueSection studyResults={studyResults} />
      <Failures studyResults={studyResults} />
      <ComparisonSection studyResults={studyResults}>
        {omissionText && <p class="note">{omissionText}</p>}
      </ComparisonSection>
      <Section title="Validation details">
        <Evidence studyResults={studyResults} method={primaryMethod} roc={roc} />
      </Section>
      <Section title="Genes">
        <Table
          title="Top-ranked genes"
          table={buildTopGenesTable(geneProps.scaledStudy, ranking, LISTED_GENE_COUNT, results.test)}
        />
        {topGeneEffects && <GeneForest study={study} geneIndex={ranking.order[0]} effects={topGeneEffects} />}
        <VolcanoFigure {...geneProps} />
        <TopGenes {...geneProps} profiles={profiles} />
        {alternativeGenes && <AlternativeGeneList {...geneProps} alternativeGenes={alternativeGenes} />}
      </Section>
      <DifficultySection studyResults={studyResults} />
      <Section title={PLANNING_TITLE}>
        {learningCurves && <LearningCurves learningCurves={learningCurves} study={study} />}
        <p>{describeCohortSize(engine, studyResults, DEFAULT_MARGIN)}</p>
      </Section>
      {otherRuleGroups.length > 0 && (
        <Section title="Other models">
          {otherRuleGroups.map(([method, ...sameRuleMethods]) => (
            <div key={method.key} class="model">
              <h3>{joinList([method, ...sameRuleMethods].map(({ name }) => name))}</h3>
              <ModelStatements studyResults={studyResults} method={method} />
              <ModelPlots studyResults={studyResults} method={method} />
            </div>
          ))}
        </Section>
      )}
      <ManuscriptSections
        engine={engine}
        study={study}
        values={results}
        marker={findRuleMarker(studyResults)}
        analysisSubsets={listAnalysisSubsets(studyResults)}
        methodsText={methodsText}
        contents={{
          isFixedMarker: false,
          modelSection: coefficientTable ? SECTION_TITLES.model : isRuleComplete(studyResults) ? "The rule" : undefined,
          hasPerformance: primaryValidations.length > 0,
          hasIntervals: primaryValidations.some(hasInterval),
          hasCalibration: roc?.calibration !== undefined,
          hasAdjustment: results.addedValue !== undefined,
        }}
      />
      <ReproductionSection
        intro={
          isOlderVersion
            ? `This command runs the same request in the current version, whose results can differ from those of ${results.generator}. The saved analysis keeps the results shown here.`
            : `With ${results.generator}, this command gives the same results.`
        }
        command={formatCommandLine(
          files.map(({ name }) => name),
          pinDecisions(request, study),
        )}
        files={files}
      />
    </main>
  );
}

/**
 * Renders `view` to markup that is also well-formed XML, whatever the user's names hold. Control characters, lone
 * surrogates and overrides of the text's direction are replaced, and "]]>" is escaped.
 */
const renderView = (view: VNode, renderTarget: RenderTarget) =>
  renderToString(<RenderTargetContext.Provider value={renderTarget}>{view}</RenderTargetContext.Provider>)
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu, "�")
    .replaceAll("]]>", "]]&gt;");

/** Renders `plot` as a standalone SVG. It is cloned, since rendering mutates a VNode that the page may be using. */
export const renderSvg = (plot: VNode, caption: Caption) =>
  renderView(cloneElement(plot), { ...PRINT_TARGET, caption });

/**
 * Renders `body` as a self-contained HTML document.
 * @param files The inputs. If they are named by paths, the directory that they share is omitted wherever it occurs.
 */
export function renderPage(title: string, files: FileChecksum[], body: VNode): string {
  const directory = findCommonDirectory(files.map(({ name }) => name));
  const markup = renderView(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>

        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>{body}</body>
    </html>,
    PRINT_TARGET,
  );
  return `<!doctype html>${directory ? markup.replaceAll(renderToString(h(Fragment, null, directory)), "") : markup}`;
}

/** Renders the report of an analysis as a self-contained HTML document. */
export const renderReport = (input: ReportInput) =>
  renderPage(input.request.name ?? getDefaultStudyName(input.studyResults.study), input.files, <Report {...input} />);

/** The contents of an external validation report. */
export interface ExternalReportInput extends Pick<ReportInput, "engine" | "files"> {
  cohort: Cohort;
  prediction: CohortPrediction;
  model: ModelFile;
  /** The name that the user gave the new samples. */
  name?: string;
}

/** Renders the report of an external validation as a self-contained HTML document. */
export function renderExternalReport({ engine, cohort, prediction, model, files, name }: ExternalReportInput): string {
  const vocabulary = getModelVocabulary(model);
  const title = name ?? findNameInFiles(cohort.assembly) ?? "New samples";
  return renderPage(
    title,
    files,
    <main class="report">
      <ReportHeader name={title} subtitle={`Monogene report. ${model.method.name}, applied to new samples.`} />
      <Section
        title="The model"
        intro={`${model.method.name}, fitted by ${model.generator}. ${describeValidatedMetrics(model)} ${describeModelUsage(model)}`}
      >
        <Statements statements={listStatements(model.model, vocabulary)} vocabulary={vocabulary} />
        <Table title="How the model was trained" table={buildTrainingTable(model)} />
      </Section>
      <Section title="The new samples">
        <ExternalValidationView prediction={prediction} model={model} />
      </Section>
      <MethodsSection {...buildExternalMethodsText(engine, prediction, model)} />
      <Section title="Input and preparation">
        <Table title="How the new samples were prepared" table={buildNewCohortTable(prediction, cohort)} />
        <Table title="Means and standard deviations" table={buildMomentsTable(prediction, model)} />
        <ChecksumTable files={files} />
      </Section>
    </main>,
  );
}

/** Renders each of the report's plots as SVG, with a numbered file name that has no extension. */
export function renderReportPlots(input: ReportInput): [name: string, svg: string][] {
  const plots: [string, VNode, Caption][] = [];
  renderView(<Report {...input} />, { ...PRINT_TARGET, onPlot: (...plot) => plots.push(plot) });
  return plots.map(([name, plot, caption], i) => [
    `${String(i + 1).padStart(2, "0")}-${name}`,
    renderSvg(plot, caption),
  ]);
}

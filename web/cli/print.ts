// Results for a terminal.

import { formatCount, joinList } from "../common/text.ts";
import { TimeLimitError } from "../engine/analysis/time-limit.ts";
import { getMainValidation, getPrimaryResult, type Results, type StudyResults } from "../engine/results.ts";
import { listSubmodels } from "../engine/saved-model.ts";
import { buildAddedValueTable, describeAddedValue, listAddedValueCautions } from "../export/added-value.ts";
import {
  buildClassPairsTable,
  createComparabilityCheck,
  describeOmittedRules,
  VOTING_NOTE,
} from "../export/class-pairs.ts";
import { buildDifficultyTable } from "../export/gene-tables.ts";
import { buildIfThenTable } from "../export/if-then.ts";
import { formatPercent, formatRoughDuration } from "../export/numbers.ts";
import { describeOmissions } from "../export/omission-text.ts";
import { getOutcomeText } from "../export/outcomes/registry.ts";
import {
  buildPanelSizesTable,
  describePanel,
  describePreselection,
  hasPanelPerPair,
  PANEL_SIZES_TITLE,
  selectPanel,
} from "../export/panel-text.ts";
import { describePredictiveValues } from "../export/performance.ts";
import { buildPlanTable } from "../export/plan-tables.ts";
import { describeCombination, describeHorizonClasses } from "../export/rule-notes.ts";
import { formatGeneName, formatStatement, getStudyVocabulary, listStatements } from "../export/rule-text.ts";
import { groupMethodsByRule } from "../export/same-rules.ts";
import { DETAILS_TITLE, describeValidationTest, listSecondaryTests } from "../export/secondary-tests.ts";
import { formatSetupLine, getStrataFact, listSetupItems, type PreprocessingResults } from "../export/setup-line.ts";
import { describeRuleUsage } from "../export/strata-methods.ts";
import { buildStrataTable, summariseStrata } from "../export/strata-results.ts";
import {
  buildStabilityTable,
  capitalise,
  describeScale,
  describeSheetMatch,
  isNumericColumn,
  type TextTable,
} from "../export/tables.ts";
import { describeEmptySelections, getPredictionSourceName } from "../export/validation-text.ts";
import { buildVerdict, CHANCE_WARNING, FILTER_CAVEAT } from "../export/verdict.ts";
import { describeGrouping } from "../import/groups/grouping.ts";
import { toErrorData } from "../import/input-error.ts";
import type { Plan } from "../import/plan.ts";
import { findOutcomeError } from "../import/setup/check-outcome.ts";
import { listQuestions, type Question } from "../import/setup/facts.ts";
import type { Study } from "../import/setup/study.ts";
import { formatFix, formatSettingFlags } from "../request/to-flags.ts";

/** Names come from the user's files, and must not steer the terminal. */
export const sanitiseForTerminal = (text: string) => text.replace(/[^\P{Cc}\n]/gu, "�");

/** With the flag for each way on. */
export function formatError(error: unknown): string {
  const { message, fixes = [] } = toErrorData(error);
  const reductions = error instanceof TimeLimitError ? error.reductions : [];
  return [
    message,
    ...fixes.map((fix) => `  ${formatFix(fix)}  (${fix.label})`),
    ...reductions.map(
      ({ changes, label, seconds }) =>
        `  ${formatSettingFlags(changes)}  (${capitalise(label)}: about ${formatRoughDuration(seconds)})`,
    ),
  ].join("\n");
}

export function formatTable({ header, rows, note }: TextTable): string {
  const allRows = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...allRows.map((row) => row[column].length)));
  const isNumeric = header.map((_, column) => isNumericColumn({ header, rows }, column));
  const formatRow = (row: string[]) =>
    row
      .map((cell, column) => (isNumeric[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column])))
      .join("  ")
      .trimEnd();
  return rows.length === 0 ? "" : [...allRows.map(formatRow), ...(note ? [note] : [])].join("\n");
}

export const joinParagraphs = (...paragraphs: (string | undefined | false)[][]) =>
  paragraphs
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");

const MAX_LISTED_FILES = 12;

const listFileLines = ({ files }: Plan) =>
  files.slice(0, MAX_LISTED_FILES).map(({ name, format, role }) => `${name}: ${role} (${format})`);

const MAX_LISTED_ALTERNATIVES = 4;

/** Returns the question behind a guess, with the flags for its alternatives. */
function formatQuestion({ text, guess, alternatives }: Question): string {
  const flags = alternatives.slice(0, MAX_LISTED_ALTERNATIVES).map(formatFix);
  return `Guess: ${text} ${guess}. Otherwise: ${joinList(flags, "or")}${alternatives.length > flags.length ? " …" : ""}`;
}

/** Returns the files, the setup line and the notes of `study`. `isSearched` is false for a fixed marker. */
export function describeData(study: Study, findings: PreprocessingResults, isSearched = true): string {
  const { missingCount } = findings.summary;
  const setupItems = listSetupItems(study, findings);
  const outcomeError = findOutcomeError(study);
  return joinParagraphs([
    ...listFileLines(study.assembly.plan),
    `Setup: ${formatSetupLine(setupItems)}`,
    ...setupItems.flatMap(listQuestions).map(formatQuestion),
    getStrataFact(study, isSearched)?.evidence,
    describeSheetMatch(study),
    describeScale(findings, study) +
      (missingCount > 0 ? ` ${formatCount(missingCount, "value is", "values are")} missing.` : ""),
    outcomeError && formatError(outcomeError),
    ...study.notes.map(({ text, isWarning }) => `${isWarning ? "Warning" : "Note"}: ${text}`),
  ]);
}

export const formatInspection = ({ study, ...findings }: PreprocessingResults & { study: Study }) =>
  joinParagraphs(
    [describeData(study, findings), describeGrouping(study.grouping), FILTER_CAVEAT],
    [formatTable(buildPlanTable(study.assembly.plan))],
  );

/** The table of panel sizes, and the formula of the panel of `panelSize` or else of the preselected one. */
function listPanelLines(studyResults: StudyResults, panelSize?: number): string[] {
  const { study, results } = studyResults;
  if (!results.panels) return [];
  const panel = selectPanel(results.panels, panelSize);
  const vocabulary = getStudyVocabulary(studyResults, panel.rule);
  const statements = listStatements(panel.rule?.model, vocabulary);
  const geneNames = [...new Set(statements.flatMap(({ genes }) => genes))].map((gene) =>
    formatGeneName(vocabulary.genes, gene),
  );
  const [statement] = statements;
  const ruleText = hasPanelPerPair(study) ? joinList(geneNames) : statement && formatStatement(statement, vocabulary);
  return [
    `${PANEL_SIZES_TITLE} ${describePreselection(studyResults, results.panels)}`,
    formatTable(buildPanelSizesTable(studyResults, results.panels)),
    `${capitalise(describePanel(panel, study))}: ${panel.error ?? ruleText}`,
    panel.significance?.isUnproven
      ? `Caution: ${CHANCE_WARNING}`
      : `Save it with --panel-size ${panel.size} --model FILE.`,
  ];
}

/** Formats an analysis. `panelSize` selects the panel whose formula is printed. */
export function formatResults(results: Results, study: Study, panelSize?: number): string {
  const verdict = buildVerdict(results, study);
  const primaryMethod = getPrimaryResult(results);
  const mainValidation = getMainValidation(results, primaryMethod);
  const { genes } = study.assembly;
  const { names } = study.labels;
  const studyResults = { study, results };
  const { performance } = getOutcomeText(study);
  const confusion = mainValidation && performance.buildConfusionTable?.(mainValidation, study);
  const strataSummary = summariseStrata(studyResults, primaryMethod);
  const isComparable = createComparabilityCheck(studyResults);
  const rules = groupMethodsByRule(studyResults).flatMap((group) => {
    if (names.length > 2 && !group.includes(primaryMethod)) return [];
    const [{ rule }] = group;
    const lines = listStatements(rule?.model, getStudyVocabulary(studyResults, rule))
      .filter(({ label, elseLabel }) => isComparable(label, elseLabel))
      .filter(({ formula }) => !formula || !results.panels || group.includes(primaryMethod))
      .map((statement) => formatStatement(statement, getStudyVocabulary(studyResults)));
    return [...lines, describeCombination(rule?.model)].flatMap((line) =>
      line ? `${joinList(group.map(({ name }) => name))}: ${line}` : [],
    );
  });
  return joinParagraphs(
    [describeData(study, results)],
    [`${verdict.headline}.`, ...verdict.sentences, ...verdict.cautions.map((caution) => `Caution: ${caution}`)],
    strataSummary
      ? [
          `${primaryMethod.name} in each ${strataSummary.kind}:`,
          formatTable(buildStrataTable(strataSummary, studyResults)),
        ]
      : [],
    [
      ...rules,
      ...(names.length > 2 && rules.length > 0 ? [VOTING_NOTE, describeOmittedRules(studyResults)] : []),
      describeHorizonClasses(study.followUp),
      describeRuleUsage(studyResults),
    ],
    ...results.methods.flatMap(({ name, rule }) =>
      (rule?.model ? listSubmodels(rule.model, [...names.keys()]) : []).map(({ selected, classes }) => {
        const table = formatTable(buildIfThenTable(selected, classes, getStudyVocabulary(studyResults, rule)));
        return table ? [`${name}:`, table] : [];
      }),
    ),
    results.markers.map(
      ({ label, rule, metrics, validation }) =>
        `Marker of ${names[label]}: ${formatGeneName(genes, rule.genes[0])}, ${formatPercent(metrics.balancedAccuracy)} balanced accuracy against the rest by ${validation}`,
    ),
    [
      mainValidation && `${primaryMethod.name} on held-out samples:`,
      formatTable(performance.buildMethodTable(primaryMethod, studyResults)),
      describePredictiveValues(primaryMethod, studyResults),
    ],

    confusion ? [`${primaryMethod.name} by ${getPredictionSourceName(mainValidation)}:`, formatTable(confusion)] : [],
    listPanelLines(studyResults, panelSize),
    [
      describeAddedValue(studyResults),
      ...listAddedValueCautions(studyResults).map((caution) => `Caution: ${caution}`),
      formatTable(buildAddedValueTable(studyResults)),
    ],
    [formatTable(performance.buildComparisonTable(studyResults)), describeEmptySelections(studyResults)],
    [
      describeOmissions(results, true),
      results.omittedParts &&
        `To include ${results.omittedParts.length > 1 ? "them" : "it"}, add --include-slow ${results.omittedParts.map(({ id }) => id).join(",")}.`,
    ],
    [
      `${DETAILS_TITLE} of ${primaryMethod.name}:`,
      primaryMethod.permutation && describeValidationTest(primaryMethod.permutation, primaryMethod, studyResults),
      ...listSecondaryTests(primaryMethod, studyResults),
    ],
    [formatTable(buildClassPairsTable(primaryMethod, studyResults))],
    [formatTable(buildStabilityTable(primaryMethod, results, study))],
    [formatTable(buildDifficultyTable(results, study))],
    ...results.curves.map(({ name, scheme, points }) => [
      `Accuracy by ${scheme}:`,
      formatTable({
        header: ["Genes", ...points.map((point) => String(point.geneCount))],
        rows: [[name, ...points.map((point) => formatPercent(point.accuracy))]],
      }),
    ]),
  );
}

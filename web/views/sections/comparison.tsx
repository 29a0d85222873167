// The sections that compare the methods.
import type { ComponentChildren } from "preact";
import { getMethodInfo } from "../../engine/methods.ts";
import {
  getAccuracy,
  getPrimaryResult,
  listFailures,
  type MethodResult,
  type StudyResults,
} from "../../engine/results.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { buildAccuracySheet } from "../../export/tsv.ts";
import { describeEmptySelections, listSchemeNames } from "../../export/validation-text.ts";
import { CollapsibleSection, Figure, Table } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { FIRST_NON_CLASS_SERIES } from "../plots/accuracy-plots.tsx";
import { GeneCurvePlot } from "../plots/line-plots.tsx";

interface Props {
  studyResults: StudyResults;
  renderName?(method: MethodResult): ComponentChildren;
  children?: ComponentChildren;
}

/** Compares all methods in plots and a table. `renderName` renders a method's name, and `children` come last. */
export function ComparisonSection({ studyResults, renderName = ({ name }) => name, children }: Props) {
  const { results } = studyResults;
  const { methods, curves } = results;
  const primaryMethod = getPrimaryResult(results);
  const { ComparisonFigure } = getOutcomeViews(studyResults.study);
  const primaryValidation = Object.values(primaryMethod.validations).find(({ name }) => name === curves[0]?.scheme);
  const emptySelectionText = describeEmptySelections(studyResults);
  return (
    <CollapsibleSection
      title="All methods"
      id="comparison"
      hint="Other classifiers against the one-gene rule, on the same folds"
    >
      <p class="muted">The best of many estimates is optimistic, so small differences between methods mean little.</p>
      <div class="columns">
        <ComparisonFigure studyResults={studyResults} />
        {curves.length > 0 && (
          <Figure title={`Accuracy by number of genes, ${curves[0].scheme}`}>
            <GeneCurvePlot
              series={FIRST_NON_CLASS_SERIES + Math.max(listSchemeNames(results).indexOf(curves[0].scheme), 0)}
              curves={curves}
              reference={primaryValidation && { position: getAccuracy(primaryValidation), text: primaryMethod.name }}
            />
          </Figure>
        )}
      </div>
      <Table
        title="Performance by method"
        table={getOutcomeText(studyResults.study).performance.buildComparisonTable(studyResults)}
        getSheet={() => buildAccuracySheet(studyResults)}
        renderRowHeader={(_, row) => (
          <span class="method-name">
            {renderName(methods[row])} <small>{getMethodInfo(methods[row].key).summary}</small>
          </span>
        )}
        hasTermTooltips
      />
      {emptySelectionText && <p class="note">{emptySelectionText}</p>}
      {children}
    </CollapsibleSection>
  );
}

/** The error of each method or task that failed. It is shown outside the comparison, which may be collapsed. */
export const Failures = ({ studyResults }: { studyResults: StudyResults }) =>
  listFailures(studyResults.results).map((text) => (
    <p key={text} class="caution">
      {text}
    </p>
  ));

/** The section on signal strength and misclassified samples, if the study's outcome has one. */
export function DifficultySection({ studyResults }: { studyResults: StudyResults }) {
  const views = getOutcomeViews(studyResults.study);
  return views.DifficultySection ? <views.DifficultySection studyResults={studyResults} /> : null;
}

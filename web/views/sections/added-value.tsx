import type { ComponentChildren } from "preact";
import type { StudyResults } from "../../engine/results.ts";
import {
  buildAddedValueTable,
  describeAddedValue,
  getMetricName,
  listAddedValueCautions,
  listAddedValueRows,
} from "../../export/added-value.ts";
import { Figure, Section, Table } from "../blocks.tsx";
import { IntervalPlot } from "../plots/accuracy-plots.tsx";

/** The section on a gene's added value over the covariates. `children` are the controls that select them. */
export function AddedValueSection({
  studyResults,
  children,
}: {
  studyResults: StudyResults;
  children?: ComponentChildren;
}) {
  const { addedValue } = studyResults.results;
  if (!addedValue && !children) return null;
  return (
    <Section title="Does a gene add to the clinical variables?" id="added">
      {children}
      {addedValue && <p class="answer">{describeAddedValue(studyResults)}</p>}
      {listAddedValueCautions(studyResults).map((text) => (
        <p key={text} class="caution">
          {text}
        </p>
      ))}
      {addedValue?.metrics && (
        <div class="columns">
          <Figure title="Covariates, gene and both">
            <IntervalPlot
              rows={listAddedValueRows(studyResults)}
              label={`${getMetricName(studyResults)} by ${addedValue.metrics.validation}`}
            />
          </Figure>
          <Table title="Cross-validated performance" table={buildAddedValueTable(studyResults)} />
        </div>
      )}
    </Section>
  );
}

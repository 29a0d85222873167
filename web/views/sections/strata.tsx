// Forest plots of a method's held-out performance, and of a gene's effect, in each cohort or batch.

import type { ComponentChildren } from "preact";
import { formatThousands } from "../../common/text.ts";
import { getPrimaryResult, type MethodResult, type StudyResults } from "../../engine/results.ts";
import type { GeneEffects } from "../../engine/types.ts";
import {
  describePooling,
  formatISquared,
  formatStratumCount,
  isBelowReference,
  type StratumEstimates,
} from "../../export/cohort-text.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import {
  buildStrataSheet,
  buildStrataTable,
  describeStrata,
  type StrataSummary,
  summariseStrata,
} from "../../export/strata-results.ts";
import { capitalise } from "../../export/tables.ts";
import type { Study } from "../../import/setup/study.ts";
import { Disclosure, Figure, Table } from "../blocks.tsx";
import { ForestPlot } from "../plots/forest-plot.tsx";

/** With more strata than this, the page shows a forest plot only on request. */
const MAX_EXPANDED_STRATA = 12;

interface StrataForestProps {
  title: string;
  note: string;
  estimates: StratumEstimates;
  /** The text beside each stratum's name, in the order of `estimates.rows`. */
  rowNotes: string[];
  /** Whether a row whose interval lies below the reference is marked as contradicting the marker. */
  flagsOpposite?: boolean;
}

/** The figure of one metric in each stratum, with the pooled estimate and I². */
export function StrataForest({ title, note, estimates, rowNotes, flagsOpposite }: StrataForestProps) {
  const { kind, metric, rows, pooled } = estimates;
  return (
    <Disclosure
      title={`Show each of the ${formatStratumCount(rows.length, kind)}`}
      isOpen={rows.length <= MAX_EXPANDED_STRATA}
    >
      <Figure title={title} note={`${note} ${describePooling(estimates)}`.trim()}>
        <ForestPlot
          label={`Forest plot. ${title}`}
          rows={rows.map(({ name, estimate }, stratumIndex) => ({
            label: name,
            note: rowNotes[stratumIndex],
            estimate,
            weight: pooled.weights[stratumIndex],
            isFlagged: flagsOpposite && isBelowReference(estimate, metric),
          }))}
          pooled={{ label: "Pooled", note: formatISquared(pooled), estimate: pooled.estimate }}
          axis={{ ...metric, label: capitalise(metric.longName ?? metric.name) }}
        />
      </Figure>
    </Disclosure>
  );
}

interface MethodProps {
  studyResults: StudyResults;
  method: MethodResult;
}

function HeldOutForest({ name, summary }: { name: string; summary: StrataSummary }) {
  const { kind, metric, rows, validation, leavesStrataOut } = summary;
  return (
    <StrataForest
      title={`${name}: held-out ${metric.name} in each ${kind}, by ${validation.name}`}
      note={leavesStrataOut ? `Each row names the genes that were selected without that ${kind}.` : ""}
      estimates={summary}
      rowNotes={rows.map(({ sampleCount, genes }) => `n = ${formatThousands(sampleCount)}${genes ? `, ${genes}` : ""}`)}
      flagsOpposite
    />
  );
}

/** Leads the verdict's sentences, `children`, with the forest plot of the primary method, if the study has strata. */
export function VerdictColumns({
  studyResults,
  children,
}: {
  studyResults: StudyResults;
  children: ComponentChildren;
}) {
  const method = getPrimaryResult(studyResults.results);
  const summary = summariseStrata(studyResults, method);
  if (!summary) return children;
  const forest = <HeldOutForest name={method.name} summary={summary} />;
  return summary.rows.length > MAX_EXPANDED_STRATA ? (
    <>
      {children}
      {forest}
    </>
  ) : (
    <div class="columns">
      {forest}
      {children}
    </div>
  );
}

/** The table of `method` in each stratum. For a method other than the verdict's, also its sentence and forest plot. */
export function StrataEvidence({ studyResults, method }: MethodProps) {
  const summary = summariseStrata(studyResults, method);
  if (!summary) return null;
  return (
    <>
      {method.key !== studyResults.results.primaryMethodKey && (
        <>
          <p>{describeStrata(summary, method, studyResults)}</p>
          <HeldOutForest name={method.name} summary={summary} />
        </>
      )}
      <Table
        title={`${method.name} in each ${summary.kind}`}
        table={buildStrataTable(summary, studyResults)}
        getSheet={() => buildStrataSheet(studyResults)}
      />
    </>
  );
}

/** The forest plot of the effect of a gene in each stratum, on all of the study's samples; nothing without strata. */
export function GeneForest({ study, geneIndex, effects }: { study: Study; geneIndex: number; effects: GeneEffects }) {
  const { strata } = study;
  if (!strata) return null;
  const gene = formatGeneName(study.assembly.genes, geneIndex);
  const { metric, note } = getOutcomeText(study).strata.describeGeneEffect(study);
  const rows = strata.names.map((name, stratumIndex) => ({ name, estimate: effects.strata[stratumIndex] }));
  const sampleCounts = strata.names.map(() => 0);
  for (const stratumIndex of strata.stratumIndices) sampleCounts[stratumIndex]++;
  return (
    <StrataForest
      title={`${gene}: effect size in each ${strata.kind}`}
      note={`${note} These samples also ranked the genes, so the estimates are optimistic for the top genes.`}
      estimates={{ kind: strata.kind, metric, rows, pooled: effects.pooled }}
      rowNotes={sampleCounts.map((sampleCount) => `n = ${formatThousands(sampleCount)}`)}
    />
  );
}

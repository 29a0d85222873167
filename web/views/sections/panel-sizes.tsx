// The section on the number of genes: the panels' performance by size, and one panel in detail.

import type { ComponentChildren } from "preact";
import { formatCount } from "../../common/text.ts";
import type { Panel, PanelSet, StudyResults } from "../../engine/results.ts";
import { getModelGenes } from "../../engine/saved-model.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import {
  countAssayGenes,
  describePreselection,
  hasPanelPerPair,
  listPanelScores,
  PANEL_SIZES_TITLE,
} from "../../export/panel-text.ts";
import { formatGeneName, getStudyVocabulary } from "../../export/rule-text.ts";
import { capitalise } from "../../export/tables.ts";
import { CHANCE_WARNING } from "../../export/verdict.ts";
import { Disclosure, Figure, ScrollArea, Section, Stats } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { PanelSizePlot } from "../plots/line-plots.tsx";
import { useRenderTarget } from "../render-target.ts";
import { ModelPlots, ModelStatements, type RenderGene } from "./model.tsx";

/** A longer list of genes scrolls. */
const MAX_GENES_WITHOUT_SCROLL = 60;

interface Props {
  studyResults: StudyResults;
  panels: PanelSet;
  /** The panel that is shown in detail. */
  panel: Panel;
  /** Called with the size that the user clicks in the plot. */
  onSelect?(size: number): void;
  /** Renders each of the panel's genes; by default as its name. */
  renderGene?: RenderGene;
  /** The control that selects a size, which is shown below the plot. */
  sizeControl?: ComponentChildren;
  /** Rendered last. */
  children?: ComponentChildren;
}

/** All genes that the panels of several pairs of classes need. */
function AssayGenes({ studyResults, panel, renderGene = (name) => name }: Omit<Props, "panels">) {
  const { genes } = getStudyVocabulary(studyResults);
  const assayGenes = panel.rule?.model ? getModelGenes(panel.rule.model) : [];
  const geneList = (
    <ul class="gene-names">
      {assayGenes.map((gene) => (
        <li key={gene}>{renderGene(formatGeneName(genes, gene), gene)}</li>
      ))}
    </ul>
  );
  return (
    <>
      <p class="rule">
        With {formatCount(panel.size, "gene")} for each pair of classes, the assay needs{" "}
        <b>{formatCount(countAssayGenes(panel), "gene")}</b>:
      </p>
      {assayGenes.length > MAX_GENES_WITHOUT_SCROLL ? (
        <ScrollArea label="The panel's genes">{geneList}</ScrollArea>
      ) : (
        geneList
      )}
    </>
  );
}

/** Plots every size's cross-validated metric beside the primary method's, and shows `panel` in detail. */
export function PanelSizesSection({ panels, onSelect, sizeControl, children, ...props }: Props) {
  const { studyResults, panel, renderGene } = props;
  const { study } = studyResults;
  const { metric, performance, terms } = getOutcomeText(study);
  const { SummaryFigure, createMetricAxis } = getOutcomeViews(study);
  const { scoredPanels, schemeName, primary } = listPanelScores(studyResults, panels);
  const validation = panel.validations[panels.scheme];
  const isPerPair = hasPanelPerPair(study);
  const isInteractive = useRenderTarget().actions !== undefined;
  const keyMetrics = validation && (
    <div>
      <Stats stats={performance.listKeyMetrics(validation, studyResults)} />
      <p class="note">
        On held-out {terms.samples}, by {validation.name}.
      </p>
    </div>
  );
  return (
    <Section title={PANEL_SIZES_TITLE} id="panel-sizes" intro={describePreselection(studyResults, panels)}>
      <div class="columns">
        <div class="stack">
          <Figure title={`${capitalise(metric.name)} by number of genes, ${schemeName}`}>
            <PanelSizePlot
              points={scoredPanels.map(({ panel: { size }, score }) => ({ size, score }))}
              selectedSize={panel.size}
              reference={
                primary && { position: primary.score, text: `${primary.name}: ${metric.format(primary.score)}` }
              }
              label={isPerPair ? "Genes for each pair of classes" : "Genes in the panel"}
              format={metric.format}
              createAxis={createMetricAxis}
              onSelect={onSelect}
            />
          </Figure>
          {sizeControl}
        </div>
        {isPerPair ? (
          <div class="stack">
            <AssayGenes {...props} />
            {keyMetrics}
          </div>
        ) : (
          <SummaryFigure
            studyResults={studyResults}
            method={panel}
            modelPlots={<ModelPlots studyResults={studyResults} method={panel} />}
          />
        )}
      </div>
      {isPerPair ? (
        <Disclosure title="The formula of each pair">
          <div class="stack">
            <ModelStatements studyResults={studyResults} method={panel} />
            {isInteractive && <ModelPlots studyResults={studyResults} method={panel} />}
          </div>
        </Disclosure>
      ) : (
        <>
          <ModelStatements studyResults={studyResults} method={panel} renderGene={renderGene} />
          {keyMetrics}
        </>
      )}
      {panel.error && <p class="caution">{panel.error}</p>}
      {panel.significance?.isUnproven && <p class="caution">{CHANCE_WARNING}</p>}
      {children}
    </Section>
  );
}

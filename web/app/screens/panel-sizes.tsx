// "How many genes?" on the page: choosing a panel's size, excluding its genes, and taking it to Predict.

import { useRef } from "preact/hooks";
import { formatCount } from "../../common/text.ts";
import type { Panel, PanelSet, StudyResults } from "../../engine/results.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import {
  countAssayGenes,
  hasPanelPerPair,
  listPanelScores,
  PANEL_SIZES_TITLE,
  selectPanel,
} from "../../export/panel-text.ts";
import { getShortGeneName } from "../../export/rule-text.ts";
import { Section } from "../../views/blocks.tsx";
import { PanelSizesSection } from "../../views/sections/panel-sizes.tsx";
import { Button } from "../controls/fields.tsx";
import { useController, useRun } from "../state/controller.ts";
import { navigate } from "../state/route.ts";
import { useShownModels } from "./marker.tsx";

interface SizeControlProps {
  studyResults: StudyResults;
  panels: PanelSet;
  panel: Panel;
  onSelect(size: number): void;
}

/** A radio button for each size, labelled with its cross-validated metric. */
function SizeControl({ studyResults, panels, panel: selectedPanel, onSelect }: SizeControlProps) {
  const { metric } = getOutcomeText(studyResults.study);
  const isPerPair = hasPanelPerPair(studyResults.study);
  return (
    <fieldset class="sizes">
      <legend class="visually-hidden">{isPerPair ? "Genes for each pair of classes" : "Genes in the panel"}</legend>
      {listPanelScores(studyResults, panels).scoredPanels.map(({ panel, score }) => (
        <label key={panel.size}>
          <input
            type="radio"
            name="panel-size"
            aria-label={`${formatCount(panel.size, "gene")}${isPerPair ? ` for each pair, ${countAssayGenes(panel)} in total` : ""}, ${metric.format(score)}`}
            checked={panel === selectedPanel}
            onChange={() => onSelect(panel.size)}
          />
          <b>{panel.size}</b> <small>{metric.format(score)}</small>
          {isPerPair && <small>{countAssayGenes(panel)} in total</small>}
        </label>
      ))}
    </fieldset>
  );
}

/** The excluded genes, each with a button that includes it again. `onChange` receives the remaining names. */
function ExcludedGenes({ names, onChange }: { names: string[]; onChange(names: string[]): void }) {
  if (names.length === 0) return null;
  return (
    <div class="excluded-genes">
      <span>Excluded from every method:</span>
      <ul class="gene-names">
        {names.map((name) => (
          <li key={name}>
            <s>{name}</s>{" "}
            <Button
              class="link"
              aria-label={`Restore ${name}`}
              onClick={() => onChange(names.filter((otherName) => otherName !== name))}
            >
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The section, or only the excluded genes if there are no panels or `studyResults` could not be computed. */
export function PanelSizes({ studyResults: latestResults }: { studyResults?: StudyResults }) {
  const controller = useController();
  const { workspace, actions } = controller;
  const { studyResults: currentResults, finishedResults, interruption } = useRun();
  const { excludedGenes, panelSize: savedSize } = workspace.state.study.settings;
  const containerRef = useRef<HTMLDivElement>(null);
  // The previous panels stay visible until the new ones arrive, so that the section keeps its height and its focus.
  const shownResultsRef = useRef(latestResults);
  const isRunning = !finishedResults && !interruption;
  if (
    latestResults?.results.panels ||
    !isRunning ||
    shownResultsRef.current?.study.assembly !== latestResults?.study.assembly
  )
    shownResultsRef.current = latestResults;
  const studyResults = shownResultsRef.current;
  const panels = studyResults?.results.panels;
  const panel = panels && selectPanel(panels, workspace.state.panelSize ?? savedSize);
  const isOutdated = studyResults !== currentResults;
  useShownModels(workspace.study, [panel]);

  const selectSize = (panelSize?: number) => workspace.updateView({ panelSize });
  const updateExclusions = (names: string[]) => {
    // The preselected size can change with the genes, but the user is editing the size that is shown.
    if (panel) selectSize(panel.size);
    containerRef.current?.focus({ preventScroll: true });
    controller.updateSettings({ excludedGenes: [...new Set(names)] });
  };
  const renderGene = (name: string, gene: number) => {
    const shortName = getShortGeneName(workspace.study.assembly.genes, gene);
    return (
      <span class="panel-gene">
        {name}
        <Button
          class="save"
          aria-label={`Exclude ${shortName}`}
          title={`Exclude ${shortName}, and validate again without it`}
          onClick={() => updateExclusions([...excludedGenes, shortName])}
        >
          ×
        </Button>
      </span>
    );
  };
  const excludedGeneList = <ExcludedGenes names={excludedGenes} onChange={updateExclusions} />;
  if (!panel && excludedGenes.length === 0) return null;
  return (
    <div ref={containerRef} tabIndex={-1} class={isOutdated && currentResults ? "outdated" : undefined}>
      {studyResults && panels && panel ? (
        <PanelSizesSection
          {...{ studyResults, panels, panel, renderGene }}
          onSelect={selectSize}
          sizeControl={<SizeControl {...{ studyResults, panels, panel }} onSelect={selectSize} />}
        >
          {excludedGeneList}
          <div class="row centred">
            <Button
              class="primary"
              disabled={isOutdated || !panel.rule}
              onClick={() => {
                actions.selectStudyModel(panel.key);
                navigate("predict");
              }}
            >
              Use this panel
            </Button>
            <span class="note">No assay for a gene? Exclude it with ×, and the validation runs again.</span>
          </div>
        </PanelSizesSection>
      ) : (
        <Section title={PANEL_SIZES_TITLE}>{excludedGeneList}</Section>
      )}
    </div>
  );
}

// Figures and tables of the ranked genes.

import type { ComponentChildren } from "preact";
import { getPredictionNames } from "../../engine/outcomes.ts";
import type { AlternativeGenes, Ranking } from "../../engine/ranking.ts";
import type { GeneProfile } from "../../engine/types.ts";
import type { StudyWithScale } from "../../export/gene-column.ts";
import {
  buildAlternativeGenesTable,
  describeAlternativeGenes,
  describeEffectSize,
  getRankingTestName,
} from "../../export/gene-tables.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { capitalise } from "../../export/tables.ts";
import { Figure, Table } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { HeatMap } from "../plots/heat-map.tsx";
import { VolcanoPlot } from "../plots/volcano.tsx";

interface Props {
  scaledStudy: StudyWithScale;
  ranking: Ranking;
  selectedGene?: number;
  onSelect?(gene: number): void;
}

/**
 * The volcano plot of `ranking`, with `selectedGene` (by default the top gene) labelled. Nothing with strata,
 * since the p of a standardised gene is a function of its effect and the plot would be one curve.
 */
export function VolcanoFigure({ scaledStudy, ranking, selectedGene = ranking.order[0], onSelect }: Props) {
  const { study } = scaledStudy;
  if (study.strata) return null;
  const { axis, caveat } = describeEffectSize(scaledStudy);
  return (
    <Figure
      title="Volcano plot"
      note={`By ${getRankingTestName(scaledStudy, ranking)} on all samples. Genes in colour pass a false discovery rate of 5%. ${caveat}`}
    >
      <VolcanoPlot
        ranking={ranking}
        classes={getPredictionNames(study)}
        effect={axis}
        getGeneName={(gene) => formatGeneName(study.assembly.genes, gene)}
        selectedGene={selectedGene}
        onSelect={onSelect}
      />
    </Figure>
  );
}

/** The heat map of the top-ranked genes, whose values `profiles` holds in rank order. */
export function TopGenes({
  scaledStudy: { study, preprocessing },
  ranking: { order },
  profiles,
  selectedGene,
  onSelect,
}: Props & { profiles: GeneProfile[] }) {
  const sign = preprocessing.transform === "ct" ? -1 : 1;
  const genes = profiles.map(({ values }, rank) => ({
    name: formatGeneName(study.assembly.genes, order[rank]),
    values: values.map((value) => value && sign * value),
  }));
  if (genes.length === 0) return null;
  return (
    <Figure
      title={`Heat map of the ${genes.length > 1 ? `${genes.length} top-ranked genes` : "gene"}`}
      note="Each gene is scaled to its own mean and standard deviation. Genes that were selected by the outcome show a pattern even in random data."
    >
      <HeatMap
        genes={genes}
        classLabels={study.labels.classLabels}
        classes={study.labels.names}
        labelHeading={capitalise(getOutcomeText(study).terms.label)}
        sampleOrder={getOutcomeViews(study).getSampleOrder(study)}
        selectedRow={selectedGene === undefined ? undefined : order.indexOf(selectedGene)}
        onSelect={onSelect && ((row) => onSelect(order[row]))}
      />
    </Figure>
  );
}

const MAX_SHOWN_GENES = 10;

/** Describes and tabulates the alternatives to the top gene. `renderName` receives a gene's name and index. */
export function AlternativeGeneList({
  scaledStudy,
  ranking,
  alternativeGenes,
  renderName,
}: Pick<Props, "scaledStudy" | "ranking"> & {
  alternativeGenes: AlternativeGenes;
  renderName?(text: string, gene: number): ComponentChildren;
}) {
  const table = buildAlternativeGenesTable(scaledStudy, ranking, alternativeGenes);
  return (
    <>
      <p>{describeAlternativeGenes(scaledStudy, ranking, alternativeGenes)}</p>
      <Table
        title={
          table.rows.length > MAX_SHOWN_GENES ? `The first ${MAX_SHOWN_GENES} alternative genes` : "Alternative genes"
        }
        table={{ ...table, rows: table.rows.slice(0, MAX_SHOWN_GENES) }}
        getSheet={() => table}
        renderRowHeader={renderName && ((text, row) => renderName(text, alternativeGenes.genes[row].gene))}
        hasTermTooltips
      />
    </>
  );
}

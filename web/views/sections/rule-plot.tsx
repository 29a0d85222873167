// The plot of a rule on one gene, two genes or a panel's score, with the samples by class.

import { formatCount } from "../../common/text.ts";
import type { Rule } from "../../engine/results.ts";
import { computePanelScore, listPanelRules, type SelectedGenesModel } from "../../engine/saved-model.ts";
import type { Units } from "../../engine/scales.ts";
import { formatNumber } from "../../export/numbers.ts";
import type { Vocabulary } from "../../export/rule-text.ts";
import { formatCutoff, formatGeneName, getSingleGeneRule } from "../../export/rule-text.ts";
import type { Study } from "../../import/setup/study.ts";
import { Figure } from "../blocks.tsx";
import type { PlotSamples } from "../plots/dot-plot.tsx";
import { DotPlot, maskHiddenClasses } from "../plots/dot-plot.tsx";
import { PairPlot } from "../plots/scatter.tsx";

const SCORE_UNITS: Units = {
  name: "by the panel's formula",
  suffix: "",
  isLogarithmic: false,
  toDisplay: (score) => score,
  toScaled: (score) => score,
};

/** Returns a study's samples in the form that plots take. */
export const getPlotSamples = ({ samples, labels }: Study): PlotSamples => ({
  ids: samples,
  classLabels: labels.classLabels,
  classNames: labels.names,
});

/** Describes how many of `values` are missing; "" if none is. */
export const describeMissingValues = (values: (number | null)[]) => {
  const missingCount = values.filter((value) => value === null).length;
  return missingCount > 0 ? `${formatCount(missingCount, "sample has", "samples have")} no value.` : "";
};

/** A submodel: the entire fitted model, or its rule for one pair of classes. */
export interface SubmodelProps {
  title: string;
  rule: Rule;
  selected: SelectedGenesModel;
  /** Maps the submodel's class indices to the study's. */
  classes: number[];
  samples: PlotSamples;
  vocabulary: Vocabulary;
}

/** Plots the score of the panel for `classes`, or its gene if it has only one. */
function PanelPlot({ title, rule, classes, samples, vocabulary }: Omit<SubmodelProps, "selected">) {
  const { model, genes, profiles } = rule;
  const panelRule =
    model &&
    listPanelRules(model, [...vocabulary.classNames.keys()]).find(
      (candidate) => String(candidate.classes) === String(classes),
    );
  if (!panelRule || !profiles) return null;
  const getValues = (gene: number) => profiles[genes.indexOf(gene)].values;
  const [firstGene, secondGene] = [...panelRule.upGenes, ...panelRule.downGenes];
  const plotProps =
    secondGene === undefined
      ? {
          gene: formatGeneName(vocabulary.genes, firstGene),
          values: getValues(firstGene),
          rule: getSingleGeneRule(panelRule),
          cutoffText: formatCutoff(getSingleGeneRule(panelRule).cut, vocabulary),
          units: vocabulary.units,
        }
      : {
          gene: "Score",
          values: samples.ids.map((_, i) => computePanelScore(panelRule, (gene) => getValues(gene)[i])),
          rule: { cut: panelRule.cutoff, lowClass: panelRule.lowClass },
          cutoffText: formatNumber(panelRule.cutoff, vocabulary.digits),
          units: SCORE_UNITS,
        };
  return (
    <Figure title={title}>
      <DotPlot {...plotProps} samples={samples} ruleClasses={classes} />
    </Figure>
  );
}

/** Plots a cutoff, panel or gene-pair rule over the samples; nothing for other models. `domain` fixes the gene axes. */
export function RulePlot({
  title,
  rule,
  selected: { genes, model },
  classes,
  samples,
  vocabulary,
  domain,
}: SubmodelProps & { domain?: [number, number] }) {
  if (!rule.profiles) return null;
  if (model?.kind === "panel") return <PanelPlot {...{ title, rule, classes, samples, vocabulary }} />;
  const [firstGene, secondGene] = genes.map((gene) => ({
    name: formatGeneName(vocabulary.genes, gene),
    values: maskHiddenClasses(samples, rule.profiles?.[rule.genes.indexOf(gene)].values ?? []),
  }));
  const sharedProps = { samples, units: vocabulary.units, domain };
  if (model?.kind === "cut") {
    return (
      <Figure
        title={title}
        note={describeMissingValues(
          firstGene.values.filter((_, i) => samples.visibleClasses?.includes(samples.classLabels[i]) ?? true),
        )}
      >
        <DotPlot
          gene={firstGene.name}
          values={firstGene.values}
          rule={model.rule}
          cutoffText={formatCutoff(model.rule.cut, vocabulary)}
          ruleClasses={classes}
          {...sharedProps}
        />
      </Figure>
    );
  }
  if (model?.kind === "cuts" && secondGene) {
    const getCutoff = (geneIndex: number) => model.rules.find(({ gene }) => gene === geneIndex)?.rule.cut;
    return (
      <Figure
        title={title}
        note={model.rules.length === 1 && "Of the two best genes, the one whose cut-off fits better decides."}
      >
        <PairPlot
          xGene={{ ...firstGene, cutoff: getCutoff(0) }}
          yGene={{ ...secondGene, cutoff: getCutoff(1) }}
          {...sharedProps}
        />
      </Figure>
    );
  }
  if (model?.kind !== "pairs") return null;
  const { lowerVotes } = model.pairs[0];
  const [xGene, yGene] = model.pairs[0].first === 0 ? [firstGene, secondGene] : [secondGene, firstGene];
  return (
    <Figure title={title} note={model.pairs.length > 1 && "The top-scoring pair is shown."}>
      <PairPlot
        xGene={xGene}
        yGene={yGene}
        diagonal={[vocabulary.classNames[classes[lowerVotes]], vocabulary.classNames[classes[1 - lowerVotes]]]}
        {...sharedProps}
      />
    </Figure>
  );
}

// Text on the association of single genes with the classes.

import type { PreparedStudy } from "../../engine/engine.ts";
import { isLogged, isStandardised } from "../../engine/scales.ts";
import type { Study } from "../../import/setup/study.ts";
import type { StudyWithScale } from "../gene-column.ts";
import { createNumberColumn } from "../gene-column.ts";
import { formatAuc, formatNumber } from "../numbers.ts";
import { formatGeneName } from "../rule-text.ts";
import type { EffectSizeText, GeneTestText, GeneText } from "./outcome-text.ts";

/** Expresses a difference in class means as a fold change if the values are on a log scale. */
function getEffectUnits({ preprocessing, summary }: Pick<PreparedStudy, "summary" | "preprocessing">) {
  const { transform } = preprocessing;
  const isFoldChange =
    !isStandardised(preprocessing) &&
    !preprocessing.isStandardisedWithinStrata &&
    (transform !== "none" || isLogged(summary.scale));
  const toEffectSize = (meanDifference: number) =>
    isFoldChange ? (transform === "log10" ? 10 : 2) ** Math.abs(meanDifference) : Math.abs(meanDifference);
  // The base of a table that was log-transformed before import is unknown.
  const assumesLog2 = isFoldChange && transform === "none";
  return {
    isFoldChange,
    assumesLog2,
    toEffectSize,
    formatEffectSize: (meanDifference: number) =>
      formatNumber(toEffectSize(meanDifference)) + (isFoldChange ? "×" : ""),
  };
}

function describeTest({ labels }: Study): GeneTestText {
  const isMultiClass = labels.names.length > 2;
  return {
    summary: isMultiClass ? "F and Kruskal–Wallis statistics" : "t and Wilcoxon statistics",
    statistics: [
      { name: `−log₁₀ p in the ${isMultiClass ? "F" : "t"}-test`, divisor: Math.LN10 },
      { name: isMultiClass ? "√H in the Kruskal–Wallis test" : "z in the Wilcoxon test", divisor: 1 },
    ],
  };
}

function describeEffectSize(scaledStudy: StudyWithScale): EffectSizeText {
  const {
    labels: { names },
    assembly,
    positiveClass,
  } = scaledStudy.study;
  const { isFoldChange, assumesLog2, formatEffectSize, toEffectSize } = getEffectUnits(scaledStudy);
  const contrast =
    names.length > 2 ? "highest vs lowest class" : `${names[positiveClass]} vs ${names[1 - positiveClass]}`;
  const sign = names.length === 2 && positiveClass === 0 ? -1 : 1;
  const { strata } = scaledStudy.study;
  const differenceUnit = strata ? " in SD" : "";
  return {
    axis: isFoldChange
      ? { label: `log₂ fold change, ${contrast}`, scale: sign * Math.log2(toEffectSize(1)) }
      : { label: `Mean difference${differenceUnit}, ${contrast}`, scale: sign },
    caveat: assumesLog2
      ? "Fold changes assume that the values are log2."
      : strata
        ? "Standardised values have no fold change."
        : "",
    note: `The AUC ${strata ? `compares samples of one ${strata.kind}. It ` : ""}is computed on the samples that ranked the genes, so it is optimistic for the top genes.`,
    isShownForAlternatives: true,
    listColumns: ({ effectSize, auc }) => [
      {
        ...createNumberColumn(
          isFoldChange ? "Fold change" : `Difference${differenceUnit}`,
          effectSize,
          formatEffectSize,
        ),
        field: isFoldChange ? "Fold" : `Gap${differenceUnit}`,
        getValue: (gene) => toEffectSize(effectSize[gene]),
      },
      createNumberColumn("AUC", auc, formatAuc),
    ],
    listLargestEffectRows: ({ maxEffectSize, maxEffectGene }) => [
      [
        isFoldChange ? "Largest fold change" : `Largest mean difference${strata ? ", in SD" : ""}`,
        formatEffectSize(maxEffectSize),
        formatGeneName(assembly.genes, maxEffectGene) + (assumesLog2 ? ", if the values are log2" : ""),
      ],
    ],
  };
}

/** Tests of a difference between classes, with the fold change or the difference in means as the effect size. */
export const CLASS_GENE_TEXT: GeneText = { describeTest, describeEffectSize };

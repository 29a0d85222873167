// Trees, rough sets and emerging patterns as tables of IF–THEN rules.
import type { Condition, IfThenRule, SelectedGenesModel, TreeNode } from "../engine/saved-model.ts";
import { formatPercent } from "./numbers.ts";
import { formatCondition, type Vocabulary } from "./rule-text.ts";
import type { TextTable } from "./tables.ts";

function listLeafRules(nodes: TreeNode[], nodeIndex = 0, conditions: Condition[] = []): IfThenRule[] {
  const { gene, cut, low, label, size, right } = nodes[nodeIndex];
  if (gene === undefined || cut === undefined || low === undefined)
    return [{ conditions, label, covered: size, right }];
  // A later split on the same gene lies within the earlier limits, and so replaces one of them.
  const earlierCondition = conditions.find((condition) => condition.gene === gene);
  const addLimit = (limit: Partial<Condition>) =>
    earlierCondition
      ? conditions.map((condition) => (condition === earlierCondition ? { ...condition, ...limit } : condition))
      : [...conditions, { gene, above: null, upTo: null, ...limit }];
  return [
    ...listLeafRules(nodes, low, addLimit({ upTo: cut })),
    ...listLeafRules(nodes, low + 1, addLimit({ above: cut })),
  ];
}

/**
 * Builds the table of a model's rules; it has no rows unless the model is a tree, a rough set or emerging patterns.
 * @param classes Maps the model's class indices to the study's.
 */
export function buildIfThenTable(
  { model, genes }: SelectedGenesModel,
  classes: number[],
  vocabulary: Vocabulary,
): TextTable {
  const [rules, sampleCount] =
    model?.kind === "tree"
      ? [listLeafRules(model.nodes), model.nodes[0].size]
      : model?.kind === "rules" || model?.kind === "patterns"
        ? [model.rules, model.sizes.reduce((sum, size) => sum + size)]
        : [[], 0];
  return {
    header: ["If", "Then", "Support", "Confidence"],
    rows: rules.map(({ conditions, label, covered, right }) => [
      conditions.map((condition) => formatCondition(condition, genes, vocabulary)).join(" and ") || "any sample",
      vocabulary.classNames[classes[label]],
      formatPercent(right / sampleCount),
      formatPercent(right / covered),
    ]),
    note: "Support and confidence are those of the training samples, and are not cross-validated.",
  };
}

// The parts that the R and Python scripts share.

import { type CodePlan, describeInput } from "./plan.ts";
import { buildRuleCode } from "./rule.ts";
import { type Syntax, stripParentheses } from "./syntax.ts";

/** A line of a script, or several; `false` and `undefined` are omitted. */
export type Lines = string | false | undefined | Lines[];

export const flattenLines = (lines: Lines): string[] =>
  typeof lines === "string" ? [lines] : lines ? lines.flatMap(flattenLines) : [];

/** The assignments that the rule of `plan` needs, over the variables g1, g2, …, and its final expression. */
export function buildRuleStatements({ model, classNames, inputGenes }: CodePlan, syntax: Syntax) {
  const assignments: [name: string, code: string][] = [];
  const resultCode = buildRuleCode(model, classNames, {
    syntax,
    getVariable: (gene) => `g${inputGenes.indexOf(gene) + 1}`,
    define(name, code) {
      assignments.push([name, stripParentheses(code)]);
      return name;
    },
  });
  return { assignments, resultCode: stripParentheses(resultCode) };
}

/** The comment lines that describe `classify`. `none` is the language's name for no prediction. */
export const describeClassify = (plan: CodePlan, sampleType: string, none: string): Lines => [
  `# sample: ${sampleType} one sample's ${describeInput(plan)}.`,
  plan.standardSign &&
    "# moments: the result of compute_moments, or your laboratory's own mean and sd of each of GENES.",
  `# Returns the predicted class, or ${none} if the sample failed or the rule cannot decide.`,
  !plan.standardSign && "# Unlike Monogene, this does not check that the sample is on the training scale.",
];

export const MOMENTS_COMMENT =
  "# Each gene's mean and standard deviation in one cohort, which needs a mix of outcomes like the training study's.";

// Translates a model's classifiers into expressions over its preprocessed values, in any language.

import { type Classifier, listSubmodels, type SavedModel, type SelectedGenesModel } from "../../engine/saved-model.ts";
import { formatDifference, type Syntax } from "./syntax.ts";

/** The votes of more classes take too many terms to read. */
const MAX_VOTING_CLASSES = 8;

export interface RuleContext {
  syntax: Syntax;
  /** The variable that holds the preprocessed value of the gene with index `gene`. */
  getVariable(gene: number): string;
  /** Stores the value of `code` under `name`, and returns the variable or cell that holds it. */
  define(name: string, code: string): string;
}

/** The code of a two-class rule's results: each of its classes, and no prediction. */
interface ResultCodes {
  labels: string[];
  none: string;
}

/** Whether `buildRuleCode` can translate `model`, which has no preprocessing step. */
export function canBuildRuleCode(model: SavedModel, classCount: number): boolean {
  if (model.kind === "vote")
    return classCount <= MAX_VOTING_CLASSES && model.members.every((member) => canBuildRuleCode(member.model, 2));
  if (model.kind === "prepared" || classCount !== 2) return false;
  const { genes, model: classifier } = listSubmodels(model, [])[0].selected;
  const kind = genes.length > 0 ? (classifier?.kind ?? "") : "";
  return kind === "linear" || (model.kind === "selected" && ["cut", "cuts", "pairs", "panel"].includes(kind));
}

function buildPairsCode(
  { pairs }: Extract<Classifier, { kind: "pairs" }>,
  variables: string[],
  { labels, none }: ResultCodes,
  { syntax, define }: RuleContext,
  suffix: string,
): string {
  const { formatConditional, formatAllPresent, equals } = syntax;
  const votes = pairs.map(({ first, second, lowerVotes }) => {
    const [low, high] = (lowerVotes === 0 ? [first, second] : [second, first]).map((gene) => variables[gene]);
    return formatConditional(formatAllPresent([low, high]), `(${high} > ${low}) - (${high} < ${low})`, "0");
  });
  const voteSum = define(`votes${suffix}`, votes.join(" + "));
  return formatConditional(`${voteSum} ${equals} 0`, none, formatConditional(`${voteSum} > 0`, labels[0], labels[1]));
}

function buildCutoffsCode(
  model: Extract<Classifier, { kind: "cut" | "cuts" }>,
  variables: string[],
  { labels, none }: ResultCodes,
  { formatConditional, formatAllPresent, formatAbsolute }: Syntax,
): string {
  const [first, second] = (model.kind === "cut" ? [{ gene: 0, rule: model.rule, scale: 1 }] : model.rules).map(
    ({ gene, rule: { cut, lowClass }, scale }) => ({
      presenceCheck: formatAllPresent([variables[gene]]),
      predictionCode: formatConditional(`${variables[gene]} <= ${cut}`, labels[lowClass], labels[1 - lowClass]),
      distance: `${formatAbsolute(formatDifference(variables[gene], cut))} / ${scale}`,
    }),
  );
  if (!second) return formatConditional(first.presenceCheck, first.predictionCode, none);
  const fartherGeneCode = formatConditional(
    `${first.distance} >= ${second.distance}`,
    first.predictionCode,
    second.predictionCode,
  );
  return formatConditional(
    first.presenceCheck,
    formatConditional(second.presenceCheck, fartherGeneCode, first.predictionCode),
    formatConditional(second.presenceCheck, second.predictionCode, none),
  );
}

/** The code of a panel or a linear model. A missing value takes the gene's training mean, if the model has one. */
function buildScoreCode(
  { model, fill }: SelectedGenesModel,
  threshold: number | undefined,
  variables: string[],
  { labels, none }: ResultCodes,
  { syntax, define }: RuleContext,
  suffix: string,
): string {
  const { formatConditional, formatAllPresent } = syntax;
  const terms = variables.map((name, i) =>
    fill.length > 0 ? formatConditional(formatAllPresent([name]), name, String(fill[i])) : name,
  );
  const guardPresence = (code: string, missingCode: string) =>
    fill.length > 0 ? code : formatConditional(formatAllPresent(variables), code, missingCode);
  const defineScore = (code: string) => define(`score${suffix}`, guardPresence(code, "0"));
  if (model?.kind === "panel") {
    const formatMean = (side: string[]) =>
      side.length > 1 ? `(${side.join(" + ")}) / ${side.length}` : (side[0] ?? "0");
    const { cut, lowClass } = model.rule;
    const panelScore = defineScore(
      `${formatMean(terms.slice(0, model.upCount))} - ${formatMean(terms.slice(model.upCount))}`,
    );
    return guardPresence(formatConditional(`${panelScore} <= ${cut}`, labels[lowClass], labels[1 - lowClass]), none);
  }
  if (model?.kind !== "linear") return none;
  const weightedTerms = terms.map((term, i) => `${model.weights[0][i]} * (${formatDifference(term, model.centre[i])})`);
  const score = defineScore([model.offsets[0], ...weightedTerms].join(" + ").replaceAll(" + -", " - "));
  // A threshold applies to the difference of the two class scores, which is −2 times this score.
  const condition = threshold === undefined ? `${score} > 0` : `${score} >= ${-threshold / 2}`;
  return guardPresence(formatConditional(condition, labels[0], labels[1]), none);
}

function buildTwoClassCode(model: SavedModel, results: ResultCodes, context: RuleContext, suffix = ""): string {
  const [{ selected }] = listSubmodels(model, []);
  const variables = selected.genes.map(context.getVariable);
  const classifier = selected.model;
  if (classifier?.kind === "pairs") return buildPairsCode(classifier, variables, results, context, suffix);
  if (classifier?.kind === "cut" || classifier?.kind === "cuts")
    return buildCutoffsCode(classifier, variables, results, context.syntax);
  const threshold = model.kind === "thresholded" ? model.threshold : undefined;
  return buildScoreCode(selected, threshold, variables, results, context, suffix);
}

/** The majority vote of the pairs. Tied classes are ranked by their votes against each other; a second tie gives none. */
function buildVoteCode({ members }: Extract<SavedModel, { kind: "vote" }>, labels: string[], context: RuleContext) {
  const { syntax, define } = context;
  const { formatConditional, formatMax, equals, noPrediction } = syntax;
  const formatIsEqual = (a: string, b: string | number) => `(${a} ${equals} ${b})`;
  // Each pair's result is the number of the class that wins it, from 1.
  const pairs = members.map(({ classes, model }) => {
    const numbers = classes.map((label) => String(label + 1));
    const suffix = `_${numbers.join("_")}`;
    return {
      classes,
      winner: define(`winner${suffix}`, buildTwoClassCode(model, { labels: numbers, none: "0" }, context, suffix)),
    };
  });
  const listWins = (label: number) =>
    pairs
      .filter(({ classes }) => classes.includes(label))
      .map(({ classes, winner }) => ({
        code: formatIsEqual(winner, label + 1),
        opponent: classes[0] + classes[1] - label,
      }));
  const votes = labels.map((_, label) =>
    define(
      `votes_${label + 1}`,
      listWins(label)
        .map(({ code }) => code)
        .join(" + "),
    ),
  );
  const maxVotes = define("max_votes", formatMax(votes));
  const ranks = labels.map((_, label) => {
    const tiedWins = listWins(label).map(
      ({ code, opponent }) => `${code} * ${formatIsEqual(votes[opponent], maxVotes)}`,
    );
    return define(`rank_${label + 1}`, `${formatIsEqual(votes[label], maxVotes)} * (1 + ${tiedWins.join(" + ")})`);
  });
  return labels.reduceRight(
    (elseCode, labelCode, label) =>
      formatConditional(`${ranks[label]} > ${formatMax(ranks.toSpliced(label, 1))}`, labelCode, elseCode),
    noPrediction,
  );
}

/** Returns the expression for the class among `classNames` that `model` predicts. `canBuildRuleCode` must hold. */
export function buildRuleCode(model: SavedModel, classNames: string[], context: RuleContext): string {
  const { formatString, formatConditional, formatAnyPresent, noPrediction } = context.syntax;
  const labels = classNames.map(formatString);
  const code =
    model.kind === "vote"
      ? buildVoteCode(model, labels, context)
      : buildTwoClassCode(model, { labels, none: noPrediction }, context);
  const submodels = listSubmodels(model, []);
  if (submodels.every(({ selected }) => selected.fill.length === 0)) return code;
  const variables = new Set(submodels.flatMap(({ selected }) => selected.genes.map(context.getVariable)));
  return formatConditional(formatAnyPresent([...variables]), code, noPrediction);
}

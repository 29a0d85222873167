// Renders a fitted model as statements, plots or tables, depending on its kind.

import type { ComponentChildren } from "preact";
import { formatCount } from "../../common/text.ts";
import { getMethodInfo } from "../../engine/methods.ts";
import {
  countErrorsBySample,
  getMainValidation,
  isMostlyMisclassified,
  type MethodResult,
  type StudyResults,
} from "../../engine/results.ts";
import { listSubmodels } from "../../engine/saved-model.ts";
import { createComparabilityCheck, describeOmittedRules, VOTING_NOTE } from "../../export/class-pairs.ts";
import { buildIfThenTable } from "../../export/if-then.ts";
import { describeCombination, describeHorizonClasses } from "../../export/rule-notes.ts";
import {
  formatCutoff,
  formatGeneName,
  getStatementAffixes,
  getStudyVocabulary,
  listStatements,
  type RuleStatement,
  type Vocabulary,
} from "../../export/rule-text.ts";
import { describeRuleUsage } from "../../export/strata-methods.ts";
import { Disclosure, Figure, ScrollArea, Table } from "../blocks.tsx";
import type { GenePlotProps } from "../outcomes/outcome-views.ts";
import { getOutcomeViews } from "../outcomes/registry.ts";
import type { PlotSamples } from "../plots/dot-plot.tsx";
import { TreePlot, WeightPlot } from "../plots/model-plots.tsx";
import type { SubmodelProps } from "./rule-plot.tsx";
import { getPlotSamples } from "./rule-plot.tsx";

const MAX_WEIGHTS = 15;
const [MAX_EXPANDED_RULES, MAX_PLOTTED_RULES] = [3, 6];

/** Plots one gene against the study's outcome. */
export function GenePlot(props: GenePlotProps) {
  const views = getOutcomeViews(props.study);
  return <views.GenePlot {...props} />;
}

/** Renders the gene with the index `gene`, whose display name is `name`. */
export type RenderGene = (name: string, gene: number) => ComponentChildren;

interface StatementsProps {
  statements: RuleStatement[];
  vocabulary: Vocabulary;
  /** Replaces the plain names of the genes of a score, or of a cutoff on one gene. */
  renderGene?: RenderGene;
}

/** Renders each of a rule's `statements` as a paragraph. */
export function Statements({ statements, vocabulary, renderGene = (name) => name }: StatementsProps) {
  const renderSubject = ({ formula, subject, genes }: RuleStatement) =>
    formula?.map((part) =>
      typeof part === "number" ? <b>{renderGene(formatGeneName(vocabulary.genes, part), part)}</b> : part,
    ) ?? <b>{renderGene(subject, genes[0])}</b>;
  return (
    <div class={statements.length > 1 || statements[0]?.formula ? "rules" : "rules single"}>
      {statements.map((statement, i) => {
        const { prefix, suffix } = getStatementAffixes(statement, vocabulary);
        return (
          <p key={i} class="rule">
            {prefix} <b>{vocabulary.classNames[statement.label]}</b> if {renderSubject(statement)} {statement.relation}{" "}
            <b>{statement.object}</b>
            <span class="muted">{suffix}</span>
          </p>
        );
      })}
    </div>
  );
}

function Weights({ title, selected: { genes, model }, classes, vocabulary }: SubmodelProps) {
  if (model?.kind !== "linear") return null;
  const allWeights = genes.map((gene, geneIndex) => {
    const column = model.weights.map((row) => row[geneIndex]);
    const isContrast = column.length === 1;
    const weight = isContrast ? column[0] : Math.max(...column) - Math.min(...column);
    return {
      gene,
      // As in a printed risk score or table of coefficients, a positive weight favours the positive class.
      weight: isContrast && classes[1] === vocabulary.positiveClass ? -weight : weight,
      favouredClass: classes[isContrast ? Number(weight < 0) : column.indexOf(Math.max(...column))],
    };
  });
  const nonZeroWeights = allWeights
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  if (nonZeroWeights.length === 0) return null;
  const weights = nonZeroWeights
    .slice(0, MAX_WEIGHTS)
    .map((entry) => ({ ...entry, gene: formatGeneName(vocabulary.genes, entry.gene) }));
  return (
    <Figure
      title={title}
      note={`${nonZeroWeights.length > MAX_WEIGHTS ? `The ${MAX_WEIGHTS} largest of` : "The model has"} ${formatCount(nonZeroWeights.length, "weight")}${model.weights.length > 1 ? ", each as its range over the classes" : ""}.`}
    >
      <WeightPlot weights={weights} classes={vocabulary.classNames} />
    </Figure>
  );
}

function Rules({ title, selected, classes, vocabulary }: SubmodelProps) {
  const { model, genes } = selected;
  return (
    <>
      {model?.kind === "tree" && (
        <Figure title={title}>
          <TreePlot
            nodes={model.nodes}
            classes={classes.map((series) => ({ series, name: vocabulary.classNames[series] }))}
            describeSplit={({ gene = 0, cut = 0 }) => [
              formatGeneName(vocabulary.genes, genes[gene]),
              `≤ ${formatCutoff(cut, vocabulary)}?`,
            ]}
          />
        </Figure>
      )}
      <Table title={`${title}, as rules`} table={buildIfThenTable(selected, classes, vocabulary)} hasTermTooltips />
    </>
  );
}

/** Returns the study's samples, with those that the main validation mostly misclassified highlighted. */
function highlightMisclassified({ study, results }: StudyResults, method: MethodResult): PlotSamples {
  const mainValidation = getMainValidation(results, method);
  const errors = mainValidation ? countErrorsBySample(mainValidation, study.labels.classLabels) : [];
  return {
    ...getPlotSamples(study),
    highlight: { flags: errors.map(isMostlyMisclassified), description: `Misclassified by ${mainValidation?.name}` },
  };
}

/** States the method's rule as fitted to all samples, or its gene count if the model is not a simple rule. */
export function ModelStatements({
  studyResults,
  method: { rule, key },
  renderGene,
}: {
  studyResults: StudyResults;
  method: MethodResult;
  renderGene?: RenderGene;
}) {
  const vocabulary = getStudyVocabulary(studyResults, rule);
  const isComparable = createComparabilityCheck(studyResults);
  const statements = listStatements(rule?.model, vocabulary).filter(({ label, elseLabel }) =>
    isComparable(label, elseLabel),
  );
  if (!rule) return null;
  if (rule.geneCount === 0) return <p class="rule">No gene gives a rule.</p>;
  const usage = [
    describeCombination(rule.model),
    describeHorizonClasses(studyResults.study.followUp),
    describeRuleUsage(studyResults),
  ]
    .filter(Boolean)
    .join(" ");
  const usageNote = usage && <p class="note">{usage}</p>;
  if (statements.length === 0)
    return (
      <>
        <p>
          Fitted to all samples, it uses {formatCount(rule.geneCount, "gene")}.
          {rule.tunedSetting && ` Tuning selected ${rule.tunedSetting}.`}
          {vocabulary.classNames.length > 2 && !getMethodInfo(key).supportsMulticlass && ` ${VOTING_NOTE}`}
        </p>
        {usageNote}
      </>
    );
  const omissionNote = describeOmittedRules(studyResults);
  const statementList = <Statements statements={statements} vocabulary={vocabulary} renderGene={renderGene} />;
  return (
    <>
      {vocabulary.classNames.length > 2 && <p class="muted">{VOTING_NOTE}</p>}
      {statements.length > 10 ? (
        <ScrollArea label={`The rules of ${rule.geneCount} genes`}>{statementList}</ScrollArea>
      ) : (
        statementList
      )}
      {omissionNote && <p class="note">{omissionNote}</p>}
      {usageNote}
      {rule.tiedCount > 1 && (
        <p class="note">
          {vocabulary.classNames.length > 2 && "In one pair, "}
          {formatCount(rule.tiedCount, statements[0].genes.length === 1 ? "gene" : "candidate")} tied for best, and the
          first in the table was used.
        </p>
      )}
    </>
  );
}

/** Plots the model of `method` as fitted to all samples, with one plot per pair of classes for a pairwise model. */
export function ModelPlots({ studyResults, method }: { studyResults: StudyResults; method: MethodResult }) {
  const { rule, name } = method;
  const vocabulary = getStudyVocabulary(studyResults, rule);
  const submodels = rule?.model ? listSubmodels(rule.model, [...vocabulary.classNames.keys()]) : [];
  if (!rule) return null;
  const isComparable = createComparabilityCheck(studyResults);
  const isPair = submodels.length > 1;
  const samples = highlightMisclassified(studyResults, method);
  const { RuleFigure } = getOutcomeViews(studyResults.study);
  const shownSubmodels = submodels.filter(({ classes }) => !isPair || isComparable(classes[0], classes[1]));
  const plots = shownSubmodels.map(({ selected, classes }, i) => {
    const title = isPair
      ? `${name}: ${classes.map((label) => vocabulary.classNames[label]).join(" vs ")}`
      : `${name}, fitted to all samples`;
    // A misclassification results from the vote of all pairs, so it is not highlighted in one pair's plot.
    const props = {
      title,
      rule,
      selected,
      classes,
      vocabulary,
      samples: isPair ? { ...getPlotSamples(studyResults.study), visibleClasses: classes } : samples,
    };
    return (
      <div key={i}>
        <RuleFigure {...props} study={studyResults.study} />
        <Weights {...props} />
        <Rules {...props} />
      </div>
    );
  });
  if (submodels.length < 2) return plots;
  if (submodels.length > MAX_PLOTTED_RULES && !rule.profiles) return null;
  return (
    <Disclosure title={`Plot the rules of the ${plots.length} pairs`} isOpen={submodels.length <= MAX_EXPANDED_RULES}>
      <div class="columns three">{plots}</div>
    </Disclosure>
  );
}

// The first sections of the results: the verdict, the primary method's rule and the class markers.
import type { ComponentChildren } from "preact";
import { joinList } from "../../common/text.ts";
import { getMethodInfo } from "../../engine/methods.ts";
import { getPrimaryResult, type MethodResult, type StudyResults } from "../../engine/results.ts";
import { describeConfounding } from "../../export/cautions.ts";
import { formatPercent } from "../../export/numbers.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import {
  createCutoffStatement,
  formatCutoff,
  formatGeneName,
  formatStatement,
  getStudyVocabulary,
} from "../../export/rule-text.ts";
import { findMethodsWithSameRule } from "../../export/same-rules.ts";
import { buildVerdict, CHANCE_WARNING } from "../../export/verdict.ts";
import { CollapsibleSection, Figure, Section, Table } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { DotPlot } from "../plots/dot-plot.tsx";
import { Term } from "../term.tsx";
import { ModelPlots, ModelStatements } from "./model.tsx";
import { getPlotSamples } from "./rule-plot.tsx";
import { VerdictColumns } from "./strata.tsx";

const PENDING_HEADLINES = { running: "Testing against chance…", stopped: "Stopped before the verdict" };

interface VerdictProps {
  studyResults: StudyResults;
  /** Set if the analysis is incomplete, so that missing results are shown as pending rather than as untested. */
  status?: "running" | "stopped";
  /** Rendered after the caution on confounding. */
  adjustLink?: ComponentChildren;
}

/** The verdict's headline, sentences and cautions. */
export function VerdictSection({ studyResults: { results, study }, status, adjustLink }: VerdictProps) {
  const { signal, strength, consistency, headline, sentences, cautions } = buildVerdict(results, study);
  const arePairsPending =
    signal === "real" && study.labels.names.length > 2 && getPrimaryResult(results).isOneGene && !results.pairs;
  const isPending = status && (!results.test || arePairsPending || (signal === "real" && !strength));
  const isStrongSignal =
    signal === "real" &&
    strength === "strong" &&
    consistency !== "contradicted" &&
    consistency !== "unconfirmed" &&
    !results.pairs?.some(({ significance }) => significance.signal !== "real");
  return (
    <section
      class={`card verdict ${isPending ? "" : isStrongSignal ? "real" : signal === "no evidence" ? "no-evidence" : ""}`}
    >
      <h2>{isPending ? PENDING_HEADLINES[status] : headline}</h2>
      <VerdictColumns studyResults={{ study, results }}>
        <div>
          {sentences.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          {status === "running" &&
            !results.panels?.comparison &&
            results.methods.some(({ isOneGene }) => !isOneGene) &&
            getPrimaryResult(results).isOneGene && <p class="muted">Testing whether more genes do better…</p>}
        </div>
      </VerdictColumns>
      {cautions.map((caution) => (
        <p key={caution} class="caution">
          {caution} {caution === describeConfounding(results, study) && adjustLink}
        </p>
      ))}
    </section>
  );
}

/** Shows the fitted rule of `method` with its plot and its validated metrics, or its error. */
export function MethodSummary({ studyResults, method }: { studyResults: StudyResults; method: MethodResult }) {
  if (method.error && !method.rule) return <p class="caution">{method.error}</p>;
  if (!method.rule) return <p class="placeholder">{method.name} has no result yet.</p>;
  const sameRuleNames = findMethodsWithSameRule(studyResults, method).map(({ name }) => name);
  const isPairwise = studyResults.study.labels.names.length > 2 && !getMethodInfo(method.key).supportsMulticlass;
  const { SummaryFigure } = getOutcomeViews(studyResults.study);
  const modelPlots = <ModelPlots studyResults={studyResults} method={method} />;
  return (
    <>
      <ModelStatements studyResults={studyResults} method={method} />
      {sameRuleNames.length > 0 && (
        <p class="note">
          {joinList(sameRuleNames)} {sameRuleNames.length > 1 ? "give" : "gives"} the same rule.
        </p>
      )}
      {method.significance?.isUnproven && <p class="caution">{CHANCE_WARNING}</p>}
      <div class="columns">
        <SummaryFigure studyResults={studyResults} method={method} modelPlots={!isPairwise && modelPlots} />
        <Table
          title={`${method.name} on held-out samples`}
          table={getOutcomeText(studyResults.study).performance.buildMethodTable(method, studyResults)}
          renderRowHeader={(text) => <Term>{text}</Term>}
          hasTermTooltips
        />
      </div>
      {isPairwise && modelPlots}
    </>
  );
}

/** The section with the primary method's summary, followed by `children`. */
export const RuleSection = ({
  studyResults,
  children,
}: {
  studyResults: StudyResults;
  children?: ComponentChildren;
}) => (
  <Section title="The rule" id="rule">
    <MethodSummary studyResults={studyResults} method={getPrimaryResult(studyResults.results)} />
    {children}
  </Section>
);

/** The section with each class's one-versus-rest marker gene; nothing if there are no markers. */
export function MarkerSection({ studyResults }: { studyResults: StudyResults }) {
  const vocabulary = getStudyVocabulary(studyResults);
  const { markers } = studyResults.results;
  if (markers.length === 0) return null;
  const classesWithoutMarker = vocabulary.classNames.filter(
    (_, label) => !markers.some((marker) => marker.label === label),
  );
  const noMarkerText =
    classesWithoutMarker.length > 0 ? ` No gene is significant for ${joinList(classesWithoutMarker, "or")}.` : "";
  return (
    <CollapsibleSection title="Class markers" id="markers" hint="One gene for each class versus all the others">
      <p class="muted">Each marker is significant in the permutation test for its class.{noMarkerText}</p>
      <div class="columns">
        {markers.map(({ label, rule: { genes, profiles, digits }, metrics, validation }) => {
          const { values = [], rule } = profiles?.[0] ?? {};
          const markerVocabulary = {
            ...vocabulary,
            digits,
            classNames: ["the rest", vocabulary.classNames[label]],
            positiveClass: 1,
          };
          const text = rule
            ? `${formatStatement(createCutoffStatement(genes[0], rule, [0, 1], markerVocabulary), markerVocabulary)}. `
            : "";
          return (
            <Figure
              key={label}
              title={`Marker of ${vocabulary.classNames[label]}`}
              note={`${text}Balanced accuracy by ${validation}: ${formatPercent(metrics.balancedAccuracy)}.`}
            >
              <DotPlot
                gene={formatGeneName(vocabulary.genes, genes[0])}
                values={values}
                rule={rule}
                cutoffText={rule && formatCutoff(rule.cut, markerVocabulary)}
                ruleClasses={[-1, label]}
                samples={getPlotSamples(studyResults.study)}
                units={vocabulary.units}
              />
            </Figure>
          );
        })}
      </div>
    </CollapsibleSection>
  );
}

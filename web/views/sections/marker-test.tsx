// The result of "Test a marker": its verdict, and a section for each of its questions.

import type { ComponentChildren } from "preact";
import { Fragment } from "preact";
import type { MarkerTest } from "../../engine/marker.ts";
import {
  buildMarkerGeneTable,
  buildMarkerVerdict,
  describeScore,
  formatMarkerTitle,
  getReferenceName,
  listGeneCautions,
  listMarkerCautions,
  listMarkerNotes,
  MARKER_QUESTIONS,
  type MarkerQuestion,
  VERDICT_WORDS,
} from "../../export/marker-text.ts";
import { AUC_METRIC } from "../../export/outcomes/classes-strata.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { type DescribedScore, formatEstimate, SCORE_TERMS } from "../../export/score-evaluation.ts";
import { formatLogRank, formatRatio } from "../../export/survival-text.ts";
import { capitalise } from "../../export/tables.ts";
import { Figure, Section, Table } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { ForestPlot } from "../plots/forest-plot.tsx";
import { RandomSignaturePlot } from "../plots/random-signature-plot.tsx";
import { SurvivalPlot } from "../plots/survival-plots.tsx";
import { Cautions, RegressionFigures, ScoreByStratum, ScoreRoc } from "./score-evaluation.tsx";

/** The score of each sample against its outcome. With strata, whose scales may differ, it is standardised in each. */
function ScoreFigure({ test: { study, scores, standardScores } }: { test: MarkerTest }) {
  const { GenePlot } = getOutcomeViews(study);
  const name = study.strata ? `score, in SD from its ${study.strata.kind}'s mean` : "score";
  const units = { name, suffix: "", isLogarithmic: false, toDisplay: Number, toScaled: Number };
  return (
    <Figure title={study.labels.times ? "Follow-up time by score" : "Score by class"}>
      <GenePlot gene="" values={study.strata ? standardScores : scores} units={units} study={study} />
    </Figure>
  );
}

function MedianSplitFigure({ test: { medianSplit, study } }: { test: MarkerTest }) {
  if (!medianSplit?.curves.every((curve) => curve.length > 0)) return null;
  const { curves, hazardRatio } = medianSplit;
  const ratioText = hazardRatio.value === null ? "" : `hazard ratio ${formatEstimate(hazardRatio, formatRatio)}, `;
  return (
    <Figure
      title={`${capitalise(getOutcomeText(study).terms.outcome)}, split at ${study.strata ? `each ${study.strata.kind}'s` : "the"} median score`}
      note={`Kaplan–Meier curves. High vs low score: ${ratioText}${formatLogRank(medianSplit)}. Ticks mark censored patients.`}
    >
      <SurvivalPlot
        curves={curves}
        unit={study.followUp?.unit}
        endpoint={study.followUp}
        groupNames={["low score", "high score"]}
      />
    </Figure>
  );
}

function RandomFigure({ test: { randomSignatures }, score }: { test: MarkerTest; score: DescribedScore }) {
  if (!randomSignatures) return null;
  return (
    <Figure
      title={`The marker among ${randomSignatures.isExhaustive ? "all genes" : "random signatures"}`}
      note={`Those in colour lie at least as far from 0.5, in either direction.${score.strata ? ` Every estimate here uses all pairs of samples within a ${score.strata.kind}.` : ""}`}
    >
      <RandomSignaturePlot
        histogram={randomSignatures.histogram}
        value={score.evaluation.discrimination.estimate.value ?? 0.5}
        metricName={SCORE_TERMS[score.outcome].metric}
        noun={randomSignatures.isExhaustive ? "gene" : "signature"}
      />
    </Figure>
  );
}

function ReferenceFigure({ test, score }: { test: MarkerTest; score: DescribedScore }) {
  const comparison = test.reversedComparison ?? test.comparison;
  if (!comparison) return null;
  const rows = [
    { label: "The marker", estimate: comparison.marker.estimate },
    { label: getReferenceName(test) ?? "", estimate: comparison.reference.estimate },
  ];
  return (
    <Figure
      title="The marker and the reference"
      note="The paired test compares them; the overlap of these intervals does not."
    >
      <ForestPlot
        label="The marker and the reference"
        rows={rows}
        axis={{ ...AUC_METRIC, label: SCORE_TERMS[score.outcome].metric }}
      />
    </Figure>
  );
}

interface Props {
  test: MarkerTest;
  /** The page's controls: in the verdict, and at the head of a question's section. */
  controls?: Partial<Record<"verdict" | MarkerQuestion, ComponentChildren>>;
}

/** Renders the verdict on a marker, its answers with their figures, and its genes. */
export function MarkerTestView({ test, controls = {} }: Props) {
  const { headline, sentences, answers } = buildMarkerVerdict(test);
  const score = describeScore(test);
  const questions = Object.keys(MARKER_QUESTIONS) as MarkerQuestion[];
  const verdicts = answers ? questions.map((question) => answers[question].verdict) : [];
  const isConfirmed = verdicts[0] === "yes" && !headline.includes(", but");
  const renderQuestion = (question: MarkerQuestion, figures: ComponentChildren) =>
    answers && (
      <Section title={MARKER_QUESTIONS[question]} id={`marker-${question}`}>
        {controls[question]}
        <p>
          {answers[question].verdict !== "untested" && <strong>{VERDICT_WORDS[answers[question].verdict]}. </strong>}
          {answers[question].sentences.join(" ")}
        </p>
        {figures}
      </Section>
    );
  return (
    <>
      <section class={`card verdict ${isConfirmed ? "real" : verdicts[0] === "yes" ? "" : "no-evidence"}`}>
        <h2>{headline}</h2>
        {sentences.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
        {answers && (
          <dl class="answers">
            {questions.map((question, i) => (
              <Fragment key={question}>
                <dt>{MARKER_QUESTIONS[question]}</dt>
                <dd class={verdicts[i]}>{VERDICT_WORDS[verdicts[i]]}</dd>
              </Fragment>
            ))}
          </dl>
        )}
        <Cautions texts={listGeneCautions(test)} />
        {listMarkerNotes(test).map((note) => (
          <p key={note} class="note">
            {note}
          </p>
        ))}
        {controls.verdict}
      </section>
      {score && answers && (
        <>
          {renderQuestion(
            "discrimination",
            <>
              <ScoreByStratum score={score} />
              <div class="columns half-width">
                <MedianSplitFigure test={test} />
                <ScoreFigure test={test} />
                <ScoreRoc score={score} />
              </div>
            </>,
          )}
          <div class="columns">
            {renderQuestion(
              "random",
              answers.random.verdict !== "untested" && <RandomFigure test={test} score={score} />,
            )}
            {(test.reference || controls.reference) &&
              renderQuestion("reference", <ReferenceFigure test={test} score={score} />)}
          </div>
          {renderQuestion(
            "adjusted",
            <>
              <Cautions texts={listMarkerCautions(test)} />
              <div class="columns half-width">
                <RegressionFigures score={score} />
              </div>
            </>,
          )}
        </>
      )}
      {(test.isWithheld || test.usedGenes.length > 1) && (
        <Section title="The marker's genes">
          <div class="columns half-width">
            <Table title={formatMarkerTitle(test)} table={buildMarkerGeneTable(test)} />
            {test.isWithheld && <ScoreFigure test={test} />}
          </div>
        </Section>
      )}
    </>
  );
}

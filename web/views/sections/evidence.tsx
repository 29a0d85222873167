// The evidence for one method: permutation tests, ROC curve, calibration, gene stability and held-out predictions.
import { formatCount } from "../../common/text.ts";
import { getMainValidation, type MethodResult, type PermutationTest, type StudyResults } from "../../engine/results.ts";
import type { Roc } from "../../engine/roc.ts";
import { buildClassPairsTable } from "../../export/class-pairs.ts";
import { buildHeldOutTable } from "../../export/held-out-table.ts";
import { formatNumber } from "../../export/numbers.ts";
import { getOutcomeText } from "../../export/outcomes/registry.ts";
import { describeValidationTest, listSecondaryTests } from "../../export/secondary-tests.ts";
import { buildStabilityTable, capitalise } from "../../export/tables.ts";
import { describeP, describePermutations } from "../../export/validation-text.ts";
import type { Study } from "../../import/setup/study.ts";
import { Disclosure, Figure, Table } from "../blocks.tsx";
import { getOutcomeViews } from "../outcomes/registry.ts";
import { CalibrationPlot, Histogram } from "../plots/accuracy-plots.tsx";
import { RocPlot } from "../plots/line-plots.tsx";
import { useRenderTarget } from "../render-target.ts";
import { ModelPlots } from "./model.tsx";
import { StrataEvidence } from "./strata.tsx";

/** A sample's id. On the page it selects the sample in every plot. */
export function SampleName({ id }: { id: string }) {
  const { actions, selectedSampleId } = useRenderTarget();
  return actions ? (
    <button type="button" class="link" data-sample={id} aria-pressed={id === selectedSampleId}>
      {id}
    </button>
  ) : (
    <span>{id}</span>
  );
}

const PERMUTATION_NOUNS: [string, string] = ["permutation", "permutations"];
/** Scores are capped, since a gene that is constant within each class has an infinite score. */
const MAX_PLOTTED_SCORE = 320;

function GeneTest({ test, study }: { test: PermutationTest; study: Study }) {
  const { name, divisor } = getOutcomeText(study).genes.describeTest(study).statistics[test.bestStatisticIndex];
  const [observedScore, ...permutedScores] = test.scores[test.bestStatisticIndex].map((score) =>
    Math.min(score / divisor, MAX_PLOTTED_SCORE),
  );
  return (
    <Figure
      title="The best gene on permuted labels"
      note={`The selection of the best gene was repeated on ${describePermutations(test, study.strata)}: ${describeP(test)}. This test decides the verdict.`}
    >
      <Histogram
        values={permutedScores}
        label={`The best gene's ${name}`}
        nouns={PERMUTATION_NOUNS}
        height={222}
        marker={{
          position: observedScore,
          text: `Observed: ${observedScore < MAX_PLOTTED_SCORE ? formatNumber(observedScore) : "off the scale"}`,
        }}
        isScore
      />
    </Figure>
  );
}

function ValidationTest({
  method,
  test,
  studyResults,
}: {
  method: MethodResult;
  test: PermutationTest;
  studyResults: StudyResults;
}) {
  const { metric } = getOutcomeText(studyResults.study);
  const [observedScore, ...permutedScores] = test.scores[0];
  const statistic = metric.permutationStatistic.replace(/^the /, "");
  return (
    <Figure title={`${method.name} on permuted labels`} note={describeValidationTest(test, method, studyResults)}>
      <Histogram
        values={permutedScores}
        label={`${capitalise(statistic)} by ${test.validation}`}
        nouns={PERMUTATION_NOUNS}
        height={222}
        marker={{ position: observedScore, text: `Observed: ${metric.format(observedScore)}` }}
      />
    </Figure>
  );
}

function RocFigure({
  method: { name, validations },
  roc,
  study: { labels, positiveClass, strata },
}: {
  method: MethodResult;
  roc: Roc;
  study: Study;
}) {
  const validation = validations[roc.scheme];
  const [sensitivity, specificity] = [positiveClass, 1 - positiveClass].map(
    (label) => validation?.metrics.recall[label] ?? 0,
  );
  const point =
    validation && labels.names.length === 2
      ? { name: `Its cut-off, by ${validation.name}`, sensitivity, specificity }
      : undefined;
  const curves = roc.curves.flatMap((corners, series) =>
    corners.length === 0 || (labels.names.length === 2 && series !== positiveClass)
      ? []
      : [{ name: labels.names[series], series, corners }],
  );
  const strataNote = strata
    ? ` The curve pools all samples, whereas the AUC compares those of one ${strata.kind}.`
    : "";
  const poolingNote = roc.isPooled ? ", each ranked among its fold's training samples of the other class" : "";
  return (
    <Figure title={`${name}: ROC curve`} note={`Held-out scores by ${roc.validation}${poolingNote}.${strataNote}`}>
      <RocPlot curves={curves} point={point} />
    </Figure>
  );
}

/** Renders the evidence for `method`; nothing while it has no result. Without `roc`, omits ROC and calibration. */
export function Evidence({
  studyResults,
  method,
  roc,
}: {
  studyResults: StudyResults;
  method: MethodResult;
  roc?: Roc;
}) {
  const { results, study } = studyResults;
  const isInteractive = useRenderTarget().actions !== undefined;
  const mainValidation = getMainValidation(results, method);
  if (!mainValidation) return null;
  const { name, permutation } = method;
  const { names } = study.labels;
  const verdictTest = method.key === results.primaryMethodKey ? results.test : undefined;
  const validationTests = [
    verdictTest?.validation !== permutation?.validation && verdictTest?.validation && verdictTest,
    permutation,
  ];
  const tiedFits = mainValidation.fits.filter((fit) => fit.tiedCount > 1);
  const tiesText =
    tiedFits.length > 0
      ? `In ${formatCount(tiedFits.length, "fold")} of ${mainValidation.name}, up to ${formatCount(Math.max(...tiedFits.map((fit) => fit.tiedCount)), "candidate")} tied for best.`
      : "";
  const fullTable = buildHeldOutTable(method, studyResults, roc);
  // A report lists only the misclassified samples, to stay short.
  const shownTable = isInteractive
    ? fullTable
    : {
        ...fullTable,
        rows: fullTable.rows.filter((_, row) => fullTable.misclassifiedFlags[row]),
        misclassifiedFlags: [],
      };
  const { EvidenceFigures } = getOutcomeViews(study);
  return (
    <>
      <StrataEvidence studyResults={studyResults} method={method} />
      <div class="columns half-width">
        {verdictTest && !verdictTest.validation && <GeneTest test={verdictTest} study={study} />}
        {validationTests.map(
          (test) =>
            test && <ValidationTest key={test.validation} method={method} test={test} studyResults={studyResults} />,
        )}
        {roc && <RocFigure method={method} roc={roc} study={study} />}
        {roc?.calibration && (
          <Figure
            title={`${name}: calibration`}
            note={`Held-out predictions by ${roc.calibration.validation}, in groups of equal size with 95% CIs. Well-calibrated probabilities lie on the diagonal. The Brier score is ${formatNumber(roc.calibration.brierScore, 2)}, against ${formatNumber(roc.calibration.baselineBrierScore, 2)} without genes.`}
          >
            <CalibrationPlot
              bins={roc.calibration.bins}
              name={names[study.positiveClass]}
              series={study.positiveClass}
            />
          </Figure>
        )}
        <EvidenceFigures
          studyResults={studyResults}
          method={method}
          validation={mainValidation}
          modelPlots={<ModelPlots studyResults={studyResults} method={method} />}
        />
      </div>
      {listSecondaryTests(method, studyResults).map((text) => (
        <p key={text}>{text}</p>
      ))}
      <Table
        title={`${name} on each pair of classes`}
        table={buildClassPairsTable(method, studyResults)}
        hasTermTooltips
      />
      <Table
        title={`${name}: gene selection frequency`}
        table={buildStabilityTable(method, results, study)}
        note={`A gene that is seldom selected may not replicate in another study. ${tiesText}`}
        hasTermTooltips
      />
      <Disclosure title="Each sample's prediction">
        <Table
          title={`${name}: ${isInteractive ? "each sample's prediction" : "misclassified samples"}, ${mainValidation.name}`}
          table={shownTable}
          renderRowHeader={(id) => <SampleName id={id} />}
          isRowHighlighted={(row) => shownTable.misclassifiedFlags[row]}
        />
      </Disclosure>
    </>
  );
}

// The figures on a fixed score, which a tested marker and an external validation share.

import { formatCount } from "../../common/text.ts";
import { formatAuc } from "../../export/numbers.ts";
import {
  buildRegressionTable,
  createRatioFormat,
  type DescribedScore,
  formatTerm,
  getStratumEstimates,
  SCORE_TERMS,
} from "../../export/score-evaluation.ts";
import { capitalise } from "../../export/tables.ts";
import { Figure, Table } from "../blocks.tsx";
import { FIRST_NON_CLASS_SERIES } from "../plots/accuracy-plots.tsx";
import { ForestPlot } from "../plots/forest-plot.tsx";
import { RocPlot } from "../plots/line-plots.tsx";
import { StrataForest } from "./strata.tsx";

interface Props {
  score: DescribedScore;
}

/** Renders each of `texts` as a warning. */
export const Cautions = ({ texts }: { texts: string[] }) => (
  <>
    {texts.map((text) => (
      <p key={text} class="caution">
        {text}
      </p>
    ))}
  </>
);

/** The score's ROC curve, with the operating `point` of a cut-off if there is one; nothing for survival. */
export function ScoreRoc({ score, point }: Props & Pick<Parameters<typeof RocPlot>[0], "point">) {
  const { evaluation, strata, positiveName } = score;
  if (evaluation.roc.length === 0) return null;
  const name = `Score, AUC ${formatAuc(evaluation.discrimination.estimate.value)}`;
  return (
    <Figure
      title={`ROC curve for ${positiveName}`}
      note={strata && `The mean of each ${strata.kind}'s own curve, weighted by its number of pairs of samples.`}
    >
      <RocPlot curves={[{ name, series: FIRST_NON_CLASS_SERIES, corners: evaluation.roc }]} point={point} />
    </Figure>
  );
}

/** The forest plot of the score's AUC or C-index in each stratum; nothing without strata. */
export function ScoreByStratum({ score }: Props) {
  const estimates = getStratumEstimates(score);
  if (!estimates) return null;
  const rowNotes = (score.evaluation.stratified?.strata ?? []).map(({ classSizes: [otherCount, positiveCount] }) =>
    score.outcome === "survival"
      ? `${formatCount(positiveCount, "event")} in ${otherCount + positiveCount}`
      : `${positiveCount} ${score.positiveName} of ${otherCount + positiveCount}`,
  );
  return (
    <StrataForest
      title={`${estimates.metric.name} in each ${estimates.kind}`}
      note=""
      estimates={estimates}
      rowNotes={rowNotes}
      flagsOpposite
    />
  );
}

/** The regression table and its forest plot, for the caller to lay out. */
export function RegressionFigures({ score }: Props) {
  const { evaluation, outcome, covariates } = score;
  const terms = evaluation.regression?.terms ?? [];
  const { ratio: ratioName, regression: regressionName } = SCORE_TERMS[outcome];
  return (
    <>
      <Table title={capitalise(regressionName)} table={buildRegressionTable(score)} />
      {terms.some(({ status }) => status === "estimated") && (
        <Figure title={`${terms.length > 1 ? `Adjusted ${ratioName}s` : capitalise(ratioName)}`}>
          <ForestPlot
            label={`Forest plot of the ${regressionName}`}
            rows={terms.map((term) => ({ label: formatTerm(term, covariates), estimate: term.ratio }))}
            axis={{
              label: capitalise(ratioName),
              isLogarithmic: true,
              reference: 1,
              formatValue: createRatioFormat(terms),
            }}
          />
        </Figure>
      )}
    </>
  );
}

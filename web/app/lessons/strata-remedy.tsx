// The last experiment of the lesson on batches: standardising within cohorts keeps a batch from passing as a gene.
import { useState } from "preact/hooks";
import { URGENT } from "../../engine/pool.ts";
import { computeGeneEffects } from "../../engine/ranking.ts";
import { formatGeneName, getStudyVocabulary } from "../../export/rule-text.ts";
import { Figure } from "../../views/blocks.tsx";
import { StrataDotPlot } from "../../views/plots/strata-dot-plot.tsx";
import { getPlotSamples } from "../../views/sections/rule-plot.tsx";
import { GeneForest } from "../../views/sections/strata.tsx";
import { Select } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController } from "../state/controller.ts";
import { LeaveOneOutStats, loadExampleStudy, Placeholder, runLeaveOneOut } from "./lesson.tsx";

/** Finds the best gene of the example with three cohorts, with and without strata, and plots it in each cohort. */
export function StrataRemedy() {
  const { engine } = useController();
  const [pooling, setPooling] = useState("raw");
  const { value, error } = useAsync(async () => {
    const stratifiedStudy = await loadExampleStudy(engine, "cohorts");
    const preparedStudy =
      pooling === "raw" ? await loadExampleStudy(engine, "cohorts", { strata: "" }) : stratifiedStudy;
    const { rule, validation } = await runLeaveOneOut(engine, preparedStudy, "sgc-t");
    const effects = await computeGeneEffects(stratifiedStudy, rule?.genes[0], URGENT);
    const { units } = getStudyVocabulary({ study: preparedStudy.study, results: preparedStudy });
    return { study: stratifiedStudy.study, rule, metrics: validation.metrics, effects, units };
  }, [pooling]);
  const renderResult = () => {
    if (!value?.rule?.profiles || !value.effects || !value.study.strata) return <Placeholder error={error} />;
    const { study, rule, metrics, effects, units } = value;
    const gene = formatGeneName(study.assembly.genes, rule.genes[0]);
    return (
      <div class="columns">
        <Figure title={`The best single gene: ${gene}`}>
          <StrataDotPlot
            gene={gene}
            values={value.rule.profiles[0].values}
            samples={getPlotSamples(study)}
            strata={value.study.strata}
            units={units}
            cutoff={rule.cutoff}
          />
        </Figure>
        <div>
          <LeaveOneOutStats metrics={metrics} />
          <GeneForest study={study} geneIndex={rule.genes[0]} effects={effects} />
        </div>
      </div>
    );
  };
  return (
    <>
      <h2>The remedy: compare within batches</h2>
      <div class="row">
        <Select
          label="Pool three cohorts"
          value={pooling}
          options={[
            ["raw", "As they are"],
            ["standardised", "Standardised within each"],
          ]}
          onChange={setPooling}
        />
      </div>
      {renderResult()}
      <p class="note">
        Three simulated cohorts, in which 75%, 28% and 50% of the samples have the disease. Each laboratory shifts every
        gene by its own amount, and only G042 truly differs between the classes in all three. Monogene standardises
        automatically where it finds such batches. This study is among the examples on the start screen.
      </p>
    </>
  );
}

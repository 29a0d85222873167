// Lesson: how the position of a cutoff affects entropy, sensitivity and specificity.
import { line } from "d3-shape";
import { useMemo, useState } from "preact/hooks";
import { createDesign } from "../../engine/design.ts";
import type { PreparedStudy } from "../../engine/engine.ts";
import { URGENT } from "../../engine/pool.ts";
import { computeProfiles, rankGenes } from "../../engine/ranking.ts";
import { settingsOf } from "../../engine/settings.ts";
import type { GeneProfile } from "../../engine/types.ts";
import { formatPercent } from "../../export/numbers.ts";
import { formatCutoff, formatGeneName, getStudyVocabulary } from "../../export/rule-text.ts";
import { Figure, Stats } from "../../views/blocks.tsx";
import { DotPlot } from "../../views/plots/dot-plot.tsx";
import { Dot } from "../../views/plots/marks.tsx";
import { computePaddedRange, createExpressionAxis, Plot } from "../../views/plots/plot.tsx";
import { getSeriesColour, useRenderTarget } from "../../views/render-target.ts";
import { getPlotSamples } from "../../views/sections/rule-plot.tsx";
import { Button, Select, Slider } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useController } from "../state/controller.ts";
import { type Lesson, loadExampleStudy, Placeholder } from "./lesson.tsx";

const STEP_COUNT = 300;
const RANK_OPTIONS = [
  ["4", "A strong gene"],
  ["150", "A moderate gene"],
  ["1500", "A weak gene"],
] as const;

function CutoffExplorer({
  preparedStudy,
  gene,
  profile: { values, rule },
}: {
  preparedStudy: PreparedStudy;
  gene: number;
  profile: GeneProfile;
}) {
  const { core } = useController().engine;
  const { palette } = useRenderTarget();
  const { labels } = preparedStudy.study;
  const design = createDesign(preparedStudy.study);
  const vocabulary = getStudyVocabulary({ study: preparedStudy.study, results: preparedStudy });
  const domain = computePaddedRange(values);
  const step = (domain[1] - domain[0]) / STEP_COUNT;
  const [cutoff, setCutoff] = useState(domain[0] + 0.2 * STEP_COUNT * step);
  const curve = useMemo(
    () =>
      core.summariseCutoffs({
        values,
        design,
        cutoffs: Array.from({ length: STEP_COUNT + 1 }, (_, i) => domain[0] + i * step),
      }),
    [values],
  );
  const [cutoffStats] = core.summariseCutoffs({ values, design, cutoffs: [cutoff] });
  const lowClass = rule?.lowClass ?? 0;
  const [specificity, sensitivity] = [cutoffStats.firstClassLowFraction, cutoffStats.secondClassHighFraction].map(
    (fraction) => (lowClass === 0 ? fraction : 1 - fraction),
  );
  const name = formatGeneName(vocabulary.genes, gene);
  return (
    <>
      <div class="columns">
        <Figure title="Drag across the plot to move the cut-off">
          <DotPlot
            gene={name}
            values={values}
            samples={getPlotSamples(preparedStudy.study)}
            units={vocabulary.units}
            rule={{ cut: cutoff, lowClass }}
            onDrag={setCutoff}
          />
        </Figure>
        <Figure title="Entropy at every cut-off">
          <Plot
            label="Entropy against the cut-off"
            height={232}
            x={createExpressionAxis(name, domain, vocabulary.units)}
            y={{ domain: [0, 1], label: "Entropy (bits)" }}
            onDrag={setCutoff}
          >
            {({ x, y }) => (
              <>
                <path
                  d={line()(curve.map((point) => [x(point.cutoff), y(point.entropy)])) ?? ""}
                  fill="none"
                  stroke={getSeriesColour(palette, 2)}
                  stroke-width={2.25}
                />
                <Dot x={x(cutoff)} y={y(cutoffStats.entropy)} radius={7} series={-1} />
              </>
            )}
          </Plot>
        </Figure>
      </div>
      <div class="columns">
        <div class="row">
          <Slider
            label="Cut-off"
            value={cutoff}
            range={[...domain, step]}
            text={formatCutoff(cutoff, vocabulary)}
            onInput={setCutoff}
          />
          <Button onClick={() => rule && setCutoff(rule.cut)}>Go to the best cut-off</Button>
        </div>
        <Stats
          stats={[
            { name: "Entropy", value: cutoffStats.entropy.toFixed(2), detail: "bits" },
            { name: "Sensitivity", value: formatPercent(sensitivity), detail: labels.names[1] },
            { name: "Specificity", value: formatPercent(specificity), detail: labels.names[0] },
          ]}
        />
      </div>
      <p class="note">
        These are apparent (training) values. They do not estimate the performance on held-out samples.
      </p>
    </>
  );
}

function Experiment() {
  const { engine } = useController();
  const [rank, setRank] = useState("150");
  const { value, error } = useAsync(async () => {
    const preparedStudy = await loadExampleStudy(engine, "golub");
    const gene = (await rankGenes(engine, preparedStudy, settingsOf({ permutations: 0 }), "t", URGENT)).order[
      Number(rank)
    ];
    return { preparedStudy, gene, profile: (await computeProfiles(preparedStudy, [gene], URGENT))[0] };
  }, [rank]);
  return (
    <>
      <div class="row">
        <Select label="Gene" value={rank} options={RANK_OPTIONS} onChange={setRank} />
      </div>
      {value ? <CutoffExplorer key={value.gene} {...value} /> : <Placeholder error={error} />}
    </>
  );
}

export const CUTOFF_LESSON: Lesson = {
  id: "cut",
  title: "The cut-off",
  summary: "One number turns a gene into a classifier.",
  text: "A single-gene rule assigns the samples on one side of a cut-off to one class, and the rest to the other. Moving the cut-off trades sensitivity against specificity. The rule takes the cut-off with the least entropy: the one that leaves the two sides purest.",
  task: "Find the cut-off with the least entropy by hand. Then find one that detects every AML sample, and see what that costs.",
  Experiment,
};

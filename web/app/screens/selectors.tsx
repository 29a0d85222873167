import { formatThousands } from "../../common/text.ts";
import { getOutcomeKind } from "../../engine/design.ts";
import type { PreparedStudy } from "../../engine/engine.ts";
import { URGENT } from "../../engine/pool.ts";
import { rankGenes } from "../../engine/ranking.ts";
import { formatGeneName } from "../../export/rule-text.ts";
import { Table } from "../../views/blocks.tsx";
import { Checkbox, toggleItem } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController } from "../state/controller.ts";

const COMPARED_GENE_COUNT = 10;

/** Returns the gene selectors that rank all genes and support the study's outcome and class count. */
export function useRankingSelectors({ study }: PreparedStudy) {
  const { selectors } = useController().engine.catalogue;
  return selectors.filter(
    ({ isRanker, supportsMulticlass, outcome }) =>
      isRanker && outcome === getOutcomeKind(study) && (supportsMulticlass || study.labels.names.length === 2),
  );
}

/** A table of the ranks, under each chosen selector, of the genes that any of them ranks in its top ten. */
export function SelectorComparison({ preparedStudy }: { preparedStudy: PreparedStudy }) {
  const { engine, workspace } = useController();
  const rankingSelectors = useRankingSelectors(preparedStudy);
  const [ids, setIds] = useRetainedState("compared selectors", ["t", "wilcoxon", "info-gain"]);
  const comparedSelectors = rankingSelectors.filter(({ id }) => ids.includes(id));
  const { value: rankings, error } = useAsync(
    (signal) =>
      Promise.all(
        comparedSelectors.map(({ id }) =>
          rankGenes(engine, preparedStudy, { ...workspace.state.study.settings, permutations: 0 }, id, {
            signal,
            ...URGENT,
          }),
        ),
      ),
    [preparedStudy, ids],
  );
  const genes = [
    ...new Set(
      Array.from(
        { length: COMPARED_GENE_COUNT },
        (_, rank) => rankings?.flatMap(({ order }) => order[rank] ?? []) ?? [],
      ).flat(),
    ),
  ];
  const rows = genes.map((gene) => [
    formatGeneName(preparedStudy.study.assembly.genes, gene),
    ...(rankings ?? []).map(({ order }) => (order.includes(gene) ? formatThousands(order.indexOf(gene) + 1) : "–")),
  ]);
  return (
    <div class="stack">
      <fieldset class="row">
        <legend>Selectors</legend>
        {rankingSelectors.map(({ id, name }) => (
          <Checkbox
            key={id}
            checked={ids.includes(id)}
            onChange={(isChecked) => setIds(toggleItem(ids, id, isChecked))}
          >
            {name}
          </Checkbox>
        ))}
      </fieldset>
      {rankings ? (
        <Table
          title="The rank of every gene in some selector's top ten"
          table={{ header: ["Gene", ...comparedSelectors.map(({ name }) => name)], rows }}
        />
      ) : (
        <p class="placeholder">{error ?? "Ranking…"}</p>
      )}
    </div>
  );
}

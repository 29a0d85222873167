import { useEffect } from "preact/hooks";
import type { PreparedStudy } from "../../engine/engine.ts";
import { URGENT } from "../../engine/pool.ts";
import {
  computeGeneEffects,
  computeProfiles,
  findAlternativeGenes,
  getPrimarySelector,
  HEAT_MAP_GENE_COUNT,
  type Ranking,
  rankGenes,
} from "../../engine/ranking.ts";
import type { Results } from "../../engine/results.ts";
import { findRequiredDigits, getUnits } from "../../engine/scales.ts";
import { buildRankingSheet, listGeneColumns } from "../../export/gene-tables.ts";
import { createCutoffStatement, formatGeneName, getStudyVocabulary } from "../../export/rule-text.ts";
import { toTsv } from "../../export/tsv.ts";
import { Disclosure, Figure, Section } from "../../views/blocks.tsx";
import { AlternativeGeneList, TopGenes, VolcanoFigure } from "../../views/sections/genes.tsx";
import { GenePlot, Statements } from "../../views/sections/model.tsx";
import { describeMissingValues } from "../../views/sections/rule-plot.tsx";
import { GeneForest } from "../../views/sections/strata.tsx";
import { Button, Select } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { downloadFile } from "../download.ts";
import { useController, useRun } from "../state/controller.ts";
import { GeneList, hasGeneName, hasSymbols, useGeneSearch } from "./gene-list.tsx";
import { TestGeneButtons } from "./marker.tsx";
import { SelectorComparison, useRankingSelectors } from "./selectors.tsx";
import { NoStudy, RunErrorBanner, StudyBar } from "./study-bar.tsx";

/** A search with more matches than this is a way of browsing the ranking, rather than of naming a gene. */
const MAX_NAMED_MATCHES = 10;

interface GenePanelProps {
  preparedStudy: PreparedStudy;
  ranking: Ranking;
  gene: number;
  /** Whether the user searched for the gene by name, instead of reaching it through the ranking. */
  isNamed: boolean;
}

function GenePanel({ preparedStudy, ranking, gene, isNamed }: GenePanelProps) {
  const controller = useController();
  const { study } = preparedStudy;
  const { value } = useAsync(() => computeProfiles(preparedStudy, [gene], URGENT), [preparedStudy, gene]);
  const profile = value?.[0];
  const cutoffs = profile?.rule ? [{ cutoff: profile.rule.cut, values: profile.values }] : [];
  const vocabulary = getStudyVocabulary(
    { study, results: preparedStudy },
    { digits: findRequiredDigits(cutoffs, getUnits(preparedStudy.preprocessing)) },
  );
  const name = formatGeneName(vocabulary.genes, gene);
  const testAsMarker = (side: "up" | "down") => {
    if (!isNamed) controller.rankedGenes.record(study, [gene]);
    return controller.updateMarker({ up: [], down: [], [side]: [study.assembly.genes.ids[gene]] });
  };
  if (!profile) return <p class="placeholder">Drawing…</p>;
  return (
    <div class="stack">
      {profile.rule && (
        <Statements
          statements={[createCutoffStatement(gene, profile.rule, [0, 1], vocabulary)]}
          vocabulary={vocabulary}
        />
      )}
      <Figure title={name} note={describeMissingValues(profile.values)}>
        <GenePlot gene={name} values={profile.values} rule={profile.rule} study={study} units={vocabulary.units} />
      </Figure>
      <p class="note narrow">
        {listGeneColumns(preparedStudy, ranking)
          .map(({ heading, formatCell }) => `${heading}: ${formatCell(gene)}`)
          .join(" · ")}
      </p>
      <p class="note">
        This rule was fitted to these same samples, so no accuracy is given for it: the estimate would be optimistically
        biased.
      </p>
      <TestGeneButtons study={study} onTest={testAsMarker} />
    </div>
  );
}

/** The effect of `gene` in each stratum; nothing without strata. */
function GeneEffectsFigure({ preparedStudy, gene }: Pick<GenePanelProps, "preparedStudy" | "gene">) {
  const { value: effects } = useAsync(() => computeGeneEffects(preparedStudy, gene, URGENT), [preparedStudy, gene]);
  return effects ? <GeneForest study={preparedStudy.study} geneIndex={gene} effects={effects} /> : null;
}

interface RankedProps {
  preparedStudy: PreparedStudy;
  ranking: Ranking;
  query: string;
  onClearQuery(): void;
}

function RankedGenes({ preparedStudy, ranking, query, onClearQuery }: RankedProps) {
  const { workspace, rankedGenes } = useController();
  const { settings } = workspace.state.study;
  const { study } = preparedStudy;
  const { order } = ranking;
  const ranks = useGeneSearch(preparedStudy.study.assembly.genes, ranking, query);
  // A selection is valid only for the query under which it was made.
  const [selection, setSelection] = useRetainedState<{ query: string; geneId: string } | undefined>(
    "selected gene",
    undefined,
  );
  const { ids } = study.assembly.genes;
  const selectedIndex =
    selection?.query === query ? Math.max(ranks.indexOf(order.indexOf(ids.indexOf(selection.geneId))), 0) : 0;
  const selectedGene: number | undefined = order[ranks[selectedIndex]];
  const isNamed = (gene: number) =>
    query.trim() !== "" && (ranks.length <= MAX_NAMED_MATCHES || hasGeneName(study.assembly.genes, gene, query));
  useEffect(() => rankedGenes.record(study, order.subarray(0, HEAT_MAP_GENE_COUNT)), [ranking]);
  const onSelect = (gene: number) => {
    const isListed = ranks.includes(order.indexOf(gene));
    if (!isListed || !isNamed(gene)) rankedGenes.record(study, [gene]);
    if (!isListed) onClearQuery();
    setSelection({ query: isListed ? query : "", geneId: ids[gene] });
  };
  const { value: profiles } = useAsync(
    () => computeProfiles(preparedStudy, [...order.subarray(0, HEAT_MAP_GENE_COUNT)], URGENT),
    [ranking],
  );
  const { value: alternativeGenes } = useAsync(
    (signal) => findAlternativeGenes(preparedStudy, settings, ranking, { signal, ...URGENT }),
    [ranking],
  );
  const sharedProps = { scaledStudy: preparedStudy, ranking, selectedGene, onSelect };
  const showGene = (gene: number) => {
    onSelect(gene);
    document.querySelector<HTMLElement>(".gene-list .virtual")?.focus();
  };
  return (
    <>
      <div class="columns gene-columns">
        <div class="stack">
          <GeneList
            preparedStudy={preparedStudy}
            ranking={ranking}
            ranks={ranks}
            query={query}
            selectedIndex={selectedIndex}
            onSelect={onSelect}
          />
          {selectedGene !== undefined && <GeneEffectsFigure preparedStudy={preparedStudy} gene={selectedGene} />}
        </div>
        {selectedGene !== undefined && (
          <GenePanel
            preparedStudy={preparedStudy}
            ranking={ranking}
            gene={selectedGene}
            isNamed={isNamed(selectedGene)}
          />
        )}
      </div>
      <div class="columns">
        <VolcanoFigure {...sharedProps} />
        {profiles && <TopGenes {...sharedProps} profiles={profiles} />}
      </div>
      {alternativeGenes && (
        <div class="stack" id="alternative-genes">
          <h3>Alternatives to the top gene</h3>
          <AlternativeGeneList
            {...sharedProps}
            alternativeGenes={alternativeGenes}
            renderName={(text, gene) => (
              <Button class="link" onClick={() => showGene(gene)}>
                {text}
              </Button>
            )}
          />
        </div>
      )}
    </>
  );
}

function Genes({ preparedStudy, results }: { preparedStudy: PreparedStudy; results: Results }) {
  const { engine, workspace } = useController();
  const { settings } = workspace.state.study;
  const rankingSelectors = useRankingSelectors(preparedStudy);
  const [requestedSelector, setRequestedSelector] = useRetainedState<string | undefined>("ranking selector", undefined);
  const [query, setQuery] = useRetainedState("gene query", "");
  const findSelector = (id?: string) => rankingSelectors.find((candidate) => candidate.id === id);
  const selector =
    findSelector(requestedSelector) ??
    findSelector(getPrimarySelector(engine, preparedStudy, settings, results)) ??
    rankingSelectors[0];
  const { value: ranking, error } = useAsync(
    (signal) => rankGenes(engine, preparedStudy, settings, selector.id, { signal, ...URGENT }),
    [preparedStudy, selector.id, settings.permutations, settings.seed],
  );
  return (
    <Section title="All genes, ranked" intro={selector.summary}>
      <div class="row">
        <label class="field">
          <span>Search</span>
          <input
            type="search"
            placeholder={hasSymbols(preparedStudy.study.assembly.genes) ? "Id or symbol" : "The table's gene id"}
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
        <Select
          label="Rank by"
          value={selector.id}
          options={rankingSelectors.map(({ id, name }) => [id, name] as const)}
          onChange={setRequestedSelector}
        />
        <Button
          disabled={!ranking}
          onClick={() =>
            ranking && downloadFile(`ranking-${ranking.selector}.tsv`, toTsv(buildRankingSheet(preparedStudy, ranking)))
          }
        >
          Save as TSV
        </Button>
      </div>
      {ranking ? (
        <RankedGenes preparedStudy={preparedStudy} ranking={ranking} query={query} onClearQuery={() => setQuery("")} />
      ) : (
        <p class="placeholder">{error ?? "Ranking…"}</p>
      )}
      {rankingSelectors.length > 1 && (
        <Disclosure title="Compare how the selectors rank the genes">
          <SelectorComparison preparedStudy={preparedStudy} />
        </Disclosure>
      )}
    </Section>
  );
}

/** The Genes screen: a searchable ranking of all genes, with plots of the selected gene. */
export function GenesScreen() {
  const { workspace } = useController();
  const { preparedStudy, studyResults, interruption } = useRun();
  if (!workspace.snapshot.value.study)
    return <NoStudy description="Open one to search its genes and see each one's plot and rule." />;
  return (
    <>
      <StudyBar />
      <RunErrorBanner />
      {preparedStudy && studyResults ? (
        <Genes preparedStudy={preparedStudy} results={studyResults.results} />
      ) : (
        !interruption && <p class="card placeholder">Preparing the values…</p>
      )}
    </>
  );
}

// Remembers which genes the page has shown for their association with the outcome, so that "Test a marker" can tell a
// gene that is fixed in advance from one that was reached through the study's own ranking.

import type { Engine } from "../../engine/engine.ts";
import { findMarkerGenes, type Marker } from "../../engine/marker.ts";
import type { Study } from "../../import/setup/study.ts";

/** Identifies a study's samples, so that the record outlasts undo, a changed reading, and opening the files again. */
const getSamplesKey = ({ assembly: { name, samples } }: Study) => JSON.stringify([name, samples]);

/** The ids of the genes that were shown, for each study of this visit. */
export class RankedGenes {
  private readonly geneIdsByStudy = new Map<string, Set<string>>();

  /** Records that the genes at `geneIndices` were shown as a result of the ranking or the search in `study`. */
  record(study: Study, geneIndices: Iterable<number>): void {
    const geneIds = this.getGeneIds(study);
    for (const geneIndex of geneIndices) geneIds.add(study.assembly.genes.ids[geneIndex]);
  }

  /**
   * Returns `marker` with those names as `selected` whose genes had been shown when they entered it.
   * @param previousMarker The marker that `marker` replaces. A gene that stays keeps its status.
   */
  async flagSelected(engine: Engine, study: Study, marker: Marker, previousMarker?: Marker): Promise<Marker> {
    const shownIds = this.getGeneIds(study);
    const previousGenes = previousMarker ? await findMarkerGenes(engine, study, previousMarker) : [];
    const wasSelectedByRow = new Map(
      previousGenes.map(({ name, row }) => [row, previousMarker?.selected?.includes(name) ?? false]),
    );
    const selectedGenes = (await findMarkerGenes(engine, study, marker)).filter(
      ({ row, rows }) =>
        row !== undefined &&
        (wasSelectedByRow.get(row) ?? rows.some((geneRow) => shownIds.has(study.assembly.genes.ids[geneRow]))),
    );
    return {
      ...marker,
      selected: selectedGenes.map(({ name }) => name),
      isDeclaredFixed: previousMarker?.isDeclaredFixed && selectedGenes.every(({ row }) => wasSelectedByRow.get(row)),
    };
  }

  private getGeneIds(study: Study): Set<string> {
    const key = getSamplesKey(study);
    const geneIds = this.geneIdsByStudy.get(key) ?? new Set();
    this.geneIdsByStudy.set(key, geneIds);
    return geneIds;
  }
}

import { useMemo } from "preact/hooks";
import type { Ranking } from "../../engine/ranking.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { Dot, estimateTextWidth, GuideLine } from "./marks.tsx";
import { type Frame, Plot } from "./plot.tsx";

/** The top-ranked genes get a dot with a tooltip. Of the others, one is drawn per cell of `CELL_SIZE` pixels. */
const [MARKED_GENE_COUNT, CELL_SIZE] = [60, 3];
const LOG10_FDR = Math.log10(0.05);
const MAX_MINUS_LOG10_P = 320;

interface Props {
  ranking: Ranking;
  classes: string[];
  /** The x axis label, and the factor that converts `Ranking.effectSize` to the plotted effect. */
  effect: { label: string; scale: number };
  getGeneName(gene: number): string;
  selectedGene?: number;
  onSelect?(gene: number): void;
}

/** The ranked genes that have a p-value. The `filter` of a typed array is several times slower than this loop. */
function listTestedGenes({ order, log10P }: Ranking): Int32Array {
  const genes = new Int32Array(order.length);
  let geneCount = 0;
  for (let rank = 0; rank < order.length; rank++)
    if (!Number.isNaN(log10P[order[rank]])) genes[geneCount++] = order[rank];
  return genes.subarray(0, geneCount);
}

/** Plots each gene's −log₁₀ p against its effect size. Genes with an FDR of at most 5% are coloured by class. */
export function VolcanoPlot({ ranking, classes, effect, getGeneName, selectedGene, onSelect }: Props) {
  const { palette, width } = useRenderTarget();
  const { effectSize, highestClass, log10P, log10Fdr } = ranking;
  const getEffect = (gene: number) =>
    effect.scale * effectSize[gene] * (classes.length === 2 && highestClass[gene] === 0 ? -1 : 1);
  const getMinusLog10P = (gene: number) => Math.min(-log10P[gene], MAX_MINUS_LOG10_P);
  const getSeries = (gene: number) => (log10Fdr[gene] <= LOG10_FDR ? highestClass[gene] : -1);
  const genes = useMemo(() => listTestedGenes(ranking), [ranking]);
  const { maxEffect, maxY, fdrThreshold, significantSeries } = useMemo(() => {
    let [largestEffect, largestY, minSignificantY] = [0, 0, MAX_MINUS_LOG10_P];
    const seriesSet = new Set<number>();
    for (let i = 0; i < genes.length; i++) {
      const geneY = getMinusLog10P(genes[i]);
      largestEffect = Math.max(largestEffect, Math.abs(getEffect(genes[i])));
      largestY = Math.max(largestY, geneY);
      if (getSeries(genes[i]) < 0) continue;
      minSignificantY = Math.min(minSignificantY, geneY);
      seriesSet.add(getSeries(genes[i]));
    }
    return {
      maxEffect: 1.08 * largestEffect || 1,
      maxY: 1.1 * largestY || 1,
      fdrThreshold: minSignificantY,
      significantSeries: seriesSet,
    };
  }, [genes]);
  const pathBySeries = useMemo(() => new Map<number, string>(), [genes, width]);

  const buildBackgroundPaths = ({ x, y }: Frame) => {
    const occupiedCells = new Set<number>();
    // Calling the scales for every gene would block the main thread.
    const [originX, originY, unitX, unitY] = [x(0), y(0), x(1) - x(0), y(1) - y(0)];
    for (let i = pathBySeries.size === 0 ? MARKED_GENE_COUNT : genes.length; i < genes.length; i++) {
      const gene = genes[i];
      const pixelX = originX + unitX * getEffect(gene);
      const pixelY = originY + unitY * getMinusLog10P(gene);
      const cell = Math.round(pixelX / CELL_SIZE) * 1000 + Math.round(pixelY / CELL_SIZE);
      if (occupiedCells.has(cell)) continue;
      occupiedCells.add(cell);
      pathBySeries.set(
        getSeries(gene),
        `${pathBySeries.get(getSeries(gene)) ?? ""}M${(pixelX - 1.2).toFixed(1)} ${(pixelY - 1.2).toFixed(1)}h2.4v2.4h-2.4z`,
      );
    }
    return [...pathBySeries];
  };
  const selectNearest = (pixelX: number, pixelY: number, { x, y }: Frame) => {
    const getDistance = (gene: number) => Math.hypot(x(getEffect(gene)) - pixelX, y(getMinusLog10P(gene)) - pixelY);
    const nearestGene = genes.reduce((bestGene, gene) => (getDistance(gene) < getDistance(bestGene) ? gene : bestGene));
    if (getDistance(nearestGene) < 20) onSelect?.(nearestGene);
  };
  const significantLegend = classes.flatMap((name, series) =>
    significantSeries.has(series) ? [{ name: `High${classes.length > 2 ? "est" : "er"} in ${name}`, series }] : [],
  );
  return (
    <Plot
      label="Volcano plot: each gene's p against its effect"
      height={300}
      x={{ domain: [classes.length === 2 ? -maxEffect : 0, maxEffect], label: effect.label }}
      y={{ domain: [0, maxY], label: "−log₁₀ p" }}
      legend={[
        ...significantLegend,
        { name: "FDR above 5%", series: -1 },
        ...(fdrThreshold < MAX_MINUS_LOG10_P ? [{ name: "FDR of 5%", series: -1, line: "dashed" as const }] : []),
      ]}
      onClick={onSelect && genes.length > 0 ? selectNearest : undefined}
    >
      {(frame) => {
        const { x, y, left, right } = frame;
        const isShown = selectedGene !== undefined && !Number.isNaN(log10P[selectedGene]);
        const isAtRight =
          isShown && x(getEffect(selectedGene)) + estimateTextWidth(getGeneName(selectedGene)) + 14 > right;
        return (
          <>
            {buildBackgroundPaths(frame).map(([series, path]) => (
              <path
                key={series}
                d={path}
                fill={series < 0 ? palette.muted : getSeriesColour(palette, series)}
                opacity={0.5}
              />
            ))}
            {fdrThreshold < MAX_MINUS_LOG10_P && (
              <GuideLine x1={left} x2={right} y1={y(fdrThreshold)} y2={y(fdrThreshold)} isFaint />
            )}
            {[...new Set([...genes.subarray(0, MARKED_GENE_COUNT), ...(isShown ? [selectedGene] : [])])]
              .reverse()
              .map((gene) => (
                <Dot
                  key={gene}
                  x={x(getEffect(gene))}
                  y={y(getMinusLog10P(gene))}
                  radius={3.6}
                  series={getSeries(gene)}
                  isHighlighted={gene === selectedGene}
                  tip={getGeneName(gene)}
                />
              ))}
            {isShown && (
              <text
                x={x(getEffect(selectedGene)) + (isAtRight ? -11 : 11)}
                y={y(getMinusLog10P(selectedGene)) - 6}
                text-anchor={isAtRight ? "end" : "start"}
              >
                {getGeneName(selectedGene)}
              </text>
            )}
          </>
        );
      }}
    </Plot>
  );
}

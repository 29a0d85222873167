// Plots of fitted models: the weights of a linear model, and a decision tree.
import type { TreeNode } from "../../engine/saved-model.ts";
import { formatNumber } from "../../export/numbers.ts";
import { getSeriesColour, useRenderTarget } from "../render-target.ts";
import { Canvas } from "./canvas.tsx";
import { estimateTextWidth, GuideLine, TooltipTarget, truncateText } from "./marks.tsx";
import { computePaddedRange, createRowAxis, Plot } from "./plot.tsx";
import { createClassLegend } from "./scatter.tsx";

const ROW_HEIGHT = 22;

/** A bar chart of gene weights. `favouredClass` indexes the class in `classes` that a higher value supports. */
export function WeightPlot({
  weights,
  classes,
}: {
  weights: { gene: string; weight: number; favouredClass: number }[];
  classes: string[];
}) {
  const { palette } = useRenderTarget();
  return (
    <Plot
      label="The largest weights"
      height={ROW_HEIGHT * weights.length}
      x={{ domain: computePaddedRange([0, ...weights.map(({ weight }) => weight)]), label: "Weight" }}
      y={createRowAxis(weights.map(({ gene }) => gene))}
      legend={createClassLegend(classes.map((name) => `Higher values in ${name}`))}
    >
      {({ x, y, top, bottom }) => (
        <>
          {weights.map(({ gene, weight, favouredClass }, row) => (
            <TooltipTarget key={row} tip={`${gene}: ${formatNumber(weight)}`}>
              <rect
                x={x(Math.min(weight, 0))}
                width={Math.abs(x(weight) - x(0))}
                y={y(row) - 7}
                height={14}
                fill={getSeriesColour(palette, favouredClass)}
              />
            </TooltipTarget>
          ))}
          <GuideLine x1={x(0)} x2={x(0)} y1={top} y2={bottom} isFaint />
        </>
      )}
    </Plot>
  );
}

const [MIN_LEAF_WIDTH, LEVEL_HEIGHT, NODE_HEIGHT] = [170, 84, 42];

/**
 * Draws a decision tree. `nodes[0]` is the root, and a node's children are at the indices `low` and `low + 1`.
 * `classes` is indexed by a node's `label`, and `describeSplit` returns the two lines of an internal node.
 */
export function TreePlot({
  nodes,
  classes,
  describeSplit,
}: {
  nodes: TreeNode[];
  classes: { name: string; series: number }[];
  describeSplit(node: TreeNode): [gene: string, cutoff: string];
}) {
  const { palette, actions } = useRenderTarget();
  const titles = nodes.map((node) => (node.low === undefined ? classes[node.label].name : describeSplit(node)[0]));
  const leafWidth = Math.ceil(
    Math.max(MIN_LEAF_WIDTH, ...(actions ? [] : titles.map((title) => 1.1 * estimateTextWidth(title) + 18))),
  );
  const positions: { x: number; y: number }[] = [];
  let leafCount = 0;
  const layOutNode = (nodeIndex: number, depth: number): number => {
    const { low } = nodes[nodeIndex];
    const x =
      low === undefined
        ? leafWidth * (leafCount++ + 0.5)
        : (layOutNode(low, depth + 1) + layOutNode(low + 1, depth + 1)) / 2;
    positions[nodeIndex] = { x, y: LEVEL_HEIGHT * depth + 2 };
    return x;
  };
  layOutNode(0, 0);
  return (
    <Canvas
      label="The decision tree"
      width={leafWidth * leafCount}
      height={Math.max(...positions.flatMap(({ y }) => y)) + NODE_HEIGHT + 2}
    >
      {positions.map(({ x, y }, nodeIndex) => {
        const { low, label, right, size } = nodes[nodeIndex];
        const [title, detail] =
          low === undefined
            ? [classes[label].name, `${right} of ${size} in training`]
            : describeSplit(nodes[nodeIndex]);
        return (
          <g key={nodeIndex} text-anchor="middle">
            {low !== undefined &&
              ["yes", "no"].map((branchLabel, branchIndex) => {
                const child = positions[low + branchIndex];
                return (
                  <g key={branchLabel}>
                    <line x1={x} y1={y + NODE_HEIGHT} x2={child.x} y2={child.y} stroke={palette.muted} />
                    <text
                      x={(x + child.x) / 2 + (branchIndex ? 24 : -24)}
                      y={y + NODE_HEIGHT + 20}
                      fill={palette.muted}
                    >
                      {branchLabel}
                    </text>
                  </g>
                );
              })}
            <TooltipTarget tip={`${title}\n${detail}`}>
              <rect
                x={x - leafWidth / 2 + 6}
                y={y}
                width={leafWidth - 12}
                height={NODE_HEIGHT}
                rx={6}
                fill={palette.background}
                stroke={low === undefined ? getSeriesColour(palette, classes[label].series) : palette.muted}
                stroke-width={low === undefined ? 2.5 : 1}
              />
              <text x={x} y={y + 17} font-weight={600}>
                {truncateText(title, leafWidth - 18)}
              </text>
              <text x={x} y={y + 34}>
                {detail}
              </text>
            </TooltipTarget>
          </g>
        );
      })}
    </Canvas>
  );
}

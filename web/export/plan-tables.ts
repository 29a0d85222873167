// The reading plan, as tables of text.

import type { Assembly } from "../import/assemble/assemble.ts";
import { getAxes } from "../import/assemble/axes.ts";
import { getCell } from "../import/document.ts";
import type { LinePlan, Plan } from "../import/plan.ts";
import { isDerivedColumn } from "../import/setup/columns.ts";
import { getEndpointColumns } from "../import/setup/endpoints.ts";
import type { Study } from "../import/setup/study.ts";
import { formatNumber } from "./numbers.ts";
import type { TextTable } from "./tables.ts";

const MAX_LINES = 20;

/** Builds the table of the plan's ambiguous decisions, and of the rows and columns that were given a role. */
export const buildPlanTable = ({ decisions, tables }: Plan): TextTable => ({
  header: ["Entry", "Taken as", "Why"],
  rows: [
    ...decisions.flatMap(({ label, file, value, evidence, options }) =>
      options.length > 1 ? [[file ? `${label}, ${file}` : label, value, evidence]] : [],
    ),
    ...tables.flatMap(({ lines }) =>
      lines.slice(0, MAX_LINES).map(({ name, role, evidence }) => [name, role, evidence]),
    ),
  ],
});

/** A row or column of the preview. A text line has `values`; a numeric line has `lineIndex`. */
export interface PreviewLine {
  name: string;
  role: LinePlan["role"] | "text";
  /** The 0-based index along the table's gene or sample axis. */
  evidence?: string;
  lineIndex?: number;
  values?: string[];
}

const PREVIEW_LIMITS = { expression: 5, annotation: 6, text: 3 };

/**
 * Builds a preview of the first table: its first genes (rows) and samples (columns), plus annotation lines from any
 * position. `formatCell` returns the cell at a gene line and a sample line.
 */
export function buildPreview({ plan, sourceTables: [{ table, genesIn }] }: Assembly) {
  const axes = getAxes(table, genesIn);
  const listLines = (axisName: LinePlan["axisName"]): PreviewLine[] => {
    const plannedLines = plan.tables[0].lines.filter((line) => line.axisName === axisName);
    const plannedIndices = new Set(plannedLines.map(({ lineIndex }) => lineIndex));
    const { ids } = axes[axisName];
    const expressionIndices = [...ids.slice(0, plannedIndices.size + PREVIEW_LIMITS.expression).keys()]
      .filter((lineIndex) => !plannedIndices.has(lineIndex))
      .slice(0, PREVIEW_LIMITS.expression);
    const numericLines = [
      ...plannedLines.slice(0, PREVIEW_LIMITS.annotation),
      ...expressionIndices.map((lineIndex) => ({ name: ids[lineIndex], lineIndex, role: "expression" as const })),
    ];
    const { fields } = axes[axisName === "genes" ? "samples" : "genes"];
    const textFields = fields.filter(({ name }) => !isDerivedColumn(name)).slice(0, PREVIEW_LIMITS.text);
    return [
      ...textFields.map((field) => ({ ...field, role: "text" as const })),
      ...numericLines.sort((a, b) => a.lineIndex - b.lineIndex),
    ];
  };
  const formatCell = (gene: PreviewLine, sample: PreviewLine) => {
    if (gene.lineIndex === undefined || sample.lineIndex === undefined)
      return gene.values?.[sample.lineIndex ?? -1] ?? sample.values?.[gene.lineIndex ?? -1] ?? "";
    return formatNumber(
      genesIn === "rows"
        ? getCell(table, gene.lineIndex, sample.lineIndex)
        : getCell(table, sample.lineIndex, gene.lineIndex),
      6,
    );
  };
  return { genes: listLines("genes"), samples: listLines("samples"), heading: axes.genes.heading, formatCell };
}

const JOINED_TABLE_LIMITS = { samples: 5, columns: 5 };

/** Builds a table of evenly spaced samples with their outcome columns and other sample sheet columns. */
export function buildJoinedTable({ samples, columns, classColumn, followUp, assembly }: Study): TextTable {
  const outcomeColumns = followUp ? getEndpointColumns(followUp) : [classColumn];
  const getRole = (name: string) => (name !== classColumn ? "time" : followUp ? "status" : "class");
  const sheetColumns = columns.filter(({ name }) => assembly.columns.some((column) => column.name === name));
  const shownColumns = [
    ...columns.filter(({ name }) => outcomeColumns.includes(name)),
    ...sheetColumns.filter(({ name }) => !outcomeColumns.includes(name)),
  ].slice(0, JOINED_TABLE_LIMITS.columns);
  const step = Math.max(Math.floor(samples.length / JOINED_TABLE_LIMITS.samples), 1);
  const shownSamples = [...samples.keys()].filter((i) => i % step === 0).slice(0, JOINED_TABLE_LIMITS.samples);
  return {
    header: [
      "Sample",
      ...shownColumns.map(({ name }) => (outcomeColumns.includes(name) ? `${name} (the ${getRole(name)})` : name)),
    ],
    rows:
      shownColumns.length > 0
        ? shownSamples.map((i) => [samples[i], ...shownColumns.map(({ values }) => values[i])])
        : [],
  };
}

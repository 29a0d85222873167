// Table types that the page, the report and the terminal share, and text on a study's scale and gene stability.

import { formatCount, formatThousands, joinList } from "../common/text.ts";
import type { PreparedStudy } from "../engine/engine.ts";
import { listValidations, type MethodResult, type Results } from "../engine/results.ts";
import { isIdentityTransform, SCALES, TRANSFORM_NAMES } from "../engine/scales.ts";
import type { Transform } from "../engine/types.ts";
import type { TableScale } from "../import/setup/findings.ts";
import type { Study } from "../import/setup/study.ts";
import { formatNumber, formatPercent } from "./numbers.ts";
import { formatGeneName } from "./rule-text.ts";

/** A table of formatted cells, with an optional footnote. */
export interface TextTable {
  header: string[];
  rows: string[][];
  note?: string;
}

/** A cell of an exported table. Null, undefined and NaN are missing values. */
export type Cell = string | number | null | undefined;

/** An exported table, with numbers at full precision. */
export interface Sheet {
  header: string[];
  rows: Cell[][];
}

/** Whether all cells at index `column` are numbers or ranges. The first column holds row headings and never is. */
export const isNumericColumn = ({ rows }: TextTable, column: number) =>
  column > 0 && rows.every((row) => /^([-−–≤\d.,%×⁻⁰-⁹¹²³e+ ]| to )*$/.test(row[column]));

/** Converts the first character of `text` to upper case. */
export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const CYCLE_THRESHOLD_HINT =
  "They could also be cycle thresholds, for which a lower value means higher expression.";

/** Describes the range and detected scale of the expression values, and the transform that is applied. */
export function describeScale(
  { summary, preprocessing }: Pick<PreparedStudy, "summary" | "preprocessing">,
  study?: Study,
): string {
  const tableScales = study?.findings?.tableScales;
  if (tableScales) return describeTableTransforms(tableScales, preprocessing.transform);
  const { name, transform } = SCALES[summary.scale];
  const transformText = isIdentityTransform(preprocessing.transform)
    ? `they are used as they are${preprocessing.transform === "ct" ? ", and a lower value means higher expression" : ""}`
    : `they are used as ${TRANSFORM_NAMES[preprocessing.transform]}`;
  const scaleText = summary.scale === "logged" ? "appear to be log-transformed" : `look like ${name}`;
  return `The values (${formatNumber(summary.min)} to ${formatNumber(summary.max)}) ${scaleText}${transform === preprocessing.transform ? ", so" : "; as set,"} ${transformText}.${summary.mayBeCycleThresholds && preprocessing.transform === "none" ? ` ${CYCLE_THRESHOLD_HINT}` : ""}`;
}

function describeTableTransforms(tableScales: TableScale[], commonTransform: Transform): string {
  const namesByText = new Map<string, string[]>();
  for (const { name, scale, appliedTransform: transform } of tableScales) {
    const isNegated = transform === "ct" && commonTransform !== "ct";
    const usage = isIdentityTransform(transform)
      ? isNegated
        ? "negated, so that a higher value means higher expression"
        : "used as they are"
      : `used as ${TRANSFORM_NAMES[transform]}`;
    const text = `${scale === "logged" ? "appear to be log-transformed" : `look like ${SCALES[scale].name}`} and are ${usage}`;
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  return [...namesByText].map(([text, names]) => `The values of ${joinList(names)} ${text}.`).join(" ");
}

/** Describes how many samples matched the sample sheet; undefined if there is no sheet. */
export function describeSheetMatch({ assembly: { samples, unmatchedSamples } }: Study): string | undefined {
  return (
    unmatchedSamples &&
    `${formatThousands(samples.length - unmatchedSamples.length)} of ${formatCount(samples.length, "sample")} matched the sample sheet.`
  );
}

const MAX_STABILITY_GENES = 5;

/** Builds the table of the genes that `method` selected most often, with their frequency in each validation. */
export function buildStabilityTable(method: MethodResult, results: Results, { assembly }: Study): TextTable {
  const validations = listValidations(results, method);
  const frequencyMaps = validations.map(
    (validation) => new Map(validation.geneUsage.stability.map(({ gene, fraction }) => [gene, fraction])),
  );
  const sumFrequencies = (gene: number) =>
    frequencyMaps.reduce((sum, frequencyByGene) => sum + (frequencyByGene.get(gene) ?? 0), 0);
  const genes = [...new Set(frequencyMaps.flatMap((frequencyByGene) => [...frequencyByGene.keys()]))]
    .sort((a, b) => sumFrequencies(b) - sumFrequencies(a))
    .slice(0, MAX_STABILITY_GENES);
  return {
    header: ["Gene", ...validations.map(({ name }) => capitalise(name.replace(/.* (?=bootstrap)/, "")))],
    rows: genes.map((gene) => [
      formatGeneName(assembly.genes, gene),
      ...frequencyMaps.map((frequencyByGene) =>
        frequencyByGene.size === 0 ? "–" : formatPercent(frequencyByGene.get(gene) ?? 0),
      ),
    ]),
  };
}

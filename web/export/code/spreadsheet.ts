// Writes a rule as spreadsheet formulas, for one sample in each row.

import { MAX_REFERENCE_CYCLE } from "../../engine/failed-samples.ts";
import { MIN_SAMPLES_TO_RESCALE } from "../../engine/predict-part.ts";
import { getCpmUnits } from "../../engine/scales.ts";
import { MAX_CYCLE } from "../../import/layout/undetected.ts";
import { type CodePlan, describeInput, describeLibrarySize } from "./plan.ts";
import { buildRuleCode } from "./rule.ts";
import { flattenLines } from "./script.ts";
import { formatDifference, SYNTAX } from "./syntax.ts";

const { formatString, formatAllPresent } = SYNTAX.Spreadsheet;
/** The formulas are merged into one if it is no longer than this. */
const MAX_SINGLE_FORMULA_LENGTH = 400;
const UNDETECTED_WORDS = '{"undetermined","undetected","undet","undet.","no ct","no cq"}';
const LAST_ROW = 10_000;
const COUNT_RANGE = "B$2:B$100000";

const getColumnName = (index: number): string =>
  (index >= 26 ? getColumnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/** The formula for the library size of the counts in `COUNT_RANGE`. */
function buildLibrarySizeFormula({ transform }: CodePlan): string {
  if (transform === "log-cpm") return `=SUMIF(${COUNT_RANGE}, ">0")`;
  const rank = `MIN(INT(COUNT(${COUNT_RANGE}) / 10), INT(COUNTIF(${COUNT_RANGE}, ">0") / 2)) + 1`;
  const cap = `MAX(10, LARGE(${COUNT_RANGE}, ${rank}))`;
  return `=SUMIF(${COUNT_RANGE}, "<" & ${cap}) + ${cap} * COUNTIF(${COUNT_RANGE}, ">=" & ${cap})`;
}

/** The expression for the number in `cell`, with its codes replaced; "" if it is missing. */
function buildReadCode(cell: string, { lastCycle, undetectedCodes, areZerosMissing }: CodePlan): string {
  if (lastCycle === undefined) return areZerosMissing ? `IF(${cell} = 0, "", ${cell})` : cell;
  const numberCode =
    undetectedCodes.length > 0 ? `IF(OR(${cell} = {${undetectedCodes.join(",")}}), ${lastCycle}, ${cell})` : cell;
  return `IF(ISNUMBER(${cell}), ${numberCode}, IF(OR(LOWER(TRIM(${cell})) = ${UNDETECTED_WORDS}), ${lastCycle}, ""))`;
}

/** The expression that applies the floor, ceiling and transform to `cell`; "" if the result is missing. */
function buildTransformCode(cell: string, sizeCell: string, { transform, floor, ceiling }: CodePlan): string {
  const flooredCode = floor === undefined ? cell : `MAX(${cell}, ${floor})`;
  const x = ceiling === undefined ? flooredCode : `MIN(${flooredCode}, ${ceiling})`;
  const logPerMillion = `IF(N(${sizeCell}) > 0, LOG(MAX(${x}, 0) * 1000000 / ${sizeCell} + 1, 2), "")`;
  const code = {
    none: x,
    ct: x,
    log2: `LOG(MAX(${x}, 1), 2)`,
    log10: `LOG10(MAX(${x}, 1))`,
    log2p1: `LOG(MAX(${x}, 0) + 1, 2)`,
    "log2-ratio": `IF(${x} > 0, LOG(${x}, 2), "")`,
    "log-cpm": logPerMillion,
    "log-capped-cpm": logPerMillion,
  }[transform];
  return code === cell ? cell : `IF(ISNUMBER(${cell}), ${code}, "")`;
}

/** The conditions on the `cells` of the input genes under which a sample has failed. */
function listFailureConditions(
  cells: string[],
  { transform, lastCycle, undetectedCodes, references }: CodePlan,
): string[] {
  const cellList = cells.join(", ");
  const referenceCells = references.map(({ inputIndex }) => cells[inputIndex]);
  const detections = referenceCells.map((cell) => (transform === "none" ? `ISNUMBER(${cell})` : `(N(${cell}) > 0)`));
  return flattenLines([
    undetectedCodes.length > 0 && [`MIN(${cellList}) <= 0`, `MAX(${cellList}) > ${MAX_CYCLE}`],
    lastCycle !== undefined && cells.length > 1 && `MIN(${cellList}) = ${lastCycle}`,
    references.length > 0 &&
      (transform === "ct"
        ? [
            `COUNT(${referenceCells.join(", ")}) < ${references.length}`,
            `MAX(${referenceCells.join(", ")}) >= ${MAX_REFERENCE_CYCLE}`,
          ]
        : `2 * (${detections.join(" + ")}) < ${references.length}`),
  ]);
}

/** The cells of one row, to the right of its inputs. */
class FormulaRow {
  readonly cells: { address: string; code: string }[] = [];

  constructor(
    private readonly inputCount: number,
    readonly rowNumber: number,
  ) {}

  getAddress(columnIndex: number): string {
    return `${getColumnName(columnIndex)}${this.rowNumber}`;
  }

  /** Puts `code` in the next cell, unless it is only an address, and returns the address that holds its value. */
  define(code: string): string {
    if (/^[A-Z]+\d+$/.test(code)) return code;
    const address = this.getAddress(this.inputCount + this.cells.length);
    this.cells.push({ address, code });
    return address;
  }
}

/** Defines the cells of the rule's genes after normalisation, which are "" in a failed sample. */
function defineValueCells(row: FormulaRow, plan: CodePlan): string[] {
  const { ids, references, transform } = plan;
  const readCells = ids.map((_, i) => row.define(buildReadCode(row.getAddress(i), plan)));
  const cells = readCells.map((cell) => row.define(buildTransformCode(cell, row.getAddress(ids.length), plan)));
  const ruleCells = cells.slice(0, plan.ruleGeneCount);
  const failureConditions = listFailureConditions(readCells, plan);
  if (failureConditions.length === 0) return ruleCells;
  const referenceCells = references.map(({ inputIndex, level }) => {
    const cell = cells[inputIndex];
    return level === 0 ? cell : row.define(`IF(ISNUMBER(${cell}), ${formatDifference(cell, level)}, "")`);
  });
  const averageCode =
    references.length > 0 ? `${transform === "ct" ? "AVERAGE" : "MEDIAN"}(${referenceCells.join(", ")})` : "0";
  const offset = row.define(`IF(OR(${failureConditions.join(", ")}), "", ${averageCode})`);
  return ruleCells.map((cell) => row.define(`IF(${formatAllPresent([cell, offset])}, ${cell} - ${offset}, "")`));
}

/** Merges the cells of `row` into its last formula; undefined unless they are transformed inputs, and that is short. */
function mergeFormulas({ cells }: FormulaRow): string | undefined {
  if (cells.length > 3) return undefined;
  const codeByAddress = new Map(cells.map(({ address, code }) => [address, code]));
  const substitute = (code: string): string =>
    code.replace(/"[^"]*"|\b[A-Z]+\d+\b(?!\()/g, (token) => {
      const cellCode = codeByAddress.get(token);
      return cellCode === undefined ? token : `(${substitute(cellCode)})`;
    });
  const formula = `=${substitute(cells[cells.length - 1].code)}`;
  // Functions such as COUNT skip the text of a cell, but not that of an expression.
  return formula.length <= MAX_SINGLE_FORMULA_LENGTH && (cells.length === 1 || !formula.includes("COUNT("))
    ? formula
    : undefined;
}

/** Returns the instructions and formulas of `plan`; undefined if it needs more of a sample than its library size. */
export function buildSpreadsheetFormulas(plan: CodePlan): string[] | undefined {
  const { ids, rowComments, transform, standardSign } = plan;
  const needsLibrarySize = getCpmUnits(transform) !== undefined;
  if (plan.sampleNormalisation || (needsLibrarySize && (plan.floor ?? plan.ceiling) !== undefined)) return undefined;
  const row = new FormulaRow(ids.length + Number(needsLibrarySize), standardSign ? 4 : 2);
  const valueCells = defineValueCells(row, plan);
  const valueColumns = valueCells.map((cell) => cell.replace(/\d+$/, ""));
  const variables = valueCells.map((cell, i) => {
    const [mean, standardDeviation] = [`${valueColumns[i]}$2`, `${valueColumns[i]}$3`];
    const isValid = `AND(${formatAllPresent([cell, mean])}, N(${standardDeviation}) > 0)`;
    return standardSign
      ? row.define(`IF(${isValid}, ${standardSign < 0 ? "-" : ""}(${cell} - ${mean}) / ${standardDeviation}, "")`)
      : cell;
  });
  const resultAddress = row.define(
    buildRuleCode(plan.model, plan.classNames, {
      syntax: SYNTAX.Spreadsheet,
      getVariable: (gene) => variables[plan.inputGenes.indexOf(gene)],
      define: (_, code) => row.define(code),
    }),
  );
  const singleFormula = standardSign ? undefined : mergeFormulas(row);
  const inputs = ids.map(
    (id, i) => `${formatString(id)}${rowComments[i] && ` (${rowComments[i]})`} in ${row.getAddress(i)}`,
  );
  const range = `${valueColumns[0]}4:${valueColumns[0]}${LAST_ROW}`;
  return flattenLines([
    `Put one sample in each row, with its ${needsLibrarySize ? "raw read counts" : describeInput(plan)}: ${inputs.join(", ")}${needsLibrarySize ? `, and its library size in ${row.getAddress(ids.length)}` : ""}.`,
    singleFormula
      ? [`Paste this formula into ${row.cells[0].address}, and fill it down:`, singleFormula]
      : [
          `Paste this line of tab-separated formulas into ${row.cells[0].address}, and fill it down. The prediction appears in ${resultAddress}:`,
          row.cells.map(({ code }) => `=${code}`).join("\t"),
        ],
    standardSign && [
      `In ${valueColumns.length > 1 ? "each of the columns" : "column"} ${valueColumns.join(", ")}, put your laboratory's mean in row 2 and its standard deviation in row 3. For one cohort of at least ${MIN_SAMPLES_TO_RESCALE} samples, with a mix of outcomes like the training study's, paste these into ${valueColumns[0]}2${valueColumns.length > 1 ? " and copy them across" : ""}:`,
      `=IF(COUNT(${range}) < ${MIN_SAMPLES_TO_RESCALE}, "", AVERAGE(${range}))`,
      `=IF(COUNT(${range}) < ${MIN_SAMPLES_TO_RESCALE}, "", STDEV(${range}))`,
    ],
    needsLibrarySize && [
      `${describeLibrarySize(transform)} On another sheet, with the counts of all genes from B2 down, this gives it in B1:`,
      buildLibrarySizeFormula(plan),
    ],
  ]);
}

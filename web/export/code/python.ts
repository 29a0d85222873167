// Writes a rule as a Python script, with the standard library only.

import { getMinGenesForConstantSample, MAX_REFERENCE_CYCLE } from "../../engine/failed-samples.ts";
import { MIN_SAMPLES_TO_RESCALE } from "../../engine/predict-part.ts";
import { getCpmUnits } from "../../engine/scales.ts";
import type { Transform } from "../../engine/types.ts";
import { MAX_CYCLE, UNDETECTED_WORD } from "../../import/layout/undetected.ts";
import { type CodePlan, describeLibrarySize } from "./plan.ts";
import { buildRuleStatements, describeClassify, flattenLines, type Lines, MOMENTS_COMMENT } from "./script.ts";
import { SYNTAX } from "./syntax.ts";

const { formatString } = SYNTAX.Python;

/** The statement that replaces each observed value `v` by `code`, and drops those that fail `condition`. */
const formatMap = (code: string, condition?: string) =>
  `x = [(gene, ${code}) for gene, v in x${condition ? ` if ${condition}` : ""}]`;
const LOG_PER_MILLION = formatMap("math.log2(max(v, 0) * (1e6 / size if size > 0 else 0) + 1)");

const TRANSFORM_LINES: Record<Transform, Lines> = {
  none: [],
  ct: [],
  log2: formatMap("math.log2(max(v, 1))"),
  log10: formatMap("math.log10(max(v, 1))"),
  log2p1: formatMap("math.log2(max(v, 0) + 1)"),
  "log2-ratio": formatMap("math.log2(v)", "v > 0"),
  "log-cpm": ["size = sum(max(v, 0) for _, v in x)", LOG_PER_MILLION],
  "log-capped-cpm": [
    "counts = sorted((v for _, v in x if v > 0), reverse=True)",
    "cap = max(counts[min(len(x) // 10, len(counts) // 2)], 10) if counts else 10",
    "size = sum(min(v, cap) for v in counts)",
    LOG_PER_MILLION,
  ],
};

const indent = (lines: Lines) => flattenLines(lines).map((line) => `    ${line}`);
const buildFunction = (signature: string, comment: Lines, body: Lines): Lines => [
  "",
  "",
  comment,
  `def ${signature}:`,
  indent(body),
];

const listReadLines = ({ lastCycle, undetectedCodes, areZerosMissing }: CodePlan): Lines => [
  lastCycle !== undefined && [
    `if re.match(r"${UNDETECTED_WORD.source}", str(cell).strip(), re.IGNORECASE):`,
    indent(`return ${lastCycle}`),
  ],
  "try:",
  indent("value = float(cell)"),
  "except (TypeError, ValueError):",
  indent("return None"),
  undetectedCodes.length > 0 && [`if value in (${undetectedCodes.join(", ")}):`, indent(`return ${lastCycle}`)],
  areZerosMissing && ["if value == 0:  # Zero means not quantified.", indent("return None")],
  "return value if math.isfinite(value) else None",
];

function listFailureConditions(plan: CodePlan): Lines {
  const { transform, lastCycle, undetectedCodes, references, controlIds, needsDetectedGene } = plan;
  const limitCheck = transform === "none" ? "" : " or v <= 0";
  return [
    undetectedCodes.length > 0 && `any(not 0 < v <= ${MAX_CYCLE} for gene, v in x if gene in ids)`,
    lastCycle !== undefined && `len(sample) > 1 and all(v == ${lastCycle} for _, v in x)`,
    needsDetectedGene && `all(v in (None, ${lastCycle}) for v in select(x, GENES))`,
    controlIds.length > 0 &&
      (transform === "ct"
        ? `any(v >= ${MAX_REFERENCE_CYCLE} for gene, v in x if gene in CONTROL_GENES)`
        : "sum(1 if v <= 0 else -1 for gene, v in x if gene in CONTROL_GENES) > 0"),
    transform !== "ct" && `len(sample) >= ${getMinGenesForConstantSample(transform)} and len({v for _, v in x}) < 2`,
    references.length > 0 &&
      (transform === "ct"
        ? `any(v is None or v >= ${MAX_REFERENCE_CYCLE} for v in select(x, REFERENCE_GENES))`
        : `2 * sum(v is None${limitCheck} for v in select(x, REFERENCE_GENES)) > len(REFERENCE_GENES)`),
  ];
}

function listNormalisationLines({ transform, references, sampleNormalisation }: CodePlan): Lines {
  if (sampleNormalisation === "standardise")
    return [
      "mean, sd = statistics.mean(v for _, v in x), statistics.stdev(v for _, v in x)",
      formatMap("(v - mean) / (sd or 1)"),
    ];
  if (!sampleNormalisation && references.length === 0) return [];
  const differences = `v - level for v, level in zip(select(x, REFERENCE_GENES), [${references.map(({ level }) => level).join(", ")}]) if v is not None`;
  const offsetCode = sampleNormalisation
    ? "statistics.median(v for _, v in x)"
    : transform === "ct"
      ? "statistics.mean(select(x, REFERENCE_GENES))"
      : `statistics.median(${differences})`;
  return [`offset = ${offsetCode}`, formatMap("v - offset")];
}

const listPrepareLines = (plan: CodePlan): Lines => [
  `ids = GENES${plan.references.length > 0 ? " + REFERENCE_GENES" : ""}`,
  "absent_ids = [gene for gene in ids if gene not in sample]",
  "if absent_ids:",
  indent('raise KeyError(f"sample lacks {absent_ids}")'),
  "x = [(gene, read_value(cell)) for gene, cell in sample.items()]",
  formatMap("v", "v is not None"),
  flattenLines([plan.sampleNormalisation && "len(x) < 2", listFailureConditions(plan)]).map((condition) => [
    `if ${condition}:`,
    indent("return [None] * len(GENES)"),
  ]),
  plan.floor !== undefined && formatMap(`max(v, ${plan.floor})`),
  plan.ceiling !== undefined && formatMap(`min(v, ${plan.ceiling})`),
  getCpmUnits(plan.transform) && `# ${describeLibrarySize(plan.transform)}`,
  TRANSFORM_LINES[plan.transform],
  listNormalisationLines(plan),
  "return select(x, GENES)",
];

const COHORT_FUNCTIONS: Lines = [
  buildFunction("compute_moments(samples)", MOMENTS_COMMENT, [
    "rows = [row for row in map(prepare, samples) if any(v is not None for v in row)]",
    `if len(rows) < ${MIN_SAMPLES_TO_RESCALE}:`,
    indent(`raise ValueError("a cohort needs at least ${MIN_SAMPLES_TO_RESCALE} samples")`),
    "columns = [[v for v in column if v is not None] for column in zip(*rows)]",
    "return {",
    indent([
      '"mean": [statistics.mean(column or [0]) for column in columns],',
      '"sd": [statistics.stdev(column) if len(column) > 1 else 0 for column in columns],',
    ]),
    "}",
  ]),
  buildFunction(
    "classify_cohort(samples)",
    "# Standardises one cohort, a list of samples, by itself, and classifies them.",
    ["moments = compute_moments(samples)", "return [classify(sample, moments) for sample in samples]"],
  ),
];

/** Returns the lines of the Python script of `plan`. */
export function buildPythonScript(plan: CodePlan): string[] {
  const { ids, ruleGeneCount, references, standardSign } = plan;
  const { assignments, resultCode } = buildRuleStatements(plan, SYNTAX.Python);
  const ruleIds = ids.slice(0, ruleGeneCount).map(formatString);
  const body = flattenLines([
    "",
    `GENES = [${ruleIds.join(", ")}]`,
    references.length > 0 &&
      `REFERENCE_GENES = [${references.map(({ inputIndex }) => formatString(ids[inputIndex])).join(", ")}]`,
    plan.controlIds.length > 0 && `CONTROL_GENES = [${plan.controlIds.map(formatString).join(", ")}]  # Optional.`,
    buildFunction("read_value(cell)", "# A number or a text as a number; None if it is missing.", listReadLines(plan)),
    buildFunction("select(pairs, genes)", [], "return list(map(dict(pairs).get, genes))"),
    buildFunction(
      "prepare(sample)",
      "# The transformed and normalised values of GENES in one sample; all None if its measurement failed.",
      listPrepareLines(plan),
    ),
    buildFunction(
      `classify(sample${standardSign ? ", moments" : ""})`,
      describeClassify(plan, "a mapping from gene ids to", "None"),
      [
        "x = prepare(sample)",
        standardSign &&
          `x = [${standardSign < 0 ? "-" : ""}(v - mean) / sd if v is not None and sd > 0 else None for v, mean, sd in zip(x, moments["mean"], moments["sd"])]`,
        ruleIds.map((id, i) => `g${i + 1} = x[${i}]  # ${id}`),
        assignments.map(([name, code]) => `${name} = ${code}`),
        `return ${resultCode}`,
      ],
    ),
    standardSign && COHORT_FUNCTIONS,
  ]);
  const modules = ["math", "re", "statistics"].filter((name) =>
    body.some((line) => line.includes(` ${name}.`) || line.includes(`[${name}.`)),
  );
  return [...modules.map((name) => `import ${name}`), ...body];
}

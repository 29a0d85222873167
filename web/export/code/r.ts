// Writes a rule as an R script, with base R only.

import { getMinGenesForConstantSample, MAX_REFERENCE_CYCLE } from "../../engine/failed-samples.ts";
import { MIN_SAMPLES_TO_RESCALE } from "../../engine/predict-part.ts";
import { getCpmUnits } from "../../engine/scales.ts";
import type { Transform } from "../../engine/types.ts";
import { MAX_CYCLE, UNDETECTED_WORD } from "../../import/layout/undetected.ts";
import { type CodePlan, describeLibrarySize } from "./plan.ts";
import { buildRuleStatements, describeClassify, flattenLines, type Lines, MOMENTS_COMMENT } from "./script.ts";
import { SYNTAX } from "./syntax.ts";

const { formatString } = SYNTAX.R;
const LOG_PER_MILLION = "x <- log2(pmax(x, 0) * (if (size > 0) 1e6 / size else 0) + 1)";

const TRANSFORM_LINES: Record<Transform, Lines> = {
  none: [],
  ct: [],
  log2: "x <- log2(pmax(x, 1))",
  log10: "x <- log10(pmax(x, 1))",
  log2p1: "x <- log2(pmax(x, 0) + 1)",
  "log2-ratio": "x <- log2(replace(x, x <= 0, NA))",
  "log-cpm": ["size <- sum(pmax(x, 0), na.rm = TRUE)", LOG_PER_MILLION],
  "log-capped-cpm": [
    "counts <- sort(x[x > 0], decreasing = TRUE)",
    "cap <- max(counts[min(sum(!is.na(x)) %/% 10, length(counts) %/% 2) + 1], 10, na.rm = TRUE)",
    "size <- sum(pmin(counts, cap))",
    LOG_PER_MILLION,
  ],
};

function listFailureConditions(plan: CodePlan): Lines {
  const { transform, lastCycle, undetectedCodes, references, controlIds, needsDetectedGene } = plan;
  const limitCheck = transform === "none" ? "" : " | x[REFERENCE_GENES] <= 0";
  return [
    undetectedCodes.length > 0 && `any(x[ids] <= 0 | x[ids] > ${MAX_CYCLE}, na.rm = TRUE)`,
    lastCycle !== undefined && `length(x) > 1 && all(x == ${lastCycle}, na.rm = TRUE)`,
    needsDetectedGene && `all(x[GENES] == ${lastCycle}, na.rm = TRUE)`,
    controlIds.length > 0 &&
      (transform === "ct"
        ? `any(x[CONTROL_GENES] >= ${MAX_REFERENCE_CYCLE}, na.rm = TRUE)`
        : "isTRUE(mean(x[CONTROL_GENES] <= 0, na.rm = TRUE) > 0.5)"),
    transform !== "ct" && `length(x) >= ${getMinGenesForConstantSample(transform)} && length(unique(na.omit(x))) < 2`,
    references.length > 0 &&
      (transform === "ct"
        ? `any(is.na(x[REFERENCE_GENES]) | x[REFERENCE_GENES] >= ${MAX_REFERENCE_CYCLE})`
        : `mean(is.na(x[REFERENCE_GENES])${limitCheck}) > 0.5`),
  ];
}

function listNormalisationLines({ transform, references, sampleNormalisation }: CodePlan): Lines {
  if (sampleNormalisation === "centre") return "x <- x - median(x, na.rm = TRUE)";
  if (sampleNormalisation) return "x <- (x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)";
  if (references.length === 0) return [];
  return transform === "ct"
    ? "x <- x - mean(x[REFERENCE_GENES])"
    : `x <- x - median(x[REFERENCE_GENES] - c(${references.map(({ level }) => level).join(", ")}), na.rm = TRUE)`;
}

function listPrepareLines(plan: CodePlan): Lines {
  const { transform, lastCycle, undetectedCodes, floor, ceiling } = plan;
  const codeCheck = undetectedCodes.length > 0 ? ` | x %in% c(${undetectedCodes.join(", ")})` : "";
  return [
    "sample <- unlist(sample)",
    `ids <- ${plan.references.length > 0 ? "c(GENES, REFERENCE_GENES)" : "GENES"}`,
    'if (!all(ids %in% names(sample))) stop("sample lacks ", toString(setdiff(ids, names(sample))))',
    "x <- setNames(suppressWarnings(as.numeric(as.vector(sample))), names(sample))",
    plan.areZerosMissing && "x[x %in% 0] <- NA  # Zero means not quantified.",
    lastCycle !== undefined &&
      `x[grepl(${JSON.stringify(UNDETECTED_WORD.source)}, trimws(sample), ignore.case = TRUE)${codeCheck}] <- ${lastCycle}`,
    flattenLines(listFailureConditions(plan)).map((condition) => `if (${condition}) return(rep(NA, length(GENES)))`),
    floor !== undefined && `x <- pmax(x, ${floor})`,
    ceiling !== undefined && `x <- pmin(x, ${ceiling})`,
    getCpmUnits(transform) && `# ${describeLibrarySize(transform)}`,
    TRANSFORM_LINES[transform],
    listNormalisationLines(plan),
    "unname(x[GENES])",
  ];
}

const buildFunction = (name: string, parameters: string, body: Lines): Lines => [
  `${name} <- function(${parameters}) {`,
  flattenLines(body).map((line) => `  ${line}`),
  "}",
];

const COHORT_FUNCTIONS: Lines = [
  "",
  MOMENTS_COMMENT,
  "# table: genes in named rows, and samples in columns.",
  buildFunction("compute_moments", "table", [
    "values <- sapply(seq_len(ncol(table)), function(i) prepare(setNames(table[, i], rownames(table))))",
    "values <- matrix(values, nrow = length(GENES))",
    `if (sum(colSums(!is.na(values)) > 0) < ${MIN_SAMPLES_TO_RESCALE}) stop("a cohort needs at least ${MIN_SAMPLES_TO_RESCALE} samples")`,
    "list(mean = rowMeans(values, na.rm = TRUE), sd = apply(values, 1, sd, na.rm = TRUE))",
  ]),
  "",
  "# Standardises one cohort by itself, and classifies its samples.",
  buildFunction("classify_cohort", "table", [
    "moments <- compute_moments(table)",
    "sapply(seq_len(ncol(table)), function(i) classify(setNames(table[, i], rownames(table)), moments))",
  ]),
];

/** Returns the lines of the R script of `plan`. */
export function buildRScript(plan: CodePlan): string[] {
  const { ids, ruleGeneCount, references, standardSign } = plan;
  const { assignments, resultCode } = buildRuleStatements(plan, SYNTAX.R);
  const ruleIds = ids.slice(0, ruleGeneCount).map(formatString);
  return flattenLines([
    `GENES <- c(${ruleIds.join(", ")})`,
    references.length > 0 &&
      `REFERENCE_GENES <- c(${references.map(({ inputIndex }) => formatString(ids[inputIndex])).join(", ")})`,
    plan.controlIds.length > 0 && `CONTROL_GENES <- c(${plan.controlIds.map(formatString).join(", ")})  # Optional.`,
    "",
    "# The transformed and normalised values of GENES in one sample; all NA if its measurement failed.",
    buildFunction("prepare", "sample", listPrepareLines(plan)),
    "",
    describeClassify(plan, "a named vector of", "NA"),
    buildFunction("classify", standardSign ? "sample, moments" : "sample", [
      standardSign
        ? `x <- ${standardSign < 0 ? "-" : ""}(prepare(sample) - moments$mean) / ifelse(moments$sd > 0, moments$sd, NA)`
        : "x <- prepare(sample)",
      ruleIds.map((id, i) => `g${i + 1} <- x[${i + 1}]  # ${id}`),
      assignments.map(([name, code]) => `${name} <- ${code}`),
      resultCode,
    ]),
    standardSign && COHORT_FUNCTIONS,
  ]);
}

// The table of flags that make up a request. The command line and the page's links share it.
import { joinList } from "../common/text.ts";
import { SHARED_OPTIONS } from "../engine/methods.ts";
import { TRANSFORMS } from "../engine/settings.ts";
import { Normalisation, Preset, SchemeKind } from "../engine/types.ts";
import { COHORT_OPTION_KEYS } from "../import/cohorts/options.ts";
import { COLUMN_ROLES, TWO_COLOUR_METHODS } from "../import/read/options.ts";

/** Definition of one command-line flag. */
export interface Flag {
  /** The flag's name, without the leading dashes. */
  flag: string;
  /** The value's placeholder in the help text; undefined for a boolean flag. */
  value?: string;
  help: string;
  /** The heading under which the help text lists the flag. */
  group: "Reading" | "Samples" | "Preprocessing" | "Methods" | "Validation";
  /** The part of the request that the flag sets; "options" is `settings.options`. */
  section: "reading" | "choices" | "settings" | "options";
  /** The key that the flag sets in `section`. */
  name: string;
  /** The value's syntax. "merge" is NEW=A,B; "by file" is VALUE for all files, or FILE=VALUE for one. */
  kind: "text" | "number" | "list" | "merge" | "by file";
  isRepeatable?: boolean;
}

/** `value` is empty for a boolean flag; `name` defaults to `flag` in camel case. */
type FlagDefinition = [flag: string, value: string, kind: Flag["kind"], help: string, name?: string];

function defineFlags(group: Flag["group"], section: Flag["section"], definitions: FlagDefinition[]): Flag[] {
  return definitions.map(
    ([flag, value, kind, help, name = flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())]) => ({
      flag,
      value: value || undefined,
      help,
      group,
      section,
      name,
      kind,
      isRepeatable: (kind === "list" && group !== "Validation") || kind === "merge" || kind === "by file",
    }),
  );
}

/** All flags of a request, in the order of the help text. */
export const FLAGS: Flag[] = [
  ...defineFlags("Reading", "reading", [
    [
      "encoding",
      "name",
      "by file",
      "such as windows-1252 or gbk (default UTF-8); FILE=NAME for one file, here and below",
    ],
    ["separator", "name", "by file", "tab, comma, semicolon, space or bar"],
    ["decimal", "sign", "by file", "point or comma"],
    ["unheaded", "column", "by file", "first or last: the column that lacks a name in a short header"],
    ["layout", "shape", "by file", "wide, or long for one measurement per row"],
    ["header-rows", "lines", "by file", "the lines of the header, such as 3 or 3-5, or none"],
    ["data-rows", "lines", "by file", "the lines of the data, such as 6-120 or 6-"],
    ["column-roles", "list", "by file", `such as 1:gene,Notes:ignore,5-:value; roles are ${COLUMN_ROLES.join(", ")}`],
    ["profile", "use", "by file", "auto, or none to read a program's export as a plain table"],
    ["targets", "source", "by file", "file, first-word or last-word: what names the target of a qPCR well without one"],
    ["zeros", "meaning", "by file", "values, missing, or undetected for a Ct of 0"],
    ["non-numeric", "meaning", "by file", "missing, to accept text among the values"],
    ["ragged-rows", "action", "by file", "skip or pad rows with too few or too many cells"],
    ["merged-cells", "cells", "by file", "fill or first: which cells of a merged range have its value"],
    ["absent-genes", "value", "text", "missing or zero, for genes that only some samples' files list"],
    [
      "cls-order",
      "order",
      "by file",
      "index (GenePattern) or appearance (GSEA): how a CLS file's codes go with its names",
    ],
    ["measure", "name", "text", "which of a sample's several columns to take"],
    ["worksheet", "name", "text", "the worksheet that holds the expression table"],
    ["object", "name", "by file", "which object of an R data file to take"],
    ["assay", "name", "by file", "which assay of a SummarizedExperiment or ExpressionSet to take"],
    ["two-colour", "method", "text", `normalisation within two-colour arrays: ${TWO_COLOUR_METHODS.join(", ")}`],
  ]),
  ...defineFlags("Reading", "choices", [
    ["table", "files", "list", "which of the files are the expression tables", "tables"],
    ["annotation", "files", "list", "which of the files give gene symbols"],
    ["ignore", "files", "list", "which of the files to ignore"],
    ["genes-in", "side", "text", "rows or columns"],
    ["gene-ids", "column", "text", "the annotation that names the genes"],
    ["keep", "names", "list", "rows or columns of numbers to keep, though they look like annotations"],
    ["set-aside", "names", "list", "rows or columns of numbers that are annotations"],
    ["sample-ids", "column", "text", "the sheet's column that names the samples"],
    ["drop", "genes", "list", "genes to leave out"],
  ]),
  ...defineFlags("Samples", "choices", [
    ["class", "column", "text", "the column that holds the class", "classColumn"],
    ["time", "column", "text", "for a time-to-event outcome: the column of follow-up times"],
    ["event", "column", "text", "for a time-to-event outcome: the column of event statuses"],
    ["event-value", "values", "list", "the values in that column that mean the event", "eventValues"],
    ["start-date", "column", "text", "where the times are dates: the column of dates on which follow-up starts"],
    ["date-order", "order", "text", "day-first or month-first, for dates such as 03/04/2020"],
    ["horizon", "time", "number", "dichotomise the follow-up: whether the event occurred by this time"],
    ["covariates", "A,B", "list", "clinical columns, to test a gene's added value over them"],
    ["classes", "A,B", "list", "the classes to compare"],
    ["merge", "NEW=A,B", "merge", "join values of the class column into one class; 'A (COHORT)' is A in one cohort"],
    ["match", "GENE=ROW", "merge", "for predict: the row of the new table that stands for a gene of the model"],
    ["positive", "class", "text", "the positive class, which the rule is stated for and sensitivity refers to"],
    ["where", "COLUMN=A,B", "merge", "keep only the samples with one of these values in the column; repeatable"],
    ["exclude", "samples", "list", "samples to leave out"],
    [
      "group",
      "column",
      "text",
      "keep samples that share this column's value in one fold, or none for no groups at all",
    ],
    ["strata", "column", "text", "standardise and compare within the cohorts or batches of this column, or none"],
    [
      "cohort",
      "NAME=KEY:VALUE",
      "merge",
      `an option for one cohort alone: ${COHORT_OPTION_KEYS.join(", ")}`,
      "cohortOptions",
    ],
  ]),
  ...defineFlags("Preprocessing", "settings", [
    ["transform", "name", "text", TRANSFORMS.join(", ")],
    ["floor", "x", "number", "raise lower values to this, before the transform"],
    ["ceiling", "x", "number", "lower higher values to this, before the transform"],
    ["normalise", "method", "text", Normalisation.join(", ")],
    ["housekeeping", "genes", "list", "the genes for housekeeping normalisation, or a file of them"],
    ["max-missing", "fraction", "number", "drop genes with a larger fraction of missing values"],
    ["most-variable", "fraction", "number", "keep this fraction of the genes, by variance"],
    [
      "min-fold",
      "factor",
      "number",
      "keep genes that differ from their median by this factor in a fifth of the samples",
    ],
    ["preset", "name", "text", joinList([...Preset], "or")],
  ]),
  ...defineFlags("Methods", "settings", [
    ["methods", "ids", "list", "such as sgc-t,svm:cost=10,dlda:select=wilcoxon:top=50 (see `monogene methods`)"],
    ["gene-list", "genes", "list", "search only these prespecified genes; or a file of them"],
    [
      "exclude-genes",
      "genes",
      "list",
      "genes that no rule may use, such as those without an assay; or a file of them",
      "excludedGenes",
    ],
  ]),
  ...defineFlags("Methods", "options", [
    ["select", "selector", "text", "how the multi-gene methods select genes"],
    [
      "cut",
      "goal",
      "text",
      "entropy (the default), balanced, sensitivity=S or specificity=S; for a time to event, median or maxstat",
    ],
    ["welch", "", "text", "use Welch's test for the one-gene and two-gene rules"],
    ...SHARED_OPTIONS.map(
      ({ id, label, allowedValues, defaultValue }): FlagDefinition => [
        id,
        "value",
        "number",
        `${label}: ${allowedValues}${defaultValue === undefined ? "" : ` (default ${defaultValue})`}`,
      ],
    ),
  ]),
  ...defineFlags("Validation", "settings", [
    [
      "validation",
      "schemes",
      "list",
      `${SchemeKind.join(", ")}; the first is the main one (default loocv,kfold; from 3 strata cohort,kfold)`,
    ],
    ["folds", "count", "number", "for kfold (default 10, or fewer if a class is smaller)"],
    ["repeats", "count", "number", "for kfold (default 10) and the splits (default 100)"],
    ["split", "column", "text", "the column that marks train and test for the given split", "splitColumn"],
    [
      "permutations",
      "count",
      "number",
      "for the verdict, and every method's own test (default 1000, for the verdict and the one-gene rules)",
    ],
    ["permuted", "ids", "list", "permute only these besides the one-gene rules, or none"],
    [
      "bootstraps",
      "count",
      "number",
      "for the stability of every method's genes, with its intervals (default 200 for the primary rule alone)",
    ],
    ["bootstrapped", "ids", "list", "bootstrap only these besides the primary rule, or none"],
    [
      "include-slow",
      "ids",
      "list",
      "run these methods or checks even if the default analysis leaves them out as slow; or all, or none",
    ],
    ["omit-slow", "", "text", "leave slow default methods out even though --methods names them"],
    ["curves", "ids", "list", "trace these methods' accuracy against the number of genes, up to 1,000"],
    ["panel-size", "count", "number", "the panel to show, and to save with --model: 1, 2, 3, 5, 10 or 20 genes"],
    ["prevalence", "fraction", "number", "give predictive values at this prevalence"],
    ["at", "time", "number", "the time point of each risk group's Kaplan–Meier estimate"],
    ["seed", "number", "number", "for folds, permutations and forests (default 1)"],
  ]),
];

/** Returns the flag that sets `setting`, which must be a key of `Reading`, `Choices` or `Settings`. */
export const getFlag = (setting: string) =>
  FLAGS.find(({ name, section }) => name === setting && section !== "options") as Flag;

/** Splits a comma-separated `list` into trimmed, non-empty items. A comma within an item is escaped as `\,`. */
export const splitList = (list: string) =>
  list
    .split(/(?<!\\),/)
    .map((item) => item.replaceAll("\\,", ",").trim())
    .filter(Boolean);
/** Joins `items` with commas, escaping the commas within them; the inverse of `splitList`. */
export const formatList = (items: string[]) => items.map((item) => item.replaceAll(",", "\\,")).join(",");

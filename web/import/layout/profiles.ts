// Export profiles: what each program's headings mean. A new program is a row of `PROFILES` and a test.
// A pattern is a regular expression for a whole heading or cell after `normaliseName`.

import type { Table } from "../document.ts";
import { normaliseName } from "../names.ts";
import type { ReadOptions } from "../read/options.ts";

/** Leaves out the rows whose cell under `heading` matches `value`. */
export interface Exclusion {
  heading: string;
  value: string;
  /** A "failed" row is kept if its target was not detected, since programs flag that as a failure too. */
  reason: "control" | "omitted" | "failed";
}

export interface Profile {
  name: string;
  /** Headings that one row must all have. */
  signature: string[];
  /** Why such a table cannot be analysed. */
  rejection?: string;
  /** A heading in the first of several header rows. The row of `signature` is the last. */
  firstHeaderRow?: string;
  /** The first cell of the first row after the data. */
  footer?: string;
  layout?: "long";
  /** Headings by role, in order of preference. All columns that match the chosen `value` pattern hold values. */
  sample?: string[];
  gene?: string[];
  value?: string[];
  /** Further measures, which the option `measure` can select. */
  alternatives?: string;
  annotation?: string;
  ignore?: string;
  /** The annotation that replaces the ids of the genes, and the one that holds their symbols. */
  geneName?: string;
  symbol?: string;
  /** Its first group extracts the sample from the heading of a value column. */
  sampleName?: RegExp;
  exclusions?: Exclusion[];
  /** The names of control samples. */
  controls?: string;
  /** Marks the rows of housekeeping genes. */
  housekeeping?: Pick<Exclusion, "heading" | "value">;
  /** Whether an empty or NaN value means "not detected". */
  isBlankUndetected?: boolean;
  scale?: Table["scale"];
  defaults?: Pick<ReadOptions, "zeros" | "nonNumeric">;
}

export const WELL = "well position|pos|position|well";
const CT = "c[tqpт]( value)?|crt";
const SAMPLE = "sample( ?(name|id))?";
const TARGET = "(target|detector|gene|assay|primer)( ?(name|id|symbol))?";
const CT_MEAN = "(mean|avg|average) c[tqpт]|c[tqpт] (mean|avg|average)";

const QPCR = {
  layout: "long",
  scale: "ct",
  sample: [SAMPLE, "name", "well position|pos|position", "well"],
  gene: [TARGET, "fluor|reporter|dye"],
  value: [CT, "c[tqp] ?(rep(licate)? ?)?\\d", CT_MEAN, "c"],
  alternatives: `${CT_MEAN}|(delta |δ)(eq)?c[tqт]( mean)?|rq|quantity|starting quantity sq|concentration`,
  ignore: [
    `|${WELL}|fluor|reporter|quencher|dye|color|.* color|set point|well note|comments?|status|standard|concentration`,
    ".*\\b(δ*c[tqpт]|crt|eqcq|rq|sq|rn|tm\\d?|quantity|threshold|baseline|amp|quality|rconc|chamber)\\b.*|δ.*",
    "y intercept|r superscript 2|r2|r²|slope|efficiency|f factor|call|flag|custom\\d",
    "cqconf|expfail|noamp|highsd|noise|spike|outlierrg|prflow|prfdrop|badrox|tholdfail|blfail|ctfail|ampnc|mtp|offscale",
    "hmd|fos|lme|naw|ew|bpr|hrn|hns|eaf|baf|taf|caf|hsd|gbo",
  ].join("|"),
  exclusions: [
    { heading: "omit(ted)?|exclude", value: "true|yes|1", reason: "omitted" },
    { heading: "include", value: "false|no|0", reason: "omitted" },
    {
      heading: "task|content|(.* )?sample type|type",
      value:
        "(ntc|nrt|nac|std|standard|blank|blockedipc|(neg|pos) ctrl|(negative|positive) control|no template.*)( \\d+)?",
      reason: "control",
    },
  ],
  controls: "(.* )?(ntc|nrt|no ?rt|no template)( ?\\d+| .*)?|(h2o|h20|water|blank|std|standard)( ?\\d+)?",
  housekeeping: { heading: "task|.* type", value: "endogenous control|reference" },
} satisfies Partial<Profile>;

const PROTEOMICS = { scale: "intensities", defaults: { zeros: "missing" } } satisfies Partial<Profile>;
const MAXQUANT = "(majority )?protein (ids|groups?)";

const OLINK = {
  scale: "logged",
  controls: "(control sample|sample control|(neg|negative|plate) (ctrl|control))( .*)?|ipc( ?\\d+)?",
} satisfies Partial<Profile>;

/** The first that matches any section of a file is used. */
export const PROFILES: Profile[] = [
  {
    ...QPCR,
    name: "Bio-Rad CFX results",
    signature: ["well", "fluor", "content", "cq|c t"],
    value: ["cq|c t"],
    isBlankUndetected: true,
  },
  {
    ...QPCR,
    name: "LightCycler results",
    signature: ["pos|position", "name|sample name", "cp|cq", "include|color"],
    gene: [TARGET],
    isBlankUndetected: true,
  },
  {
    ...QPCR,
    name: "Fluidigm table results",
    signature: ["id", "name", "type", "rconc", "value"],
    firstHeaderRow: "chamber",
    sample: ["sample name"],
    gene: ["(?!sample ).* name"],
    value: ["ct value"],
    ignore: `${QPCR.ignore}|(?!sample ).* type|tm .*`,
    exclusions: [...QPCR.exclusions, { heading: "ct call", value: "fail", reason: "failed" }],
  },
  {
    ...QPCR,
    name: "Rotor-Gene results",
    signature: ["no", "colou?r", "name", "type", CT],
    ignore: `${QPCR.ignore}|no|colour|.*conc.*`,
  },
  { ...QPCR, name: "Applied Biosystems results", signature: [WELL, "task", `${CT}|c`] },
  { ...QPCR, name: "qPCR results", signature: [SAMPLE, TARGET, `${QPCR.value[1]}|${CT}|${CT_MEAN}`] },
  { ...QPCR, name: "qPCR results", signature: [WELL, `${SAMPLE}|${TARGET}`, CT] },
  {
    name: "qPCR fluorescence",
    signature: ["well", "cycle( number)?|reading", "(delta |d|δ)?rn|x1 m1|rox|fam|sybr|fluorescence"],
    rejection: "it holds raw fluorescence, and no Ct values of targets. Export the results of a quantification run.",
  },
  {
    name: "qPCR fluorescence",
    signature: ["cycle|temperature", "[a-h]0?1", "[a-h]0?2"],
    rejection: "it holds amplification or melting curves. Use the export of the Cq results.",
  },
  {
    ...OLINK,
    name: "Olink NPX",
    signature: ["sample ?id", "olink ?id", "npx"],
    layout: "long",
    sample: ["sample ?id"],
    gene: ["olink ?id"],
    geneName: "assay",
    value: ["npx"],
    alternatives: "pcnormalizednpx|extnpx|count",
    ignore: "index|well ?id|block|missing ?freq|.*lod|panel .*|normalization|.*warning|.*qc.*|.*version",
    exclusions: [
      { heading: "sample ?type", value: ".*control.*", reason: "control" },
      { heading: "assay ?type", value: ".* ctrl", reason: "omitted" },
      { heading: "sample ?qc|qc warning", value: "fail|excluded", reason: "failed" },
    ],
  },
  {
    ...OLINK,
    name: "Olink NPX",
    signature: ["olinkid", "oid\\d+"],
    firstHeaderRow: "assay",
    footer: "(max |plate )?lod|missing data freq|normalization",
    sample: ["assay"],
    annotation: "plate id",
    ignore: "qc .*|(inc|det|ext) ctrl.*",
    defaults: { nonNumeric: "missing" },
  },
  {
    name: "SomaScan ADAT",
    signature: ["plateid", "sampleid", "sampletype"],
    firstHeaderRow: "seqid",
    scale: "intensities",
    sample: ["sampleid"],
    value: ["(seq )?\\d+ \\d+( \\d+)?"],
    symbol: "entrezgenesymbol",
    ignore: ".*normscale.*|anml.*|rowcheck|plateposition|subarray|slideid|percentdilution",
    exclusions: [
      { heading: "sampletype", value: "calibrator|buffer|qc|blank", reason: "control" },
      { heading: "type", value: "hybridization control.*|spuriomer|non biotin|non cleavable", reason: "omitted" },
    ],
  },
  {
    ...PROTEOMICS,
    name: "DIA-NN report",
    signature: ["protein group", "run|file name", "pg (maxlfq|normalised|quantity)"],
    layout: "long",
    sample: ["run", "file name"],
    gene: ["protein group"],
    value: ["pg maxlfq", "pg normalised", "pg quantity"],
    alternatives: "pg (normalised|quantity)",
    symbol: "genes",
    ignore: "(?!genes$|protein names$|file name$).*",
  },
  {
    ...PROTEOMICS,
    name: "DIA-NN matrix",
    signature: ["protein group", "genes", "first protein description"],
    gene: ["precursor id", "protein group"],
    symbol: "genes",
    annotation: "protein (group|ids|names)|genes|first protein description",
    ignore: "n (proteotypic )?sequences|proteotypic|precursor charge",
    sampleName: /^(?:.*[\\/])?(.+?)(\.(raw|d|dia|mzml|wiff))*$/i,
  },
  {
    ...PROTEOMICS,
    name: "Spectronaut report",
    signature: ["r (filename|label)", "pg protein(groups|accessions)", "pg quantity"],
    layout: "long",
    sample: ["r filename", "r label"],
    gene: ["pg proteingroups", "pg proteinaccessions"],
    value: ["pg quantity"],
    symbol: "pg genes",
    ignore: "(f|fg|eg|pep) .*|pg qvalue|r replicate",
    defaults: { zeros: "missing", nonNumeric: "missing" },
  },
  {
    ...PROTEOMICS,
    name: "Spectronaut report",
    signature: ["pg (protein(groups|accessions)|genes)", ".+ pg quantity"],
    gene: ["pg proteingroups", "pg proteinaccessions", "pg genes"],
    value: [".+ pg quantity"],
    symbol: "pg genes",
    ignore: ".+ pg (?!quantity).*",
    sampleName: /^(?:\[\d+\] |X\.\d+\.\.)?(.+?)(\.(raw|d|htrms|wiff))*\.PG\.Quantity$/i,
    defaults: { zeros: "missing", nonNumeric: "missing" },
  },
  {
    ...PROTEOMICS,
    name: "MaxQuant reporter ions",
    signature: [MAXQUANT, "reporter intensity( corrected)? \\d+( .+)?"],
    gene: ["protein ids", MAXQUANT],
    // With experiments, the columns without an experiment's name are sums over all of them.
    value: ["reporter intensity( corrected)? \\d+ .+", "reporter intensity( corrected)? \\d+"],
  },
  { name: "MaxQuant protein groups", signature: [MAXQUANT], defaults: { zeros: "missing" } },
  {
    ...PROTEOMICS,
    name: "FragPipe proteins",
    signature: ["protein id", "entry name", ".+ spectral count", ".+ intensity"],
    gene: ["protein id"],
    value: [".+(?<! unique| total) maxlfq intensity", ".+(?<! unique| total) intensity"],
    symbol: "gene",
    sampleName: /^(.+?)([ .]MaxLFQ)?[ .]Intensity$/i,
  },
  {
    ...PROTEOMICS,
    name: "Proteome Discoverer proteins",
    signature: ["accession", "abundances?( normalized)? f\\d+ .*"],
    gene: ["accession"],
    value: ["abundances normalized f\\d+ .*", "abundance f\\d+ .*"],
    ignore: "found in .*",
    sampleName: /^Abundance.*?(F\d+.*)$/i,
  },
  {
    name: "RSEM results",
    signature: ["effective length", "expected count", "tpm", "fpkm"],
    value: ["expected count|tpm|fpkm"],
  },
];

const expressions = new Map<string, RegExp>();

/** Returns the expression for `pattern`, which matches a whole line. */
export function compilePattern(pattern: string): RegExp {
  const expression = expressions.get(pattern) ?? new RegExp(`^(?:${pattern})$`, "m");
  expressions.set(pattern, expression);
  return expression;
}

/** Whether the heading or cell `text` matches `pattern`; false without a pattern. */
export const matchesPattern = (pattern: string | undefined, text: string) =>
  pattern !== undefined && compilePattern(pattern).test(normaliseName(text));

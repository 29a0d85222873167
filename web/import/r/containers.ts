// Bioconductor's containers, which declare their assays, genes and samples. Each is recognised by its slots, so that
// subclasses need no list.

import type { Table } from "../document.ts";
import { type Frame, parseFrame } from "./frames.ts";
import { getClasses, getLength, getMember, getSlot, listMembers, type NamedValue, type RValue } from "./values.ts";

export interface Container {
  /** Matrices of genes by samples, the default first. */
  assays: NamedValue[];
  samples?: Frame;
  genes?: Frame;
  /** These take precedence over the names in an assay. */
  sampleIds?: RValue;
  geneIds?: RValue;
  /** The column of `samples` that the object declares as the groups to compare. */
  classColumn?: string;
  /** What the class says that every assay holds. */
  scale?: Table["scale"];
}

/** Moves the assay called `name` to the front. */
const preferAssay = (assays: NamedValue[], name: string) => [
  ...assays.filter(([assayName]) => assayName === name),
  ...assays.filter(([assayName]) => assayName !== name),
];

/** Biobase's `eSet`, which includes `ExpressionSet`, and the `exprSet` that preceded it. */
function parseExpressionSet(value: RValue): Container | undefined {
  const [assayData, legacyMatrix] = [getSlot(value, "assayData"), getSlot(value, "exprs")];
  const assays: NamedValue[] = legacyMatrix ? [["exprs", legacyMatrix]] : listMembers(assayData);
  const samples = parseFrame(getSlot(value, "phenoData"));
  if (!samples || assays.length === 0) return undefined;
  const genes = parseFrame(getSlot(value, "featureData"));
  // An environment's order is that of its hash table.
  assays.sort(([a], [b]) => Number(a > b) - Number(a < b));
  return { assays: preferAssay(assays, "exprs"), samples, genes, sampleIds: samples.rowNames };
}

/** The assays of `SimpleAssays`, of the older `ShallowSimpleListAssays` and `AssaysInEnv`, or of a bare list. */
function listAssays(assays: RValue): NamedValue[] {
  // A reference class keeps the value of a typed field under a hidden name.
  const field = getSlot(assays, ".xData") && (getMember(assays, ".->data") ?? getMember(assays, "data"));
  return listMembers(field ?? getSlot(assays, "data") ?? getSlot(assays, "envir") ?? assays);
}

/** The last variable of a DESeq2 design such as `~ batch + condition`, which is the one that DESeq2 tests. */
function findDesignVariable(formula?: RValue): string | undefined {
  const terms = formula?.kind === "pairlist" ? formula.items?.at(-1) : undefined;
  const lastTerm = terms?.items?.[0]?.strings?.[0] === "+" ? terms.items.at(-1) : terms;
  return (lastTerm?.kind === "symbol" && lastTerm.strings?.[0]) || undefined;
}

function parseSummarizedExperiment(value: RValue): Container | undefined {
  const [assays, samples] = [getSlot(value, "assays"), parseFrame(getSlot(value, "colData"))];
  if (!assays || !samples) return undefined;
  // `rowData` is the name that the slot had before Bioconductor 3.2.
  const ranges = getSlot(value, "rowRanges") ?? getSlot(value, "rowData");
  return {
    assays: preferAssay(listAssays(assays), "counts"),
    samples,
    genes: parseFrame(getSlot(ranges ?? value, "elementMetadata")),
    sampleIds: samples.rowNames,
    geneIds: getSlot(ranges, "ranges", "NAMES") ?? getSlot(ranges, "partitioning", "NAMES") ?? getSlot(value, "NAMES"),
    classColumn: findDesignVariable(getSlot(value, "design")),
  };
}

/** The list classes of edgeR and limma, with the members that hold their assay and their sample sheet. */
const LIST_CLASSES: { className: string; assay: string; samples: string; scale?: Table["scale"] }[] = [
  { className: "DGEList", assay: "counts", samples: "samples", scale: "counts" },
  { className: "EList", assay: "E", samples: "targets" },
  { className: "EListRaw", assay: "E", samples: "targets", scale: "intensities" },
  { className: "MAList", assay: "M", samples: "targets", scale: "log-ratios" },
];

function parseListClass(value: RValue): Container | undefined {
  const layout = LIST_CLASSES.find(({ className }) => getClasses(value).includes(className));
  const assay = layout && getMember(value, layout.assay);
  if (!layout || !assay) return undefined;
  const samples = parseFrame(getMember(value, layout.samples));
  // edgeR gives every sample the group "1" unless it is told otherwise.
  if (samples)
    samples.columns = samples.columns.filter(
      ([name, column]) => name !== "group" || getLength(getSlot(column, "levels")) !== 1,
    );
  const genes = parseFrame(getMember(value, "genes"));
  return { assays: [[layout.assay, assay]], samples, genes, classColumn: "group", scale: layout.scale };
}

/** Reads an `ExpressionSet`, `SummarizedExperiment`, `DGEList`, `EList` or `MAList`, or a subclass of the first two. */
export const parseContainer = (value: RValue): Container | undefined =>
  parseExpressionSet(value) ?? parseSummarizedExperiment(value) ?? parseListClass(value);

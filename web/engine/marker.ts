// Tests a gene or signature that is fixed in advance, in a prepared study.

import * as v from "valibot";
import { version } from "../../package.json";
import { formatNameList, joinList, quoteText } from "../common/text.ts";
import { findNamedGenes, type NamedGene } from "../import/assemble/gene-names.ts";
import { InputError } from "../import/input-error.ts";
import { checkOutcome } from "../import/setup/check-outcome.ts";
import { isMostlyNumbers, parseNumbers } from "../import/setup/column-numbers.ts";
import type { Study } from "../import/setup/study.ts";
import { restatesOutcome } from "./confounding.ts";
import { createDesign, toCovariate } from "./design.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { parseGeneList } from "./methods.ts";
import type { TaskOptions } from "./pool.ts";
import type { Results } from "./results.ts";
import { isTransformSet } from "./scales.ts";
import { createNamesSchema, parseWithSchema, type Settings } from "./settings.ts";
import type { MarkerResult } from "./types.ts";

const RANDOM_SIGNATURE_COUNT = 1000;
/** A larger model is shown as a count of genes rather than by their names. */
const MAX_NAMED_RULE_GENES = 20;

export const MarkerSchema = v.strictObject({
  /** The names of the genes that are expected to be higher in the positive class, or at higher risk. */
  up: v.optional(createNamesSchema(), []),
  down: v.optional(createNamesSchema(), []),
  /** A gene, or a numeric column, to compare with. */
  reference: v.optional(v.string("text")),
  /** Those of the names that were reached through this study's own results. The inference is then withheld. */
  selected: v.optional(createNamesSchema()),
  /** Whether the user has declared that the `selected` genes had been chosen beforehand. */
  isDeclaredFixed: v.optional(v.boolean("true or false")),
});

/** A marker as the user gave it. Its keys are a stored format. */
export type Marker = v.InferOutput<typeof MarkerSchema>;

/** One name of a marker, and what it stands for in the study. */
export interface MarkerGene extends NamedGene {
  side: "up" | "down";
}

/** A marker's result in one study. If `isWithheld`, it has only the scores. */
export interface MarkerTest extends MarkerResult, Pick<Results, "summary" | "preprocessing" | "isTransformSet"> {
  marker: Marker;
  study: Study;
  /** The genes of the score, in the order of `signatureGenes`. Each has a `row`. */
  usedGenes: (MarkerGene & { row: number })[];
  /** The names that are absent or ambiguous. */
  unusedGenes: MarkerGene[];
  /** The reference marker: a gene, or else the name of a column. */
  reference?: NamedGene | string;
  isWithheld: boolean;
  /** The names of the covariates that duplicate the outcome. */
  outcomeProxies: string[];
  seed: number;
  generator: string;
}

/** Finds the up genes of `marker` in `study`, and then its down genes. */
export async function findMarkerGenes(
  engine: Engine,
  { assembly }: Study,
  { up, down }: Pick<Marker, "up" | "down">,
): Promise<MarkerGene[]> {
  const [upGenes, downGenes] = await findNamedGenes(assembly, [up, down], () => engine.loadHumanGenes());
  return [
    ...upGenes.map((gene) => ({ ...gene, side: "up" as const })),
    ...downGenes.map((gene) => ({ ...gene, side: "down" as const })),
  ];
}

/** Returns the gene to which `settings` restrict the analysis, if their gene list has exactly one. */
export const getFixedGene = ({ geneList, options }: Settings) =>
  geneList.length === 1 && options.select === "list" ? geneList[0] : undefined;

/**
 * Returns the indices of the genes that a search chose for those of `models` that are small.
 * @param settings Those that gave the models. A model that uses every gene of the user's list involves no search.
 */
export const listSelectedGenes = (
  models: ({ key?: string; rule?: { genes: number[] } } | undefined)[],
  settings: Settings,
) =>
  (getFixedGene(settings) ? [] : models).flatMap((model) => {
    const genes = model?.rule?.genes ?? [];
    const isWholeList = parseGeneList(model?.key ?? "")?.length === new Set(genes).size;
    return isWholeList || genes.length > MAX_NAMED_RULE_GENES ? [] : genes;
  });

/** Returns a sentence that asks which gene an ambiguous alias means. */
export const describeAmbiguousName = ({ name, candidates = [] }: NamedGene) =>
  `${quoteText(name)} is an alias of several genes. If it means ${joinList(candidates, "or")}, use that symbol.`;

/** Returns the sentence that other names were not looked up for `genes`; none if they were. */
export const describeUnavailableLookup = (genes: NamedGene[]) =>
  genes.some(({ isLookupUnavailable }) => isLookupUnavailable)
    ? [
        "Former symbols and other ids were not looked up, because their list is not available offline. The table may have a gene under another name.",
      ]
    : [];

function createAbsenceError(subject: string, genes: NamedGene[], { assembly }: Study): InputError {
  const examples = assembly.genes.symbols.some(Boolean) ? assembly.genes.symbols.filter(Boolean) : assembly.genes.ids;
  const absentNames = genes.flatMap(({ name, candidates }) => (candidates ? [] : [quoteText(name)]));
  const source = assembly.cohorts ? "The cohorts share" : "The study has";
  return new InputError(
    [
      absentNames.length > 0 && `${source} no ${subject} called ${joinList(absentNames.slice(0, 10), "or")}.`,
      ...describeUnavailableLookup(genes),
      ...genes.filter(({ candidates }) => candidates).map(describeAmbiguousName),
      absentNames.length > 0 && `The genes are named like ${formatNameList(examples.slice(0, 2))}.`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** Returns the first name for each row of `genes`. Throws an input error unless they make a signature. */
function selectUsedGenes(genes: MarkerGene[], study: Study): MarkerTest["usedGenes"] {
  const geneByRow = new Map<number, MarkerTest["usedGenes"][number]>();
  for (const gene of genes) {
    const { row } = gene;
    if (row === undefined) continue;
    const firstGene = geneByRow.get(row) ?? { ...gene, row };
    geneByRow.set(row, firstGene);
    if (firstGene.side === gene.side) continue;
    const otherName = firstGene.name === gene.name ? "" : `, also called ${quoteText(firstGene.name)},`;
    throw new InputError(
      `${quoteText(gene.name)}${otherName} is both an up gene and a down gene. Keep it in one list.`,
    );
  }
  if (genes.length === 0) throw new InputError("Name at least one up gene or down gene.");
  if (geneByRow.size === 0) throw createAbsenceError("gene", genes, study);
  return [...geneByRow.values()];
}

/** Returns the reference marker called `name` as the fields of a job. A numeric column has precedence over a gene. */
async function findReference(engine: Engine, study: Study, name: string) {
  const column =
    study.columns.find((candidate) => candidate.name === name) ??
    study.columns.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  // A laboratory writes a value beyond its range as "<0.1".
  const parsedColumn = column && parseNumbers(column.values.map((value) => value.replace(/^\s*[<>≤≥]=?\s*/, "")));
  if (parsedColumn && isMostlyNumbers(parsedColumn))
    return { reference: column.name, referenceColumn: { values: parsedColumn.numbers, isCategory: false } };
  const genes = await findMarkerGenes(engine, study, { up: [name], down: [] });
  if (genes.length === 1 && genes[0].row !== undefined) return { reference: genes[0], referenceGene: genes[0].row };
  if (column)
    throw new InputError(
      `The column ${quoteText(column.name)} does not hold numbers, so it cannot be the reference marker. Make it a covariate.`,
    );
  if (genes.length > 1)
    throw new InputError(`The reference marker must be one gene or column, not ${quoteText(name)}.`);
  throw createAbsenceError("gene or column", [{ ...genes[0], name, rows: [] }], study);
}

/**
 * Scores every sample by the mean of the marker's up genes minus the mean of its down genes, and evaluates that score.
 * Names that the study lacks are left out, and listed in the result.
 * @param settings Only the seed is used; the preprocessing is that of `preparedStudy`.
 * @throws An input error if the study has no outcome, none of the genes, or no such reference marker.
 */
export async function testMarker(
  engine: Engine,
  preparedStudy: PreparedStudy,
  requestedMarker: Partial<Marker>,
  settings: Settings,
  taskOptions: TaskOptions = {},
): Promise<MarkerTest> {
  const marker = parseWithSchema(MarkerSchema, requestedMarker);
  const { study, dataset, summary } = preparedStudy;
  checkOutcome(study);
  const genes = await findMarkerGenes(engine, study, marker);
  const usedGenes = selectUsedGenes(genes, study);
  const { reference, ...referenceFields } = marker.reference
    ? await findReference(engine, study, marker.reference)
    : { reference: undefined };
  // Filters and exclusions serve a search, and would drop the marker's genes. Standardising each gene within strata would change its
  // weight, so that a cohort's figure would depend on which cohorts it is opened with.
  const { maxMissing, mostVariable, minFold, excludedGenes, isStandardisedWithinStrata, ...preprocessing } =
    preparedStudy.preprocessing;
  const listRows = (side: MarkerGene["side"]) => usedGenes.flatMap((gene) => (gene.side === side ? [gene.row] : []));
  const job = {
    design: { ...createDesign(study), covariates: study.covariates.map(toCovariate) },
    preprocessing,
    upGenes: listRows("up"),
    downGenes: listRows("down"),
    ...referenceFields,
    randomSignatureCount: RANDOM_SIGNATURE_COUNT,
    seed: settings.seed,
  };
  const { value: result } = await (dataset.unstandardised ?? dataset).run("testMarker", job, taskOptions);
  const isWithheld = Boolean(marker.selected?.length) && !marker.isDeclaredFixed;
  const { scores, standardScores, signatureGenes } = result;
  return {
    ...(isWithheld
      ? { scores, standardScores, signatureGenes: signatureGenes.map((gene) => ({ ...gene, concordance: null })) }
      : result),
    marker,
    study,
    summary,
    preprocessing,
    isTransformSet: isTransformSet(settings),
    usedGenes,
    unusedGenes: genes.filter(({ row }) => row === undefined),
    reference,
    isWithheld,
    outcomeProxies: study.covariates.flatMap((covariate) =>
      restatesOutcome(engine, study, covariate) ? [covariate.name] : [],
    ),
    seed: settings.seed,
    generator: `Monogene ${version}`,
  };
}

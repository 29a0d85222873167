// From documents to one table of genes by samples, with the columns that describe the samples.

import { formatNameList } from "../../common/text.ts";
import { runSteps, type Steps } from "../../common/time-slices.ts";
import { qualifyByCohort } from "../cohorts/cohort-names.ts";
import { type Cohort, type ColumnAlignment, checkSharedGenes, joinCohorts } from "../cohorts/join.ts";
import { runOnCohort } from "../cohorts/options.ts";
import { type CohortSource, ignoreOrphanedFiles, splitCohorts } from "../cohorts/split.ts";
import type { Document, Field, Note, Table } from "../document.ts";
import { InputError, type SuggestedFix } from "../input-error.ts";
import type { Plan } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import { isDocumentListed } from "./file-names.ts";
import type { Genes } from "./genes.ts";
import { assembleSingleStudy } from "./single-study.ts";

export interface Column extends Field {
  file: string;
  /** The suggested fixes for `inputError`. */
  fixes?: SuggestedFix[];
  /** Set if the values were recoded from several cohorts' columns: the names of those. */
  aliases?: string[];
}

/** One table's part of the study. */
export interface SourceTable {
  table: Table;
  genesIn: "rows" | "columns";
  /** The index along its axis of each of the study's genes, and of each of this table's samples. */
  geneIndices: Uint32Array;
  sampleIndices: number[];
}

export interface Assembly {
  name: string;
  plan: Plan;
  /** The study's samples are theirs, concatenated. */
  sourceTables: SourceTable[];
  genes: Genes;
  samples: string[];
  columns: Column[];
  /** Samples that no sheet lists; undefined without a sheet. */
  unmatchedSamples?: string[];
  /** The ids of the genes that the files declare for normalisation. */
  housekeeping: string[];
  /** What the files say was measured. */
  scale?: Table["scale"];
  notes: Note[];
  /** Set if several studies were joined. The samples are theirs, in this order. */
  cohorts?: Cohort[];
  /** The class and follow-up columns that the cohorts write differently. */
  alignments?: ColumnAlignment[];
}

function assembleCohort({ name, documents, choices, options }: CohortSource) {
  const suffix = qualifyByCohort("", name);
  const exclude = choices.exclude?.map((id) => (id.endsWith(suffix) ? id.slice(0, -suffix.length) : id));
  return {
    name,
    options,
    sources: [...new Set(documents.map(({ sources }) => sources[0]))],
    assembly: runOnCohort(name, () => runSteps(assembleSingleStudy(documents, { ...choices, exclude }))),
  };
}

/** The steps of `assemble`. */
export function* assembleInSteps(
  documents: Document[],
  requestedChoices: Choices,
  allowsDisjointGenes = false,
): Steps<Assembly> {
  const choices = ignoreOrphanedFiles(documents, requestedChoices);
  const cohortSources = splitCohorts(documents, choices);
  const ignoredDocuments = documents.filter((document) => isDocumentListed(document, choices.ignore));
  const cohorts: ReturnType<typeof assembleCohort>[] = [];
  for (const source of cohortSources.length > 1 ? cohortSources : []) {
    cohorts.push(assembleCohort(source));
    yield;
  }
  const assembly =
    cohortSources.length > 1
      ? joinCohorts(cohorts, choices, ignoredDocuments)
      : yield* assembleSingleStudy(documents, choices);
  if (assembly.cohorts && !allowsDisjointGenes) checkSharedGenes(assembly);
  const plannedNames = new Set(assembly.plan.tables.flatMap(({ lines }) => lines.map(({ name }) => name)));
  const absentNames = [...(choices.drop ?? []), ...(choices.setAside ?? [])].filter((name) => !plannedNames.has(name));
  if (absentNames.length > 0) throw new InputError(`The table has no gene called ${formatNameList(absentNames)}.`);
  return assembly;
}

/**
 * Assembles `documents` under the user's `requestedChoices`. Several studies are each assembled alone, and joined as cohorts.
 * @param allowsDisjointGenes Whether cohorts may share few genes or none, as when each will be used by itself.
 * @throws An input error, with fixes where there are any, if the documents make no study.
 */
export function assemble(
  documents: Document[],
  requestedChoices: Choices = {},
  { allowsDisjointGenes = false } = {},
): Assembly {
  return runSteps(assembleInSteps(documents, requestedChoices, allowsDisjointGenes));
}

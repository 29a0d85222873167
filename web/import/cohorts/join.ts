// Joins the assemblies of several cohorts into one: their shared genes, all their samples, and their columns lined up.

import { formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { SOURCE_COLUMN } from "../assemble/axes.ts";
import { createIgnoreFix } from "../assemble/file-names.ts";
import type { Document, Note } from "../document.ts";
import { InputError } from "../input-error.ts";
import type { FilePlan, Plan } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import type { Question } from "../setup/facts.ts";
import { COHORT_COLUMN, qualifyByCohort } from "./cohort-names.ts";
import { alignClassColumns, concatenateColumns, findColumn } from "./columns.ts";
import { alignEndpoints } from "./endpoints.ts";
import type { CohortOptions } from "./options.ts";
import { describeSharedGenes, findSharedGenes } from "./shared-genes.ts";

/** One of several studies, before they are joined. */
export interface CohortPart {
  name: string;
  /** This cohort alone, with all its genes and its own sample names. */
  assembly: Assembly;
  options: CohortOptions;
  /** The input files of its documents. */
  sources: string[];
}

export interface Cohort extends CohortPart {
  /** The index of its first sample among those of the joined assembly. */
  sampleStart: number;
  /** The index of each of the joined assembly's genes among its own. */
  geneIndices: number[];
  /** How many more genes the other cohorts would share without it. */
  lostGeneCount: number;
}

/** Columns of the joined study that stand for differently named or coded columns of the cohorts. */
export interface ColumnAlignment {
  columns: Column[];
  /** For each cohort, the names of its own columns that `columns` replace. */
  sourceNames: string[][];
  description: string;
  /** The guesses on which the alignment rests. */
  questions: Question[];
}

/** With fewer shared genes, unless they are most of a table, the cohorts' ids are of different kinds. */
const MIN_SHARED_GENE_COUNT = 10;
const MAX_NAMED_COHORT_COUNT = 4;

/** Returns the sample names of `parts`. A cohort that shares any with another has its name appended to each. */
function nameJoinedSamples(parts: CohortPart[]): string[] {
  const countByName = new Map<string, number>();
  for (const id of parts.flatMap(({ assembly }) => assembly.samples))
    countByName.set(id, (countByName.get(id) ?? 0) + 1);
  return parts.flatMap(({ name, assembly: { samples } }) =>
    samples.some((id) => countByName.get(id) !== 1) ? samples.map((id) => qualifyByCohort(id, name)) : samples,
  );
}

/** Returns the plans of `parts` as one. A decision that only a cohort's option can change has no alternatives in it. */
function mergePlans(parts: CohortPart[], ignoredDocuments: Document[]): Plan {
  const plans = parts.map(({ assembly }) => assembly.plan);
  const fileByName = new Map<string, FilePlan>();
  for (const file of plans.flatMap(({ files }) => files))
    if ((fileByName.get(file.name)?.role ?? "not used") === "not used") fileByName.set(file.name, file);
  for (const { name, format } of ignoredDocuments)
    fileByName.set(name, { name, format, role: "not used", evidence: "As set", isUserSet: true });
  const decisions = parts.flatMap(({ name, assembly }) =>
    assembly.plan.decisions.map((decision) =>
      decision.file
        ? decision
        : { ...decision, label: qualifyByCohort(decision.label, name), options: [decision.value] },
    ),
  );
  return {
    files: [...fileByName.values()],
    tables: plans.flatMap(({ tables }) => tables),
    sheets: plans.flatMap(({ sheets }) => sheets),
    decisions: [...new Map(decisions.map((decision) => [`${decision.file} ${decision.label}`, decision])).values()],
  };
}

/** Returns the notes of `parts`, without those that only say that a shared file is partly another cohort's. */
function mergeNotes(parts: CohortPart[], { files, sheets }: Plan): Note[] {
  const sharedSheets = sheets.filter(({ file }, i) => sheets.findIndex((sheet) => sheet.file === file) < i);
  const omittedPrefixes = [
    ...files.flatMap(({ name, role }) => (role === "not used" ? [] : [`${name} was not used`])),
    ...sharedSheets.map(({ file }) => `${file} lists `),
  ];
  const notes = parts.flatMap(({ name, assembly }) =>
    assembly.notes
      .filter(({ text }) => !omittedPrefixes.some((prefix) => text.startsWith(prefix)))
      .map((note) =>
        files.some((file) => note.text.includes(file.name)) ? note : { ...note, text: `${name}: ${note.text}` },
      ),
  );
  return [...new Map(notes.map((note) => [note.text, note])).values()];
}

/** Returns the columns of `parts` with `alignments` in place of their sources, and the cohort and file of each sample. */
function buildColumns(parts: CohortPart[], alignments: ColumnAlignment[]): Column[] {
  const alignedColumns = alignments.flatMap(({ columns }) => columns);
  const remainingParts = parts.map((part, i) => {
    const sourceNames = alignments.flatMap((alignment) => alignment.sourceNames[i]);
    const columns = part.assembly.columns.filter(({ name }) => !sourceNames.includes(name) && name !== SOURCE_COLUMN);
    return { ...part, assembly: { ...part.assembly, columns } };
  });
  const { name: file } = parts[0].assembly;
  const listSources = ({ assembly: { plan, sourceTables, columns } }: CohortPart) =>
    findColumn(columns, SOURCE_COLUMN)?.values ?? sourceTables[0].sampleIndices.map(() => plan.tables[0].file);
  const derivedColumns = [
    { name: COHORT_COLUMN, file, values: parts.flatMap(({ name, assembly }) => assembly.samples.map(() => name)) },
    { name: SOURCE_COLUMN, file, values: parts.flatMap(listSources) },
  ];
  const otherColumns = concatenateColumns(remainingParts).map((column) =>
    findColumn([...alignedColumns, ...derivedColumns], column.name)
      ? { ...column, name: `${column.name} (2)` }
      : column,
  );
  return [...alignedColumns, ...otherColumns, ...derivedColumns];
}

/**
 * Joins at least two cohorts on the genes that all have.
 * @param choices Their class and follow-up columns say which columns to line up.
 * @param ignoredDocuments The documents that the user has set aside, for the plan.
 */
export function joinCohorts(parts: CohortPart[], choices: Choices, ignoredDocuments: Document[] = []): Assembly {
  const assemblies = parts.map(({ assembly }) => assembly);
  const { genes, geneIndices, lostGeneCounts } = findSharedGenes(assemblies);
  const cohorts = parts.map((part, i) => ({
    ...part,
    sampleStart: assemblies.slice(0, i).reduce((sum, { samples }) => sum + samples.length, 0),
    geneIndices: geneIndices[i],
    lostGeneCount: lostGeneCounts[i],
  }));
  const endpointAlignments = alignEndpoints(parts, choices);
  const classAlignment = alignClassColumns(parts, choices);
  const isFollowUp =
    classAlignment &&
    findColumn(
      endpointAlignments.flatMap(({ columns }) => columns),
      classAlignment.columns[0].name,
    );
  const alignments = [...(classAlignment && !isFollowUp ? [classAlignment] : []), ...endpointAlignments];
  const plan = mergePlans(parts, ignoredDocuments);
  const samples = nameJoinedSamples(parts);
  const isHousekeeping = (gene: number) =>
    cohorts.every(({ assembly, geneIndices: rows }) => assembly.housekeeping.includes(assembly.genes.ids[rows[gene]]));
  const listUnmatched = ({ assembly, sampleStart }: Cohort) =>
    (assembly.unmatchedSamples ?? []).map((id) => samples[sampleStart + assembly.samples.indexOf(id)]);
  return {
    name:
      parts.length > MAX_NAMED_COHORT_COUNT
        ? `${parts[0].name} and ${parts.length - 1} more cohorts`
        : joinList(parts.map(({ name }) => name)),
    plan,
    sourceTables: cohorts.flatMap(({ assembly, geneIndices: rows }) =>
      assembly.sourceTables.map((table) => ({
        ...table,
        geneIndices: Uint32Array.from(rows, (row) => table.geneIndices[row]),
      })),
    ),
    genes,
    samples,
    columns: buildColumns(parts, alignments),
    unmatchedSamples: plan.sheets.length > 0 ? cohorts.flatMap(listUnmatched) : undefined,
    housekeeping: genes.ids.filter((_, gene) => isHousekeeping(gene)),
    scale: assemblies.every(({ scale }) => scale === assemblies[0].scale) ? assemblies[0].scale : undefined,
    notes: [{ text: describeSharedGenes({ genes, cohorts }) }, ...mergeNotes(parts, plan)],
    cohorts,
    alignments,
  };
}

/** Throws an input error that names the cohort at fault if the cohorts of `assembly` share hardly any gene. */
export function checkSharedGenes({ genes, cohorts = [] }: Assembly): void {
  const minGeneCount = Math.min(...cohorts.map(({ assembly }) => assembly.genes.ids.length));
  if (genes.ids.length >= Math.min(MIN_SHARED_GENE_COUNT, minGeneCount / 2)) return;
  const [cohort, otherCohort] = cohorts.toReversed().sort((a, b) => b.lostGeneCount - a.lostGeneCount);
  const listExamples = ({ assembly }: Cohort) => formatNameList(assembly.genes.ids.slice(0, 2));
  const { files, decisions } = cohort.assembly.plan;
  const idOptions = decisions.find(({ setting }) => setting === "geneIds")?.options.slice(1, 6) ?? [];
  throw new InputError(
    `The cohorts share ${genes.ids.length === 0 ? "no genes" : `only ${genes.ids.length} of their genes`}. Those of ${quoteText(cohort.name)} are named like ${listExamples(cohort)}, and those of ${quoteText(otherCohort.name)} like ${listExamples(otherCohort)}. Add an annotation with the genes' symbols.`,
    [
      ...idOptions.map((column) => ({
        label: `Name the genes of ${cohort.name} by ${column}`,
        setting: "cohortOptions" as const,
        value: cohort.name,
        values: [`gene-ids:${column}`],
      })),
      { ...createIgnoreFix(files[0]), label: `Go on without ${cohort.name}` },
    ],
  );
}

// Aligns a table of new samples with a model's genes and classes.

import { formatCount, formatNameList, formatThousands } from "../common/text.ts";
import { type Assembly, assemble } from "../import/assemble/assemble.ts";
import { ABSENT, AMBIGUOUS, type GeneMatch } from "../import/assemble/gene-match.ts";
import { toRName } from "../import/assemble/match.ts";
import { describeSharedGenes } from "../import/cohorts/shared-genes.ts";
import { splitCohorts } from "../import/cohorts/split.ts";
import type { Document, Note } from "../import/document.ts";
import { stripVersion } from "../import/human-genes.ts";
import { createInputError } from "../import/input-error.ts";
import type { Choices } from "../import/setup/choices.ts";
import { listColumns } from "../import/setup/columns.ts";
import { applyUserFilters } from "../import/setup/sample-filter.ts";
import type { Study } from "../import/setup/study.ts";
import { type CohortPart, selectTableParts, splitIntoParts } from "./cohort-parts.ts";
import { lacksNormalisationGenes, MAX_ABSENT_FRACTION } from "./cohort-scale.ts";
import { createLabelledStudy } from "./external-validation.ts";
import { findTrainingSamples, selectFingerprintGenes } from "./fingerprints.ts";
import { type FittedModel, getRequiredGenes, needsAllGenes } from "./fitted-model.ts";
import { clearIneligibleOutcomes, type ObservedOutcomes, readObservedOutcomes } from "./observed-outcomes.ts";
import { getModelGenes } from "./saved-model.ts";
import { isNormalised } from "./scales.ts";

/** New samples, ready for `predict`. */
export interface Cohort {
  assembly: Assembly;
  /** Indices into the assembly's samples. */
  includedSampleIndices: number[];
  /** At least one; together they hold the included samples. */
  parts: CohortPart[];
  /** For the included samples. */
  observedOutcomes: ObservedOutcomes;
  /** The samples with an observed outcome, with their groups and covariates. */
  labelledStudy?: Study;
  /** For each included sample, whether the model was fitted to it. */
  isTraining: boolean[];
  notes: Note[];
}

function buildMatchNotes(fittedModel: FittedModel, { genes: cohortGenes }: Assembly, matches: GeneMatch[]): Note[] {
  const inexactMatches = getRequiredGenes(fittedModel).filter((gene) => matches[gene].matchedBy !== "id");
  const texts = inexactMatches.slice(0, 3).map((gene) => {
    const { row, matchedBy, rows } = matches[gene];
    const rowChoiceText = rows.length > 1 ? ` Of its ${rows.length} rows, that one varies most.` : "";
    return `${fittedModel.genes.ids[gene]} was found as ${cohortGenes.ids[row]}, by ${matchedBy}.${rowChoiceText}`;
  });
  const overflowTexts =
    inexactMatches.length > 3
      ? [`${formatCount(inexactMatches.length - 3, "more gene was", "more genes were")} found in such ways.`]
      : [];
  return [...texts, ...overflowTexts].map((text) => ({ text }));
}

function checkGenes(fittedModel: FittedModel, { name, genes: cohortGenes }: Assembly, geneIndices: number[]): Note[] {
  const listGeneNames = (matchCode: number) =>
    getRequiredGenes(fittedModel).flatMap((gene) =>
      geneIndices[gene] === matchCode
        ? [
            fittedModel.genes.ids[gene] +
              (fittedModel.genes.symbols[gene] ? ` (${fittedModel.genes.symbols[gene]})` : ""),
          ]
        : [],
    );
  const createError = (cause: string) => createInputError(name, undefined, cause);
  const [absentGenes, ambiguousGenes] = [listGeneNames(ABSENT), listGeneNames(AMBIGUOUS)];
  if (absentGenes.length > 0) {
    throw createError(
      `it lacks ${formatCount(absentGenes.length, "gene")} that the model needs: ${formatNameList(absentGenes, 10)}. Its genes are named like ${formatNameList(cohortGenes.ids.slice(0, 2))}. Add an annotation with their symbols, say which row is meant, or fit the model to the genes that both tables have.`,
    );
  }
  if (ambiguousGenes.length > 0) {
    throw createError(
      `${formatNameList(ambiguousGenes)} cannot be distinguished from another gene or row of nearly the same name. Say which row is meant.`,
    );
  }
  const absentIds = needsAllGenes(fittedModel) ? fittedModel.genes.ids.filter((_, gene) => geneIndices[gene] < 0) : [];
  const absentText = `${formatCount(absentIds.length, "gene")} by which each sample is normalised (${formatNameList(absentIds, 3)})`;
  const isWarning = absentIds.length > MAX_ABSENT_FRACTION * geneIndices.length;
  if (lacksNormalisationGenes(geneIndices) && absentIds.length > 0) {
    // Without a sequencing depth, the values can still be rescaled, or declared as counts per million.
    if (!isNormalised(fittedModel.preprocessing)) return [];
    throw createError(`it lacks ${absentText}. Use the whole table.`);
  }
  return absentIds.length > 0
    ? [
        {
          isWarning,
          text: `The table lacks ${absentText}. The other ${formatThousands(geneIndices.length - absentIds.length)} are used.`,
        },
      ]
    : [];
}

/** Checks the genes of each distinct table among `parts`, and returns the notes on them. */
function checkParts(fittedModel: FittedModel, parts: CohortPart[]): Note[] {
  const tableParts = selectTableParts(parts);
  return tableParts.flatMap(({ name, assembly, geneIndices, matches }) =>
    [...checkGenes(fittedModel, assembly, geneIndices), ...buildMatchNotes(fittedModel, assembly, matches)].map(
      (note) => (tableParts.length > 1 ? { ...note, text: `${name}: ${note.text}` } : note),
    ),
  );
}

/** For each sample of `parts`, by its position, whether the model was fitted to it. */
function flagTrainingSamples({ model, scaleReference, fingerprints }: FittedModel, parts: CohortPart[]): boolean[] {
  const genes = selectFingerprintGenes(getModelGenes(model), scaleReference.referenceGenes);
  const trainingFlags: boolean[] = [];
  for (const { assembly, sampleIndices, positions, geneIndices } of parts) {
    const rows = genes.map((gene) => geneIndices[gene]);
    for (const [i, isTraining] of findTrainingSamples(assembly, sampleIndices, rows, fingerprints).entries())
      trainingFlags[positions[i]] = isTraining;
  }
  return trainingFlags;
}

/** The axis of `table` that names one of the model's genes. It settles the orientation even of a very small table. */
export function findModelGeneAxis(fittedModel: FittedModel, { table }: Document): "rows" | "columns" | undefined {
  const toMatchKey = (id = "") => toRName(stripVersion(id));
  const [gene] = getRequiredGenes(fittedModel);
  const names = [fittedModel.genes.ids[gene], fittedModel.genes.symbols[gene]].filter(Boolean).map(toMatchKey);
  return (["rows", "columns"] as const).find((axisName) =>
    table?.[axisName].ids.some((id) => names.includes(toMatchKey(id))),
  );
}

/** Returns `choices` with the orientation and the sample sheets that the model's genes reveal among `documents`. */
function completeChoices(fittedModel: FittedModel, documents: Document[], choices: Choices): Choices {
  // A gene of the model is one in the new table too, whatever it looks like.
  const keep = [...(choices.keep ?? []), ...getRequiredGenes(fittedModel).map((gene) => fittedModel.genes.ids[gene])];
  if (splitCohorts(documents, choices).length > 1) return { ...choices, keep };
  const candidateDocuments = documents.filter((document) => findModelGeneAxis(fittedModel, document));
  const largestDocument = candidateDocuments.toSorted((a, b) => b.size - a.size)[0];
  const genesIn = choices.genesIn ?? (largestDocument && findModelGeneAxis(fittedModel, largestDocument));
  // A sample sheet with many numbers can be larger than a table of a few genes.
  const largeSheets = documents.filter(
    (document) =>
      largestDocument &&
      document.sheet &&
      !candidateDocuments.includes(document) &&
      document.size >= largestDocument.size,
  );
  const labels = [...(choices.labels ?? []), ...largeSheets.map(({ name }) => name)];
  return { ...choices, genesIn, labels, keep };
}

/**
 * Assembles `documents` as new samples for `fittedModel`.
 * @param needsGenes If true, throws an input error when a gene that the model requires is absent or ambiguous.
 */
export function cohortOf(
  fittedModel: FittedModel,
  documents: Document[],
  choices: Choices = {},
  { needsGenes = true } = {},
): Cohort {
  const assembly = assemble(documents, completeChoices(fittedModel, documents, choices), { allowsDisjointGenes: true });
  const exclusions = applyUserFilters(assembly.samples, listColumns(assembly), choices);
  const includedSampleIndices = [...exclusions.keys()].filter((sampleIndex) => !exclusions[sampleIndex]);
  if (includedSampleIndices.length === 0) throw createInputError(assembly.name, undefined, "every sample is excluded.");
  const observedOutcomes = clearIneligibleOutcomes(
    assembly,
    readObservedOutcomes(assembly, fittedModel, choices),
    choices,
  );
  const parts = splitIntoParts(fittedModel, assembly, includedSampleIndices, choices);
  const geneNotes = needsGenes ? checkParts(fittedModel, parts) : [];
  // Each cohort's genes are matched by themselves, so those that they share do not matter.
  const readingNotes = assembly.notes.filter(({ text }) => !assembly.cohorts || text !== describeSharedGenes(assembly));
  const includedOutcomes = {
    ...observedOutcomes,
    classLabels: includedSampleIndices.map((sampleIndex) => observedOutcomes.classLabels[sampleIndex]),
    times:
      observedOutcomes.times && includedSampleIndices.map((sampleIndex) => observedOutcomes.times?.[sampleIndex] ?? 0),
  };
  const labelledStudy = createLabelledStudy(
    fittedModel,
    assembly,
    includedSampleIndices,
    includedOutcomes,
    choices,
    parts.length,
  );
  return {
    assembly,
    includedSampleIndices,
    parts,
    observedOutcomes: includedOutcomes,
    labelledStudy,
    isTraining: flagTrainingSamples(fittedModel, parts),
    notes: [...readingNotes, ...geneNotes, ...observedOutcomes.notes, ...(labelledStudy?.notes ?? [])],
  };
}

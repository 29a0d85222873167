// Completes a study's groups from its values: finds the candidate that marks subjects, and adds near-duplicate samples.
// docs/setup.md gives the rules, and docs/calibration.md their error rates.

import { runStepsInTimeSlices } from "../common/time-slices.ts";
import { type Candidate, listCandidates } from "../import/groups/candidates.ts";
import {
  applyGrouping,
  findSubjectColumn,
  getCandidateSources,
  getStratumLabels,
  groupByColumns,
} from "../import/groups/grouping.ts";
import {
  assignGroups,
  canHoldOut,
  computeNesting,
  countGroups,
  countLevelSizes,
  countPairs,
  crossLevels,
  indexKeys,
  mergeSampleSets,
  toGroupIndices,
} from "../import/groups/partitions.ts";
import { SPECIMEN_COLUMN } from "../import/groups/specimen-names.ts";
import {
  isCounter,
  MIN_COVERAGE,
  MIN_NESTING,
  SMALL_GROUP_SIZE,
  type SubjectCandidate,
  selectSubjectCandidates,
} from "../import/groups/subject-layout.ts";
import type { Labels, Study } from "../import/setup/study.ts";
import type { Dataset } from "./dataset.ts";
import type { TaskOptions } from "./pool.ts";
import { getOutcomeLevels, testSimilarities } from "./similarity.ts";
import type { PartitionSimilarity } from "./types.ts";

/** Significance levels, before Bonferroni's correction for the number of candidates. */
const EVIDENT_ALPHA = 0.001;
const GUESSED_ALPHA = 0.03;
/** The least intraclass correlation by layout. Ignoring paired or crossed subjects is conservative, so they need more. */
const MIN_CORRELATIONS = { nested: 0.02, paired: 0.1, crossed: 0.2 };
/** The least correlation of groups that could also be the cells of a factorial design, and that if they are few. */
const MIN_CELL_CORRELATION = 0.1;
const MIN_FEW_CELLS_CORRELATION = 0.3;
/** A factor with fewer levels is more likely a treatment, a tissue or a time point than a list of subjects. */
const MIN_SUBJECT_LEVEL_COUNT = 5;
/** A factor of an experimental design has at most this many levels. */
const MAX_DESIGN_LEVEL_COUNT = 8;
/** Relative increases in the variance of a class mean: one that is negligible, and one that must be ruled out. */
const NEGLIGIBLE_INFLATION = 0.02;
const HARMFUL_INFLATION = 0.1;
/** Repeats that reach this coverage and group count are planned, not ties by chance. */
const FULL_COVERAGE = 0.9;
const MIN_DESIGNED_GROUP_COUNT = 6;
/** Limits on the work for a sheet with many columns. */
const MAX_SUBJECT_CANDIDATE_COUNT = 40;
const MAX_FACTOR_CANDIDATE_COUNT = 60;
const MAX_FACTOR_COUNT = 24;
const MAX_FACTOR_LEVEL_COUNT = 24;
const MAX_ADJUSTMENT_COUNT = 3;

/** A candidate with its similarity after adjustment for the factors that could explain it. */
interface Assessment {
  candidate: SubjectCandidate;
  similarity: PartitionSimilarity;
  /** Coarser candidates whose effect is significant among this candidate's groups. */
  outerFactors: Candidate[];
  /** The candidate, if any, of which this is the division by class. */
  parent?: { candidate: Candidate; hasEffect: boolean };
}

const isSignificant = ({ minusLogP }: PartitionSimilarity, alpha: number) => minusLogP >= -Math.log(alpha);
const isRefinement = (inner: Candidate, outer: Candidate) =>
  computeNesting(inner.levelIndices, outer.levelIndices) === 1;

/** Whether the class and the sheet's factors determine `candidate`, so that it may only abbreviate a factorial design. */
function couldBeFactorialCell(candidate: Candidate, candidates: Candidate[], { classLabels }: Labels): boolean {
  const maxLevelCount = Math.min(MAX_DESIGN_LEVEL_COUNT, candidate.sizes.length - 1);
  const cellLevels = candidates
    .filter(
      (factor) => factor.name === factor.sourceColumn && factor.sizes.length <= maxLevelCount && !isCounter(factor),
    )
    .reduce((levels, { values }) => crossLevels(levels, indexKeys(values)), classLabels);
  return !candidate.sourceColumn && computeNesting(cellLevels, candidate.levelIndices) === 1;
}

/** Tests each of `subjectCandidates`, adjusted for the outcome and for those of `candidates` that have an effect. */
async function assessCandidates(
  dataset: Dataset,
  labels: Labels,
  candidates: Candidate[],
  subjectCandidates: SubjectCandidate[],
  taskOptions?: TaskOptions,
): Promise<Assessment[]> {
  const outcome = getOutcomeLevels(labels);
  const hasFewLevels = ({ sizes }: Candidate) => sizes.length <= MAX_FACTOR_LEVEL_COUNT;
  const screenedCandidates = [
    ...subjectCandidates,
    ...candidates
      .filter((candidate) => hasFewLevels(candidate) && !subjectCandidates.some(({ name }) => name === candidate.name))
      .slice(0, MAX_FACTOR_CANDIDATE_COUNT),
  ];
  const screening = await testSimilarities(
    dataset,
    screenedCandidates.map(({ levelIndices }) => ({ partition: levelIndices, adjustments: [outcome] })),
    taskOptions,
  );
  const factors = [...screenedCandidates.keys()]
    .filter((i) => isSignificant(screening[i], EVIDENT_ALPHA))
    .sort((a, b) => screening[b].minusLogP - screening[a].minusLogP)
    .slice(0, MAX_FACTOR_COUNT)
    .map((i) => screenedCandidates[i]);

  // A factor that is constant within the groups, such as sex, is tested on the groups' means: on the samples it would
  // borrow their significance. One that varies within them, such as the visit, only hides their similarity.
  const plans = subjectCandidates.map((candidate) => {
    const { levelIndices, parent } = candidate;
    const pairCount = countPairs(levelIndices);
    const isOuter = (factor: Candidate) => computeNesting(levelIndices, factor.levelIndices) >= MIN_NESTING;
    const outerCandidates = factors
      .filter(
        (factor) => countPairs(factor.levelIndices) > pairCount && factor.name !== parent?.name && isOuter(factor),
      )
      .slice(0, MAX_ADJUSTMENT_COUNT);
    const innerFactors = factors
      .filter((factor) => hasFewLevels(factor) && computeNesting(factor.levelIndices, levelIndices) < MIN_NESTING)
      .filter((factor) => !isOuter(factor))
      .slice(0, MAX_ADJUSTMENT_COUNT);
    return {
      candidate,
      parent,
      innerFactors,
      outerCandidates: parent ? [parent, ...outerCandidates] : outerCandidates,
    };
  });
  const outerSimilarities = await testSimilarities(
    dataset,
    plans.flatMap(({ candidate, outerCandidates }) =>
      outerCandidates.map(({ levelIndices }) => ({
        partition: levelIndices,
        adjustments: [outcome],
        units: candidate.levelIndices,
      })),
    ),
    taskOptions,
  );
  let outerIndex = 0;
  const outerFactorLists = plans.map(({ parent, outerCandidates }) =>
    outerCandidates.filter((factor) => {
      const similarity = outerSimilarities[outerIndex++];
      // A few means cannot reach significance, so a parent's effect is also judged by its size.
      const isLargeEffect = factor === parent && similarity.correlation >= MIN_FEW_CELLS_CORRELATION;
      return isLargeEffect || isSignificant(similarity, EVIDENT_ALPHA);
    }),
  );
  const similarities = await testSimilarities(
    dataset,
    plans.map(({ candidate, innerFactors }, i) => {
      const adjustedFactors = [...outerFactorLists[i], ...innerFactors];
      const largeFactor = adjustedFactors.find((factor) => !hasFewLevels(factor));
      return {
        partition: candidate.levelIndices,
        adjustments: [
          outcome,
          ...adjustedFactors
            .filter((factor) => hasFewLevels(factor) || factor === largeFactor)
            .map(({ levelIndices }) => levelIndices),
        ],
      };
    }),
    taskOptions,
  );
  return plans.map(({ candidate, parent }, i) => ({
    candidate,
    similarity: similarities[i],
    outerFactors: outerFactorLists[i],
    parent: parent && { candidate: parent, hasEffect: outerFactorLists[i].includes(parent) },
  }));
}

/** Returns the least intraclass correlation at which an assessed candidate counts as subjects. */
function getMinCorrelation({ candidate, parent }: Assessment): number {
  const { layout, groupSize, coverage } = candidate;
  const minCorrelation = Math.max(MIN_CORRELATIONS[layout], NEGLIGIBLE_INFLATION / (coverage * (groupSize - 1)));
  if (!parent) return minCorrelation;
  // The groups are a factor's levels within each class, so an interaction of the two would also make them similar.
  const hasFewLevels = parent.candidate.sizes.length < MIN_SUBJECT_LEVEL_COUNT;
  const isLarge = groupSize > SMALL_GROUP_SIZE;
  if ((hasFewLevels && !isCounter(parent.candidate)) || (parent.hasEffect && isLarge)) return Number.POSITIVE_INFINITY;
  if (parent.hasEffect && hasFewLevels) return MIN_FEW_CELLS_CORRELATION;
  if (parent.hasEffect || isLarge || parent.candidate.sizes.length < 4) return MIN_CELL_CORRELATION;
  return minCorrelation;
}

/** Returns how certain it is that an assessed candidate, one of `candidateCount`, marks subjects; undefined if it does not. */
function classifyEvidence(assessment: Assessment, candidateCount: number): "evident" | "guessed" | undefined {
  const { candidate, similarity, parent } = assessment;
  const { layout, nesting, groupSize, coverage, sizes } = candidate;
  if (!similarity.isTestable) return undefined;
  if (similarity.correlation >= getMinCorrelation(assessment)) {
    if (isSignificant(similarity, EVIDENT_ALPHA / candidateCount)) return parent?.hasEffect ? "guessed" : "evident";
    const canGuess = layout === "nested" && coverage >= (parent ? FULL_COVERAGE : MIN_COVERAGE);
    if (canGuess && isSignificant(similarity, GUESSED_ALPHA / candidateCount)) return "guessed";
  }
  // Many small groups do not each lie in one class by chance. They are kept unless the values show them to be harmless.
  const isDesigned =
    !parent &&
    nesting === 1 &&
    coverage >= FULL_COVERAGE &&
    groupSize <= SMALL_GROUP_SIZE &&
    sizes.length >= MIN_DESIGNED_GROUP_COUNT;
  return isDesigned && similarity.correlationUpperBound * (groupSize - 1) > HARMFUL_INFLATION ? "guessed" : undefined;
}

/** Returns the assessment that best marks subjects, with its certainty; undefined if none does. */
function selectSubjects(assessments: Assessment[]) {
  const acceptedAssessments = assessments.flatMap((assessment) => {
    const certainty = classifyEvidence(assessment, assessments.length);
    return certainty ? [{ ...assessment, isEvident: certainty === "evident" }] : [];
  });
  // Labels are permuted sample by sample within a group of several classes, so only nested groups protect replicates.
  const nestedAssessments = acceptedAssessments.filter(
    ({ candidate }) => candidate.layout === "nested" && candidate.coverage >= MIN_COVERAGE,
  );
  const finalists = nestedAssessments.length > 0 ? nestedAssessments : acceptedAssessments;
  const finalistNames = new Set(finalists.map(({ candidate }) => candidate.name));
  // Of biopsies within patients, the patients are the independent units.
  return finalists
    .filter(({ outerFactors }) => !outerFactors.some(({ name }) => finalistNames.has(name)))
    .sort((a, b) => b.similarity.minusLogP - a.similarity.minusLogP)
    .at(0);
}

/** Returns `study` grouped by the subjects that its values show, or unchanged if they show none. */
async function groupSubjects(study: Study, dataset: Dataset, taskOptions?: TaskOptions): Promise<Study> {
  const { labels, samples, columns, grouping } = study;
  const declaredColumn = findSubjectColumn(study);
  const declaredLevels = declaredColumn && indexKeys(assignGroups(declaredColumn.values));
  // A declared column gives way only to its own division by class: its numbers restart, or its specimens are replicated.
  const dividedLevels = declaredLevels && crossLevels(declaredLevels, labels.classLabels);
  if (dividedLevels && [countGroups(declaredLevels), samples.length].includes(countGroups(dividedLevels))) return study;
  const isEligible = ({ levelIndices, coverage }: SubjectCandidate) =>
    !dividedLevels ||
    (coverage >= MIN_COVERAGE && String(indexKeys(toGroupIndices(levelIndices))) === String(dividedLevels));

  const candidates = await runStepsInTimeSlices(listCandidates(getCandidateSources(study)));
  const subjectCandidates = selectSubjectCandidates(candidates, labels)
    .filter(isEligible)
    .sort(
      (a, b) => Math.max(b.nesting, 0) * b.coverage - Math.max(a.nesting, 0) * a.coverage || b.coverage - a.coverage,
    )
    .slice(0, MAX_SUBJECT_CANDIDATE_COUNT);
  if (subjectCandidates.length === 0) return study;
  const selection = selectSubjects(await assessCandidates(dataset, labels, candidates, subjectCandidates, taskOptions));
  if (!selection) return study;

  // Replicated specimens of both classes that share an effect are of one subject, which is then the group.
  const { parent } = selection;
  const isSubjectDivided =
    parent?.hasEffect === true &&
    (declaredColumn !== undefined || parent.candidate.sizes.length >= MIN_SUBJECT_LEVEL_COUNT);
  if (isSubjectDivided && declaredColumn) return study;
  const candidate = isSubjectDivided ? { ...selection.candidate, ...parent.candidate } : selection.candidate;
  const { similarity } = selection;
  const isEvident = selection.isEvident && !couldBeFactorialCell(candidate, candidates, labels);
  const specimens = candidates.find(({ name }) => name === SPECIMEN_COLUMN && grouping.columns.includes(name));
  // The specimens in the names stay, unless they would undo a division by class or join different subjects.
  const isSpecimenCompatible =
    specimens &&
    (isRefinement(specimens, candidate) ||
      candidate.coverage < MIN_COVERAGE ||
      (isRefinement(candidate, specimens) && computeNesting(specimens.levelIndices, labels.classLabels) === 1));
  const { groupIndices, ...columnGrouping } = groupByColumns(
    { ...study, columns: columns.filter(({ name }) => name !== SPECIMEN_COLUMN || isSpecimenCompatible) },
    { name: candidate.name, values: toGroupIndices(candidate.levelIndices).map(String) },
  );
  const exampleLevel = candidate.sizes.findIndex((size) => size > 1);
  const exampleIds = samples.filter((_, i) => candidate.levelIndices[i] === exampleLevel).slice(0, 2);
  const subjects = { column: candidate.name, exampleIds, correlation: similarity.correlation, isEvident };
  // Subjects that lie within the batches change nothing, and the order of the groups decides the folds.
  if (String(indexKeys(groupIndices)) === String(indexKeys(labels.groupIndices)))
    return grouping.columns.includes(candidate.name) ? applyGrouping(study, { ...grouping, subjects }) : study;
  return applyGrouping(study, {
    ...grouping,
    ...columnGrouping,
    subjects,
    groupIndices,
    groupCount: countGroups(groupIndices),
  });
}

/** Returns `study` with each of `replicateSets` (sample indices) in one group, if a group can then still be held out. */
function groupNearDuplicates(study: Study, replicateSets: number[][]): Study {
  const { labels, grouping, samples } = study;
  const nearDuplicates = replicateSets
    .filter((set) => set.some((sample) => labels.groupIndices[sample] !== labels.groupIndices[set[0]]))
    .map((set) => set.map((sample) => samples[sample]));
  const groupIndices = mergeSampleSets(labels.groupIndices, nearDuplicates, samples);
  if (nearDuplicates.length === 0 || !canHoldOut(groupIndices, getStratumLabels(labels))) return study;
  return applyGrouping(study, { ...grouping, nearDuplicates, groupIndices, groupCount: countGroups(groupIndices) });
}

/**
 * Returns `study` with its specimens, if subjects of several classes have samples of one class that are replicates.
 * Permuting those one by one would count each as independent.
 */
async function markSpecimens(study: Study, dataset: Dataset, taskOptions?: TaskOptions): Promise<Study> {
  const { groupIndices, classLabels, times } = study.labels;
  const subjectIndices = indexKeys(groupIndices);
  const specimenIndices = crossLevels(subjectIndices, classLabels);
  const sizes = countLevelSizes(specimenIndices);
  const hasMixedSubjects = sizes.length > countGroups(groupIndices);
  // A few large groups are batches, whose samples are independent.
  const couldBeReplicates = sizes.length < classLabels.length && Math.max(...sizes) <= SMALL_GROUP_SIZE;
  if (times || !hasMixedSubjects || !couldBeReplicates) return study;
  const tests = [{ partition: specimenIndices, adjustments: [classLabels, subjectIndices] }];
  const [similarity] = await testSimilarities(dataset, tests, taskOptions);
  return isSignificant(similarity, GUESSED_ALPHA)
    ? applyGrouping(study, { ...study.grouping, specimenIndices })
    : study;
}

/**
 * Returns `study` with its final groups. Groups that the user chose, or that are final already, are kept.
 * @param dataset The values of the study's samples.
 * @param replicateSets Sets of indices of samples with nearly the same values.
 */
export async function completeGroups(
  study: Study,
  dataset: Dataset,
  replicateSets: number[][],
  taskOptions?: TaskOptions,
): Promise<Study> {
  const { isProvisional, ...grouping } = study.grouping;
  if (!isProvisional) return study;
  const finalStudy = { ...study, grouping };
  const groupedStudy = grouping.isAutomatic
    ? groupNearDuplicates(await groupSubjects(finalStudy, dataset, taskOptions), replicateSets)
    : finalStudy;
  return markSpecimens(groupedStudy, dataset, taskOptions);
}

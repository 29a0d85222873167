// Lines up the class names of several cohorts, such as "tumour", "Tumor" and "PCa".

import { formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Assembly, Column } from "../assemble/assemble.ts";
import { InputError, type SuggestedFix } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { getSpecificTumourWords, getTissueKind, isControlClass, normaliseName, SYNONYM_SETS } from "../names.ts";
import type { Choices } from "../setup/choices.ts";
import type { Question } from "../setup/facts.ts";
import { computeLevels, findLevelIndex, hasTooManyLevels, normaliseSpelling } from "../setup/levels.ts";
import { qualifyByCohort } from "./cohort-names.ts";

/** One value of the class column in one cohort. */
export interface CohortClass {
  cohortName: string;
  /** As the cohort's sheet writes it. */
  value: string;
  /** The name by which `Choices.merge` refers to this value in this cohort alone. */
  qualifiedValue: string;
  sampleCount: number;
  /** The class that it counts as. */
  className: string;
  /** Whether only the words' meaning, not their spelling or the user, puts it in that class. */
  isGuess: boolean;
}

export interface ClassLineUp {
  rows: CohortClass[];
  /** A sentence on the values that count as a class of another name, if there are any. */
  description?: string;
  /** Asks whether the guessed rows are right. */
  question?: Question;
  /** Set while a cohort's classes cannot be told to be those of the others. */
  error?: InputError;
}

const isCode = (value: string) => /^(-?\d+|\p{L})$/u.test(normaliseSpelling(value));

/** Returns a key that is equal for "Tumor" and "tumours", or "ER+" and "ER positive". */
function toSpellingKey(value: string): string {
  const text = normaliseSpelling(value)
    .replace(/\+$/, " positive")
    .replace(/[-−–]$/, " negative");
  const words = normaliseName(text)
    .split(" ")
    .map((word) => SYNONYM_SETS[1].find((list) => list.includes(word))?.[0] ?? word)
    .map((word) => (word.length > 4 ? word.replace(/our/, "or").replace(/(?<![su])s$/, "") : word));
  // The signs of "<5" and ">5", or of "-1", tell classes apart.
  return words.join("") + (text.match(/[<>≤≥+/]|^-|\.(?=\d)/g) ?? []).join("");
}

/** Whether two differently spelt values usually mean the same class. */
export function isSynonym(a: string, b: string): boolean {
  if (SYNONYM_SETS.flat().some((list) => [a, b].every((value) => list.includes(normaliseSpelling(value))))) return true;
  if ([a, b].every((value) => isControlClass(value) || getTissueKind(value) === "normal")) return true;
  const [wordsA, wordsB] = [a, b].map(getSpecificTumourWords);
  return wordsA !== undefined && wordsB !== undefined && (wordsA === "" || wordsB === "");
}

/** Returns the rows of each cohort, each as its own class unless `merge` names it. */
function listRows({ cohorts = [] }: Assembly, { values }: Column, merge: [string, string][]): CohortClass[][] {
  const findTarget = (isMatch: (source: string) => boolean) => merge.findLast(([source]) => isMatch(source))?.[1];
  return cohorts.map(({ name: cohortName, assembly, sampleStart }) => {
    const { names, sizes } = computeLevels(values.slice(sampleStart, sampleStart + assembly.samples.length));
    return names.map((value, level) => {
      const qualifiedValue = qualifyByCohort(value, cohortName);
      const className =
        findTarget((source) => source === qualifiedValue) ??
        findTarget((source) => findLevelIndex(source, names) === level) ??
        "";
      return { cohortName, value, qualifiedValue, sampleCount: sizes[level], className, isGuess: false };
    });
  });
}

/** Gives each of one cohort's `rows` that has no class yet the class of its counterpart among `earlierRows`, or its own. */
function matchRows(rows: CohortClass[], earlierRows: CohortClass[], isSameColumn: boolean): void {
  const isFree = ({ className }: CohortClass) => !rows.some((row) => row.className === className);
  const listOpenRows = () => rows.filter(({ className }) => !className);
  const listCodes = (classRows: CohortClass[]) =>
    new Set(classRows.map(({ value }) => toSpellingKey(value)).filter(isCode));
  const [codes, earlierCodes] = [listCodes(rows), listCodes(earlierRows)];
  // The 1 of the codes 0 and 1 is not the 1 of the codes 1 and 2.
  const hasOtherCodes =
    [...codes].some((code) => !earlierCodes.has(code)) && [...earlierCodes].some((code) => !codes.has(code));
  // The user's name for a class replaces its other spellings.
  for (const { className } of rows.filter((row) => row.className))
    for (const earlier of earlierRows)
      if (toSpellingKey(earlier.className) === toSpellingKey(className) && earlier.className === earlier.value)
        earlier.className = className;
  for (const row of listOpenRows()) {
    if (hasOtherCodes && isCode(row.value)) {
      if (earlierCodes.has(toSpellingKey(row.value))) row.className = row.qualifiedValue;
      continue;
    }
    const hasSameSpelling = (name: string) => toSpellingKey(name) === toSpellingKey(row.value);
    const counterpart =
      earlierRows.find(({ value }) => value === row.value) ??
      earlierRows.find((earlier) => isFree(earlier) && [earlier.value, earlier.className].some(hasSameSpelling));
    row.className = counterpart?.className ?? "";
    // A code or a "yes" means what its heading says.
    const dependsOnHeading = isCode(row.value) || SYNONYM_SETS[0].flat().includes(normaliseSpelling(row.value));
    row.isGuess = counterpart !== undefined && (counterpart.isGuess || (dependsOnHeading && !isSameColumn));
  }
  for (const row of listOpenRows()) {
    const counterparts = earlierRows.filter((earlier) => isFree(earlier) && isSynonym(earlier.value, row.value));
    const isUnique =
      new Set(counterparts.map(({ className }) => className)).size === 1 &&
      !rows.some((other) => other !== row && !other.className && isSynonym(other.value, counterparts[0].value));
    if (isUnique) Object.assign(row, { className: counterparts[0].className, isGuess: true });
  }
  for (const row of listOpenRows()) row.className = row.value;
}

/** Returns the fix that puts each of `rows` in its item of `classNames`. */
const createMergeFix = (label: string, rows: CohortClass[], classNames: string[]): SuggestedFix => ({
  label,
  setting: "merge",
  value: classNames[0],
  pairs: rows.map(({ qualifiedValue }, i) => [qualifiedValue, classNames[i]]),
});

const describePairs = (rows: CohortClass[], classNames: string[]) =>
  joinList(rows.map(({ value }, i) => `${quoteText(value)} is ${quoteText(classNames[i])}`));

/** Returns the error for a cohort whose `rows` and `earlierRows` each have classes that the others lack. */
function findMismatch(rows: CohortClass[], earlierRows: CohortClass[], isDeclared: (row: CohortClass) => boolean) {
  const earlierNames = [...new Set(earlierRows.map(({ className }) => className))];
  const sharedCount = earlierNames.filter((name) => rows.some(({ className }) => className === name)).length;
  const openRows = rows.filter((row) => !earlierNames.includes(row.className) && !isDeclared(row));
  const openNames = earlierNames.filter((name) => !rows.some(({ className }) => className === name));
  if (sharedCount >= 2 || Math.min(rows.length, earlierNames.length) < 2) return undefined;
  if (openRows.length === 0 || openNames.length === 0) return undefined;
  const isPairable = openRows.length <= Math.min(openNames.length, 2);
  const pairings = !isPairable
    ? []
    : openRows.length === 1
      ? openNames.map((name) => [name])
      : openNames
          .slice(0, 3)
          .flatMap((first) => openNames.flatMap((second) => (first === second ? [] : [[first, second]])));
  const { cohortName } = rows[0];
  return new InputError(
    `The cohort ${quoteText(cohortName)} has the classes ${formatNameList(rows.map(({ value }) => value))}, and ${quoteText(earlierRows[0].cohortName)} has ${formatNameList(earlierRows.filter((row) => row.cohortName === earlierRows[0].cohortName).map(({ value }) => value))}. Which are the same?`,
    [
      ...pairings.map((names) => createMergeFix(describePairs(openRows, names), openRows, names)),
      createMergeFix(
        "They are different classes",
        openRows,
        openRows.map(({ className }) => className),
      ),
    ],
  );
}

function createQuestion(rows: CohortClass[]): Question | undefined {
  const guessedRows = rows.filter(({ isGuess }) => isGuess);
  if (guessedRows.length === 0) return undefined;
  const pairTexts = guessedRows.map(
    ({ value, cohortName, className }) => `${quoteText(value)} in ${cohortName} is ${quoteText(className)}`,
  );
  const alternatives = [...new Set(guessedRows.map(({ cohortName }) => cohortName))].flatMap((cohortName) => {
    const ownRows = guessedRows.filter((row) => row.cohortName === cohortName);
    const separateNames = ownRows.map(({ qualifiedValue }) => qualifiedValue);
    const swappedNames = ownRows.map(({ className }) => className).reverse();
    return [
      ...(ownRows.length === 2
        ? [createMergeFix(`No: the other way round in ${cohortName}`, ownRows, swappedNames)]
        : []),
      createMergeFix(`No: ${cohortName} has other classes`, ownRows, separateNames),
    ];
  });
  return { text: `Are these the same classes: ${joinList(pairTexts)}?`, guess: "Yes", alternatives };
}

/**
 * Lines up the values of the class column `column` across the cohorts of `assembly`. Equal spellings are one class, and
 * known synonyms are guessed to be. Nothing is paired by elimination.
 * @param choices `merge` overrides this, for a value in all cohorts or for "value (cohort)" in one.
 * @throws An input error if `merge` names a value that no cohort has.
 */
function lineUpClasses(assembly: Assembly, column: Column, { merge = [], classes }: Choices): ClassLineUp {
  const rowLists = listRows(assembly, column, merge);
  const rows = rowLists.flat();
  const declaredRows = new Set(rows.filter(({ className }) => className));
  const values = [...new Set(rows.map(({ value }) => value))];
  for (const [source] of merge)
    if (findLevelIndex(source, values) < 0 && !rows.some(({ qualifiedValue }) => qualifiedValue === source))
      throw new InputError(
        `There is no class ${quoteText(source)} in the column ${quoteText(column.name)}. It has ${formatNameList(values, 30)}.`,
      );
  const sourceNames = assembly.alignments?.find(({ columns }) => columns[0].name === column.name)?.sourceNames;
  rowLists.forEach((cohortRows, i) => {
    const isSameColumn = !sourceNames || String(sourceNames[i]) === String(sourceNames[0]);
    const earlierRows = rowLists.slice(0, i).flat();
    matchRows(cohortRows, earlierRows, isSameColumn);
  });
  const isCompared = ({ className, value }: CohortClass) =>
    !classes || classes.some((name) => findLevelIndex(name, [className, value]) >= 0);
  const comparedLists = rowLists.map((cohortRows) => cohortRows.filter(isCompared));
  const error = comparedLists
    .map((cohortRows, i) => findMismatch(cohortRows, comparedLists.slice(0, i).flat(), (row) => declaredRows.has(row)))
    .find(Boolean);
  const renamedTexts = rows
    .filter(({ value, className }) => value !== className)
    .map(
      ({ value, cohortName, className }) => `${quoteText(value)} in ${cohortName} counts as ${quoteText(className)}`,
    );
  const description = renamedTexts.length > 0 ? `${joinList(renamedTexts)}.` : undefined;
  return { rows, description, question: createQuestion(rows.filter(isCompared)), error };
}

/** Returns `column` with each value replaced by its class in `lineUp`. */
function applyLineUp({ cohorts = [] }: Assembly, column: Column, { rows }: ClassLineUp): Column {
  const values = cohorts.flatMap(({ name, assembly, sampleStart }) => {
    const cohortRows = rows.filter(({ cohortName }) => cohortName === name);
    const { levelIndices } = computeLevels(column.values.slice(sampleStart, sampleStart + assembly.samples.length));
    return levelIndices.map((level) => cohortRows[level]?.className ?? "");
  });
  return { ...column, values };
}

/** Returns the name in `lineUp` of the class that the user calls `name`, which may be any cohort's name for it. */
export const translateClassName = (name: string, lineUp?: ClassLineUp) =>
  lineUp?.rows.some(({ className }) => className === name)
    ? name
    : (lineUp?.rows.find(({ value }) => normaliseSpelling(value) === normaliseSpelling(name))?.className ?? name);

/**
 * Returns the class column `column` in the cohorts' common names, and `choices` as they apply to it. Without cohorts,
 * both are unchanged.
 */
export function lineUpColumn(assembly: Assembly, column: Column, choices: Choices) {
  if (!assembly.cohorts || hasTooManyLevels(column.values, LIMITS.maxClasses)) return { column, classChoices: choices };
  const lineUp = lineUpClasses(assembly, column, choices);
  const classes = choices.classes?.map((name) => translateClassName(name, lineUp));
  return { column: applyLineUp(assembly, column, lineUp), lineUp, classChoices: { classes } };
}

/** Returns the pairs of a value and its class that hold in every cohort, by which a model reads further cohorts. */
export const listCommonMerges = ({ rows }: ClassLineUp): [string, string][] => [
  ...new Map(
    rows
      .filter((row) => row.value !== row.className && !isCode(row.value))
      .filter((row) => rows.every(({ value, className }) => value !== row.value || className === row.className))
      .map(({ value, className }) => [value, className]),
  ),
];

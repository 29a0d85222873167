// Whether a study has an outcome that can be validated.

import { formatCount, formatNameList, formatThousands, joinList, quoteText } from "../../common/text.ts";
import { createInputError, type InputError, type SuggestedFix } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { couldBeClass, isDerivedColumn, listColumns } from "./columns.ts";
import { type FollowUp, findFollowUpError } from "./follow-up.ts";
import { computeLevels } from "./levels.ts";
import type { Study } from "./study.ts";
import { formatTime } from "./times.ts";

const MAX_OFFERED_COLUMNS = 6;

/** Returns a fix for each column other than the current one that has classes among the included samples. */
function listClassColumnFixes({ assembly, includedSampleIndices, classColumn }: Study): SuggestedFix[] {
  return listColumns(assembly)
    .filter(({ name, inputError }) => name !== classColumn && !inputError)
    .map(({ name, values }) => ({ name, values: includedSampleIndices.map((i) => values[i]) }))
    .filter(couldBeClass)
    .slice(0, MAX_OFFERED_COLUMNS)
    .map(({ name, values }) => ({
      label: `Use ${formatNameList(computeLevels(values).names, 3)}`,
      setting: "classColumn",
      value: name,
    }));
}

function findClassFault(study: Study, columnName: string): [cause: string, fixes: SuggestedFix[]] | undefined {
  const {
    labels: { names },
    classSizes,
  } = study;
  const column = quoteText(columnName);
  if (names.length < 2)
    return [
      `the column ${column} gives ${names.length === 0 ? "no class" : `only one class, ${quoteText(names[0])}`}. Two are needed; choose another column or more classes.`,
      listClassColumnFixes(study),
    ];
  if (names.length > LIMITS.maxClasses)
    return [
      `the column ${column} has ${names.length} different values, and the limit is ${LIMITS.maxClasses} classes. Choose another column, or pick some classes.`,
      listClassColumnFixes(study),
    ];
  const largeClasses = names.filter((_, i) => classSizes[i] >= LIMITS.minClassSize);
  if (largeClasses.length === names.length) return undefined;
  const sizeTexts = names.flatMap((name, i) =>
    largeClasses.includes(name) ? [] : [`${quoteText(name)} has ${formatCount(classSizes[i], "sample")}`],
  );
  return [
    `the class ${joinList(sizeTexts)}, and a class needs three. Leave it out, or merge it with another.`,
    largeClasses.length >= 2
      ? [{ label: "Leave out the small classes", setting: "classes", value: largeClasses[0], values: largeClasses }]
      : listClassColumnFixes(study),
  ];
}

function findFollowUpFault(
  { labels, classSizes, samples }: Study,
  { event, horizon, unit }: FollowUp,
): string | undefined {
  const eventCount = classSizes[labels.names.indexOf("event")] ?? 0;
  if (horizon !== undefined) {
    return Math.min(eventCount, samples.length - eventCount) < LIMITS.minClassSize
      ? `by ${formatTime(horizon, unit)} there ${eventCount === 1 ? "is" : "are"} ${formatCount(eventCount, "event")} and ${formatCount(samples.length - eventCount, "sample")} without, and each class needs three. Choose another horizon.`
      : undefined;
  }
  return eventCount < LIMITS.minClassSize || samples.length < 2 * LIMITS.minClassSize
    ? `the column ${quoteText(event)} gives ${formatCount(eventCount, "event")} among ${formatCount(samples.length, "sample")} with a time. A time-to-event analysis needs at least three events and six samples.`
    : undefined;
}

/** Returns why `study` cannot be validated, with the fixes that would allow it; undefined if it can. */
export function findOutcomeError(study: Study): InputError | undefined {
  const { assembly, columns, classColumn, followUp, samples } = study;
  const column = columns.find(({ name }) => name === classColumn);
  if (!column) {
    const fixes = listClassColumnFixes(study);
    const sheetColumnNames = assembly.columns.map(({ name }) => name).filter((name) => !isDerivedColumn(name));
    const advice =
      fixes.length > 0
        ? `Choose the class column among ${formatNameList(
            fixes.map(({ value }) => value),
            MAX_OFFERED_COLUMNS,
          )}, or add a sample sheet.`
        : sheetColumnNames.length > 0
          ? `None of the columns ${formatNameList(sheetColumnNames, MAX_OFFERED_COLUMNS)} has two classes of three samples, or a status with its time. Add such a column to the sample sheet.`
          : "Add a sample sheet with each sample's id and class, with three samples in each of at least two classes.";
    return createInputError(assembly.name, undefined, `the samples have no classes yet. ${advice}`, fixes);
  }
  if (study.lineUp?.error) return study.lineUp.error;
  const followUpError = followUp && findFollowUpError(followUp);
  if (followUpError) return followUpError;
  const [cause, fixes] = followUp ? [findFollowUpFault(study, followUp)] : (findClassFault(study, column.name) ?? []);
  if (cause) return createInputError(column.file, undefined, cause, fixes);
  if (samples.length <= LIMITS.maxSamples) return undefined;
  return createInputError(
    column.file,
    undefined,
    `${formatThousands(samples.length)} samples are more than the limit of ${formatThousands(LIMITS.maxSamples)}. Pick fewer classes, or check that genes and samples are not swapped.`,
  );
}

/** Throws the error that `findOutcomeError` returns, if there is one. */
export function checkOutcome(study: Study): void {
  const error = findOutcomeError(study);
  if (error) throw error;
}

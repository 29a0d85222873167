// The notices that report the side effects of an action.

import { formatCount, formatNameList, joinList, quoteText } from "../../common/text.ts";
import type { Document } from "../../import/document.ts";
import { type Choices, NO_OUTCOME } from "../../import/setup/choices.ts";
import { normaliseSpelling } from "../../import/setup/levels.ts";
import type { Study } from "../../import/setup/study.ts";
import { findClassColumn } from "./resolve-choices.ts";

/** A message that is shown until the next action. */
export interface Notice {
  text: string;
  /** A button that applies `choices` to the study. */
  action?: { label: string; choices: Choices };
}

/** Returns a notice that lists the descriptions `resetChoices`, or none if there are none. */
export const buildResetNotices = (resetChoices: string[]): Notice[] =>
  resetChoices.length > 0 ? [{ text: `These no longer apply, and were reset: ${joinList(resetChoices)}.` }] : [];

/** Returns sentences that name the samples which entered and left the study, and any change in the gene count. */
export function describeSizeChanges(previousStudy: Study, study: Study): string[] {
  const describeDifference = ({ samples }: Study, other: Study, predicate: string) => {
    const otherIds = new Set(other.samples);
    const ids = samples.filter((id) => !otherIds.has(id));
    return ids.length > 0 ? [`${formatCount(ids.length, "sample")} ${predicate}: ${formatNameList(ids)}.`] : [];
  };
  const [previousGeneCount, geneCount] = [previousStudy, study].map(({ assembly }) => assembly.genes.ids.length);
  return [
    ...describeDifference(study, previousStudy, "joined the study"),
    ...describeDifference(previousStudy, study, "left the study"),
    ...(geneCount === previousGeneCount
      ? []
      : [`It had ${formatCount(previousGeneCount, "gene")}, and now has ${formatCount(geneCount, "gene")}.`]),
  ];
}

function describeOutcomeSource({ columns, classColumn = "" }: Study): string {
  return `${quoteText(classColumn)} in ${columns.find(({ name }) => name === classColumn)?.file}`;
}

/** Reports a change of the outcome column, or offers a class column of `newDocuments` that is not in use. */
export function buildOutcomeNotices(previousStudy: Study, study: Study, newDocuments: Document[]): Notice[] {
  if (!previousStudy.classColumn || !study.classColumn) return [];
  const source = describeOutcomeSource(study);
  if (source !== describeOutcomeSource(previousStudy))
    return [{ text: `The ${study.followUp ? "events" : "classes"} now come from ${source}.` }];
  const classColumn = findClassColumn(study, newDocuments);
  const outcomeFile = study.columns.find(({ name }) => name === study.classColumn)?.file;
  if (study.followUp || !classColumn || newDocuments.some(({ name }) => name === outcomeFile)) return [];
  const action = { label: `Use ${quoteText(classColumn)} instead`, choices: { ...NO_OUTCOME, classColumn } };
  return [{ text: `The classes still come from ${source}.`, action }];
}

/** Reports the values of the class column that `previousStudy` lacked, and offers to include those that are left out. */
export function buildNewClassNotices(previousStudy: Study, study: Study, choices: Choices): Notice[] {
  if (!previousStudy.levels || !study.levels) return [];
  const previousLevels = new Set(previousStudy.levels.names.map(normaliseSpelling));
  const comparedClasses = new Set(study.labels.names.map(normaliseSpelling));
  const newLevels = study.levels.names.filter((level) => !previousLevels.has(normaliseSpelling(level)));
  if (newLevels.length === 0) return [];
  const omittedLevels = newLevels.filter((level) => !comparedClasses.has(normaliseSpelling(level)));
  const text = `${newLevels.length > 1 ? "There are new classes" : "There is a new class"}: ${formatNameList(newLevels)}.`;
  if (omittedLevels.length === 0) return [{ text }];
  const classes = [...(choices.classes ?? study.labels.names), ...omittedLevels];
  return [
    {
      text: `${text} The comparison leaves out ${formatNameList(omittedLevels)}.`,
      action: { label: omittedLevels.length > 1 ? "Include them" : "Include it", choices: { classes } },
    },
  ];
}

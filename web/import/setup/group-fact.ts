// How certain it is which samples belong together.

import { describeGrouping } from "../groups/grouping.ts";
import { SPECIMEN_COLUMN } from "../groups/specimen-names.ts";
import { isPatientHeading } from "../names.ts";
import type { Fact } from "./facts.ts";
import type { Study } from "./study.ts";

/** Returns the basis of the groups of `study`, which is the study that `Engine.prepare` returned. */
export function getGroupFact({ grouping }: Study): Fact {
  const { isAutomatic, columns, subjects, groupCount } = grouping;
  const description = describeGrouping(grouping);
  if (!isAutomatic) return { basis: "declared", evidence: description ?? "The samples are independent, as set." };
  if (!description)
    return { basis: "evident", evidence: "No column, part of the names or near-duplicate marks repeated subjects." };
  const evidence = subjects
    ? `${description} Their intraclass correlation is ${Math.max(subjects.correlation, 0).toFixed(2)}.`
    : description;
  if (!subjects && columns.some(isPatientHeading)) return { basis: "declared", evidence };
  if (subjects ? subjects.isEvident : !columns.includes(SPECIMEN_COLUMN)) return { basis: "evident", evidence };
  const question = {
    text: "Do some samples come from the same subject?",
    guess: `Yes: ${groupCount} groups`,
    alternatives: [{ label: "No: the samples are independent", setting: "group" as const, value: "none" }],
  };
  return { basis: "guessed", evidence, question };
}

// Finds the choices for a changed file set under which its files keep their roles, and the study its outcome.

import type { Assembly } from "../../import/assemble/assemble.ts";
import type { Document } from "../../import/document.ts";
import { ignoreInputError, isRefusal } from "../../import/input-error.ts";
import type { Choices } from "../../import/setup/choices.ts";
import { rankClassColumns } from "../../import/setup/classes.ts";
import { couldBeClass } from "../../import/setup/columns.ts";
import type { Study } from "../../import/setup/study.ts";
import { type Assembler, deriveStudy, reconcileChoices } from "./derive.ts";
import { assignRoles, getRoles, type RoleMap } from "./file-roles.ts";

/** Choices that are valid for some documents. */
export interface Resolution {
  /** The choices before the invalid ones were reset. */
  initialChoices: Choices;
  choices: Choices;
  /** Descriptions of the choices that were reset. */
  resetChoices: string[];
  /** Undefined without an expression table. */
  assembly?: Assembly;
}

/** Returns the result of `operation`, or undefined if it throws an input error. */
export function tryOperation<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    return ignoreInputError(error);
  }
}

/**
 * Assembles `documents`, after resetting those of `initialChoices` that have become invalid.
 * @param requestedChoices Choices that are never reset.
 * @throws An input error if the documents cannot be assembled.
 */
export function resolveChoices(
  assembler: Assembler,
  documents: Document[],
  initialChoices: Choices,
  requestedChoices: Choices = {},
): Resolution {
  const validate = (choices: Choices) => assembler.assemble(documents, choices);
  const { choices, resetChoices } = reconcileChoices(initialChoices, requestedChoices, validate);
  return { initialChoices, choices, resetChoices, assembly: validate(choices) };
}

/**
 * Like `resolveChoices`, but each document of `expectedRoles` gets that role. The roles are written to the choices only
 * if automatic detection would give others.
 * @param newTables Documents without an expected role that may be expression tables of further samples.
 * @returns Also `joinError`, the reason why `newTables` cannot join the expression table, if that was tried.
 */
export function resolveRoles(
  assembler: Assembler,
  documents: Document[],
  choices: Choices,
  expectedRoles: RoleMap,
  newTables: Document[] = [],
): Resolution & { joinError?: Error } {
  if (expectedRoles.size === 0) return resolveChoices(assembler, documents, choices);
  const expectsTable = [...expectedRoles.values()].includes("expression table");
  const automatic = tryOperation(() => resolveChoices(assembler, documents, choices));
  const roles = getRoles(automatic?.assembly?.plan);
  const hasExpectedRoles = automatic?.assembly
    ? [...expectedRoles].every(([name, role]) => roles.get(name) === role)
    : !expectsTable;
  const usesNewTables = newTables.length === 0 || newTables.some(({ name }) => roles.get(name) !== "not used");
  if (automatic && hasExpectedRoles && usesNewTables) return automatic;

  const pinnedChoices = assignRoles(choices, expectedRoles);
  let joinError: Error | undefined;
  try {
    const tableRoles: RoleMap = new Map(newTables.map(({ name }) => [name, "expression table"]));
    if (expectsTable && newTables.length > 0)
      return resolveChoices(assembler, documents, assignRoles(pinnedChoices, tableRoles));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    joinError = error;
  }
  return { ...resolveChoices(assembler, documents, pinnedChoices), joinError };
}

/** Returns the most likely class column among those that `study` has from `documents`. */
export const findClassColumn = (study: Study, documents: Document[]) =>
  rankClassColumns(
    study.assembly,
    study.assembly.columns.filter(
      (column) => documents.some(({ name }) => name === column.file) && couldBeClass(column),
    ),
  )[0]?.column.name;

/** Whether `study` has survival data or at least two classes. */
export const hasOutcome = (study?: Study) => Boolean(study?.followUp) || (study?.classSizes.length ?? 0) >= 2;

/**
 * Returns `resolution`, amended if necessary so that the study has the outcome columns of `previousStudy`. If those no
 * longer exist, a class column of `newDocuments` takes precedence over those of the other files.
 */
export function retainOutcome(
  assembler: Assembler,
  documents: Document[],
  resolution: Resolution,
  previousStudy: Study,
  newDocuments: Document[],
): Resolution {
  const study = deriveStudy(documents, resolution.choices);
  const { classColumn, followUp } = previousStudy;
  const isUnchanged = study?.classColumn === classColumn && study?.followUp?.time === followUp?.time;
  if (!study || isUnchanged || !hasOutcome(previousStudy)) return resolution;
  const resolveOutcome = (outcome: Choices) =>
    tryOperation(() => resolveChoices(assembler, documents, { ...resolution.initialChoices, ...outcome }, outcome));
  const retained = resolveOutcome(
    followUp ? { time: followUp.time, event: followUp.event, startDate: followUp.startDate } : { classColumn },
  );
  if (retained) return retained;
  const newColumn = followUp ? undefined : findClassColumn(study, newDocuments);
  return (newColumn && newColumn !== study.classColumn && resolveOutcome({ classColumn: newColumn })) || resolution;
}

// File roles as they are stored in `Choices`. A file keeps its role until the user changes it.

import type { Document } from "../../import/document.ts";
import type { FileRole, Plan } from "../../import/plan.ts";
import { matchesFileName } from "../../import/read/options.ts";
import type { Choices } from "../../import/setup/choices.ts";
import type { FileSet } from "./app-state.ts";

const CHOICE_BY_ROLE = {
  "expression table": "tables",
  "sample sheet": "labels",
  "gene symbols": "annotation",
  "not used": "ignore",
} as const;

/** The roles that the user can assign. */
export const ROLES = Object.keys(CHOICE_BY_ROLE) as FileRole[];

/** Roles by document name. */
export type RoleMap = Map<string, FileRole>;

/** Returns the roles in `plan`. A class file counts as a sample sheet, so that either can replace the other. */
export const getRoles = (plan?: Plan): RoleMap =>
  new Map(plan?.files.map(({ name, role }) => [name, role === "classes, by position" ? "sample sheet" : role]));

/** Returns `choices` with `transform` applied to each role's list of names. An empty list becomes undefined. */
export function mapRoleLists(choices: Choices, transform: (names: string[], role: FileRole) => string[]): Choices {
  const lists = Object.entries(CHOICE_BY_ROLE).map(([role, choiceName]) => {
    const names = transform(choices[choiceName] ?? [], role as FileRole);
    return [choiceName, names.length > 0 ? names : undefined];
  });
  return { ...choices, ...Object.fromEntries(lists) };
}

/** Returns `choices` with each document of `roles` set to its role, or to automatic detection if that is undefined. */
export const assignRoles = (choices: Choices, roles: Map<string, FileRole | undefined>): Choices =>
  mapRoleLists(choices, (names, listRole) => [
    ...names.filter((name) => !roles.has(name)),
    ...[...roles].flatMap(([name, role]) => (role === listRole ? [name] : [])),
  ]);

/** Returns `choices` without the role assignments that name none of `documents`. */
export const pruneRoles = (choices: Choices, documents: Document[]): Choices =>
  mapRoleLists(choices, (names) =>
    names.filter((name) =>
      documents.some((document) => matchesFileName(document.name, name) || document.sources.includes(name)),
    ),
  );

/**
 * Returns the role that each of `documents` has in `previousPlan`. A per-sample document is identified by its
 * source files, since its name changes with their number.
 */
export function findPreviousRoles(documents: Document[], previousDocuments: Document[], previousPlan?: Plan): RoleMap {
  const previousRoles = getRoles(previousPlan);
  return new Map(
    documents.flatMap(({ name, sources, isPerSample }) => {
      const sourceNames = new Set(sources);
      const previousDocument = previousDocuments.find(
        (candidate) =>
          candidate.name === name ||
          (isPerSample && candidate.isPerSample && candidate.sources.some((source) => sourceNames.has(source))),
      );
      const role = previousDocument && previousRoles.get(previousDocument.name);
      return role ? [[name, role] as const] : [];
    }),
  );
}

/** Returns `fileSet` without the files `names`, their reading options and their role assignments. */
export function omitFiles({ files, reading, choices }: FileSet, names: string[]): FileSet {
  const isRetained = (name: string) => !names.some((omittedName) => matchesFileName(name, omittedName));
  const fileOptions = Object.entries(reading.files ?? {}).filter(([name]) => isRetained(name));
  return {
    files: files.filter(({ name }) => !names.includes(name)),
    reading: { ...reading, files: fileOptions.length > 0 ? Object.fromEntries(fileOptions) : undefined },
    choices: mapRoleLists(choices, (roleNames) => roleNames.filter(isRetained)),
  };
}

// Matches documents to the file names in the user's choices.

import type { Document } from "../document.ts";
import type { SuggestedFix } from "../input-error.ts";
import { matchesFileName } from "../read/options.ts";

/** Whether `names` lists `document`, or the workbook, archive or files that it came from. */
export const isDocumentListed = ({ name, sources }: Document, names: string[] = []) =>
  names.some((listedName) => matchesFileName(name, listedName) || sources.includes(listedName));

/** Whether `names` lists `document` itself, by its path or base name. */
export const isDocumentNamed = ({ name }: Document, names: string[] = []) =>
  names.some((listedName) => name === listedName || name.endsWith(`/${listedName}`));

/** Returns the name of the worksheet, or of the file without its directory. */
export const getBaseName = ({ name, worksheets }: Document) =>
  (worksheets && /\[(.*)\]$/.exec(name)?.[1]) || name.replace(/^.*\//, "");

/** Returns the fix that omits `document` from the study. */
export const createIgnoreFix = ({ name }: Pick<Document, "name">): SuggestedFix => ({
  label: `Go on without ${name}`,
  setting: "ignore",
  value: name,
  file: undefined,
});

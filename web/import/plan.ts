// The reading plan: every decision description the files, as plain data. `proposePlan` creates it, and `applyPlan` applies it.

import type { ReadOptions } from "./read/options.ts";
import type { Choices } from "./setup/choices.ts";

export type SettingName = keyof ReadOptions | keyof Choices;

/** The axis of a table that holds its genes. */
export type Orientation = "rows" | "columns";

export interface Evidence {
  evidence: string;
  isUserSet: boolean;
}

/** One of several ways to read a file. The setting of that name changes it. */
export interface Decision extends Evidence {
  setting: SettingName;
  label: string;
  value: string;
  options: readonly string[];
  /** The other options that are as plausible as a guessed `value`, so that the setup asks. */
  plausibleOptions?: string[];
  /** Absent if the setting holds for all files. */
  file?: string;
}

export type FileRole = "expression table" | "sample sheet" | "classes, by position" | "gene symbols" | "not used";

export interface FilePlan extends Evidence {
  name: string;
  format: string;
  role: FileRole;
}

/** A row or column of numbers that is not plainly a gene or a sample. */
export interface LinePlan extends Evidence {
  name: string;
  axisName: "genes" | "samples";
  lineIndex: number;
  role: "expression" | "annotation" | "left out";
  /** The other role is plausible and would change the result, so the user is asked. */
  isDoubtful?: boolean;
}

export type LineGuess = Pick<LinePlan, "role" | "evidence" | "isDoubtful">;

export interface TablePlan {
  file: string;
  genesIn: Orientation;
  /** The annotation that names the genes, if not the table's own ids. */
  geneIds?: string;
  lines: LinePlan[];
}

export interface SheetPlan {
  file: string;
  /** Whether its samples are in columns. */
  isTransposed: boolean;
  /** The index of the column of ids, or −1 for a join by row order. */
  idColumn: number;
  /** Set if an id is made of two columns. */
  secondIdColumn?: number;
  idName: string;
  /** What those ids match: a column of the table or of an earlier sheet, or else the samples' own ids. */
  key?: { file?: string; name: string };
}

export interface Plan {
  files: FilePlan[];
  /** The first gives the genes, and each adds its samples. */
  tables: TablePlan[];
  sheets: SheetPlan[];
  decisions: Decision[];
}

/** Returns a decision with `userValue` if it is defined, and otherwise with the value and evidence of `guess`. */
export function createDecision<Value extends string>(
  description: Pick<Decision, "setting" | "label" | "file"> & { options: readonly Value[] },
  userValue: Value | undefined,
  guess: () => [value: Value, evidence: string],
): Decision & { value: Value } {
  const [value, evidence] = userValue === undefined ? guess() : [userValue, "As set"];
  return { ...description, value, evidence, isUserSet: userValue !== undefined };
}

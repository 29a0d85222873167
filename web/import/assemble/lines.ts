// Plans the rows and columns of numbers that are not plainly genes or samples. The user's choices override the guesses.

import type { Steps } from "../../common/time-slices.ts";
import type { Axis, Field } from "../document.ts";
import type { LineGuess, LinePlan } from "../plan.ts";
import type { Choices } from "../setup/choices.ts";
import { getAxes, type OrientedTable } from "./axes.ts";
import { guessGeneLines } from "./gene-lines.ts";
import { guessSampleLines } from "./sample-lines.ts";

type RolesByName = Map<string, LinePlan["role"]>;

/** Returns the indices of the genes or samples on `axis`, which is the axis `axisName` of `lines`. */
export function listExpressionIndices(axis: Axis, lines: LinePlan[], axisName: LinePlan["axisName"]): number[] {
  const omittedIndices = new Set(
    lines.flatMap((line) => (line.axisName === axisName && line.role !== "expression" ? [line.lineIndex] : [])),
  );
  const indices: number[] = [];
  for (let i = 0; i < axis.ids.length; i++) if (!omittedIndices.has(i)) indices.push(i);
  return indices;
}

function overrideGuesses(
  { ids }: Axis,
  axisName: LinePlan["axisName"],
  guesses: Map<number, LineGuess>,
  userRoles: RolesByName,
): LinePlan[] {
  const lineIndices = userRoles.size > 0 ? [...ids.keys()] : [...guesses.keys()].sort((a, b) => a - b);
  return lineIndices.flatMap((lineIndex): LinePlan[] => {
    const [name, guess] = [ids[lineIndex], guesses.get(lineIndex)];
    const role = userRoles.get(name);
    if (role && (guess || role !== "expression"))
      return [{ name, axisName, lineIndex, role, evidence: "As set", isUserSet: true }];
    return guess ? [{ name, axisName, lineIndex, ...guess, isUserSet: false }] : [];
  });
}

/**
 * Plans the lines of one table: those on its sample axis, and then those on its gene axis.
 * @param isListed Whether a sheet lists the line at an index of the sample axis.
 * @param sheetFields The sheets' columns, with one value for each line of the sample axis.
 */
export function* proposeLines(
  { document: { table }, genesIn }: OrientedTable,
  isListed: (lineIndex: number) => boolean,
  sheetFields: Field[],
  choices: Choices,
): Steps<LinePlan[]> {
  const { genes, samples } = getAxes(table, genesIn);
  const { keep = [], setAside = [], drop = [], classColumn, group, strata, time, event, covariates = [] } = choices;
  const createRoles = (annotationNames: string[], omittedNames: string[]): RolesByName =>
    new Map([
      ...annotationNames.map((name) => [name, "annotation"] as const),
      ...omittedNames.map((name) => [name, "left out"] as const),
      ...keep.map((name) => [name, "expression"] as const),
    ]);
  const sampleGuesses = guessSampleLines(table, samples, isListed);
  const sampleLines = overrideGuesses(samples, "samples", sampleGuesses, createRoles(setAside, []));
  yield;

  const sampleIndices = listExpressionIndices(samples, sampleLines, "samples");
  const fields = [...sheetFields, ...samples.fields].map(({ name, values }) => ({
    name,
    values: values.length === sampleIndices.length ? values : sampleIndices.map((index) => values[index]),
  }));
  // A line that the user names as a sample column is one, unless a sheet has a column of that name.
  const requestedNames = [classColumn, group, strata, strata, time, event, ...covariates]
    .flatMap((name) => name || [])
    .filter((name) => !fields.some((field) => field.name === name));
  const geneGuesses = yield* guessGeneLines(table, genes, { sampleIndices, fields });
  return [
    ...sampleLines,
    ...overrideGuesses(genes, "genes", geneGuesses, createRoles([...setAside, ...requestedNames], drop)),
  ];
}

// Finds the objects of a file that could be an expression table or a sample sheet.

import { LIMITS } from "../limits.ts";
import { type Container, parseContainer } from "./containers.ts";
import { type Frame, parseFrame } from "./frames.ts";
import { convertFrameToMatrix, type Matrix, parseMatrix } from "./matrices.ts";
import { getClasses, getSlot, listMembers, type NamedValue, type RValue } from "./values.ts";
import { formatNames } from "./vectors.ts";

export interface Assay {
  name: string;
  /** Absent if the values are not in the file, or not numeric. */
  matrix?: Matrix;
}

export interface RObject {
  /** As R would address it, such as "cohorts$train"; "" for the only object of an .rds file. */
  name: string;
  className: string;
  /** The default first. A bare matrix or data frame has one, without a name. */
  assays: Assay[];
  container?: Container;
  frame?: Frame;
  /** The other members of the workspace or list that holds it, and the data frames of the enclosing ones. */
  listSiblings(): NamedValue[];
}

/** Lists within lists are searched to this depth. */
const MAX_LIST_DEPTH = 3;
const MAX_OUTER_FRAME_COUNT = 200;
/** Plain lists, and Bioconductor's. A list of another class is a model or a plot, whose matrices are not data. */
const LIST_CLASS = /^(list|SimpleList|List|ExperimentList)$/;

function parseAssay(value: RValue): Matrix | undefined {
  // A DelayedMatrix without pending operations wraps an ordinary one. Old versions kept them beside the seed.
  const seed = getSlot(value, "delayed_ops") ? undefined : getSlot(value, "seed");
  const matrix = parseMatrix(seed ?? value);
  const frame = matrix ? undefined : parseFrame(value);
  return matrix ?? (frame && convertFrameToMatrix(frame));
}

function parseObject(value: RValue): Omit<RObject, "name" | "listSiblings"> | undefined {
  const className = getClasses(value)[0] ?? "matrix";
  const container = parseContainer(value);
  if (container) {
    const assays = container.assays.map(([name, assay], index) => ({
      name: name || String(index + 1),
      matrix: parseAssay(assay),
    }));
    return { className, assays, container };
  }
  const frame = parseFrame(value);
  const matrix = frame ? convertFrameToMatrix(frame) : parseMatrix(value);
  return frame || matrix
    ? { className: className === "tbl_df" ? "tibble" : className, assays: [{ name: "", matrix }], frame }
    : undefined;
}

/** @param outerFrames The data frames of the enclosing lists and workspace. */
function findInMembers(members: NamedValue[], path: string, depth: number, outerFrames: NamedValue[] = []): RObject[] {
  const frames = [...members.filter(([, value]) => getClasses(value).includes("data.frame")), ...outerFrames].slice(
    0,
    MAX_OUTER_FRAME_COUNT,
  );
  const usedNames = new Set<string>();
  return members.flatMap(([memberName, value], index) => {
    const isAddressable = memberName !== "" && !usedNames.has(memberName);
    usedNames.add(memberName);
    const name = isAddressable ? [path, memberName].filter(Boolean).join("$") : `${path}[[${index + 1}]]`;
    const object = parseObject(value);
    if (object)
      return [
        { ...object, name, listSiblings: () => [...members.filter(([, other]) => other !== value), ...outerFrames] },
      ];
    return depth < MAX_LIST_DEPTH && isPlainList(value)
      ? findInMembers(listMembers(value), name, depth + 1, frames)
      : [];
  });
}

function isPlainList(value: RValue): boolean {
  const classes = getClasses(value);
  const list = value.kind === "s4" ? getSlot(value, "listData") : value;
  return list?.kind === "list" && LIST_CLASS.test(classes[0] ?? "list");
}

/**
 * Every matrix, data frame and container in a file, in the file's order. Environments are not searched.
 * @param root The top-level value, which is a pairlist of objects if `isWorkspace`.
 */
export function findObjects(root: RValue, isWorkspace: boolean): RObject[] {
  const object = isWorkspace ? undefined : parseObject(root);
  if (object) return [{ ...object, name: "", listSiblings: () => [] }];
  return isWorkspace || isPlainList(root) ? findInMembers(listMembers(root), "", 0) : [];
}

/** The values in an object's largest assay. */
export const countCells = ({ assays }: RObject) =>
  assays.reduce((maxCount, { matrix }) => Math.max(maxCount, matrix ? matrix.rowCount * matrix.columnCount : 0), 0);

/** Whether `object` has the same names on both axes, as a matrix of correlations or distances has. */
export function isPairwiseMatrix({ assays: [assay] }: RObject): boolean {
  const matrix = assay?.matrix;
  if (!matrix || matrix.rowCount !== matrix.columnCount || matrix.rowCount > LIMITS.maxRows) return false;
  const rowNames = formatNames(matrix.rowNames, matrix.rowCount);
  const columnNames = formatNames(matrix.columnNames, matrix.columnCount);
  return rowNames?.every((name, index) => name === columnNames?.[index]) ?? false;
}

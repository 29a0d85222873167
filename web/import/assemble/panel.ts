// The probe classes of an nCounter panel: genes, housekeeping genes and controls.

import type { Axis } from "../document.ts";
import { normaliseName } from "../names.ts";

const findProbes = ({ fields }: Axis, codeClass: RegExp) =>
  fields
    .find(({ name }) => /^(code ?class|class name)$/.test(normaliseName(name)))
    ?.values.flatMap((value, index) => (codeClass.test(value) ? [index] : [])) ?? [];

/** Returns the indices of the control probes on the gene axis `genes`. */
export const findControlProbes = (genes: Axis) =>
  findProbes(genes, /^(positive|negative|spike ?in|ligation|binding|purification)/i);

/** Returns the ids of the housekeeping genes on the gene axis `genes`. */
export const listHousekeepingIds = (genes: Axis) =>
  findProbes(genes, /^(housekeeping|invariant)/i).map((index) => genes.ids[index]);

import type { PlannedScheme } from "../schemes.ts";

/** The kinds of work whose time is estimated in advance. */
export type WorkKind =
  "validation" | "permutations" | "geneTest" | "contrasts" | "panels" | "nested" | "addedValue" | "curve";

/** The key by which a task finds its entry in the plan. An analysis has one set of panels, and one test of added value. */
export const formatWorkKey = (
  kind: WorkKind,
  { methodKey, scheme }: { methodKey?: string; scheme?: PlannedScheme } = {},
) => String([kind, ["validation", "permutations", "curve"].includes(kind) && methodKey, scheme?.scheme.kind]);

import * as v from "valibot";

/** Version 1 did not record how many digits its cuts need, and this many are on the safe side. */
const DIGITS = 6;

/** Migrates a model file of version 1 to version 2. */
export function migrateModel1(contents: unknown) {
  const file = v.parse(v.looseObject({ permutationP: v.optional(v.number()) }), contents);
  return { ...file, digits: DIGITS, merged: [], fingerprints: [], isUnproven: (file.permutationP ?? 0) > 0.05 };
}

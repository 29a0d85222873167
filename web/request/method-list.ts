// Changes of the settings that add or remove a method, and leave the omission of slow parts otherwise as it is.

import type { Results } from "../engine/results.ts";
import { listDefaultMethods, type Settings } from "../engine/settings.ts";
import { OutcomeKind } from "../engine/types.ts";

/** The changes of `settings` that run the omitted part `id`. */
export const includePart = ({ includeSlow = [] }: Settings, id: string) => ({ includeSlow: [...includeSlow, id] });

/** A list of methods that is not the default runs whole, unless `omitSlow` is set. */
const retainOmissions = ({ omitSlow }: Settings, { omittedParts }: Results) => omitSlow ?? (omittedParts && true);

/** The changes of `settings` that remove the method `key`. What `results` omit stays omitted. */
export const removeMethod = (settings: Settings, results: Results, key: string): Partial<Settings> => ({
  methods: settings.methods.filter((otherKey) => otherKey !== key),
  omitSlow: retainOmissions(settings, results),
});

/** The changes of `settings` that run the method `key`, however slow it is. What else `results` omit stays omitted. */
export function addMethod(settings: Settings, results: Results, key: string): Partial<Settings> {
  const omitSlow = retainOmissions(settings, results);
  const isDefaultMethod = OutcomeKind.flatMap(listDefaultMethods).includes(key);
  return {
    methods: [...new Set([...settings.methods, key])],
    omitSlow,
    ...(omitSlow && isDefaultMethod && includePart(settings, key)),
  };
}

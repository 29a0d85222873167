// The guesses that the user has confirmed. They change no result, so they are no undo step.

import { signal } from "@preact/signals";
import type { Question } from "../../../import/setup/facts.ts";

/** Keyed by the first file of a study. */
const keysBySource = new WeakMap<Blob, ReadonlySet<string>>();
const revision = signal(0);

/** Returns what identifies a question together with its guess. */
export const getGuessKey = ({ text, guess }: Question) => `${text}\t${guess}`;

/** Returns the keys of the confirmed guesses in the study whose first file is `source`. A component that calls it subscribes. */
export const getAcceptedKeys = (source: Blob) => (revision.value > 0 ? keysBySource.get(source) : undefined);

/** Confirms the guesses of `questions` in the study whose first file is `source`. */
export function acceptGuesses(source: Blob, questions: Question[]): void {
  keysBySource.set(source, new Set([...(keysBySource.get(source) ?? []), ...questions.map(getGuessKey)]));
  revision.value++;
}

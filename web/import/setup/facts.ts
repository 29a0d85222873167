// The five facts that decide an analysis, and how certain each is.

import type { SuggestedFix } from "../input-error.ts";

/** Which numbers are genes, their scale, the outcome and its coding, which samples count, and which belong together. */
export const FACT_NAMES = ["genes", "scale", "outcome", "samples", "groups"] as const;
/** Strata are a fact only of a study that has cohorts or batches. */
export type FactName = (typeof FACT_NAMES)[number] | "strata";

/**
 * `declared`: by the file format or the user. `evident`: from structure and values. `guessed`: from a name, or as the
 * first of several candidates.
 */
export type Basis = "declared" | "evident" | "guessed";

/** A value for a reading option, a choice, or the setting `transform`. */
export type AlternativeSetting = Omit<SuggestedFix, "setting"> & { setting: SuggestedFix["setting"] | "transform" };

/** A guess whose alternatives would change the result. A guess that could reverse or invent one throws `InputError`. */
export interface Question {
  /** Such as "Is “RIN” a gene?". */
  text: string;
  /** The label of the guess, which is preselected. */
  guess: string;
  alternatives: AlternativeSetting[];
}

export interface Fact {
  basis: Basis;
  /** One sentence that says how the fact is known. */
  evidence: string;
  /** The page asks it before the first result, and the command line prints its flags. */
  question?: Question;
  /** Asked beside `question`, as when several cohorts each leave something open. */
  furtherQuestions?: Question[];
}

/** The fact of anything that the user has chosen. */
export const USER_FACT: Fact = { basis: "declared", evidence: "As set." };

/** Returns all questions of `fact`. */
export const listQuestions = ({ question, furtherQuestions = [] }: Fact): Question[] =>
  question ? [question, ...furtherQuestions] : [];

// What the user has declared about the study.

import type { DateOrder } from "./dates.ts";

/** The user's overrides of what is worked out from the files. */
export interface Choices {
  /** Files by role: the expression tables, sample sheets, gene annotations, and those to pass over. */
  tables?: string[];
  labels?: string[];
  annotation?: string[];
  ignore?: string[];
  genesIn?: "rows" | "columns";
  /** The annotation whose values name the genes. */
  geneIds?: string;
  /** The sheet's column that names the samples. */
  sampleIds?: string;
  /** Rows or columns of numbers to keep although they look like annotations, and the other way round. */
  keep?: string[];
  setAside?: string[];
  /** Genes to leave out. */
  drop?: string[];
  classColumn?: string;
  /** The columns of survival, and the statuses that mean the event. */
  time?: string;
  event?: string;
  eventValues?: string[];
  /** Where `time` holds dates: the column of the dates on which follow-up starts. */
  startDate?: string;
  /** Whether a date such as 03/04/2020 has the day or the month first. */
  dateOrder?: DateOrder;
  /** Makes classes of survival: whether the event came by this time. */
  horizon?: number;
  /** The clinical columns that a gene is to add to. */
  covariates?: string[];
  /** Pairs of a value in the class column and the class that it joins. */
  merge?: [string, string][];
  classes?: string[];
  positive?: string;
  exclude?: string[];
  /** Pairs of a value and its column. A sample counts if it has one of the listed values in every listed column. */
  where?: [string, string][];
  /** The column whose samples stay in one fold; empty for none. */
  group?: string;
  /** The column of cohorts or batches; empty for none. */
  strata?: string;
  /** Pairs of an option, such as "class:diagnosis", and the cohort to which alone it applies. */
  cohortOptions?: [string, string][];
  /** For new samples: pairs of a gene of their table and the model's gene that it stands for. */
  match?: [string, string][];
}

/** Clears all that says what the outcome is. */
export const NO_OUTCOME: Choices = {
  classColumn: undefined,
  classes: undefined,
  merge: undefined,
  time: undefined,
  event: undefined,
  eventValues: undefined,
  startDate: undefined,
  horizon: undefined,
};

/** The order in which the worker pool starts an analysis's tasks; lower runs first. What the verdict reads precedes the rest. */
export const PRIORITY = {
  /** The main validation of the primary method. */
  primary: 0,
  oneGene: 1,
  /** The permutation tests of the verdict. */
  verdict: 2,
  /** Jobs that are long enough to delay the end if they start late, such as the pair search. */
  long: 3,
  comparator: 4,
  /** Validations that the verdict does not read. */
  secondary: 5,
  /** Plots and stability. */
  detail: 6,
  /** Permutations and bootstraps of the slower methods. */
  requested: 7,
};

/** Limits on the size of the input. */
export const LIMITS = {
  /** The maximum total cell count of all files of one study. */
  maxCells: 170_000_000,
  maxRows: 2_000_000,
  /** The maximum count of text cells, and their maximum total size in bytes. */
  maxTextCells: 20_000_000,
  maxTextBytes: 400 * 2 ** 20,
  /** The maximum decompressed size of one file. */
  maxFileBytes: 4 * 2 ** 30,
  /** The maximum ratio of decompressed to compressed size. It applies above `expansionCheckMinBytes` bytes. */
  maxExpansionRatio: 600,
  expansionCheckMinBytes: 32 * 2 ** 20,
  maxFiles: 5000,
  maxSamples: 5000,
  maxClasses: 30,
  /** The minimum sample count of a class. */
  minClassSize: 3,
  /** The maximum count of values in one R data file, excluding vector elements, and their maximum nesting depth. */
  maxRValues: 5_000_000,
  maxRDepth: 50_000,
} as const;

/** No logarithm or difference of cycle thresholds is larger. */
export const MAX_LOG_VALUE = 40;

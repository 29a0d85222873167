import type { SettingName } from "./plan.ts";

/** A setting value that may resolve an `InputError`. It applies to `file` or, if that is undefined, to all files. */
export interface SuggestedFix {
  label: string;
  setting: SettingName;
  value: string;
  /** For a list setting: the whole list, instead of appending `value`. For `where`: the values of column `value`. */
  values?: string[];
  /** For `merge`: the pairs to append, where they join several classes. */
  pairs?: [string, string][];
  file?: string;
}

/** An `InputError` as plain data, which can be cloned between workers. */
export interface ErrorData {
  message: string;
  fixes?: SuggestedFix[];
}

/** An error caused by invalid input or settings. `message` is shown to the user, in the browser or the terminal. */
export class InputError extends Error {
  override name = "InputError";

  constructor(
    message: string,
    readonly fixes: SuggestedFix[] = [],
  ) {
    super(message);
  }
}

/**
 * Returns whether `error` is an input error or an out-of-memory error. It tests `name`, because transfer between
 * workers does not preserve an error's class.
 */
export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && (error.name === "InputError" || isOutOfMemory(error));
}

/** Returns whether an error reports that memory is exhausted. */
export const isOutOfMemory = ({ name }: Error) => name === "OutOfMemory";

/**
 * Returns an error with the message "`file`, line `line`: `cause`".
 * @param line One-based; undefined if the error concerns the whole file.
 * @param fixes Each applies to `file`, unless it has a `file` property of its own.
 */
export function createInputError(
  file: string,
  line: number | undefined,
  cause: string,
  fixes: SuggestedFix[] = [],
): InputError {
  return new InputError(
    `${file}${line === undefined ? "" : `, line ${line}`}: ${cause}`,
    fixes.map((fix) => ({ file, ...fix })),
  );
}

/** Returns the user-facing message for any thrown value. */
export const getErrorMessage = (error: unknown) =>
  isRefusal(error) ? error.message : `It failed unexpectedly (${error}).`;

/** Serialises any thrown value as its user-facing message and suggested fixes. */
export const toErrorData = (error: unknown): ErrorData => ({
  message: getErrorMessage(error),
  fixes: error instanceof InputError ? error.fixes : [],
});

/** The inverse of `toErrorData`. */
export const toInputError = ({ message, fixes }: ErrorData) => new InputError(message, fixes);

/** Returns the error for a corrupt or truncated gzip stream. `detail` is the decompressor's message. */
export const createGzipError = (detail: string) =>
  new InputError(`the compressed file is damaged or incomplete (${detail}). Download it again`);

/** Resolves to undefined if `promise` rejects with an error that satisfies `isRefusal`. For optional results. */
export const catchInputError = <T>(promise: Promise<T>) =>
  promise.catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));

/** A rejection handler for optional work: rethrows `error` unless it satisfies `isRefusal`. */
export function ignoreInputError(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

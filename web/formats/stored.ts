// What the files that users keep have in common: a named, versioned format, and a clear refusal.
import * as v from "valibot";
import { version } from "../../package.json";
import { InputError, isRefusal } from "../import/input-error.ts";

export interface StoredFormat {
  format: string;
  noun: string;
  /** The first turns version 1 into version 2, and so on. */
  migrations: ((contents: unknown) => object)[];
}

/** Returns the format version that this release writes. */
export const getFormatVersion = ({ migrations }: StoredFormat) => migrations.length + 1;

export interface NamedBlob {
  name: string;
  source: Blob;
}

export const ANALYSIS_EXTENSION = ".monogene";

/** Creates the input error for the damaged file `name`; `detail` says what is wrong with it. */
export const createDamageError = ({ noun }: StoredFormat, name: string, detail: string) =>
  new InputError(`${name} is damaged, or is not a Monogene ${noun}: ${detail.replace(/\.$/, "")}.`);

/** Whatever goes wrong in `check` is the file's fault. */
export function runIntegrityCheck<T>(format: StoredFormat, name: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw createDamageError(format, name, isRefusal(error) ? error.message : "its contents cannot be read");
  }
}

/**
 * Parses the JSON `text` of the file `name`, migrates it to the current version and validates it against `schema`.
 * @throws An input error if the file is damaged or of a newer version.
 */
export function parseContents<Schema extends v.GenericSchema>(
  format: StoredFormat,
  name: string,
  text: string,
  schema: Schema,
): v.InferOutput<Schema> {
  const header = v.looseObject({
    format: v.literal(format.format),
    formatVersion: v.pipe(v.number(), v.integer(), v.minValue(1)),
  });
  const contents = runIntegrityCheck(format, name, () => v.parse(header, JSON.parse(text.trim())));
  if (contents.formatVersion > getFormatVersion(format)) {
    throw new InputError(
      `${name} was made by a newer Monogene (format ${contents.formatVersion}; this one reads up to ${getFormatVersion(format)}). Open it with the newer version.`,
    );
  }
  const current = runIntegrityCheck(format, name, () =>
    format.migrations.slice(contents.formatVersion - 1).reduce((older: unknown, migrate) => migrate(older), contents),
  );
  const result = v.safeParse(schema, current, { abortEarly: true });
  if (!result.success)
    throw createDamageError(format, name, `${v.getDotPath(result.issues[0]) ?? "a field"} is missing or wrong`);
  return result.output;
}

/** Set for results that another version worked out. */
export const describeOlderVersion = ({ generator }: { generator: string }) =>
  generator === `Monogene ${version}` ? undefined : `These results were computed by ${generator}; this is ${version}.`;

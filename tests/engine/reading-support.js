// Reads files as far as the assembled matrix.
import { expect } from "vitest";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { getRawValues } from "../../web/import/setup/value-sample.ts";
import { applyFix } from "../../web/request/from-flags.ts";
import { toInputFiles } from "../synthetic-data.js";

export const formatRows = (rows, separator = "\t") => rows.map((row) => `${row.join(separator)}\n`).join("");

/** Returns the assembly of `files` (contents by name), with its values by gene id and its annotations by name. */
export async function readStudy(engine, files, reading = {}) {
  const assembly = assemble(await engine.read(toInputFiles(files), reading));
  return {
    ...assembly,
    table: assembly.sourceTables[0].table,
    symbols: assembly.genes.symbols,
    values: Object.fromEntries(assembly.genes.ids.map((id, gene) => [id, Array.from(getRawValues(assembly, gene))])),
    columns: Object.fromEntries(assembly.columns.map(({ name, values }) => [name, values])),
  };
}

/** Expects an input error that matches `message`, and returns `readStudy` under its fix number `fixIndex`. */
export async function readFixed(engine, files, message, fixIndex = 0) {
  const error = await readStudy(engine, files).catch((thrownError) => thrownError);
  expect(error.message).toMatch(message);
  return readStudy(engine, files, applyFix({ reading: {}, choices: {} }, error.fixes[fixIndex]).reading);
}

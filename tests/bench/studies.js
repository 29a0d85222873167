// Loads a benchmark study for both Monogene and the peer programs.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";

export const CLI = join(import.meta.dirname, "../../dist/node/cli.js");

/**
 * Reads expression.tsv.gz and labels.tsv from the directory `source`. For the peers, it writes the transformed values
 * to matrix.bin in `directory`, as genes × samples doubles in row-major order.
 */
export function loadStudy(source, directory) {
  const text = gunzipSync(readFileSync(join(source, "expression.tsv.gz"))).toString();
  const [[, ...samples], ...rows] = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  const [header, ...sheet] = readFileSync(join(source, "labels.tsv"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  const readLevelIndices = (name) => {
    const values = samples.map((id) => sheet.find((row) => row[0] === id)[Math.max(header.indexOf(name), 0)]);
    return values.map((value) => [...new Set(values)].sort().indexOf(value));
  };
  const readNumbers = (pattern) => {
    const columnIndex = header.findIndex((name) => pattern.test(name));
    return columnIndex < 0 ? undefined : samples.map((id) => Number(sheet.find((row) => row[0] === id)[columnIndex]));
  };
  const rawValues = Float64Array.from(
    rows.flatMap((row) => row.slice(1).map((cell) => (cell === "" ? Number.NaN : Number(cell)))),
  );
  const transform = rawValues.some((value) => value > 100) ? "log2" : "none";
  const matrix = join(directory, "matrix.bin");
  writeFileSync(matrix, transform === "log2" ? rawValues.map((value) => Math.log2(Math.max(value, 1))) : rawValues);
  return {
    name: basename(source),
    directory,
    text,
    matrix,
    geneCount: rows.length,
    sampleCount: samples.length,
    hasMissingValues: rawValues.some(Number.isNaN),
    classLabels: readLevelIndices("class"),
    time: readNumbers(/^os_(days|years)$/),
    event: readNumbers(/^os_event$/),
    stage: readNumbers(/^stage$/),
    groupIndices: readLevelIndices("patient"),
    files: [join(source, "expression.tsv.gz"), join(source, "labels.tsv")],
    transform,
  };
}

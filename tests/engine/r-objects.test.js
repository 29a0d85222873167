// R's .rds and .RData files. tests/reference/r-objects.R writes the fixtures.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { assemble } from "../../web/import/assemble/assemble.ts";
import { getCell } from "../../web/import/document.ts";
import { studyOf } from "../../web/import/setup/study.ts";
import { toInputFiles } from "../synthetic-data.js";
import { FIXTURES, spawnCli, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const DIRECTORY = join(FIXTURES, "r");

const createRange = (length, getItem) => Array.from({ length }, (_, index) => getItem(index + 1));
const COUNTS = createRange(12, (gene) => createRange(8, (sample) => ((gene * 37 + sample * gene * 11) % 50) * 3));
const LOGS = COUNTS.map((row) => row.map((count) => count / 16));
const GENES = createRange(12, (gene) => `G${gene}`);
const SYMBOLS = createRange(12, (gene) => `SYM${gene}`);
const SAMPLES = createRange(8, (sample) => `S${sample}`);
const CLASSES = createRange(8, (sample) => (sample <= 4 ? "control" : "case"));

const readFixture = (name) => readFileSync(join(DIRECTORY, name));

/** Reads `files`, which are names of fixtures or an object of contents by name, as far as the study. */
async function readStudy(files, reading = {}) {
  const contentsByName = Array.isArray(files)
    ? Object.fromEntries(files.map((name) => [name, readFixture(name)]))
    : files;
  const assembly = assemble(await engine.read(toInputFiles(contentsByName), reading));
  const [{ table, genesIn, geneIndices, sampleIndices }] = assembly.sourceTables;
  const getValue = (gene, sample) => (genesIn === "rows" ? getCell(table, gene, sample) : getCell(table, sample, gene));
  const { labels, classColumn } = studyOf(assembly);
  return {
    values: Array.from(geneIndices, (gene) => sampleIndices.map((sample) => getValue(gene, sample))),
    genes: assembly.genes.ids,
    symbols: assembly.genes.symbols,
    samples: assembly.samples,
    classes: labels.classLabels.map((label) => labels.names[label]),
    classColumn,
    columns: Object.fromEntries(assembly.columns.map(({ name, values }) => [name, values])),
    decisions: Object.fromEntries(assembly.plan.decisions.map((decision) => [decision.setting, decision])),
    notes: assembly.notes.map(({ text }) => text).join("\n"),
  };
}

const STUDY = { values: COUNTS, genes: GENES, samples: SAMPLES, classes: CLASSES };

describe("objects", () => {
  test.each(["matrix", "matrix-version-2", "matrix-little-endian", "matrix-bzip2", "matrix-xz"])(
    "%s joins a data frame of samples",
    async (name) => expect(await readStudy([`${name}.rds`, "samples.rds"])).toMatchObject(STUDY),
  );

  test.each(["factor.rds", "named-factor.rds"])("%s labels a matrix", async (name) => {
    expect(await readStudy(["matrix.rds", name])).toMatchObject(STUDY);
  });

  test.each(["sparse", "triplets", "by_row", "dense"])("the Matrix object %s", async (object) => {
    expect(await readStudy(["sparse.RData", "samples.rds"], { object })).toMatchObject(STUDY);
  });

  test.each([
    ["expression-set.rda", "diagnosis"],
    ["dge-list.rds", "group"],
    ["dge-list-ungrouped.rds", "diagnosis"],
    ["e-list.rds", "diagnosis"],
    ["experiment.rds", "diagnosis"],
    ["old-experiment.rds", "diagnosis"],
    ["ranged-experiment.rds", "arm"],
  ])("%s declares its samples, classes and symbols", async (name, classColumn) => {
    expect(await readStudy([name])).toMatchObject({ ...STUDY, symbols: SYMBOLS, classColumn });
  });

  test("a data frame may hold samples with their classes, or genes with their symbols", async () => {
    expect(await readStudy(["samples-in-rows.rds"])).toMatchObject(STUDY);
    expect(await readStudy(["genes-in-rows.rds", "samples.rds"])).toMatchObject({ ...STUDY, symbols: SYMBOLS });
    const genes = createRange(12, (gene) => String(1000 + gene));
    expect(await readStudy(["numeric-ids.rds", "samples.rds"])).toMatchObject({ ...STUDY, genes });
  });

  test("a vector beside a matrix is joined by position, with a note", async () => {
    const study = await readStudy(["list.rds"]);
    expect(study).toMatchObject(STUDY);
    expect(study.notes).toMatch(/by position from “y”,/);
  });

  test("columns of every type become text, and infinite values are missing", async () => {
    const { columns, values } = await readStudy(["annotated.rds"]);
    const leadingValues = Object.entries(columns).map(([name, texts]) => [name, texts.slice(0, 3)]);
    expect(Object.fromEntries(leadingValues)).toEqual({
      latin1: ["Zürich", "Zürich", "Zürich"],
      utf8: ["東京", "", "東京"],
      date: ["2020-02-28", "2020-02-29", "2020-03-01"],
      time: Array(3).fill("2020-01-31 12:30:00"),
      flag: ["TRUE", "FALSE", ""],
      sequence: ["11", "12", "13"],
      deferred: ["1", "2", "3"],
      sorted: ["0.3", "0.3", "1"],
      level: ["x", "", "x"],
      "survival.time": ["1", "2", "3"],
      "survival.status": ["0", "1", "0"],
    });
    expect(values.slice(0, 4).map(([value]) => value)).toEqual([Number.NaN, Number.NaN, Number.NaN, COUNTS[3][0]]);
  });

  test("unmarked strings are in the writer's encoding, or in the requested one", async () => {
    const text = gunzipSync(readFixture("matrix.rds")).toString("latin1").replace("S1", "\xc61");
    const readFirstSample = async (contents, reading) =>
      (await readStudy({ "m.rds": Buffer.from(contents, "latin1") }, reading)).samples[0];
    expect(await readFirstSample(text.replace("\x05UTF-8", "\x06CP1251"))).toBe("Ж1");
    expect(await readFirstSample(text, { encoding: "windows-1252" })).toBe("Æ1");
    await expect(readFirstSample(text)).rejects.toThrow(/Which encoding/);
  });
});

describe("choices", () => {
  test("a workspace offers its tables, joins its sample sheet by id, and skips everything else", async () => {
    const study = await readStudy(["workspace.RData"]);
    expect(study).toMatchObject(STUDY);
    expect(study.decisions.object.options).toEqual(["raw_counts", "cohorts$logs", "small", "sheet"]);
    expect(study.notes).toMatch(/“raw_counts” was taken for the values, and not “cohorts\$logs”/);
    expect(study.decisions.object.plausibleOptions).toEqual(["cohorts$logs"]);
    expect((await readStudy(["workspace.RData"], { object: "cohorts$logs" })).values).toEqual(LOGS.slice(0, 10));
  });

  test("a larger matrix of distances is neither taken nor asked about", async () => {
    const study = await readStudy(["distances.RData", "samples.rds"]);
    expect(study).toMatchObject(STUDY);
    expect(study.decisions.object.plausibleOptions).toEqual([]);
  });

  test.each([
    ["experiment.rds", ["counts", "logs"]],
    ["expression-set.rda", ["exprs", "errors"]],
  ])("%s offers its assays", async (name, options) => {
    const study = await readStudy([name], { assay: options[1] });
    expect(study).toMatchObject({ values: LOGS, decisions: { assay: { options, value: options[1] } } });
  });

  test("an unknown name is an error whose fixes are the known ones", async () => {
    const error = await readStudy(["experiment.rds"], { assay: "tpm" }).catch((thrown) => thrown);
    expect(error.message).toMatch(/no assay “tpm”, only “counts” and “logs”/);
    expect(error.fixes.map(({ value }) => value)).toEqual(["counts", "logs"]);
    expect((await readStudy(["dge-list.rds"], { assay: "tpm" })).notes).toMatch(/no assay “tpm”/);
  });

  test("the command line has --object and --assay", () => {
    expect(spawnCli(DIRECTORY, ["inspect workspace.RData --object cohorts$logs --json"]).json().data.genes).toBe(10);
    const { data } = spawnCli(DIRECTORY, ["inspect experiment.rds --assay experiment.rds=logs --json"]).json();
    expect(data.mean).toBeCloseTo(LOGS.flat().reduce((sum, value) => sum + value) / 96);
  });
});

describe("errors", () => {
  const encodeIntegers = (integers) => Buffer.from(Int32Array.from(integers).buffer).swap32();
  /** A version 2 stream of these 32-bit words. */
  const createStream = (words) => Buffer.concat([Buffer.from("X\n"), encodeIntegers([2, 0, 0]), encodeIntegers(words)]);
  const readBytes = (contents) => readStudy({ "x.rds": contents });

  test.each([
    ["a model", readFixture("model.rds"), /x.rds: it holds no expression table, only objects of class “lm”/],
    ["ASCII serialisation", readFixture("matrix-ascii.rds"), /ASCII format.*saveRDS/],
    ["HDF5", Buffer.from("\x89HDF\r\n\x1a\n", "latin1"), /HDF5.*\.h5ad.*CSV/],
    ["Parquet", Buffer.from("PAR1\x15\x04", "latin1"), /Parquet.*CSV/],
    [".xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), /\.xls\b.*\.xlsx/],
    ["a long vector without its values", createStream([14, 100_000_000]), /incomplete/],
    ["a length past 2^32", createStream([14, -1, 7, 0]), /limit of 4,294,967,296 elements/],
    ["too many strings", createStream([16, 2 ** 30]), /limit of 20,000,000 strings/],
    ["too long a string", createStream([16, 1, 9, 2 ** 30]), /limit of .* bytes of text/],
    ["too long a list", createStream([19, 2 ** 30]), /limit of 5,000,000 objects/],
    ["deep nesting", createStream(Array(60_000).fill([19, 1]).flat()), /limit of 50,000 levels/],
    ["a dangling reference", createStream([0x5ff]), /damaged \(invalid reference 5\)/],
    ["an unknown type", createStream([99]), /damaged \(invalid type 99\)/],
    ["a gzip bomb", gzipSync(Buffer.concat([createStream([14, 2 ** 27]), Buffer.alloc(2 ** 26)])), /600 times/],
    ["a bzip2 bomb", readFixture("zeros-bzip2.rds"), /600 times/],
    ["an xz bomb", readFixture("zeros-xz.rds"), /600 times/],
    ["a sparse matrix past the limit", readFixture("huge-sparse.rds"), /100,000 by 10,000 is past the limit/],
    ["text in xz", readFixture("table.tsv.xz"), /xz\. Unpack it first/],
  ])("%s", (_, contents, pattern) => expect(readBytes(contents)).rejects.toThrow(pattern));

  test.each(["matrix.rds", "matrix-bzip2.rds", "matrix-xz.rds", "workspace.RData"])(
    "%s is incomplete wherever it is cut off",
    async (name) => {
      const contents = readFixture(name);
      for (let length = contents.length - 1; length > 12; length -= Math.ceil(contents.length / 40))
        await expect(readBytes(contents.subarray(0, length))).rejects.toThrow(/^x.rds: .*incomplete/);
    },
  );

  test.each(["sparse.RData", "annotated.rds", "ranged-experiment.rds", "samples-in-rows.rds", "list.rds"])(
    "%s with one byte changed is read, or gives an input error",
    async (name) => {
      const contents = gunzipSync(readFixture(name));
      for (let trial = 0; trial < 150; trial++) {
        const mutated = Buffer.from(contents);
        mutated[30 + ((trial * 7919) % (contents.length - 30))] ^= [1, 3, 128][trial % 3];
        await expect(engine.read(toInputFiles({ "x.rds": mutated }))).resolves.toHaveLength(1);
      }
    },
  );
});

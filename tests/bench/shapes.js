// The synthetic studies of the benchmark, and the syntax that names them.
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { createRandom, generateCohort, generateStudy } from "../synthetic-data.js";

const CLASS_DEFAULTS = {
  geneCount: 8000,
  classSizes: [30, 30],
  informativeGeneCount: 60,
  effectSize: 1.2,
  blockCorrelation: 0.2,
};
const SURVIVAL_DEFAULTS = { informativeGeneCount: 10, effectSize: 0.3, clinicalEffect: 0.5, clinicalLoading: 1 };

/** Values of `formatCell`, by the name of the kind of value. */
const CELL_FORMATS = {
  counts: (x, _, gene) => Math.floor(2 ** (x - 5 + (gene % 5))),
  sparse: (x, _, gene) => Math.floor(2 ** (x - (gene % 10 === 0 ? 2 : 9.5 + (gene % 7) / 2))),
  beta: (x) => (1 / (1 + 2 ** (9 - x))).toFixed(4),
  missing: (x, random) => (random.nextUniform() < 0.05 ? "" : x.toFixed(3)),
};

const NAMED_SHAPES = {
  few: { classSizes: [6, 6], effectSize: 3 },
  many: { geneCount: 4000, classSizes: [250, 250], effectSize: 0.6 },
  unbalanced: { classSizes: [110, 10] },
  sparse: { formatCell: CELL_FORMATS.sparse },
  missing: { formatCell: CELL_FORMATS.missing },
  noise: { informativeGeneCount: 0 },
  overwhelming: { informativeGeneCount: 3000, effectSize: 8 },
  classes: { classSizes: [20, 20, 20, 20], effectSize: 2 },
  groups: { isPaired: true },
};

export const SHAPE_SYNTAX = `SHAPE is one of ${Object.keys(NAMED_SHAPES).join(", ")}; or GENESxSAMPLES with any of
the suffixes -survival, -Nclasses, -Nreplicates, -Ncohorts, -Ncolumns (of the sheet), -noise and -${Object.keys(CELL_FORMATS).join(", -")}, as in 10000x150-20classes.`;

/** Returns N of the suffix -N`unit` in `shape`; 0 if there is none. */
const findCount = (shape, unit) => Number(shape.match(`-(\\d+)${unit}`)?.[1] ?? 0);

/** The kinds of column in a clinical sheet, by heading. Each maps `(uniformValue, sampleIndex)` to a cell. */
const COLUMN_FORMATS = {
  measurement: (x) => (100 * x).toFixed(1),
  response: (x) => (x < 0.4 ? "yes" : "no"),
  grade: (x) => (x < 0.1 ? "" : `G${Math.ceil(4 * x)}`),
  plate: (x) => `plate${Math.floor(20 * x)}`,
  visit_date: (x) => new Date(1.4e12 + 1e11 * x).toISOString().slice(0, 10),
  aliquot: (x, i) => `A-${Math.floor(50 * x)}-${i}`,
  score: (x) => Math.floor(150 * x),
};

/** Returns `sampleSheet` with `columnCount` more columns, which are independent of the outcome. */
function appendColumns(sampleSheet, columnCount) {
  const random = createRandom(columnCount);
  const kinds = Object.keys(COLUMN_FORMATS);
  const columnKinds = Array.from({ length: columnCount }, (_, i) => kinds[i % kinds.length]);
  const listCells = (row) =>
    columnKinds.map((kind, i) => (row === 0 ? `${kind}_${i}` : COLUMN_FORMATS[kind](random.nextUniform(), row)));
  const lines = sampleSheet.trimEnd().split("\n");
  return lines.map((line, row) => `${[line, ...listCells(row)].join("\t")}\n`).join("");
}

/** Returns one cohort of `shape`, as `generateStudy` does. Throws if `shape` does not follow `SHAPE_SYNTAX`. */
function generateShape(shape, seed) {
  if (NAMED_SHAPES[shape]) return generateStudy({ ...CLASS_DEFAULTS, ...NAMED_SHAPES[shape] });
  const [size, ...suffixes] = shape.split("-");
  const [geneCount, totalSampleCount] = size.split("x").map(Number);
  const sampleCount = Math.floor(totalSampleCount / (findCount(shape, "cohorts") || 1));
  const isKnownSuffix = (suffix) =>
    suffix in CELL_FORMATS || /^(survival|noise|\d+(classes|replicates|cohorts|columns))$/.test(suffix);
  if (!(geneCount > 0 && sampleCount > 0 && suffixes.every(isKnownSuffix)))
    throw new Error(`Unknown shape "${shape}". ${SHAPE_SYNTAX}`);
  const replicateCount = findCount(shape, "replicates") || 1;
  const commonOptions = {
    geneCount,
    seed,
    replicateCount,
    formatCell: CELL_FORMATS[suffixes.find((suffix) => suffix in CELL_FORMATS)],
    ...(suffixes.includes("noise") && { informativeGeneCount: 0 }),
  };
  if (suffixes.includes("survival"))
    return generateCohort({ ...SURVIVAL_DEFAULTS, patientCount: sampleCount / replicateCount, ...commonOptions });
  const classCount = findCount(shape, "classes") || 2;
  return generateStudy({
    ...CLASS_DEFAULTS,
    classSizes: Array.from({ length: classCount }, (_, label) => Math.floor((sampleCount + label) / classCount)),
    informativeGeneCount: Math.min(30 * classCount, Math.ceil(geneCount / 5)),
    effectSize: sampleCount / classCount < 30 ? 2 : 0.8,
    ...commonOptions,
  });
}

/**
 * Writes expression.tsv.gz and labels.tsv of `shape` to `directory` or, with several cohorts, to a subdirectory for
 * each. The samples are divided equally among the cohorts.
 */
export async function writeShape(shape, directory) {
  const cohortCount = findCount(shape, "cohorts") || 1;
  for (let cohort = 1; cohort <= cohortCount; cohort++) {
    const { generateLines, sampleSheet } = generateShape(shape, cohort);
    const cohortDirectory = cohortCount > 1 ? join(directory, `cohort${cohort}`) : directory;
    const renameSamples = (text) => (cohortCount > 1 ? text.replace(/\b[SP]\d+/g, `C${cohort}$&`) : text);
    const lines = generateLines();
    mkdirSync(cohortDirectory, { recursive: true });
    await pipeline(
      function* () {
        yield renameSamples(lines.next().value);
        yield* lines;
      },
      createGzip({ level: 1 }),
      createWriteStream(join(cohortDirectory, "expression.tsv.gz")),
    );
    writeFileSync(
      join(cohortDirectory, "labels.tsv"),
      appendColumns(renameSamples(sampleSheet), findCount(shape, "columns")),
    );
  }
}

/** Returns the directory of `shape` within `cacheDirectory`, and writes the study if that does not exist. */
export async function ensureShape(shape, cacheDirectory) {
  const directory = join(cacheDirectory, shape);
  if (existsSync(directory)) return directory;
  await writeShape(shape, `${directory}.partial`);
  renameSync(`${directory}.partial`, directory);
  return directory;
}

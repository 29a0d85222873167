// One table saved in several forms, and the CPU time that a fresh process takes to read each, here and in R.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const runR = (script, args) =>
  execFileSync("Rscript", ["-e", `paths <- commandArgs(TRUE); ${script}`, ...args], { encoding: "utf8" });

/** Each peer has the R code that loads its packages, and the code that reads `paths`. */
const FREAD_SETUP = "library(data.table); setDTthreads(1); invisible(loadNamespace('R.utils'))";
const PEERS = {
  fread: [FREAD_SETUP, "fread(paths)"],
  "fread and dcast": [FREAD_SETUP, "dcast(fread(paths), gene ~ sample, value.var = 'value')"],
  "fread of each file": [FREAD_SETUP, "do.call(cbind, lapply(paths, function(path) fread(path)$NumReads))"],
  readxl: ["library(readxl)", "read_xlsx(paths)"],
  readRDS: ["", "readRDS(paths)"],
};

/** Returns `[name, peer, save]` for each form of `study`. `save` writes the form and returns its paths. */
export function listSavedForms({ text, directory, files }) {
  const rows = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  const [[, ...samples], ...geneRows] = rows;
  const writeFile = (name, contents) => {
    writeFileSync(join(directory, name), contents);
    return join(directory, name);
  };
  const writeRows = (name, tableRows) => writeFile(name, tableRows.map((row) => `${row.join("\t")}\n`).join(""));
  const tsvPath = writeFile("table.tsv", text);
  const convertInR = (name, script) => {
    runR(script, [tsvPath, join(directory, name)]);
    return [join(directory, name)];
  };
  const saveSalmonFile = (sample, i) => {
    mkdirSync(join(directory, `salmon/${sample}`), { recursive: true });
    const toRow = (row, gene) => [
      row[0],
      900 + (gene % 4000),
      (700 + (gene % 4000) + i / 7).toFixed(3),
      (row[i + 1] / 37).toFixed(6),
      Number(row[i + 1]).toFixed(3),
    ];
    return writeRows(`salmon/${sample}/quant.sf`, [
      ["Name", "Length", "EffectiveLength", "TPM", "NumReads"],
      ...geneRows.map(toRow),
    ]);
  };
  const listLongRows = () => {
    const longSamples = samples.slice(0, Math.floor(1_800_000 / geneRows.length));
    return longSamples.flatMap((sample, i) => geneRows.map((row) => [sample, row[0], row[i + 1]]));
  };
  return [
    ["TSV", "fread", () => [tsvPath]],
    ["CSV", "fread", () => [writeFile("table.csv", text.replaceAll("\t", ","))]],
    [
      "samples in rows",
      "fread",
      () => [
        writeRows(
          "wide.tsv",
          rows[0].map((_, column) => rows.map((row) => row[column])),
        ),
      ],
    ],
    ["gzip", "fread", () => [files[0]]],
    ["long", "fread and dcast", () => [writeRows("long.tsv", [["sample", "gene", "value"], ...listLongRows()])]],
    ["one file a sample", "fread of each file", () => samples.slice(0, 200).map(saveSalmonFile)],
    ["xlsx", "readxl", () => convertInR("table.xlsx", "openxlsx::write.xlsx(read.delim(paths[1]), paths[2])")],
    ...["gzip", "bzip2", "xz"].map((compression) => {
      const script = `saveRDS(as.matrix(read.delim(paths[1], row.names = 1)), paths[2], compress = '${compression}')`;
      return [`rds, ${compression}`, "readRDS", () => convertInR(`table-${compression}.rds`, script)];
    }),
  ];
}

/** Returns the CPU seconds in which R reads `paths` by the peer `name`. Starting R is not counted. */
export function measurePeerSeconds(name, paths) {
  const [setup, read] = PEERS[name];
  return Number(runR(`${setup && `${setup}; `}cat(sum(system.time(${read})[1:2]))`, paths));
}

const READ_SCRIPT = `
  const { createEngine } = await import(${JSON.stringify(new URL("../../dist/node/index.js", import.meta.url))});
  const engine = await createEngine(1);
  await engine.read([]);
  const startUsage = process.cpuUsage();
  const [document] = await engine.read(process.argv.slice(1).map((path) => ({ name: path, source: path })));
  const { user, system } = process.cpuUsage(startUsage);
  if (!document.table) throw new Error(document.inputError.message);
  console.log((user + system) / 1e6);
  engine.close();`;

/** Returns the CPU seconds, over all threads, in which a started engine reads `paths`. */
export const measureReadingSeconds = (paths) =>
  Number(execFileSync(process.execPath, ["--input-type=module", "-e", READ_SCRIPT, ...paths]));

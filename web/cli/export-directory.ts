// The directory of `run --export`. A manifest records the files that were written there, so that a later export replaces
// or removes exactly those.

import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { formatNameList } from "../common/text.ts";
import { InputError } from "../import/input-error.ts";
import { checkDistinct, checkWritable, runFileOperation, writeOutputFile } from "./files.ts";

const MANIFEST_NAME = ".monogene-export.json";
const MANIFEST_FORMAT = "monogene-export";

/** A name occurs twice only while an export replaces that file. */
const ManifestSchema = v.object({
  format: v.literal(MANIFEST_FORMAT),
  files: v.array(v.object({ name: v.string(), sha256: v.string() })),
});
type ManifestEntry = v.InferOutput<typeof ManifestSchema>["files"][number];

/** Monogene 0.2 and earlier wrote no manifest. These are the names of their files, each with its first characters. */
const UNLISTED_FILE_PATTERNS: [name: RegExp, start: RegExp][] = [
  [/^(accuracy|calls|folds)\.tsv$/, /^method\t(name\t)?validation\t/],
  [/^ranking\.tsv$/, /^rank\tgene\t/i],
  [/^\d\d-[a-z\d-]*\.svg$/, /^<svg xmlns="http:\/\/www\.w3\.org\/2000\/svg" role="img" aria-label=/],
  [/^rule\.(R|py)$/, /^(classify <- function|def classify)\(sample/m],
  [/^rule-formula\.txt$/, /=IF\(/],
];
/** Such a file counts as edited if it was modified more than this long before or after its "accuracy.tsv". */
const MAX_EXPORT_MILLISECONDS = 60_000;

const computeChecksum = (contents: string | Buffer) => createHash("sha256").update(contents).digest("hex");

/** Does not follow a symbolic link; undefined if `path` does not exist. */
const getLinkStats = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Recognises the unedited files of an export without a manifest, among `fileNames`. */
function listUnlistedExport(directory: string, fileNames: string[]): ManifestEntry[] {
  const getModifiedTime = (name: string) => getLinkStats(join(directory, name))?.mtimeMs ?? Number.NaN;
  const entries = fileNames.flatMap((name) => {
    const [, startPattern] = UNLISTED_FILE_PATTERNS.find(([namePattern]) => namePattern.test(name)) ?? [];
    const isUnedited = Math.abs(getModifiedTime(name) - getModifiedTime("accuracy.tsv")) <= MAX_EXPORT_MILLISECONDS;
    if (!startPattern || !isUnedited) return [];
    const contents = readFileSync(join(directory, name));
    return startPattern.test(contents.toString("utf8", 0, 10_000)) ? [{ name, sha256: computeChecksum(contents) }] : [];
  });
  return entries.some(({ name }) => name === "accuracy.tsv") ? entries : [];
}

/** The regular files of `directory` that an earlier export wrote, divided by whether they have been edited since. */
function findExportedFiles(directory: string): { uneditedEntries: ManifestEntry[]; editedNames: string[] } {
  const fileNames = readdirSync(directory).filter((name) => getLinkStats(join(directory, name))?.isFile());
  if (!getLinkStats(join(directory, MANIFEST_NAME)))
    return { uneditedEntries: listUnlistedExport(directory, fileNames), editedNames: [] };
  const manifest = v.safeParse(
    v.pipe(v.string(), v.parseJson(), ManifestSchema),
    fileNames.includes(MANIFEST_NAME) && readFileSync(join(directory, MANIFEST_NAME), "utf8"),
  );
  if (!manifest.success) throw new Error(`its ${MANIFEST_NAME} is damaged. Export into another folder`);
  // Only names in the directory's own listing are used, so an entry cannot refer to a file outside it.
  const entries = manifest.output.files.filter(({ name }) => fileNames.includes(name));
  const uneditedEntries = entries.filter(
    ({ name, sha256 }) => computeChecksum(readFileSync(join(directory, name))) === sha256,
  );
  const isEdited = (name: string) => !uneditedEntries.some((entry) => entry.name === name);
  return { uneditedEntries, editedNames: [...new Set(entries.map(({ name }) => name))].filter(isEdited) };
}

/** The paths that an export must not touch. */
export interface ProtectedPaths {
  inputPaths: string[];
  /** The run's other outputs; undefined entries are ignored. */
  outputPaths: (string | undefined)[];
}

/**
 * Checks that files called `names` can be written to `directory`, which need not exist.
 * @returns The files of an earlier export there.
 * @throws An input error if one of `names` would replace an input, another output, or a file that is not an unedited
 *   export.
 */
export function checkExportDirectory(directory: string, names: string[], { inputPaths, outputPaths }: ProtectedPaths) {
  checkDistinct([...outputPaths, ...[MANIFEST_NAME, ...names].map((name) => join(directory, name))]);
  if (!getLinkStats(directory)) return { uneditedEntries: [], editedNames: [] };
  const exportedFiles = runFileOperation(directory, "written", () => findExportedFiles(directory));
  const exportedNames = exportedFiles.uneditedEntries.map(({ name }) => name);
  for (const name of new Set([...names, ...exportedNames])) checkWritable(join(directory, name), inputPaths);
  const foreignNames = names.filter((name) => getLinkStats(join(directory, name)) && !exportedNames.includes(name));
  if (foreignNames.length > 0)
    throw new InputError(
      `${directory} holds ${formatNameList(foreignNames)}, which Monogene did not write or which ${foreignNames.length > 1 ? "have" : "has"} been edited since. The export would replace ${foreignNames.length > 1 ? "them" : "it"}. Move or rename ${foreignNames.length > 1 ? "them" : "it"}, or export into another folder.`,
    );
  return exportedFiles;
}

/**
 * Writes `textByName` to `directory`, which is created if necessary, and removes the other files of an earlier export.
 * @returns The names of the earlier export's files that were kept, because they had been edited.
 * @throws An input error, before any file changes, if `checkExportDirectory` does.
 */
export async function writeExportDirectory(
  directory: string,
  textByName: Map<string, string>,
  protectedPaths: ProtectedPaths,
): Promise<string[]> {
  const { uneditedEntries, editedNames } = checkExportDirectory(directory, [...textByName.keys()], protectedPaths);
  runFileOperation(directory, "written", () => mkdirSync(directory, { recursive: true }));
  const writeManifest = (files: ManifestEntry[]) =>
    writeOutputFile(join(directory, MANIFEST_NAME), `${JSON.stringify({ format: MANIFEST_FORMAT, files }, null, 2)}\n`);
  const entries = [...textByName].map(([name, text]) => ({ name, sha256: computeChecksum(text) }));
  // If the export is interrupted, the manifest covers both the earlier files and the new ones.
  await writeManifest([...uneditedEntries, ...entries]);
  for (const { name } of uneditedEntries.filter((entry) => !textByName.has(entry.name)))
    runFileOperation(join(directory, name), "written", () => rmSync(join(directory, name), { force: true }));
  for (const [name, text] of textByName) await writeOutputFile(join(directory, name), text);
  await writeManifest(entries);
  return editedNames;
}

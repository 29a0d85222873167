// A saved analysis: a zip of the analysed files, the request, the resolved study and the results.
// docs/outputs.md describes it.
import { BlobReader, BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import * as v from "valibot";
import { version } from "../../package.json";
import { MarkerSchema } from "../engine/marker.ts";
import type { Results } from "../engine/results.ts";
import { type Settings, SettingsSchema } from "../engine/settings.ts";
import type { Preprocessing } from "../engine/types.ts";
import type { Document } from "../import/document.ts";
import { isRefusal } from "../import/input-error.ts";
import { type ArchiveEntry, listZipEntries } from "../import/read/archive.ts";
import { openBlob } from "../import/read/bytes.ts";
import type { Reading } from "../import/read/options.ts";
import { applyFindings } from "../import/setup/findings.ts";
import { captureSetup, restoreStudy, type StudySetup } from "../import/setup/restore.ts";
import { listStrataCandidates } from "../import/setup/strata.ts";
import type { Study } from "../import/setup/study.ts";
import { ChoicesSchema, ReadingSchema, type Request } from "../request/request.ts";
import { resolveRequest } from "../request/to-flags.ts";
import { computeMatrixChecksum } from "./matrix-checksum.ts";
import { migrateAnalysis1 } from "./migrations/analysis-1.ts";
import { deriveSetup, migrateAnalysis2, OutlineSchema } from "./migrations/analysis-2.ts";
import { deriveVersion2Choices } from "./migrations/plan-2.ts";
import { deriveVersion1Choices, deriveVersion1Reading } from "./migrations/reading-1.ts";
import { listReleasedReadings } from "./migrations/reading-2.ts";
import { resultsMapper } from "./results-map.ts";
import { ResultsSchema } from "./results-schema.ts";
import { runSummary } from "./run-json.ts";
import { type Infer, optionalString, string } from "./schema-parts.ts";
import {
  createDamageError,
  getFormatVersion,
  type NamedBlob,
  parseContents,
  runIntegrityCheck,
  type StoredFormat,
} from "./stored.ts";
import { setupMapper } from "./study-map.ts";
import { StudySchema } from "./study-schema.ts";

const FORMAT: StoredFormat = {
  format: "monogene-analysis",
  noun: "analysis",
  migrations: [migrateAnalysis1, migrateAnalysis2],
};
const MANIFEST = "analysis.json";

const ManifestSchema = v.object({
  madeBy: string,
  files: v.array(v.object({ name: string, path: string })),
  request: v.object({
    reading: ReadingSchema,
    choices: ChoicesSchema,
    settings: SettingsSchema,
    marker: v.optional(MarkerSchema),
    name: optionalString,
  }),
  study: v.optional(StudySchema),
  matrixChecksum: optionalString,
  results: v.optional(ResultsSchema),
  // Set by the migrations in place of `study`, and never written.
  outline: v.optional(OutlineSchema),
});
type Manifest = Infer<typeof ManifestSchema>;

/** How far an analysis has come. */
export interface AnalysisState {
  study: Study;
  /** Needed only without `results`, which hold it too. */
  preprocessing?: Preprocessing;
  /** Absent while the analysis is unfinished; it is then run when the file is opened. */
  results?: Results;
}

/** The contents of a saved analysis. */
export interface SavedAnalysis {
  files: NamedBlob[];
  /** With the reading options and the outcome's columns that were guessed filled in. */
  request: Request;
  documents: Document[];
  /** Absent, like `study`, if the file holds no study or this version reads its files differently. */
  setup?: StudySetup;
  study?: Study;
  /** Absent without `study`, or if the analysis was unfinished. */
  results?: Results;
  /** Tells the user that the files are read differently. */
  note?: string;
}

/** Reads `files` with the options `reading`, as `Engine.read` does. */
type ReadFiles = (files: NamedBlob[], reading: Reading) => Promise<Document[]>;

/** Returns the transform that the setting "auto" resolved to; undefined if `settings` fix the transform. */
const getAutomaticTransform = (settings: Settings, preprocessing?: Preprocessing) =>
  settings.transform === "auto" && !settings.preset ? preprocessing?.transform : undefined;

/** Adds to a study what was decided from its values: the transform, and the final samples, groups and strata. */
function resolveStudy(
  { study, results, preprocessing = results?.preprocessing }: AnalysisState,
  settings: Settings,
): Study {
  return {
    ...(results ? applyFindings(study, results) : study),
    automaticTransform: getAutomaticTransform(settings, preprocessing) ?? study.automaticTransform,
  };
}

/**
 * Creates a saved analysis of the current format version.
 * @param files The bytes from which `state.study` was read.
 * @param state Without it only `files` and `request` are stored, and the study is guessed when they are opened.
 */
export async function saveAnalysis(files: NamedBlob[], request: Request, state?: AnalysisState): Promise<Blob> {
  const study = state && resolveStudy(state, request.settings);
  const { reading, choices, settings } = study ? resolveRequest(request, study) : request;
  const manifest: Manifest = {
    madeBy: `Monogene ${version}`,
    files: files.map((file, i) => ({ name: file.name, path: `files/${i + 1}-${file.name.replace(/[^\w.-]+/g, "_")}` })),
    request: { reading, choices, settings, marker: request.marker, name: request.name },
    study: study && setupMapper.encode(captureSetup(study)),
    matrixChecksum: study && computeMatrixChecksum(study),
    results: state?.results && resultsMapper.encode(state.results),
  };
  // Nothing is compressed, so that saving takes no longer than reading.
  const zip = new ZipWriter(new BlobWriter("application/octet-stream"), { level: 0 });
  await zip.add(
    MANIFEST,
    new TextReader(JSON.stringify({ format: FORMAT.format, formatVersion: getFormatVersion(FORMAT), ...manifest })),
  );
  for (const [i, file] of files.entries()) await zip.add(manifest.files[i].path, new BlobReader(file.source));
  return zip.close();
}

async function readMember(member: ArchiveEntry): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const chunk of member.chunks()) parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return new Blob(parts);
}

/** Returns the migrated manifest and the input files. */
async function unpackAnalysis({ name, source }: NamedBlob): Promise<{ manifest: Manifest; files: NamedBlob[] }> {
  const rejectAsDamaged = (error: unknown) =>
    Promise.reject(isRefusal(error) ? createDamageError(FORMAT, name, error.message.replace(/\. .*/, "")) : error);
  const members = await listZipEntries(openBlob(name, source)).catch(rejectAsDamaged);
  const readPath = async (path: string) => {
    const member = members.find((candidate) => candidate.path === path);
    if (!member) throw createDamageError(FORMAT, name, `it lacks ${path}`);
    return readMember(member).catch(rejectAsDamaged);
  };
  const manifest = parseContents(FORMAT, name, await (await readPath(MANIFEST)).text(), ManifestSchema);
  const files = await Promise.all(
    manifest.files.map(async (file) => ({ name: file.name, source: await readPath(file.path) })),
  );
  return { manifest, files };
}

/** Returns the stored study, or undefined if `documents` no longer give it. */
function restoreStoredStudy(
  { study: storedStudy, outline, matrixChecksum }: Manifest,
  documents: Document[],
  request: Request,
  results?: Results,
) {
  if (storedStudy) {
    const setup = setupMapper.decode(storedStudy);
    const study = restoreStudy(documents, setup);
    return computeMatrixChecksum(study) === matrixChecksum ? { request, setup, study } : undefined;
  }
  if (!outline || !results) return undefined;
  const choices = outline.isVersion1
    ? deriveVersion1Choices(documents, request.choices, outline)
    : deriveVersion2Choices(documents, request.choices);
  const derived = deriveSetup(documents, choices, outline, results);
  if (!derived) return undefined;
  const { setup } = derived;
  // The genes that the user named for normalising are a setting, and no property of the table.
  if (request.settings.housekeeping.length > 0) setup.housekeepingIds = [];
  setup.study.automaticTransform = getAutomaticTransform(request.settings, results.preprocessing);
  // These versions had no strata, so none may appear when a setting changes or the flags are run.
  if (listStrataCandidates(restoreStudy(documents, setup)).some(({ isNamed }) => isNamed))
    setup.study.requestedStrata = "";
  const { requestedStrata: strata } = setup.study;
  const storedChoices = { ...derived.choices, ...(strata !== undefined && { strata }) };
  return { request: { ...request, choices: storedChoices }, setup, study: restoreStudy(documents, setup) };
}

/**
 * Opens a saved analysis of any released version, and restores its study from the stored decisions.
 * @param readFiles Called once; again only for a file of version 1 or 2 whose reading options need a correction.
 * @throws An input error if `file` is damaged or of a newer version.
 */
export async function openAnalysis(file: NamedBlob, readFiles: ReadFiles): Promise<SavedAnalysis> {
  const { manifest, files } = await unpackAnalysis(file);
  const request: Request = {
    reading: manifest.request.reading,
    choices: manifest.request.choices,
    settings: manifest.request.settings,
    ...(manifest.request.marker && { marker: manifest.request.marker }),
    ...(manifest.request.name && { name: manifest.request.name }),
  };
  let documents = await readFiles(files, request.reading);
  if (manifest.outline?.isVersion1) {
    request.reading = await deriveVersion1Reading(files, documents, request.reading, manifest.outline);
    if (request.reading !== manifest.request.reading) documents = await readFiles(files, request.reading);
  }
  if (!manifest.study && !manifest.outline) return { files, request, documents };

  const results = manifest.results && resultsMapper.decode(manifest.results);
  const tryRestore = (candidateDocuments: Document[], reading: Reading) => {
    try {
      const restoredStudy = restoreStoredStudy(manifest, candidateDocuments, { ...request, reading }, results);
      return restoredStudy && { ...restoredStudy, documents: candidateDocuments };
    } catch {
      // A plan that does not fit the documents can fail with any error. The caller then assembles them as new input.
    }
  };
  let restored = tryRestore(documents, request.reading);
  for (const reading of manifest.outline ? listReleasedReadings(request.reading) : [])
    restored ??= tryRestore(await readFiles(files, reading), reading);
  if (!restored) {
    const note = `${manifest.madeBy} read these files differently, so the results are recomputed.`;
    return { files, request, documents, note };
  }
  const { study } = restored;
  if (results) runIntegrityCheck(FORMAT, file.name, () => runSummary(results, study));
  return { files, results, ...restored };
}

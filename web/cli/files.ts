// File system access of the command line: listing inputs, and checking and writing outputs.
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { InputFile } from "../engine/worker.ts";
import { InputError } from "../import/input-error.ts";
import { isIgnoredPath } from "../import/read/options.ts";

const MESSAGE_BY_ERROR_CODE: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is not a folder",
  ENOSPC: "the disk is full",
  EROFS: "the disk is read-only",
};

/** Completes the message "PATH cannot be …". */
type FileAction = "read" | "written";

function createFileError(path: string, action: FileAction, cause: unknown): InputError {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  return new InputError(`${path} cannot be ${action}: ${MESSAGE_BY_ERROR_CODE[code] ?? message}.`);
}

/**
 * Runs a synchronous file operation, and rethrows its error as an input error that names the file.
 * @param path The path to show in the message.
 * @param action What could not be done to the file.
 * @returns The result of `operation`.
 */
export function runFileOperation<T>(path: string, action: FileAction, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw createFileError(path, action, error);
  }
}

/** Follows symbolic links; undefined if `path` does not exist. */
const getStats = (path: string) => statSync(path, { throwIfNoEntry: false });

/** Expands each directory in `paths` recursively. A file in a directory is named by its path relative to it. */
function expandDirectories(paths: string[]): { path: string; name: string }[] {
  return paths.flatMap((path) =>
    runFileOperation(path, "read", () => {
      if (!statSync(path).isDirectory()) return [{ path, name: basename(path) }];
      return (readdirSync(path, { recursive: true }) as string[])
        .map((name) => name.replaceAll(sep, "/"))
        .sort()
        .filter((name) => !isIgnoredPath(name))
        .map((name) => ({ path: join(path, name), name }))
        .filter((entry) => !statSync(entry.path).isDirectory());
    }),
  );
}

/** Counts the directories in which `paths` could be a table with its sheet: unlike per-sample files, they differ in size. */
function countStudyDirectories(paths: string[]): number {
  const sizesByDirectory = new Map<string, number[]>();
  for (const path of paths) {
    const directory = dirname(resolve(path));
    if (!sizesByDirectory.has(directory)) sizesByDirectory.set(directory, []);
    sizesByDirectory.get(directory)?.push(getStats(path)?.size ?? 0);
  }
  return [...sizesByDirectory.values()].filter((sizes) => Math.max(...sizes) > 3 * Math.min(...sizes)).length;
}

/**
 * Lists the input files without duplicates, and checks that each is readable.
 * @param paths Files, pipes and directories, as typed on the command line.
 * @returns One entry per file. Files whose names collide, and those of several studies, are named by their full paths.
 */
export function listInputFiles(paths: string[]): (InputFile & { path: string })[] {
  const files = [...new Map(expandDirectories(paths).map((file) => [resolve(file.path), file])).values()];
  const countByName = new Map<string, number>();
  for (const { name } of files) countByName.set(name, (countByName.get(name) ?? 0) + 1);
  const hasSeveralStudies = countStudyDirectories(files.map(({ path }) => path)) > 1;
  return files.map(({ path, name }) =>
    runFileOperation(path, "read", () => {
      accessSync(path, constants.R_OK);
      // A pipe is not seekable, so it is buffered.
      const source = statSync(path).isFile() ? path : new Blob([readFileSync(path)]);
      return {
        name: countByName.get(name) === 1 && !hasSeveralStudies ? name : path.replaceAll(sep, "/"),
        path,
        source,
      };
    }),
  );
}

/** The last component of `paths` if they are one directory that is given by its name; otherwise undefined. */
export const findDirectoryName = ([path, ...otherPaths]: string[]) =>
  otherPaths.length === 0 && getStats(path)?.isDirectory() && /[^.]/.test(basename(path)) ? basename(path) : undefined;

/** Like `realpath`, but the file, its parent directories and the target of a symbolic link need not exist yet. */
function resolveOutputPath(path: string): string {
  const stats = getStats(path);
  if (stats) return stats.isFile() || stats.isDirectory() ? realpathSync.native(path) : resolve(path);
  const directory = resolveOutputPath(dirname(path));
  const isDanglingLink = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  return isDanglingLink ? resolveOutputPath(resolve(directory, readlinkSync(path))) : join(directory, basename(path));
}

/** The nearest of `path` and its ancestors that exists. */
const findExistingAncestor = (path: string): string => (existsSync(path) ? path : findExistingAncestor(dirname(path)));

/**
 * Throws an input error unless an output can be written, so that a run fails before the analysis starts.
 * @param path The output.
 * @param inputPaths The input files and directories, none of whose files the output may replace.
 * @param kind A file needs an existing parent directory; a directory is created with its parents.
 */
export function checkWritable(path: string, inputPaths: string[], kind: "file" | "directory" = "file"): void {
  const inputStats = expandDirectories(inputPaths).map((file) => getStats(file.path));
  runFileOperation(path, "written", () => {
    const stats = getStats(path);
    if (stats && stats.isDirectory() !== (kind === "directory"))
      throw new Error(kind === "file" ? MESSAGE_BY_ERROR_CODE.EISDIR : "it is not a folder");
    if (stats?.isFile() && inputStats.some((input) => input?.ino === stats.ino && input.dev === stats.dev))
      throw new Error("it is one of the inputs");
    if (stats) accessSync(path, constants.W_OK);
    if (stats && !stats.isFile()) return;
    const parentDirectory = dirname(resolveOutputPath(path));
    accessSync(kind === "file" ? parentDirectory : findExistingAncestor(parentDirectory), constants.W_OK);
  });
}

/**
 * Throws an input error if two outputs are the same file, directly or through symbolic links.
 * @param outputPaths Undefined entries and character devices such as /dev/null are ignored.
 */
export function checkDistinct(outputPaths: (string | undefined)[]): void {
  const resolvedPaths = new Set<string>();
  for (const path of outputPaths) {
    if (!path || runFileOperation(path, "written", () => getStats(path))?.isCharacterDevice()) continue;
    const resolvedPath = resolveOutputPath(path);
    if (resolvedPaths.has(resolvedPath))
      throw new InputError(`${path} is named for two outputs, and one would replace the other.`);
    resolvedPaths.add(resolvedPath);
  }
}

/**
 * Writes an output atomically: after an error or a signal, `path` is either complete or unchanged.
 * @param path A symbolic link is followed, an existing file keeps its mode and owner, and a device or pipe is written
 *   directly.
 * @param contents Text is encoded as UTF-8; a Blob is streamed.
 */
export async function writeOutputFile(path: string, contents: string | Blob): Promise<void> {
  const data = typeof contents === "string" ? contents : contents.stream();
  try {
    if (getStats(path)?.isFile() === false) return await writeFile(path, data);
    const { default: writeFileAtomic } = await import("write-file-atomic");
    // The library calls write(2) once and ignores a short write, so a full disk would leave a truncated output. The
    // temporary file is therefore filled in this hook, which the library awaits.
    await writeFileAtomic(resolveOutputPath(path), "", {
      tmpfileCreated: (temporaryPath) => writeFile(temporaryPath, data, { flag: "r+" }),
    });
  } catch (error) {
    throw createFileError(path, "written", error);
  }
}

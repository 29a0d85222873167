// Runs the external programs of the build scripts.
import { spawnSync } from "node:child_process";

/**
 * Prints an error and exits with status 1.
 * @param {string} message
 * @returns {never}
 */
export function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program to completion, and exits if it fails. Its stdout goes to stderr, so that the stdout of `npm start`
 * holds only the product's output.
 * @param {string} program A path, or a name on the PATH of `env`.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] The environment variables; by default those of this process.
 */
export function runCommand(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2], env });
  if (status !== 0) exitWithError(`${program} failed: ${error?.message ?? `exit status ${status}`}`);
}

// Clusters cap a job's address space with `ulimit -v`. Node reserves 10 GB of it for each instance of the core, unless
// it is started with other flags.

import { existsSync, readFileSync } from "node:fs";
import { InputError } from "../import/input-error.ts";

const GB = 2 ** 30;
const TRAP_HANDLER_FLAG = "--disable-wasm-trap-handler";
const LIMITS_PATH = "/proc/self/limits";
/** The address space that Node reserves for the process, and for each thread. */
const [NODE_RESERVED_BYTES, THREAD_RESERVED_BYTES] = [1.5 * GB, 0.4 * GB];
const MIN_CORE_BYTES = 1.1 * GB;
/** The main thread, and one for urgent tasks. */
const EXTRA_THREAD_COUNT = 2;

/** The number of workers, and the Node flags, that fit within the limit. */
export interface AddressSpace {
  workerCount: number;
  flags: string[];
}

/**
 * Reads the process's address space limit; undefined if it has none below 128 GB.
 * @throws An input error if there is a limit, and this version of Node lacks the flags for it.
 */
export function getAddressSpaceLimit(): AddressSpace | undefined {
  const limit =
    existsSync(LIMITS_PATH) && Number(/Max address space +(\d+)/.exec(readFileSync(LIMITS_PATH, "utf8"))?.[1]);
  if (!limit || limit > 128 * GB) return undefined;
  if (!process.allowedNodeEnvironmentFlags.has(TRAP_HANDLER_FLAG))
    throw new InputError(
      `Under a limit on the address space (ulimit -v), Monogene needs a Node with ${TRAP_HANDLER_FLAG}, such as 20.17 or later.`,
    );
  const threadCount = Math.floor((limit - NODE_RESERVED_BYTES) / (THREAD_RESERVED_BYTES + MIN_CORE_BYTES));
  const workerCount = Math.max(1, Math.min(threadCount - EXTRA_THREAD_COUNT, Math.floor(limit / (4 * GB)) + 1));
  const bytesPerCore = Math.max(
    (limit - NODE_RESERVED_BYTES) / (workerCount + EXTRA_THREAD_COUNT) - THREAD_RESERVED_BYTES,
    GB / 8,
  );
  return {
    workerCount,
    flags: [TRAP_HANDLER_FLAG, `--wasm-max-mem-pages=${Math.floor(Math.min(bytesPerCore, 4 * GB) / 2 ** 16)}`],
  };
}

import { readFile } from "node:fs/promises";
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { gunzipSync } from "node:zlib";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { engines } from "../../package.json";
import { InputError } from "../import/input-error.ts";
import { getAddressSpaceLimit } from "./address-space.ts";
import { Engine } from "./engine.ts";
import type { Platform } from "./pool.ts";

// The build puts the assets in the directory of the bundled scripts.
const resolveAssetUrl = (name: string) => new URL(name, import.meta.url);

/** Older versions lack `AbortSignal.any`, or never finish saving an analysis. */
function checkNodeVersion(): void {
  const minVersion = engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(minVersion, "en", { numeric: true }) < 0)
    throw new InputError(`Monogene needs Node ${minVersion} or later, and this is Node ${process.versions.node}.`);
}

/** Compiles the core, and describes this machine for worker threads. */
export async function createNodePlatform(): Promise<Platform> {
  checkNodeVersion();
  return {
    // Node 26 exits while WebAssembly.compile is pending, unless something else keeps its event loop alive.
    wasmModule: new WebAssembly.Module(await readFile(resolveAssetUrl("monogene.wasm"))),
    cpuCount: availableParallelism(),
    memoryBytes: Math.min(totalmem(), process.constrainedMemory?.() || Number.POSITIVE_INFINITY) / 2,
    loadGeneFile: async (name) => String(gunzipSync(await readFile(resolveAssetUrl(`../site/genes/${name}`)))),
    spawn(onCrash) {
      const worker = new Worker(resolveAssetUrl("worker.js"), { execArgv: [] });
      worker.on("error", (error) => onCrash(error.message));
      worker.on("exit", (code) => onCrash(`exit status ${code}`));
      return { endpoint: nodeEndpoint(worker), terminate: () => void worker.terminate() };
    },
  };
}

/**
 * Starts an engine on worker threads. Throws an input error if the address space is limited and Node lacks the flags
 * for that.
 * @param workerCount By default one for each core, up to eight.
 */
export async function createEngine(workerCount?: number): Promise<Engine> {
  const addressSpaceLimit = getAddressSpaceLimit();
  if (addressSpaceLimit && !process.execArgv.includes(addressSpaceLimit.flags[0]))
    throw new InputError(`The address space is limited. Start Node with ${addressSpaceLimit.flags.join(" ")}.`);
  const platform = await createNodePlatform();
  return Engine.start(
    platform,
    addressSpaceLimit ? Math.min(workerCount ?? platform.cpuCount, addressSpaceLimit.workerCount) : workerCount,
  );
}

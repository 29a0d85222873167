import wasmUrl from "#wasm/monogene.bin?url";
import { serveBlobReads } from "./browser-blobs.ts";
// A worker made from a Blob inherits the page's Content-Security-Policy; one loaded from a URL does not.
import InlineWorker from "./browser-worker.ts?worker&inline";
import { Engine } from "./engine.ts";

/** Large files are gzipped beforehand, since not every host compresses them. */
const fetchDecompressed = async (url: string) => (await fetch(url)).body?.pipeThrough(new DecompressionStream("gzip"));

/**
 * Starts an engine on Web Workers.
 * @param workerCount By default one for each core, up to eight.
 * @param genesUrl The URL of public/genes/human.bin, with human-aliases.bin beside it. Without it, gene symbols are
 * not looked up.
 */
export async function createEngine(workerCount?: number, genesUrl?: string): Promise<Engine> {
  const wasmStream = await fetchDecompressed(wasmUrl);
  const wasmModule = await WebAssembly.compileStreaming(
    new Response(wasmStream, { headers: { "Content-Type": "application/wasm" } }),
  );
  // Firefox and Safari do not report their memory, so a small laptop is assumed.
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return Engine.start(
    {
      wasmModule,
      compilesLazily: true,
      cpuCount: navigator.hardwareConcurrency,
      memoryBytes: (gigabytes * 2 ** 30) / 2,
      // Symbols are optional, so a study still opens if the request fails.
      loadGeneFile: async (name) =>
        genesUrl
          ? fetchDecompressed(genesUrl.replace(/human\.bin(?!.*human\.bin)/, name))
              .then((body) => new Response(body).text())
              .catch(() => undefined)
          : undefined,
      spawn(onCrash) {
        // A worker made from a Blob has no URL against which to find the scripts that it loads on demand.
        const worker = new InlineWorker({ name: import.meta.url });
        serveBlobReads(worker);
        worker.addEventListener("error", (event) => onCrash(event.message || "it could not start"));
        worker.addEventListener("messageerror", () => onCrash("a message was lost"));
        return { endpoint: worker, terminate: () => worker.terminate() };
      },
    },
    workerCount,
  );
}

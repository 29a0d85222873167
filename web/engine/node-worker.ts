import { closeSync, openSync, readSync, statSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { openBlob, type RawFile } from "../import/read/bytes.ts";
import { WorkerApi } from "./worker.ts";

function openPath(name: string, path: string): RawFile {
  const read = async (start: number, length: number) => {
    const bytes = new Uint8Array(length);
    const descriptor = openSync(path, "r");
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
    } finally {
      closeSync(descriptor);
    }
  };
  return { name, size: statSync(path).size, read };
}

if (parentPort) {
  expose(
    new WorkerApi(({ name, source }) => (typeof source === "string" ? openPath(name, source) : openBlob(name, source))),
    nodeEndpoint(parentPort),
  );
}

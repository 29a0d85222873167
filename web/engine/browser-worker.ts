import { expose } from "comlink";
import { openBlob } from "../import/read/bytes.ts";
import { readBlobInWorker } from "./browser-blobs.ts";
import { WorkerApi } from "./worker.ts";

expose(new WorkerApi(({ name, source }) => openBlob(name, source as Blob, readBlobInWorker)));

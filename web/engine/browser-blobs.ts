// Reads Blobs in a web worker. WebKit denies that to a worker whose origin is opaque, as it is in a page that was opened
// from disk, so such a worker has the page read each range.

/** A worker's message to the page. It transfers the port for the reply: the bytes, or the error. */
interface ReadRequest {
  blobToRead: Blob;
}

/** Makes the page answer the read requests of `worker`. */
export function serveBlobReads(worker: Worker): void {
  worker.addEventListener("message", ({ data, ports: [replyPort] }: MessageEvent<Partial<ReadRequest>>) => {
    data.blobToRead?.arrayBuffer().then(
      (buffer) => replyPort.postMessage(buffer, [buffer]),
      (error) => replyPort.postMessage(error),
    );
  });
}

function readOnPage(blobToRead: Blob): Promise<ArrayBuffer> {
  const { port1, port2 } = new MessageChannel();
  return new Promise<ArrayBuffer>((resolve, reject) => {
    port1.onmessage = ({ data }) => (data instanceof ArrayBuffer ? resolve(data) : reject(data));
    postMessage({ blobToRead } satisfies ReadRequest, { transfer: [port2] });
  }).finally(() => port1.close());
}

let canReadBlobs: Promise<boolean> | undefined;

/** Returns the bytes of `blob`. Call it in a worker that was passed to `serveBlobReads`. */
export async function readBlobInWorker(blob: Blob): Promise<ArrayBuffer> {
  canReadBlobs ??= new Blob(["probe"]).arrayBuffer().then(Boolean, () => false);
  return (await canReadBlobs) ? blob.arrayBuffer() : readOnPage(blob);
}

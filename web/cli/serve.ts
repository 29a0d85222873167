import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { InputError } from "../import/input-error.ts";

const DEFAULT_PORT = 8421;
const SITE_DIRECTORY = "../site";

/**
 * Serves the built page on the loopback interface.
 * @param port The TCP port; by default `DEFAULT_PORT`, or any free port if that is in use.
 * @returns The page's URL.
 */
export function serveSite(port?: number): Promise<string> {
  const server = createServer(
    sirv(fileURLToPath(new URL(SITE_DIRECTORY, import.meta.url)), {
      etag: true,
      // By default sirv declares a ".gz" file as content-encoded, and the browser would not receive the file's own bytes.
      setHeaders: (response, path) => path.endsWith(".gz") && response.setHeader("Content-Encoding", "identity"),
    }),
  );
  return new Promise((resolve, reject) => {
    server.on("listening", () => resolve(`http://localhost:${(server.address() as AddressInfo).port}/`));
    server.on("error", (error: NodeJS.ErrnoException) => {
      if (port === undefined && error.code === "EADDRINUSE") server.listen(0, "127.0.0.1");
      else reject(new InputError(`Port ${port} cannot be used: ${error.message}.`));
    });
    server.listen(port ?? DEFAULT_PORT, "127.0.0.1");
  });
}

// Preloaded into the command line with `node --import`. It suspends an atomic write after the contents are in the
// temporary file and before the rename, and notifies the parent process, which can then interrupt the write.
import fs from "node:fs";

fs.fsync = () => {
  // The listener keeps the process alive until a signal ends it.
  process.on("message", () => {});
  process.send("paused");
};

// The dependency order of the directories in wasm/core. biome.json enforces the order of those in web/.
import { readFileSync } from "node:fs";

/** A file may include only headers of its own directory and of those before it in this list. */
const CORE_LAYERS = [
  "base",
  "table",
  "rdata",
  "design",
  "folds",
  "gene",
  "preprocess",
  "select",
  "pairs",
  "classify",
  "method",
  "validate",
  "infer",
  "explore",
  "teach",
  "outcomes",
  "jobs",
];

/**
 * @param {string} path A C++ file, relative to the repository root. Files outside wasm/core are not checked.
 * @returns {string[]} One diagnostic per `#include` that violates the order of `CORE_LAYERS`.
 */
export function checkIncludeOrder(path) {
  if (!path.startsWith("wasm/core/")) return [];
  const layer = path.split("/")[2];
  if (!CORE_LAYERS.includes(layer)) return [`${path}: error: ${layer} is not in CORE_LAYERS (${import.meta.filename})`];
  const allowedLayers = CORE_LAYERS.slice(0, CORE_LAYERS.indexOf(layer) + 1);
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, lineIndex) => {
      const header = /^\s*#\s*include\s*"(.+?)"/.exec(line)?.[1];
      if (!header || allowedLayers.includes(header.split("/")[0])) return [];
      return `${path}:${lineIndex + 1}: error: ${layer}/ may include only from ${allowedLayers.join(", ")}, not "${header}"`;
    });
}

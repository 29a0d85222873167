// Builds the core. Usage: node wasm/toolchain/build.js [wasm|native] [NINJA_TARGET...]
// `wasm` is the product; `native` builds the C++ tests and the fuzzer under sanitizers.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";
import { runCommand } from "./commands.js";
import { ensureEnvironment, getCompilerVariables } from "./environments.js";
import { collectCoreLicences } from "./licences.js";

const [platform = "wasm", ...targets] = process.argv.slice(2);
const compilerVariables = getCompilerVariables();
const buildDirectory = `build/${platform}`;

/** Generates the Ninja files. Ninja regenerates them when a CMake file or the list of sources changes. */
function configureBuild() {
  const args = ["-B", buildDirectory, "-G", "Ninja", `-DTOOLCHAIN_PREFIX=${ensureEnvironment("compiler")}`];
  if (platform === "wasm") runCommand("emcmake", ["cmake", ...args], compilerVariables);
  else runCommand("cmake", [...args, "-DCMAKE_CXX_COMPILER=clang++"], compilerVariables);
}

/** Writes the files that the web build reads beside the module: its gzip copy, licences and TypeScript types. */
async function writeModuleArtifacts() {
  const wasmBytes = readFileSync(`${buildDirectory}/monogene.wasm`);
  writeFileSync(`${buildDirectory}/monogene.bin`, gzipSync(wasmBytes, { level: 9 }));
  writeFileSync(`${buildDirectory}/licences.md`, collectCoreLicences());
  const { default: createModule } = await import(`../../${buildDirectory}/monogene.js`);
  const core = await createModule({
    instantiateWasm: (imports, onInstance) =>
      WebAssembly.instantiate(wasmBytes, imports).then(({ instance }) => onInstance(instance)),
  });
  const importLine = 'import type { SavedModel } from "../../web/engine/saved-model.ts";\n';
  writeFileSync(`${buildDirectory}/types.ts`, importLine + core.declarations());
}

if (!existsSync(`${buildDirectory}/build.ninja`)) configureBuild();
runCommand("ninja", ["-C", buildDirectory, "--quiet", `-j${availableParallelism()}`, ...targets], compilerVariables);
if (platform === "wasm") await writeModuleArtifacts();

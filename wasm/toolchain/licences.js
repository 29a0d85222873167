// Collects the licences of the libraries that are compiled into the core from the installed toolchain.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureEnvironment } from "./environments.js";

const TITLE_BY_PACKAGE = {
  eigen: "Eigen",
  fast_float: "fast_float",
  "libboost-headers": "Boost",
  nlohmann_json: "JSON for Modern C++",
  emscripten: "Emscripten",
};
const LICENCE_PATH_BY_RUNTIME_LIBRARY = {
  "musl libc": "libc/musl/COPYRIGHT",
  "LLVM's libc++": "libcxx/LICENSE.TXT",
  "LLVM's libc++abi": "libcxxabi/LICENSE.TXT",
  "LLVM's libunwind": "libunwind/LICENSE.TXT",
  "LLVM's compiler-rt": "compiler-rt/LICENSE.TXT",
};
const SOURCE_NOTICE_BY_PACKAGE = {
  eigen: "Its source, which is used unchanged, is at https://gitlab.com/libeigen/eigen.\n\n",
};

const readText = (...pathSegments) => readFileSync(join(...pathSegments), "utf8").trim();

/**
 * @param {string} prefix A conda environment.
 * @param {string} name A package installed in it.
 * @returns {{ version: string, license: string, extracted_package_dir: string }} The package's conda-meta record.
 */
function readPackageRecord(prefix, name) {
  const fileName = readdirSync(join(prefix, "conda-meta")).find((entry) => new RegExp(`^${name}-\\d`).test(entry));
  return JSON.parse(readText(prefix, "conda-meta", fileName));
}

/** @returns {string} Markdown with one `##` section per library, in the format of Vite's licence file. */
export function collectCoreLicences() {
  const prefix = ensureEnvironment("compiler");
  const packageSections = Object.entries(TITLE_BY_PACKAGE).map(([name, title]) => {
    const { version, license, extracted_package_dir: packageDirectory } = readPackageRecord(prefix, name);
    // The package manager's cache may be cleared later, so the texts are copied into the environment.
    const licenceDirectory = join(prefix, "licences", name);
    if (!existsSync(licenceDirectory))
      cpSync(join(packageDirectory, "info/licenses"), licenceDirectory, { recursive: true });
    const texts = readdirSync(licenceDirectory).map((fileName) => readText(licenceDirectory, fileName));
    return `## ${title} - ${version} (${license})\n\n${SOURCE_NOTICE_BY_PACKAGE[name] ?? ""}${texts.join("\n\n")}`;
  });
  const runtimeDirectory = join(prefix, `lib/emscripten-${readPackageRecord(prefix, "emscripten").version}/system/lib`);
  const runtimeSections = Object.entries(LICENCE_PATH_BY_RUNTIME_LIBRARY).map(
    ([title, path]) => `## ${title}\n\n${readText(runtimeDirectory, path)}`,
  );
  return `${[...packageSections, ...runtimeSections].join("\n\n")}\n`;
}

// Four builds, chosen with --mode: the site, the one-file page, the command line with the Node library, and
// the library for bundlers.
import { createHash } from "node:crypto";
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build, defineConfig, type Plugin, type Rolldown, type UserConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/**
 * Returns the source of a script that unpacks and runs the module `code`. That keeps the one-file page under 3 MB.
 * The policy allows the inserted script by its hash, like any other inline script.
 */
const createUnpackingScript = (code: string) => `
try {
  const response = await fetch("data:;base64,${gzipSync(code, { level: 9 }).toString("base64")}");
  const text = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { type: "module", text }));
} catch {
  document.body.append("This browser cannot run Monogene. Use a current Chrome, Edge, Firefox or Safari.");
}`;

/**
 * Adds a Content-Security-Policy that blocks every other origin, and allows inline code only by its hash.
 * @param inputPath The built HTML file.
 * @param outputPath Where the HTML with the policy is written; may equal `inputPath`.
 * @param originSource `'self'` if the page loads files from its origin; empty if it loads none. The page's
 * inline module is then stored gzipped.
 */
function addContentSecurityPolicy(inputPath: string, outputPath: string, originSource: string): Plugin {
  return {
    name: "content-security-policy",
    writeBundle() {
      const inputHtml = readFileSync(inputPath, "utf8");
      const html = originSource
        ? inputHtml
        : inputHtml.replace(
            /(<script type="module"[^>]*>)(.+?)(?=<\/script>)/s,
            (_, tag, code) => tag + createUnpackingScript(code),
          );
      const hashInlineElements = (tag: string) =>
        [...(inputHtml + html).matchAll(new RegExp(`<${tag}\\b[^>]*>([^]*?)</${tag}>`, "g"))]
          .filter(([, code]) => code)
          .map(([, code]) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`);
      const directives = [
        ["default-src", "'none'"],
        ["script-src", originSource, "'wasm-unsafe-eval'", ...hashInlineElements("script")],
        ["style-src", originSource, ...hashInlineElements("style")],
        ["connect-src", originSource, "data:"],
        ["worker-src", "blob:"],
        ["img-src", "data:"],
        ["base-uri", "'none'"],
        ["form-action", "'none'"],
      ];
      const content = directives.map((tokens) => [...new Set(tokens)].filter(Boolean).join(" ")).join("; ");
      writeFileSync(
        outputPath,
        html.replace(
          /<meta charset[^>]*>/,
          `$&\n    <meta http-equiv="Content-Security-Policy" content="${content}" />`,
        ),
      );
    },
  };
}

/** Removes the module's URL from Emscripten's glue code. The engine supplies the module, so Vite must not bundle it twice. */
const removeWasmUrl: Plugin = {
  name: "remove-wasm-url",
  enforce: "pre",
  transform: {
    filter: { id: /build\/wasm\/monogene\.js$/ },
    handler: (code) => code.replace(/new URL\("monogene\.wasm"[^)]*\)\.href/, '""'),
  },
};

/** Redirects a `file:` URL to the one-file page, because browsers do not load ES modules from that scheme. */
const redirectToOneFilePage: Plugin = {
  name: "redirect-to-one-file-page",
  transformIndexHtml: () => [
    {
      tag: "script",
      children: 'if (location.protocol === "file:") location.replace("monogene.html" + location.hash);',
    },
  ],
};

const license = { fileName: "third-party-licences.md" };

/**
 * Appends the sections that the build's licence file lacks. Vite lists neither the core's libraries nor those of a web
 * worker, but the Node build's file has both.
 * @param sourcePath A Markdown file with one `##` section per library.
 */
const appendLicences = (sourcePath: string): Plugin => ({
  name: "append-licences",
  writeBundle({ dir = "" }) {
    const existingText = readFileSync(join(dir, license.fileName), "utf8");
    const sections = readFileSync(sourcePath, "utf8").split(/^(?=## )/m);
    const missingSections = sections.filter(
      (text) => text.startsWith("## ") && !existingText.includes(text.split("\n")[0]),
    );
    appendFileSync(join(dir, license.fileName), `\n${missingSections.join("")}`);
  },
});
const appendNodeLicences = appendLicences(`dist/node/${license.fileName}`);

/** Appends the site's licences to the one-file page as an HTML comment, because that page is distributed by itself. */
const embedLicences: Plugin = {
  name: "embed-licences",
  closeBundle() {
    const text = readFileSync(`dist/site/${license.fileName}`, "utf8");
    appendFileSync("dist/site/monogene.html", `\n<!--\n${text.replace(/--+/g, "-")}\n-->\n`);
  },
};

/** Builds the reader of R data as a script of its own, which the site's workers fetch when a file needs it. */
function createRReaderPlugins(): { pagePlugin: Plugin; workerPlugin: Plugin } {
  const buildScript = async () => {
    const lib = { entry: "web/import/r/reader.ts", formats: ["iife" as const], name: "monogeneRReader" };
    const outputs = await build({ configFile: false, logLevel: "warn", build: { lib, write: false } });
    const [{ code }] = (outputs as Rolldown.RolldownOutput[])[0].output;
    return { code, fileName: `r-reader-${createHash("sha256").update(code).digest("hex").slice(0, 8)}.js` };
  };
  let script: Awaited<ReturnType<typeof buildScript>>;
  return {
    pagePlugin: {
      name: "emit-r-reader",
      async buildStart() {
        script = await buildScript();
        this.emitFile({ type: "asset", fileName: `assets/${script.fileName}`, source: script.code });
      },
    },
    workerPlugin: {
      name: "fetch-r-reader",
      load: {
        filter: { id: /import\/r\/load-reader\.ts$/ },
        handler: () =>
          readFileSync("web/import/r/load-reader-site.ts", "utf8").replace(
            "declare const R_READER_FILE: string",
            `const R_READER_FILE = "${script.fileName}"`,
          ),
      },
    },
  };
}
const rReader = createRReaderPlugins();

const CONFIG_BY_MODE: Record<string, UserConfig> = {
  site: {
    root: "web",
    base: "./",
    publicDir: "../public",
    build: { license, outDir: "../dist/site", emptyOutDir: true, chunkSizeWarningLimit: 1300 },
    plugins: [
      rReader.pagePlugin,
      redirectToOneFilePage,
      appendNodeLicences,
      addContentSecurityPolicy("dist/site/index.html", "dist/site/index.html", "'self'"),
    ],
  },
  "one-file": {
    root: "web",
    publicDir: false,
    define: {
      BUILT_IN_FILES: Object.fromEntries(
        ["expression.tsv.gz", "labels.tsv"].map((name) => [
          name,
          `data:;base64,${readFileSync(`public/examples/golub/${name}`, "base64")}`,
        ]),
      ),
    },
    build: { outDir: "../build/one-file", emptyOutDir: true },
    plugins: [
      viteSingleFile(),
      addContentSecurityPolicy("build/one-file/index.html", "dist/site/monogene.html", ""),
      embedLicences,
    ],
  },
  node: {
    publicDir: false,
    ssr: { noExternal: true },
    // write-file-atomic hashes this CommonJS variable into the names of its temporary files.
    define: { __filename: "import.meta.url" },
    build: {
      license,
      ssr: true,
      target: "node20",
      outDir: "dist/node",
      rolldownOptions: {
        input: { cli: "web/cli/main.ts", index: "web/library/node.ts", worker: "web/engine/node-worker.ts" },
        output: { chunkFileNames: "[name]-[hash].js" },
      },
    },
    plugins: [
      appendLicences("build/wasm/licences.md"),
      appendLicences("web/import/r/licences.md"),
      { name: "copy-wasm", closeBundle: () => copyFileSync("build/wasm/monogene.wasm", "dist/node/monogene.wasm") },
    ],
  },
  bundler: {
    publicDir: false,
    build: {
      license,
      outDir: "dist/bundler",
      lib: { entry: "web/library/browser.ts", formats: ["es"], fileName: "index" },
    },
    plugins: [appendNodeLicences],
  },
};

export default defineConfig(({ mode }) => ({
  logLevel: "warn",
  resolve: { alias: { "#wasm": resolve("build/wasm") } },
  worker: { plugins: () => [removeWasmUrl, mode === "site" && rReader.workerPlugin] },
  ...CONFIG_BY_MODE[mode],
  plugins: [removeWasmUrl, CONFIG_BY_MODE[mode]?.plugins],
}));

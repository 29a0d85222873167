// The npm tarball, installed outside the checkout without a compiler or a network.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { afterAll, expect, test } from "vitest";
import { generateFiles } from "../synthetic-data.js";
import { ROOT, startServer } from "./browser.js";
import { expectText, getButton, openPage } from "./support.js";

const directory = mkdtempSync(join(tmpdir(), "monogene-package-"));
afterAll(() => rmSync(directory, { recursive: true }));
const runProgram = (program, args, cwd = directory) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
const writeProjectFile = (name, text) => writeFileSync(join(directory, name), text);

// npm 10 runs `prepare` on packing even when told not to, so a copy without scripts is packed.
const sourceDirectory = join(directory, "source");
for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(sourceDirectory, name), { recursive: true });
runProgram("npm", ["pkg", "delete", "scripts"], sourceDirectory);
const tarballName = runProgram("npm", ["pack", "--silent"], sourceDirectory).trim();
// The type declarations import these two packages, which are installed from the checkout.
const dependencyPaths = ["comlink", "valibot"].map((name) => join(ROOT, "node_modules", name));
writeProjectFile("package.json", '{ "type": "module" }');
runProgram("npm", [
  "install",
  "--offline",
  "--no-audit",
  "--ignore-scripts",
  join(sourceDirectory, tarballName),
  ...dependencyPaths,
]);

const USAGE_SCRIPT = `
import { analyse, assemble, createEngine, settingsOf, studyOf, buildVerdict } from "monogene";
const engine = await createEngine(1);
const files = Object.entries(${JSON.stringify(generateFiles())}).map(([name, text]) => ({ name, source: new Blob([text]) }));
const study = studyOf(assemble(await engine.read(files)));
const settings = settingsOf({ methods: ["sgc-t"] });
const { headline } = buildVerdict(await analyse(engine, await engine.prepare(study, settings), settings), study);
engine.close();`;

test("the command runs and serves the page", async () => {
  const command = join(directory, "node_modules/.bin/monogene");
  expect(runProgram(command, ["run", "node_modules/monogene/dist/site/examples/golub", "--methods", "sgc-t"])).toMatch(
    /One gene, \S+, tells/,
  );
  const server = await startServer(command);
  const page = await openPage(server.url);
  await getButton(page, /Acute leukaemia/).click();
  await expectText(page, /One gene, \S+, tells/).finally(server.stop);
});

test("Node imports it, with types", () => {
  writeProjectFile("use.js", `${USAGE_SCRIPT}\nconsole.log(headline);`);
  expect(runProgram(process.execPath, ["use.js"])).toMatch(/One gene, \S+, tells/);
  writeProjectFile("use.ts", `${USAGE_SCRIPT}\n// @ts-expect-error\nconst count: number = headline;`);
  for (const module of ["nodenext", "preserve"])
    runProgram(join(ROOT, "node_modules/.bin/tsc"), [
      "--noEmit",
      "--strict",
      "--target",
      "es2023",
      "--module",
      module,
      "use.ts",
    ]);
});

test("a bundler imports it", async () => {
  writeProjectFile("index.html", '<main></main><script type="module" src="./page.js"></script>');
  writeProjectFile("page.js", `${USAGE_SCRIPT}\ndocument.querySelector("main").append(headline);`);
  await build({ root: directory, configFile: false, logLevel: "error", plugins: [viteSingleFile()] });
  await expectText(await openPage(pathToFileURL(join(directory, "dist/index.html")).href), /One gene, \S+, tells/);
});

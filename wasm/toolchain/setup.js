// Installs the npm packages unless they already match the lock file.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { exitWithError, runCommand } from "./commands.js";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  exitWithError("Monogene builds with Node 20.19 or later: install it from https://nodejs.org");
}

const stampPath = "node_modules/.installed-lock";
const lockFileText = readFileSync("package-lock.json", "utf8");
if (!existsSync(stampPath) || readFileSync(stampPath, "utf8") !== lockFileText) {
  // The flags undo what an enclosing `npm install --global` passes down.
  runCommand("npm", ["ci", "--ignore-scripts", "--include=dev", "--global=false", `--prefix=${process.cwd()}`]);
  writeFileSync(stampPath, lockFileText);
}

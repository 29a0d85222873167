// Runs the commands of docs/guide.md with the built command line, and checks that each quoted line is in their output.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
const collapseWhitespace = (text) => text.replace(/\s+/g, " ").trim();

const guide = readFileSync(join(ROOT, "docs/guide.md"), "utf8");
const workingDirectory = mkdtempSync(join(tmpdir(), "monogene-guide-"));
symlinkSync(join(ROOT, "public"), join(workingDirectory, "public"));
try {
  let output = "";
  for (const [, language, block] of guide.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === "sh") {
      const script = `set -e; monogene() { node "$MONOGENE" "$@"; }\n${block}`;
      const env = { ...process.env, MONOGENE: join(ROOT, "dist/node/cli.js") };
      output = collapseWhitespace(execSync(script, { cwd: workingDirectory, env, encoding: "utf8" }));
      continue;
    }
    const missingExcerpts = block.split(/[\n…]/).filter((excerpt) => !output.includes(collapseWhitespace(excerpt)));
    for (const excerpt of missingExcerpts) console.error(`Not in the output: ${excerpt}`);
    if (missingExcerpts.length > 0) process.exitCode = 1;
  }
} finally {
  rmSync(workingDirectory, { recursive: true });
}

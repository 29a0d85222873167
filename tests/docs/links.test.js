// Checks that the manual's relative links lead to existing files and headings.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const DOC_PATHS = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));

/** Returns the anchors that GitHub gives to the headings of the Markdown file at `path`. */
const listAnchors = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(["README.md", "CHANGELOG.md", ...DOC_PATHS])("%s has no broken link", (relativePath) => {
  const path = join(ROOT, relativePath);
  const links = [...readFileSync(path, "utf8").matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  const brokenLinks = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const targetPath = file ? join(dirname(path), file) : path;
    return !existsSync(targetPath) || (anchor !== undefined && !listAnchors(targetPath).includes(anchor));
  });
  expect(brokenLinks).toEqual([]);
});

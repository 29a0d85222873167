// Analyses the cases of fixtures/inputs: one small study in common file variants, and malformed copies.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readStudy } from "../../web/cli/commands.ts";
import { analyse } from "../../web/engine/analysis/analyse.ts";
import { runSummary } from "../../web/formats/run-json.ts";
import { isRefusal } from "../../web/import/input-error.ts";
import { checkOutcome } from "../../web/import/setup/check-outcome.ts";
import { FIXTURES, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const inputDirectory = join(FIXTURES, "inputs");
const cases = JSON.parse(readFileSync(join(inputDirectory, "cases.json"), "utf8"));

/** Returns a copy of `value` in which each number is a matcher with a precision of 5 decimals. */
const toApproximateMatcher = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "number" ? expect.closeTo(item, 5) : item));

/** Returns the JSON summary for a case's `args`: the command, the table, and then each flag with its value. */
async function runCase([, tablePath, ...flagArgs]) {
  const flags = Object.fromEntries(flagArgs.flatMap((arg, i) => (i % 2 ? [] : [[arg.slice(2), flagArgs[i + 1]]])));
  const labels = flags.labels && [join(inputDirectory, flags.labels)];
  const { study, request } = await readStudy(engine, [join(inputDirectory, tablePath)], { ...flags, labels });
  checkOutcome(study);
  return runSummary(await analyse(engine, await engine.prepare(study, request.settings), request.settings), study);
}

test.each(cases.filter((testCase) => testCase.expect))(
  "$name is parsed correctly",
  async ({ args, expect: expected }) => {
    expect(await runCase(args)).toMatchObject(toApproximateMatcher(expected));
  },
);

test.each(cases.filter((testCase) => testCase.error))(
  "$name is rejected with a message that states the cause",
  async ({ args, error: expectedPatterns }) => {
    const error = await runCase(args).catch((cause) => cause);
    expect(isRefusal(error)).toBe(true);
    for (const pattern of expectedPatterns) expect(error.message).toMatch(new RegExp(pattern, "i"));
  },
);

// Headings that decide how a column's numbers are read.
import { expect, test } from "vitest";
import { isDeltaCt } from "../../web/import/names.ts";
import { isDateColumn } from "../../web/import/setup/dates.ts";

test.each([
  ["IL6 dCt", true],
  ["CD40-dCt", true],
  ["IL6 40-dCt", false],
  ["40 - ΔCq", false],
])("%s is a ΔCt on which lower means more: %s", (heading, expected) => expect(isDeltaCt(heading)).toBe(expected));

test.each([
  ["Last seen", true],
  ["Surgery", true],
  ["Accession", false],
])("YYYYMMDD values under %s are dates: %s", (name, expected) =>
  expect(isDateColumn({ name, values: ["20140512", "20151130", "20130207"] })).toBe(expected),
);

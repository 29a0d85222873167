// Registers the request's flags with Commander, and converts the parsed flags to a request.
import { existsSync, readFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { parseOptionValue } from "../engine/methods.ts";
import { FLAGS } from "../request/flags.ts";
import { parseRequest } from "../request/from-flags.ts";
import type { Request } from "../request/request.ts";
import { applyFlags } from "../request/to-flags.ts";

/** Commander's parsed options, keyed by flag name in camel case. */
export type ParsedFlags = Record<string, string | string[] | boolean | undefined>;

/** The parser of a repeatable flag. */
export const appendValue = (text: string, previousValues: string[] = []) => [...previousValues, text];

/** Adds to `command` the flags whose name or group is in `flagsOrGroups`, and returns `command`. */
export function addFlags(command: Command, flagsOrGroups: string[]): Command {
  for (const { flag, value, help, group, isRepeatable } of FLAGS.filter(
    (definition) => flagsOrGroups.includes(definition.group) || flagsOrGroups.includes(definition.flag),
  )) {
    const option = new Option(`--${flag}${value ? ` <${value}>` : ""}`, help).helpGroup(`${group}:`);
    command.addOption(isRepeatable ? option.argParser(appendValue) : option);
  }
  return command;
}

/** If `text` is the path of a file, returns the genes in it as a comma-separated list; otherwise returns `text`. */
function expandGeneFile(text: string): string {
  return existsSync(text)
    ? readFileSync(text, "utf8")
        .trim()
        .split(/[\s,;]+/)
        .join(",")
    : text;
}

const getFlagValue = (flags: ParsedFlags, flag: string) =>
  flags[flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())];

/** Whether any of `flags` affects how the files are parsed or how the study is set up. */
export const hasStudyFlags = (flags: ParsedFlags) =>
  FLAGS.some(
    ({ flag, section }) => (section === "reading" || section === "choices") && getFlagValue(flags, flag) !== undefined,
  );

/**
 * Builds the request that `flags` specify.
 * @param savedRequest The request of a saved analysis, which `flags` override. It is returned as is if none applies.
 */
export function buildRequest(flags: ParsedFlags, savedRequest?: Request): Request {
  const valuesByFlag = new Map<string, string[]>();
  for (const { flag, value } of FLAGS) {
    const flagValue = getFlagValue(flags, flag);
    if (flagValue !== undefined)
      valuesByFlag.set(
        flag,
        [flagValue].flat().map((text) => (value === "genes" ? expandGeneFile(String(text)) : String(text))),
      );
  }
  return savedRequest ? applyFlags(savedRequest, valuesByFlag) : parseRequest(valuesByFlag);
}

/** The value of `--name`; undefined if it is absent or blank. */
export const parseNameFlag = ({ name }: ParsedFlags) => (typeof name === "string" && name.trim()) || undefined;

/** Parses a flag's `text` as a number, for the caller to validate; undefined if the flag is absent. */
export const parseIntegerFlag = (text: unknown) => (typeof text === "string" ? parseOptionValue(text) : undefined);

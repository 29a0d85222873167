// Converts flags to a request.
import { parseOptionValue } from "../engine/methods.ts";
import { isDefaultMethodList, parseWithSchema, type Settings, settingsOf } from "../engine/settings.ts";
import { InputError, type SuggestedFix } from "../import/input-error.ts";
import type { Reading } from "../import/read/options.ts";
import type { Choices } from "../import/setup/choices.ts";
import { FLAGS, type Flag, getFlag, splitList } from "./flags.ts";
import { ChoicesSchema, ReadingSchema, type Request } from "./request.ts";

/** Returns `text` as the value of the choice `name`. For groups and strata, "none" is the empty column name. */
const parseText = (name: string, text?: string) => (["group", "strata"].includes(name) && text === "none" ? "" : text);

/** Parses the values of all occurrences of a flag. If the flag takes one value, the last occurrence applies. */
function parseFlagValue({ kind, flag, group, value }: Flag, texts: string[]): unknown {
  const lastText = texts[texts.length - 1];
  if (kind === "number") return parseOptionValue(lastText);
  if (kind === "text") return parseText(flag, lastText);
  if (kind === "list") return group === "Validation" && lastText === "none" ? [] : texts.flatMap(splitList);
  return texts.flatMap((merge) => {
    const [, name, members] = /^([^=]+)=(.+)$/.exec(merge) ?? [];
    if (!name) throw new InputError(`Write --${flag} as ${value}, not “${merge}”.`);
    return splitList(members).map((member) => [member, name]);
  });
}

/** Returns a copy of `reading` with the option `name` set for `file`, or for all files if `file` is undefined. */
function setReadOption(reading: Reading, name: string, value?: string, file?: string): Reading {
  if (file === undefined) return { ...reading, [name]: value };
  parseWithSchema(ReadingSchema, { [name]: value });
  return { ...reading, files: { ...reading.files, [file]: { ...reading.files?.[file], [name]: value } } };
}

/**
 * Returns a copy of `request` with `setting` set to `value`, for `file` only if the flag is per file. A list is
 * appended to; for any other setting, an undefined `value` restores automatic detection.
 */
export function applyFix<PartialRequest extends Omit<Request, "settings">>(
  request: PartialRequest,
  { setting, value, values, pairs, file }: Omit<SuggestedFix, "label" | "value"> & { value?: string },
): PartialRequest {
  const { section, kind } = getFlag(setting);
  if (section === "reading")
    return {
      ...request,
      reading: setReadOption(request.reading, setting, value, kind === "by file" ? file : undefined),
    };
  const previousValues = (request.choices[setting as keyof Choices] ?? []) as string[];
  const getChoice = () => {
    if (kind === "merge") return [...previousValues, ...(pairs ?? (values ?? []).map((member) => [member, value]))];
    return kind === "list" ? (values ?? [...previousValues, value]) : parseText(setting, value);
  };
  return { ...request, choices: { ...request.choices, [setting]: getChoice() } };
}

/**
 * Builds a validated request from flags. Some flags imply other settings: for example, `--validation` disables the
 * default bootstrap.
 * @param valuesByFlag The values of all occurrences of each flag, keyed by its name without dashes.
 * @throws An input error if a value is invalid.
 */
export function parseRequest(valuesByFlag: Map<string, string[]>): Request {
  const sections = { reading: {}, choices: {}, settings: {}, options: {} } as Record<
    Flag["section"],
    Record<string, unknown>
  >;
  for (const flag of FLAGS) {
    const texts = valuesByFlag.get(flag.flag);
    if (texts && flag.kind !== "by file") sections[flag.section][flag.name] = parseFlagValue(flag, texts);
    for (const text of flag.kind === "by file" ? (texts ?? []) : []) {
      const [, file, value] = /^(?:(.*)=)?(.*)$/s.exec(text) ?? [];
      sections.reading = { ...setReadOption(sections.reading, flag.name, value, file) };
    }
  }
  const [cut, target] = String(sections.options.cut ?? "").split("=");
  if (target !== undefined) Object.assign(sections.options, { cut, target: parseOptionValue(target) });
  const { methods } = settingsOf({ methods: sections.settings.methods as string[] });
  const impliedSettings = {
    ...(valuesByFlag.has("split") && { validation: ["given"] }),
    ...((valuesByFlag.has("validation") || valuesByFlag.has("split")) && { bootstraps: 0 }),
    ...(valuesByFlag.has("permutations") && { permuted: methods }),
    ...(valuesByFlag.has("bootstraps") && { bootstrapped: methods }),
    ...(valuesByFlag.has("housekeeping") && { normalise: "housekeeping" }),
  };
  if (valuesByFlag.has("omit-slow")) sections.settings.omitSlow = true;
  // Any other list of methods runs whole without this.
  else if (valuesByFlag.has("methods") && isDefaultMethodList(methods))
    sections.settings.includeSlow = [...new Set([...methods, ...((sections.settings.includeSlow ?? []) as string[])])];
  if (valuesByFlag.has("gene-list") && !methods.some((key) => key.includes("select=list")))
    sections.options.select ??= "list";
  return {
    reading: parseWithSchema(ReadingSchema, sections.reading),
    choices: parseWithSchema(ChoicesSchema, sections.choices),
    settings: settingsOf({ ...impliedSettings, ...sections.settings, options: sections.options } as Partial<Settings>),
  };
}

/** Groups the values in `pairs` by flag, preserving their order. A flag without a value gets "true". */
export function groupFlagValues(pairs: Iterable<[flag: string, value?: string]>): Map<string, string[]> {
  const valuesByFlag = new Map<string, string[]>();
  for (const [flag, value] of pairs) valuesByFlag.set(flag, [...(valuesByFlag.get(flag) ?? []), value ?? "true"]);
  return valuesByFlag;
}

// Converts a request to flags, and makes the import's guesses explicit so that a command is reproducible.

import type { Marker } from "../engine/marker.ts";
import { adaptSettings, getChangedSettings, isDefaultMethodList, type Settings } from "../engine/settings.ts";
import type { Decision } from "../import/plan.ts";
import { NO_OUTCOME } from "../import/setup/choices.ts";
import type { AlternativeSetting } from "../import/setup/facts.ts";
import type { Study } from "../import/setup/study.ts";
import { FLAGS, type Flag, formatList, getFlag } from "./flags.ts";
import { applyFix, groupFlagValues, parseRequest } from "./from-flags.ts";
import type { Request } from "./request.ts";

/** Returns one value per occurrence of the flag; undefined stands for a boolean flag that is set. */
function formatFlagValue({ kind, value: placeholder }: Flag, value: unknown): (string | undefined)[] {
  if (!placeholder) return value ? [undefined] : [];
  if (kind === "merge") return (value as [string, string][]).map(([from, to]) => `${to}=${formatList([from])}`);
  return [(Array.isArray(value) ? formatList(value) : String(value)) || "none"];
}

/** Returns `request` overridden by the flags in `valuesByFlag`; the same object if the map is empty. */
export function applyFlags(request: Request, valuesByFlag: Map<string, string[]>): Request {
  if (valuesByFlag.size === 0) return request;
  const hasOutcomeFlag = ["class", "time", "event"].some((flag) => valuesByFlag.has(flag));
  const isSurvivalRequested = valuesByFlag.has("horizon") || valuesByFlag.has("event-value");
  const choices = {
    ...request.choices,
    ...(hasOutcomeFlag && NO_OUTCOME),
    ...(isSurvivalRequested && { classColumn: undefined }),
  };
  const settings = valuesByFlag.has("methods") ? { ...request.settings, omitSlow: undefined } : request.settings;
  const changedRequest = parseRequest(
    new Map([...groupFlagValues(toFlags({ ...request, choices, settings })), ...valuesByFlag]),
  );
  return {
    ...changedRequest,
    marker: request.marker,
    ...(request.name && { name: request.name }),
    choices: { ...changedRequest.choices, labels: request.choices.labels },
  };
}

/** Returns the flags from which `parseRequest` reproduces the request, omitting defaults other than the seed. */
export function toFlags({ reading, choices, settings: requestedSettings }: Request): [flag: string, value?: string][] {
  // The default methods of any outcome need no flag, which would ask for each of them by name.
  const settings = isDefaultMethodList(requestedSettings.methods)
    ? adaptSettings("classes", requestedSettings)
    : requestedSettings;
  const explicitSettings: Record<string, unknown> = { ...getChangedSettings(settings), seed: settings.seed };
  // Adapted lists name another outcome's methods. --permutations and --bootstraps imply them, or else the round trip
  // below restores them.
  for (const name of ["permuted", "bootstrapped"] as const)
    if (settings.methods !== requestedSettings.methods && String(settings[name]) === String(settings.methods))
      explicitSettings[name] = undefined;
  const { cut, target } = settings.options;
  const options = { ...settings.options, ...(cut && target && { cut: `${cut}=${target}` }) };
  const buildFlags = () => {
    const sections: Record<Flag["section"], object> = { reading, choices, settings: explicitSettings, options };
    return FLAGS.flatMap((flag) => {
      const value = (sections[flag.section] as Record<string, unknown>)[flag.name];
      const isEmpty =
        value === undefined || (Array.isArray(value) && value.length === 0 && flag.group !== "Validation");
      const perFileValues = Object.entries(flag.kind === "by file" ? (reading.files ?? {}) : {}).flatMap(
        ([file, fileOptions]) => {
          const fileValue = (fileOptions as Record<string, unknown>)[flag.name];
          return fileValue === undefined ? [] : [`${file}=${fileValue}`];
        },
      );
      return [...(isEmpty ? [] : formatFlagValue(flag, value)), ...perFileValues].map((text): [string, string?] => [
        flag.flag,
        text,
      ]);
    });
  };
  // A flag can imply another setting, so add an explicit flag for each setting that does not survive a round trip.
  for (let pass = 0; pass < 3; pass++) {
    const parsedSettings: Record<string, unknown> = parseRequest(groupFlagValues(buildFlags())).settings;
    for (const [name, value] of Object.entries(settings))
      if (JSON.stringify(value) !== JSON.stringify(parsedSettings[name])) explicitSettings[name] = value;
  }
  return buildFlags();
}

const quoteShellArgument = (argument: string) =>
  /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;

/** Whether the decision concerns the dialect of a delimited text file. */
const isDialect = ({ setting }: Decision) => ["encoding", "separator", "decimal"].includes(setting);

/**
 * Returns `request` with the study's outcome columns and the ambiguous decisions of its reading plan set explicitly, so
 * that reading the files again does not depend on guesses.
 */
export function pinDecisions<PartialRequest extends Omit<Request, "settings">>(
  request: PartialRequest,
  { assembly, classColumn, followUp }: Study,
): PartialRequest {
  const { decisions } = assembly.plan;
  const isExpressibleAsFlag = ({ setting, file, value }: Decision) =>
    file !== undefined ||
    decisions.every((otherDecision) => otherDecision.setting !== setting || otherDecision.value === value);
  const ambiguousDecisions = decisions.filter(
    (decision) => decision.options.length > 1 && isExpressibleAsFlag(decision) && !isDialect(decision),
  );
  // A reopened analysis has explicit dialect options. Clear those that were detected, to keep the command short.
  const detectedDialects = decisions.filter((decision) => isDialect(decision) && !decision.isUserSet);
  const pinnedRequest = [
    ...ambiguousDecisions,
    ...detectedDialects.map((decision) => ({ ...decision, value: undefined })),
  ].reduce(applyFix, request);
  // The statuses of cohorts that were recoded are in no file.
  const isRecoded = assembly.columns.some(({ name, aliases }) => aliases && name === followUp?.event);
  const coding = isRecoded ? {} : { eventValues: followUp?.eventValues, startDate: followUp?.startDate };
  const outcome = followUp ? { time: followUp.time, event: followUp.event, ...coding } : { classColumn };
  return { ...pinnedRequest, choices: { ...pinnedRequest.choices, ...outcome } };
}

/** Returns `pinDecisions(request, study)` with each file's encoding, separator and decimal comma filled in too. */
export function resolveRequest(request: Request, study: Study): Request {
  // An explicit decimal point would also make "1,234" a number, so that default stays implicit.
  const dialects = study.assembly.plan.decisions.filter(
    (decision) => isDialect(decision) && decision.value !== "point",
  );
  return dialects.reduce(applyFix<Request>, pinDecisions(request, study));
}

/** Returns the `monogene run` command that runs `request` on the file names `files`, quoted for a POSIX shell. */
export const formatCommandLine = (files: string[], request: Request) =>
  formatCommand("run", files, request, toFlags(request));

/** The flags, and groups of flags, of a request that `monogene evaluate` takes. */
export const EVALUATE_FLAGS = [
  "Reading",
  "Samples",
  "transform",
  "floor",
  "ceiling",
  "normalise",
  "housekeeping",
  "preset",
  "seed",
];

/** Returns the `monogene evaluate` command that tests `marker`, as `formatCommandLine` does for `run`. */
export function formatEvaluateCommand(files: string[], request: Request, marker: Marker): string {
  const isAccepted = (name: string) =>
    FLAGS.some(({ flag, group }) => flag === name && (EVALUATE_FLAGS.includes(flag) || EVALUATE_FLAGS.includes(group)));
  const markerFlags = Object.entries({
    up: formatList(marker.up),
    down: formatList(marker.down),
    reference: marker.reference,
    selected: marker.isDeclaredFixed ? undefined : formatList(marker.selected ?? []),
  });
  return formatCommand("evaluate", files, request, [
    ...markerFlags.filter(([, value]) => value),
    ...toFlags(request).filter(([flag]) => isAccepted(flag)),
  ]);
}

function formatCommand(
  command: string,
  files: string[],
  request: Request,
  flags: [flag: string, value?: string][],
): string {
  const labels = request.choices.labels ?? [];
  const toPathArgument = (name: string) => (name.startsWith("-") ? `./${name}` : name);
  const args = [
    ...files.filter((name) => !labels.includes(name)).map(toPathArgument),
    ...labels.flatMap((name) => ["--labels", toPathArgument(name)]),
    ...flags.flatMap(([flag, value]) => [`--${flag}`, ...(value === undefined ? [] : [value])]),
    ...(request.name ? ["--name", request.name] : []),
  ];
  return ["monogene", command, ...args.map(quoteShellArgument)].join(" ");
}

/** Formats a suggested fix as a flag and its shell-quoted value. */
export function formatFix({ setting, value, values = [value], pairs, file }: AlternativeSetting): string {
  if (pairs)
    return pairs.map(([member, name]) => formatFix({ label: "", setting, value: name, values: [member] })).join(" ");
  const { flag, kind } = getFlag(setting);
  const textByKind: Partial<Record<Flag["kind"], string>> = {
    "by file": file ? `${file}=${value}` : value,
    list: formatList(values),
    merge: `${value}=${formatList(values)}`,
  };
  return `--${flag} ${quoteShellArgument(textByKind[kind] ?? value)}`;
}

/** Formats `changes` as flags and their shell-quoted values. */
export const formatSettingFlags = (changes: Partial<Settings>) =>
  Object.entries(changes)
    .map(([name, value]) => {
      const flag = getFlag(name);
      return `--${flag.flag} ${quoteShellArgument(formatFlagValue(flag, value)[0] ?? "")}`;
    })
    .join(" ");

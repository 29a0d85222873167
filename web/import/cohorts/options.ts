// The choices that apply to one cohort alone, as `--cohort NAME=KEY:VALUE` gives them.

import { formatNameList, joinList, quoteText } from "../../common/text.ts";
import { InputError, type SuggestedFix } from "../input-error.ts";
import type { Choices } from "../setup/choices.ts";

const SETTING_BY_KEY = {
  class: "classColumn",
  time: "time",
  event: "event",
  "event-value": "eventValues",
  "start-date": "startDate",
  "date-order": "dateOrder",
  "time-unit": "timeUnit",
  transform: "transform",
  "genes-in": "genesIn",
  "gene-ids": "geneIds",
  "sample-ids": "sampleIds",
} as const;
type OptionKey = keyof typeof SETTING_BY_KEY;
export const COHORT_OPTION_KEYS = Object.keys(SETTING_BY_KEY) as OptionKey[];

const ALLOWED_VALUES: Partial<Record<OptionKey, string[]>> = {
  "genes-in": ["rows", "columns"],
  "date-order": ["day-first", "month-first"],
  "time-unit": ["days", "weeks", "months", "years"],
};
/** Separates the statuses of `event-value`. */
const VALUE_SEPARATOR = "|";

export type CohortSetting = (typeof SETTING_BY_KEY)[OptionKey];
export type CohortOptions = Pick<Choices, Exclude<CohortSetting, "timeUnit" | "transform">> & {
  timeUnit?: "days" | "weeks" | "months" | "years";
  transform?: string;
};

/**
 * Returns the options of each of `cohortNames`. Of several values of one key, the last applies; an empty one clears it.
 * @throws An input error for an unknown cohort, key or value.
 */
export function parseCohortOptions(cohortNames: string[], { cohortOptions = [] }: Choices): CohortOptions[] {
  const optionsByCohort = cohortNames.map((): Record<string, unknown> => ({}));
  for (const [text, cohortName] of cohortOptions) {
    const options = optionsByCohort[cohortNames.indexOf(cohortName)];
    if (!options) {
      const advice =
        cohortNames.length > 0 ? `The cohorts are ${formatNameList(cohortNames, 20)}` : "This is one study";
      throw new InputError(`There is no cohort ${quoteText(cohortName)}. ${advice}.`);
    }
    const key = COHORT_OPTION_KEYS.find((candidate) => text.startsWith(`${candidate}:`));
    if (!key)
      throw new InputError(
        `Write a cohort's option as KEY:VALUE, not ${quoteText(text)}. The keys are ${joinList(COHORT_OPTION_KEYS)}.`,
      );
    const [value, allowedValues] = [text.slice(key.length + 1), ALLOWED_VALUES[key]];
    if (value && allowedValues && !allowedValues.includes(value))
      throw new InputError(`A cohort's ${key} must be ${joinList(allowedValues, "or")}, not ${quoteText(value)}.`);
    if (value) options[SETTING_BY_KEY[key]] = key === "event-value" ? value.split(VALUE_SEPARATOR) : value;
    else delete options[SETTING_BY_KEY[key]];
  }
  return optionsByCohort;
}

/** Returns the item of `Choices.cohortOptions` that sets `setting` to `values`; undefined if no cohort can have it. */
function formatCohortOption(setting: string, values: string[]): string | undefined {
  const key = COHORT_OPTION_KEYS.find((candidate) => SETTING_BY_KEY[candidate] === setting);
  return key && `${key}:${values.join(VALUE_SEPARATOR)}`;
}

/** Returns `fix` restricted to the cohort `cohortName`, or unchanged if its setting is common to all cohorts. */
export function restrictFix<Fix extends Omit<SuggestedFix, "setting"> & { setting: string }>(
  fix: Fix,
  cohortName: string,
): Fix | SuggestedFix {
  const option = formatCohortOption(fix.setting, fix.values ?? [fix.value]);
  return option ? { label: fix.label, setting: "cohortOptions", value: cohortName, values: [option] } : fix;
}

/** Returns the result of `operation` on the cohort `cohortName`. An input error then names it, and so do its fixes. */
export function runOnCohort<Result>(cohortName: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const namesCohort = /^[^“]*?: /.exec(error.message)?.[0].includes(cohortName);
    throw new InputError(
      namesCohort ? error.message : `Cohort ${quoteText(cohortName)}: ${error.message}`,
      error.fixes.map((fix) => restrictFix(fix, cohortName)),
    );
  }
}

/** Returns the choice that gives the cohort `cohortName` the `value` for `setting`; an empty one restores the automatic value. */
export function setCohortOption(choices: Choices, cohortName: string, setting: CohortSetting, value: string): Choices {
  // The coding is that of one status column.
  const prefixes = [setting, ...(setting === "event" ? ["time", "eventValues"] : [])].map(
    (name) => formatCohortOption(name, []) ?? "",
  );
  const cohortOptions = (choices.cohortOptions ?? []).filter(
    ([text, name]) => name !== cohortName || !prefixes.some((prefix) => text.startsWith(prefix)),
  );
  if (value) cohortOptions.push([prefixes[0] + value, cohortName]);
  return { cohortOptions: cohortOptions.length > 0 ? cohortOptions : undefined };
}

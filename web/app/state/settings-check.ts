// Rejects a change of the settings that would make the analysis fail, so that the open results stay.

import { checkMethods } from "../../engine/analysis/analyse.ts";
import { createAnalysisContext } from "../../engine/analysis/context.ts";
import { checkCutoffTargets } from "../../engine/analysis/cutoff-target.ts";
import type { Engine, PreparedStudy } from "../../engine/engine.ts";
import type { Settings } from "../../engine/settings.ts";
import type { Preprocessing } from "../../engine/types.ts";
import { InputError } from "../../import/input-error.ts";
import type { Study } from "../../import/setup/study.ts";

/** The preprocessing that `settings` will give, as far as it decides whether a method is valid. */
function previewPreprocessing({ normalise, minFold, preset }: Settings, preparedStudy?: PreparedStudy): Preprocessing {
  return {
    transform: "none",
    ...preparedStudy?.preprocessing,
    normalise: normalise === "auto" || normalise === "housekeeping" ? "none" : normalise,
    minFold,
    preset,
  };
}

function checkValueLimits({ floor = Number.NEGATIVE_INFINITY, ceiling = Number.POSITIVE_INFINITY }: Settings): void {
  if (floor >= ceiling) throw new InputError("The floor must be below the ceiling.");
}

/**
 * Throws the first input error that `settings` cause and `previousSettings` did not, so that one invalid setting does
 * not block the change of another.
 * @param preparedStudy Undefined while the values are being prepared. The validation is then checked by the run.
 */
export function checkSettingsChange(
  engine: Engine,
  study: Study,
  preparedStudy: PreparedStudy | undefined,
  settings: Settings,
  previousSettings: Settings,
): void {
  const rejectNewError = (check: (checkedSettings: Settings) => void) => {
    try {
      check(settings);
    } catch (error) {
      try {
        check(previousSettings);
      } catch {
        return;
      }
      throw error;
    }
  };
  rejectNewError(checkValueLimits);
  for (const key of settings.methods)
    rejectNewError((checkedSettings) => {
      const preprocessing = previewPreprocessing(checkedSettings, preparedStudy);
      if (checkedSettings.methods.includes(key)) checkMethods(engine, { study, preprocessing }, checkedSettings, [key]);
    });
  if (preparedStudy)
    rejectNewError((checkedSettings) =>
      checkCutoffTargets(createAnalysisContext(engine, preparedStudy, checkedSettings)),
    );
}

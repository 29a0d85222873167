// The page's state as one immutable value. Everything on screen derives from it, and undo restores an earlier value.

import type { Marker } from "../../engine/marker.ts";
import type { PredictOptions } from "../../engine/predict.ts";
import type { Results } from "../../engine/results.ts";
import { type Settings, settingsOf } from "../../engine/settings.ts";
import type { ModelFile } from "../../export/model-description.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import type { Reading } from "../../import/read/options.ts";
import type { Choices } from "../../import/setup/choices.ts";
import type { StudySetup } from "../../import/setup/restore.ts";

/** Input files with the user's reading options and choices for them. File names are unique. */
export interface FileSet {
  files: NamedBlob[];
  reading: Reading;
  choices: Choices;
}

/** The training study and its analysis settings. */
export interface StudyState extends FileSet {
  settings: Settings;
  /** The marker of "Test a marker". The analysis does not depend on it. */
  marker?: Marker;
  /** The id of the built-in example that the files are. */
  example?: string;
  /** From a saved analysis. Any change to the study discards them. */
  storedResults?: Results;
  /** From a saved analysis; overrides automatic detection. A change to the files, reading or choices discards it. */
  setup?: StudySetup;
}

/** The new samples of the Predict screen. */
export interface PredictState extends FileSet {
  /** A model loaded from a file, which takes precedence over the study's models. */
  model?: { name: string; file: ModelFile };
  options: Pick<PredictOptions, "ignoreScale" | "transform" | "rescale" | "laboratoryMoments" | "reportTime">;
}

/** The root of the state. */
export interface State {
  study: StudyState;
  predict: PredictState;
  /** The name that the user gave the study. It titles the reports, and does not restart the analysis. */
  name?: string;
  /** The key of the selected method, whose model Predict uses. */
  method?: string;
  /** The size of the panel that the user selected. It overrides `settings.panelSize`, without restarting the analysis. */
  panelSize?: number;
}

/** The key of a file set in `State`. */
export type FileSetKind = "study" | "predict";

export const EMPTY_FILE_SET: FileSet = { files: [], reading: {}, choices: {} };
export const EMPTY_PREDICT_STATE: PredictState = { ...EMPTY_FILE_SET, options: {} };
export const EMPTY_STATE: State = {
  study: { ...EMPTY_FILE_SET, settings: settingsOf() },
  predict: EMPTY_PREDICT_STATE,
};

/**
 * Returns `state` with `changes` merged into the file set `fileSetKind`. Discards what was specific to the previous
 * input: the study's stored results and setup and, if `changes.files` is set, its example id.
 */
export function updateFileSet(state: State, fileSetKind: FileSetKind, changes: Partial<FileSet>): State {
  if (fileSetKind === "study")
    return {
      ...state,
      study: {
        ...state.study,
        ...changes,
        storedResults: undefined,
        setup: undefined,
        example: changes.files ? undefined : state.study.example,
      },
    };
  return { ...state, predict: { ...state.predict, ...changes } };
}

/** Returns `state` without Predict's options that were chosen for its expression tables. */
export const resetTableOptions = (state: State): State => ({ ...state, predict: { ...state.predict, options: {} } });

/** Returns `state` with another model in Predict. Of its options, only those that describe the new samples stay. */
export function replacePredictModel(state: State, model: PredictState["model"]): State {
  const { transform, reportTime } = state.predict.options;
  return { ...state, predict: { ...state.predict, model, options: { transform, reportTime } } };
}

/**
 * Returns `state` with `changes` merged into the settings. Removing a method also removes its curve, permutation test
 * and bootstrap.
 * @throws An input error if a setting is out of range.
 */
export function applySettings(state: State, changes: Partial<Settings>): State {
  const mergedSettings = { ...state.study.settings, ...changes };
  const isRetained = (key: string) =>
    mergedSettings.methods.includes(key) || !state.study.settings.methods.includes(key);
  const { curves, permuted, bootstrapped } = settingsOf(mergedSettings);
  const settings = settingsOf({
    ...mergedSettings,
    curves: curves.filter(isRetained),
    permuted: permuted.filter(isRetained),
    bootstrapped: bootstrapped.filter(isRetained),
  });
  const nextState = { ...state, study: { ...state.study, settings, storedResults: undefined } };
  return state.predict.model ? nextState : replacePredictModel(nextState, undefined);
}

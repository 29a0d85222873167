// The user's actions on the state. Those that concern files apply to the study and to Predict alike.

import { yieldToEventLoop } from "../../common/time-slices.ts";
import type { FittedModel } from "../../engine/fitted-model.ts";
import type { Marker } from "../../engine/marker.ts";
import type { Settings } from "../../engine/settings.ts";
import { readModel } from "../../formats/model-file.ts";
import { ANALYSIS_EXTENSION, type NamedBlob } from "../../formats/stored.ts";
import type { SuggestedFix } from "../../import/input-error.ts";
import type { FileRole } from "../../import/plan.ts";
import { type Choices, NO_OUTCOME } from "../../import/setup/choices.ts";
import { applyFix } from "../../request/from-flags.ts";
import type { Request } from "../../request/request.ts";
import {
  applySettings,
  EMPTY_FILE_SET,
  EMPTY_PREDICT_STATE,
  EMPTY_STATE,
  type FileSet,
  type FileSetKind,
  type PredictState,
  replacePredictModel,
  resetTableOptions,
  type State,
  updateFileSet,
} from "./app-state.ts";
import { addCohortFiles } from "./cohort-drops.ts";
import { type Assembler, createAssembler, deriveStudy, precomputeStudy, reconcileChoices } from "./derive.ts";
import {
  createRedirectOption,
  createTarget,
  type Drop,
  DropQuestion,
  type DropTarget,
  findRetryTarget,
  formatFileNames,
  isPathOfFile,
  listReplaceTargets,
} from "./drop-intent.ts";
import { applyFixes, DropTransaction } from "./drop-transaction.ts";
import { stripRootDirectory } from "./file-names.ts";
import { assignRoles, findPreviousRoles, omitFiles, pruneRoles } from "./file-roles.ts";
import { buildOutcomeNotices, buildResetNotices } from "./notices.ts";
import { resolveChoices, resolveRoles, retainOutcome, tryOperation } from "./resolve-choices.ts";
import { checkSettingsChange } from "./settings-check.ts";
import type { ActionContext, HistoryEntry, Workspace } from "./workspace.ts";

/** The most replace targets that are offered outside the file list. */
const MAX_REPLACE_TARGETS = 4;

/** A change to the open files, their reading options or their roles. */
interface FileSetChange {
  fileSetKind: FileSetKind;
  /** Completes "Undo …". */
  label: string;
  apply(fileSet: FileSet): FileSet;
  /** If set, all documents but those named keep their roles, and the study keeps its outcome. */
  retainsRolesExcept?: string[];
  /** Choices that must not be reset. */
  requestedChoices?: Choices;
}

/** Returns the first of `files` that has `extension` and is not within a directory. */
const findTopLevelFile = (files: NamedBlob[], extension: string) =>
  files.find(({ name }) => name.toLowerCase().endsWith(extension) && !name.includes("/"));

/** Returns `drop` without its file `fileName`. An open file of that name is then not replaced either. */
function omitDroppedFile(drop: Drop, fileName: string): Drop {
  const { files, intent } = drop;
  const fileNames = intent.operation === "replace" ? intent.fileNames.filter((name) => name !== fileName) : [];
  return {
    ...drop,
    files: files.filter(({ name }) => !isPathOfFile(name, fileName)),
    intent:
      intent.operation === "replace"
        ? {
            fileSetKind: intent.fileSetKind,
            ...(fileNames.length > 0 ? { ...intent, fileNames } : { operation: "add" }),
          }
        : intent,
  };
}

/**
 * Each method makes at most one undoable step. Those that return a promise resolve to whether they succeeded, and
 * report an error in `workspace.actionError`; the others throw it.
 */
export class Actions {
  /** The study's model that Predict is using. Its genes distinguish a small table of new samples from a sheet. */
  model?: FittedModel;

  constructor(private readonly workspace: Workspace) {}

  /** Applies `requestedDrop`. A model file in it goes to Predict, with the other files as its new samples. */
  dropFiles(requestedDrop: Drop): Promise<boolean> {
    const drop = this.resolveRetry(requestedDrop);
    return this.workspace.dispatch(async (context) => {
      const { files, intent } = drop;
      let { state } = context.snapshot;
      const retry = (...fixes: SuggestedFix[]) => this.retryDrop(drop, fixes);
      context.recordAttempt({ fileSetKind: intent.fileSetKind, drop, retry });
      const analysisFile = findTopLevelFile(files, ANALYSIS_EXTENSION);
      if (analysisFile) {
        if (intent.operation === "open" || state.study.files.length === 0)
          return this.openSavedAnalysis(context, analysisFile);
        throw new DropQuestion(`${analysisFile.name} is a saved analysis, which cannot be combined with other files.`, [
          createRedirectOption(drop, createTarget("study", "open")),
        ]);
      }
      const modelFile = findTopLevelFile(files, ".json");
      let dataDrop = drop;
      if (modelFile) {
        const model = { name: modelFile.name, file: await readModel(this.workspace.engine, modelFile) };
        state = replacePredictModel(state, model);
        if (files.length === 1) return { state, label: `opening ${modelFile.name}` };
        dataDrop = {
          ...drop,
          files: files.filter((file) => file !== modelFile),
          intent: intent.fileSetKind === "predict" ? intent : createTarget("predict", "open").intent,
        };
      }
      const assembler = this.getAssembler(state, dataDrop.intent.fileSetKind);
      const entry = await new DropTransaction(context, assembler, state, dataDrop).run();
      await yieldToEventLoop();
      return entry;
    });
  }

  /** Returns the targets that a drop on the file set `fileSetKind` can have. */
  listDropTargets(fileSetKind: FileSetKind): DropTarget[] {
    const { failedAttempt, fixes } = this.workspace.actionError.value ?? {};
    const retryTarget = findRetryTarget(failedAttempt?.drop, fixes);
    const { documents } = this.workspace.snapshot.value.reads[fileSetKind];
    return [
      ...(retryTarget ? [retryTarget] : []),
      ...(documents.length > 0 ? [createTarget(fileSetKind, "add")] : []),
      createTarget(fileSetKind, "open"),
      ...listReplaceTargets(fileSetKind, documents).slice(0, MAX_REPLACE_TARGETS),
    ];
  }

  /** Handles `files` that were dropped outside every target: asks for the intent, unless only one is possible. */
  dropFilesWithoutIntent(files: NamedBlob[], fileSetKind: FileSetKind): Promise<boolean> {
    const targets = this.listDropTargets(fileSetKind).filter(
      ({ intent }) => intent.operation !== "retry" || files.length === 1,
    );
    const hasStoredFile = [ANALYSIS_EXTENSION, ".json"].some((extension) => findTopLevelFile(files, extension));
    if (targets.length === 1 || hasStoredFile)
      return this.dropFiles({ files, intent: createTarget(fileSetKind, "open").intent });
    const { study, state } = this.workspace.snapshot.peek();
    // Sheets that await their expression table are not yet a study that the drop could be meant to close.
    if (fileSetKind === "study" && !study && state.study.files.length > 0)
      return this.dropFiles({ files, intent: createTarget(fileSetKind, "add").intent });
    const options = targets.map(({ label, intent }) => ({ label, drop: this.resolveRetry({ files, intent }) }));
    const fileNames = stripRootDirectory(files).map(({ name }) => name);
    return this.workspace.dispatch(async () => {
      throw new DropQuestion(`What should be done with ${formatFileNames(fileNames)}?`, options);
    });
  }

  /** Opens `files` as a new study with exactly `request`. `example` is the id of the example that they are. */
  openFiles(files: NamedBlob[], request: Request, example?: string): Promise<boolean> {
    return this.workspace.dispatch(async ({ snapshot: { state } }) => ({
      // A marker that was typed before the first study is retained.
      state: {
        ...EMPTY_STATE,
        study: { files, ...request, example, marker: state.study.files.length === 0 ? state.study.marker : undefined },
      },
      label: "opening the example",
    }));
  }

  /** Removes the files `requestedNames`, and with a cohort's table its other files. The remaining files keep their roles. */
  removeFiles(fileSetKind: FileSetKind, requestedNames: string[]): Promise<boolean> {
    const { state, reads, study } = this.workspace.snapshot.peek();
    const { documents } = reads[fileSetKind];
    const assembly =
      fileSetKind === "study"
        ? study?.assembly
        : tryOperation(() => this.getAssembler(state, fileSetKind).assemble(documents, state[fileSetKind].choices));
    const names = addCohortFiles(assembly, documents, requestedNames);
    return this.changeFileSet({
      fileSetKind,
      label: `removing ${formatFileNames(names)}`,
      apply: (fileSet) => omitFiles(fileSet, names),
      retainsRolesExcept: [],
    });
  }

  /** Sets the role of the document `name`. An undefined `role` restores automatic detection. */
  setRole(fileSetKind: FileSetKind, name: string, role?: FileRole): Promise<boolean> {
    return this.changeFileSet({
      fileSetKind,
      label: `the role of ${name}`,
      apply: (fileSet) => {
        const choices = assignRoles(fileSet.choices, new Map([[name, role]]));
        if (role !== "expression table") return { ...fileSet, choices };
        // A table that cannot join the other tables supersedes them.
        const { state, reads } = this.workspace.snapshot.peek();
        const assembler = this.getAssembler(state, fileSetKind);
        const canJoin = tryOperation(() => resolveChoices(assembler, reads[fileSetKind].documents, choices));
        return { ...fileSet, choices: canJoin ? choices : { ...choices, tables: [name] } };
      },
      retainsRolesExcept: role === "not used" ? [name] : undefined,
    });
  }

  /** Overrides a decision of the reading plan. An undefined `decision.value` restores automatic detection. */
  setDecision(fileSetKind: FileSetKind, decision: Parameters<typeof applyFix>[1]): Promise<boolean> {
    return this.changeFileSet({
      fileSetKind,
      label: "the change to the reading",
      apply: (fileSet) => applyFix(fileSet, decision),
      requestedChoices: { [decision.setting]: decision.value },
    });
  }

  /** Names the study. An empty `name` restores the default. */
  renameStudy(name: string): void {
    this.workspace.dispatchSync(({ state }) => ({
      state: { ...state, name: name || undefined },
      label: "the change of name",
    }));
  }

  /** Applies the reading options `fixes` in one step. */
  setMapping(fileSetKind: FileSetKind, fixes: SuggestedFix[]): Promise<boolean> {
    return this.changeFileSet({ fileSetKind, label: "the change to the mapping", apply: (fileSet) => fileSet }, fixes);
  }

  /** Repeats the action that last failed, with `fixes` applied. */
  async retryWithFix(...fixes: SuggestedFix[]): Promise<boolean> {
    return this.workspace.actionError.peek()?.failedAttempt?.retry(...fixes) ?? false;
  }

  /**
   * Merges `requestedChoices` into the choices, and resets the other choices that this makes invalid.
   * @throws An input error if `requestedChoices` are invalid.
   */
  updateChoices(fileSetKind: FileSetKind, requestedChoices: Choices): void {
    this.workspace.dispatchSync(({ state, reads }) => {
      const replacesSurvival =
        requestedChoices.classColumn !== undefined && fileSetKind === "study" && this.workspace.study.followUp;
      const mergedChoices = { ...state[fileSetKind].choices, ...(replacesSurvival && NO_OUTCOME), ...requestedChoices };
      // One column cannot be both the class and the group, and the later choice takes precedence.
      const isConflict =
        requestedChoices.classColumn !== undefined && requestedChoices.classColumn === mergedChoices.group;
      const { documents } = reads[fileSetKind];
      const assembler = this.getAssembler(state, fileSetKind);
      const { choices, resetChoices } = reconcileChoices(
        isConflict ? { ...mergedChoices, group: undefined } : mergedChoices,
        requestedChoices,
        (candidateChoices) => assembler.assemble(documents, candidateChoices),
      );
      const nextState = updateFileSet(state, fileSetKind, { choices });
      // Leave-one-cohort-out cannot run without strata.
      const losesMainValidation =
        fileSetKind === "study" && requestedChoices.strata === "" && state.study.settings.validation?.[0] === "cohort";
      return {
        state: losesMainValidation ? applySettings(nextState, { validation: undefined }) : nextState,
        label: "the change to the samples or genes",
        notices: buildResetNotices([
          ...resetChoices,
          ...(isConflict ? ["the grouping"] : []),
          ...(losesMainValidation ? ["the validation"] : []),
        ]),
      };
    });
  }

  /**
   * Merges `changes` into the settings.
   * @throws An input error if a setting is out of range, or would make a method or the validation fail.
   */
  updateSettings(changes: Partial<Settings>): void {
    const { engine, run } = this.workspace;
    this.workspace.dispatchSync(({ state, study }) => {
      const nextState = applySettings(state, changes);
      const preparedStudy = run.peek()?.study === study ? run.peek()?.preparedStudy.peek() : undefined;
      if (study) checkSettingsChange(engine, study, preparedStudy, nextState.study.settings, state.study.settings);
      return { state: nextState, label: "the change of settings" };
    });
  }

  /** Sets the marker of "Test a marker". The analysis and its stored results stay. */
  setMarker(marker: Marker): void {
    this.workspace.dispatchSync(({ state }) => ({
      state: { ...state, study: { ...state.study, marker } },
      label: "the change to the marker",
    }));
  }

  /** Merges `changes` into Predict's options. */
  updatePredictOptions(changes: PredictState["options"]): void {
    this.workspace.dispatchSync(({ state }) => ({
      state: { ...state, predict: { ...state.predict, options: { ...state.predict.options, ...changes } } },
      label: "the change to Predict",
    }));
  }

  /** Makes Predict use the open study's model, not a loaded file. `methodKey` also selects the method. */
  selectStudyModel(methodKey?: string): void {
    if (this.workspace.state.predict.model)
      this.workspace.dispatchSync(({ state }) => ({
        state: replacePredictModel(state, undefined),
        label: "closing the model file",
      }));
    if (methodKey) this.workspace.updateView({ method: methodKey });
  }

  /** Discards the stored results of a saved analysis, so that they are recomputed. */
  runAgain(): void {
    this.workspace.dispatchSync(({ state }) => ({
      state: { ...state, study: { ...state.study, storedResults: undefined } },
      label: "running it again",
    }));
  }

  private getAssembler({ predict }: State, fileSetKind: FileSetKind): Assembler {
    return createAssembler(fileSetKind, predict.model?.file ?? this.model);
  }

  /** Converts a drop whose operation is `retry` to the corrected failed drop. Returns any other drop unchanged. */
  private resolveRetry(drop: Drop): Drop {
    const { intent } = drop;
    if (intent.operation !== "retry") return drop;
    const failedDrop = this.workspace.actionError.peek()?.failedAttempt?.drop;
    if (!failedDrop) return { ...drop, intent: createTarget(intent.fileSetKind, "add").intent };
    const otherFiles = failedDrop.files.filter(({ name }) => !isPathOfFile(name, intent.fileName));
    return { ...failedDrop, files: [...otherFiles, ...drop.files] };
  }

  private async retryDrop(drop: Drop, fixes: SuggestedFix[]): Promise<boolean> {
    const [fix] = fixes;
    const omitsDroppedFile = fix.setting === "ignore" && drop.files.some(({ name }) => isPathOfFile(name, fix.value));
    if (!omitsDroppedFile) return this.dropFiles({ ...drop, fixes: [...(drop.fixes ?? []), ...fixes] });
    const remainingDrop = omitDroppedFile(drop, fix.value);
    if (remainingDrop.files.length > 0) return this.dropFiles(remainingDrop);
    this.workspace.actionError.value = undefined;
    return false;
  }

  private async openSavedAnalysis(context: ActionContext, file: NamedBlob): Promise<HistoryEntry> {
    const { openAnalysis } = await import("../../formats/analysis-file.ts");
    const readFiles = async (savedFiles: NamedBlob[], reading: FileSet["reading"]) =>
      (await context.readFiles({ ...EMPTY_FILE_SET, files: savedFiles, reading })).documents;
    const { files, request: namedRequest, setup, results: storedResults, note } = await openAnalysis(file, readFiles);
    const { name, ...request } = namedRequest;
    return {
      state: { name, study: { files, ...request, setup, storedResults }, predict: EMPTY_PREDICT_STATE },
      label: `opening ${file.name}`,
      notices: note ? [{ text: note }] : [],
    };
  }

  /** Applies `change` and then `fixes`, and resets the choices that have become invalid. */
  private changeFileSet(change: FileSetChange, fixes: SuggestedFix[] = []): Promise<boolean> {
    const { fileSetKind, label, retainsRolesExcept, requestedChoices } = change;
    return this.workspace.dispatch(async (context) => {
      context.recordAttempt({
        fileSetKind,
        retry: (...newFixes) => this.changeFileSet(change, [...fixes, ...newFixes]),
      });
      const { state, reads } = context.snapshot;
      const previousStudy = fileSetKind === "study" ? context.snapshot.study : undefined;
      const { files, reading, choices } = applyFixes(change.apply(state[fileSetKind]), fixes);
      const { documents } = await context.readFiles({ files, reading, choices });
      if (fileSetKind === "study" && !retainsRolesExcept) await precomputeStudy(documents, choices);
      const assembler = this.getAssembler(state, fileSetKind);
      const resolveRetainedRoles = (changedNames: string[]) => {
        const previousDocuments = reads[fileSetKind].documents;
        const previousAssembly =
          previousStudy?.assembly ??
          tryOperation(() => assembler.assemble(previousDocuments, state[fileSetKind].choices));
        const roles = findPreviousRoles(documents, previousDocuments, previousAssembly?.plan);
        for (const name of changedNames) roles.delete(name);
        // A sheet that was joined through a removed file cannot keep its role.
        const resolution =
          tryOperation(() => resolveRoles(assembler, documents, pruneRoles(choices, documents), roles)) ??
          resolveChoices(assembler, documents, choices);
        return previousStudy ? retainOutcome(assembler, documents, resolution, previousStudy, []) : resolution;
      };
      const resolution = retainsRolesExcept
        ? resolveRetainedRoles(retainsRolesExcept)
        : resolveChoices(assembler, documents, choices, requestedChoices);
      const study = previousStudy && deriveStudy(documents, resolution.choices);
      await yieldToEventLoop();
      const changes = { ...(files !== state[fileSetKind].files && { files }), reading, choices: resolution.choices };
      const nextState = updateFileSet(state, fileSetKind, changes);
      return {
        state: fileSetKind === "predict" && !resolution.assembly ? resetTableOptions(nextState) : nextState,
        label,
        notices: [
          ...(study ? buildOutcomeNotices(previousStudy, study, []) : []),
          ...buildResetNotices(resolution.resetChoices),
        ],
      };
    });
  }
}

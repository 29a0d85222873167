// Holds the page's state and its undo history, independently of the DOM. An action is atomic: it yields a new state or throws.

import { batch, signal } from "@preact/signals";
import type { Engine } from "../../engine/engine.ts";
import type { StudyResults } from "../../engine/results.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import { type ErrorData, InputError, type SuggestedFix, toErrorData } from "../../import/input-error.ts";
import { restoreStudy } from "../../import/setup/restore.ts";
import type { Study } from "../../import/setup/study.ts";
import { EMPTY_FILE_SET, EMPTY_STATE, type FileSet, type FileSetKind, type State } from "./app-state.ts";
import { adaptSettingsToStudy, deriveStudy, precomputeStudy } from "./derive.ts";
import { matchesFileSet, type ReadResult, readFileSet } from "./documents.ts";
import { type Drop, type DropOption, DropQuestion } from "./drop-intent.ts";
import { runWithUnchangedFiles } from "./file-snapshots.ts";
import { limitHistory } from "./history-limit.ts";
import type { Notice } from "./notices.ts";
import { Run } from "./run.ts";

/** A state with the action that produced it. */
export interface HistoryEntry {
  state: State;
  /** Completes "Undo …". */
  label: string;
  /** The action's side effects. */
  notices?: Notice[];
}

/** A history entry with the documents and the study that derive from its state. */
export interface Snapshot extends HistoryEntry {
  reads: Record<FileSetKind, ReadResult>;
  /** Undefined until there is an expression table. */
  study?: Study;
}

/** An action on files, recorded so that it can be repeated if it fails. */
export interface Attempt {
  fileSetKind: FileSetKind;
  /** Set if the action is a drop. */
  drop?: Drop;
  /** Repeats the action with `fixes` applied, and resolves to whether the state changed. */
  retry(...fixes: SuggestedFix[]): Promise<boolean>;
}

/** The error of an action, which left the state unchanged. */
export interface ActionError extends ErrorData {
  failedAttempt?: Attempt;
  /** The last files that the action read, on which the user can correct the mapping. */
  lastRead?: ReadResult;
  /** Set for a `DropQuestion`. */
  dropOptions?: DropOption[];
}

/** The services of the workspace for an asynchronous action. */
export interface ActionContext {
  readonly snapshot: Snapshot;
  /** Reads `fileSet`, reusing the documents of the current state and of earlier calls. */
  readFiles(fileSet: FileSet): Promise<ReadResult>;
  /** Sets the `failedAttempt` of any error that the action throws afterwards. */
  recordAttempt(attempt: Attempt): void;
}

const EMPTY_READ: ReadResult = { ...EMPTY_FILE_SET, documents: [] };

/** The current snapshot, its history and its analysis, as signals. */
export class Workspace {
  readonly snapshot = signal<Snapshot>({
    state: EMPTY_STATE,
    label: "",
    reads: { study: EMPTY_READ, predict: EMPTY_READ },
  });
  readonly undoStack = signal<HistoryEntry[]>([]);
  readonly redoStack = signal<HistoryEntry[]>([]);
  readonly run = signal<Run | undefined>(undefined);
  readonly actionError = signal<ActionError | undefined>(undefined);
  /** The fraction of bytes read, from 0 to 1; undefined unless files are being read. */
  readonly readFraction = signal<number | undefined>(undefined);
  /** The last results for the same assembly, which keep the layout stable until new results arrive. */
  staleResults?: StudyResults;
  private queue: Promise<unknown> = Promise.resolve();
  private pendingActionCount = 0;
  private readAbortController = new AbortController();

  constructor(readonly engine: Engine) {}

  get state(): State {
    return this.snapshot.value.state;
  }

  /** @throws An input error if no study is open. */
  get study(): Study {
    const { study } = this.snapshot.value;
    if (!study) throw new InputError("Open a study first.");
    return study;
  }

  /** The open study with the samples, groups and strata that its values show, once those are known. */
  get analysedStudy(): Study {
    return this.run.value?.preparedStudy.value?.study ?? this.study;
  }

  /** Queues `action` behind the pending actions. Resolves to whether it succeeded; if not, sets `actionError`. */
  dispatch(action: (context: ActionContext) => Promise<HistoryEntry>): Promise<boolean> {
    return this.enqueue(async (context) => {
      const entry = await action(context);
      this.pushHistory(await this.deriveSnapshot(entry, context));
    });
  }

  /** Applies an `action` that reads no files: immediately, or after any pending actions. Its errors are thrown. */
  dispatchSync(action: (snapshot: Snapshot) => HistoryEntry): void {
    const snapshot = this.snapshot.peek();
    const entry = action(snapshot);
    if (this.pendingActionCount > 0) void this.dispatch(async (context) => action(context.snapshot));
    else
      this.pushHistory({
        ...entry,
        reads: snapshot.reads,
        study: this.resolveStudy(entry.state, snapshot.reads.study),
      });
  }

  /** Changes the view state without adding a history entry. `changes.study` is only for while no study is open. */
  updateView(changes: Partial<Pick<State, "method" | "panelSize" | "study">>): void {
    this.snapshot.value = { ...this.snapshot.peek(), state: { ...this.snapshot.peek().state, ...changes } };
  }

  /** Restores the previous history entry, if there is one. */
  undo(): Promise<boolean> {
    return this.moveInHistory(this.undoStack, this.redoStack);
  }

  /** Restores the last undone history entry, if there is one. */
  redo(): Promise<boolean> {
    return this.moveInHistory(this.redoStack, this.undoStack);
  }

  /** Cancels the pending actions and, unless files are being read, the analysis. */
  cancel(): void {
    if (this.readFraction.peek() === undefined) this.run.peek()?.cancel();
    this.readAbortController.abort();
    this.readAbortController = new AbortController();
  }

  /** Restarts the analysis of the current study. */
  resume(): void {
    this.startRun(this.snapshot.peek());
  }

  /**
   * Runs `task`, which saves or hashes the files of `fileSetKind`.
   * @throws An input error if a file no longer holds what was analysed.
   */
  runOnAnalysedFiles<T>(fileSetKind: FileSetKind, task: (files: NamedBlob[]) => Promise<T>): Promise<T> {
    const readResult = this.snapshot.peek().reads[fileSetKind];
    return runWithUnchangedFiles(
      readResult,
      (files, reading) => this.engine.read(files, reading),
      () => task(readResult.files),
    );
  }

  /** Runs `operation`, and stores any error in `actionError`. */
  async runGuarded(operation: () => unknown): Promise<void> {
    try {
      await operation();
    } catch (error) {
      this.actionError.value = toErrorData(error);
      // Re-rendering reverts the controls to the unchanged state.
      this.snapshot.value = { ...this.snapshot.peek() };
    }
  }

  private enqueue(operation: (context: ActionContext) => Promise<void>): Promise<boolean> {
    const { signal } = this.readAbortController;
    const { snapshot } = this;
    const newReads: ReadResult[] = [];
    let failedAttempt: Attempt | undefined;
    const reader = (files: NamedBlob[], reading: ReadResult["reading"]) => {
      const onProgress = (fraction: number) => {
        if (!signal.aborted) this.readFraction.value = fraction;
      };
      onProgress(0);
      return this.engine.read(files, reading, { signal, onProgress });
    };
    const context: ActionContext = {
      get snapshot() {
        return snapshot.peek();
      },
      async readFiles(fileSet) {
        const readResult = await readFileSet(fileSet, [...Object.values(snapshot.peek().reads), ...newReads], reader);
        signal.throwIfAborted();
        newReads.push(readResult);
        return readResult;
      },
      recordAttempt(attempt) {
        failedAttempt = attempt;
      },
    };
    this.pendingActionCount++;
    const completion = this.queue.then(async () => {
      try {
        signal.throwIfAborted();
        await operation(context);
        return true;
      } catch (error) {
        const dropOptions = error instanceof DropQuestion ? error.options : undefined;
        if (!signal.aborted)
          this.actionError.value = { ...toErrorData(error), failedAttempt, dropOptions, lastRead: newReads.at(-1) };
        snapshot.value = { ...snapshot.peek() };
        return false;
      } finally {
        this.pendingActionCount--;
        this.readFraction.value = undefined;
      }
    });
    this.queue = completion;
    return completion;
  }

  private moveInHistory(sourceStack: Workspace["undoStack"], targetStack: Workspace["undoStack"]): Promise<boolean> {
    return this.enqueue(async (context) => {
      const entry = sourceStack.peek().at(-1);
      if (!entry) return;
      const nextSnapshot = await this.deriveSnapshot({ ...entry, notices: [] }, context);
      const { state, label } = context.snapshot;
      batch(() => {
        sourceStack.value = sourceStack.peek().slice(0, -1);
        targetStack.value = [...targetStack.peek(), { state, label }];
        this.applySnapshot(nextSnapshot);
      });
    });
  }

  private async deriveSnapshot(entry: HistoryEntry, context: ActionContext): Promise<Snapshot> {
    const reads = {
      study: await context.readFiles(entry.state.study),
      predict: await context.readFiles(entry.state.predict),
    };
    const { setup, choices } = entry.state.study;
    if (!setup && reads.study !== context.snapshot.reads.study) await precomputeStudy(reads.study.documents, choices);
    return { ...entry, reads, study: this.resolveStudy(entry.state, reads.study) };
  }

  private resolveStudy({ study: fileSet }: State, readResult: ReadResult): Study | undefined {
    const { state, reads, study } = this.snapshot.peek();
    if (
      matchesFileSet(reads.study, fileSet) &&
      fileSet.choices === state.study.choices &&
      fileSet.setup === state.study.setup
    )
      return study;
    return fileSet.setup
      ? restoreStudy(readResult.documents, fileSet.setup)
      : deriveStudy(readResult.documents, fileSet.choices);
  }

  private pushHistory(requestedSnapshot: Snapshot): void {
    const { state, label } = this.snapshot.peek();
    const { settings, isReset } = adaptSettingsToStudy(requestedSnapshot.study, requestedSnapshot.state.study.settings);
    const resetNotices = isReset
      ? [{ text: "This kind of outcome has other methods, so they and their options were reset." }]
      : [];
    const nextSnapshot = {
      ...requestedSnapshot,
      state:
        settings === requestedSnapshot.state.study.settings
          ? requestedSnapshot.state
          : { ...requestedSnapshot.state, study: { ...requestedSnapshot.state.study, settings } },
      notices: [...(requestedSnapshot.notices ?? []), ...resetNotices],
    };
    batch(() => {
      this.undoStack.value = limitHistory([...this.undoStack.peek(), { state, label }], nextSnapshot.state);
      this.redoStack.value = [];
      this.applySnapshot(nextSnapshot);
    });
  }

  private applySnapshot(nextSnapshot: Snapshot): void {
    const run = this.run.peek();
    const { settings, storedResults } = nextSnapshot.state.study;
    this.snapshot.value = nextSnapshot;
    this.actionError.value = undefined;
    if (run?.study !== nextSnapshot.study || run?.settings !== settings || run.storedResults !== storedResults)
      this.startRun(nextSnapshot);
  }

  private startRun({ study, state }: Snapshot): void {
    const run = this.run.peek();
    const lastResults = run?.studyResults.peek() ?? this.staleResults;
    run?.cancel();
    this.staleResults = lastResults?.study.assembly === study?.assembly ? lastResults : undefined;
    this.run.value = study && new Run(this.engine, study, state.study.settings, state.study.storedResults);
  }
}

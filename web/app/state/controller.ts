// Connects the workspace to the browser: navigation after actions, links, and downloads.

import { effect, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Engine } from "../../engine/engine.ts";
import type { Marker, MarkerTest } from "../../engine/marker.ts";
import { computeReportData } from "../../engine/report-data.ts";
import { type Settings, settingsOf } from "../../engine/settings.ts";
import { ANALYSIS_EXTENSION, type NamedBlob } from "../../formats/stored.ts";
import type { SuggestedFix } from "../../import/input-error.ts";
import { LIMITS } from "../../import/limits.ts";
import type { Choices } from "../../import/setup/choices.ts";
import type { Request } from "../../request/request.ts";
import { downloadFile } from "../download.ts";
import { Actions } from "./actions.ts";
import type { FileSetKind, State, StudyState } from "./app-state.ts";
import type { Drop } from "./drop-intent.ts";
import { EXAMPLES, fetchExampleFiles, getStudyName } from "./examples.ts";
import { snapshotFile } from "./file-snapshots.ts";
import { parseQuery, toQuery } from "./link.ts";
import { RankedGenes } from "./ranked-genes.ts";
import { navigate, route, toHref } from "./route.ts";
import { Workspace } from "./workspace.ts";

/** The request that reproduces `state`, including the selected panel size. */
function toRequest(state: State): Request {
  const { reading, choices, settings, marker } = state.study;
  const { panelSize = settings.panelSize } = state;
  return { reading, choices, settings: { ...settings, panelSize }, marker, name: getStudyName(state) };
}

/** The screens' entry point to the state. Its methods report errors in `workspace.actionError`, and never throw. */
export class Controller {
  readonly workspace: Workspace;
  readonly actions: Actions;
  /** The id of the sample that the plots highlight. */
  readonly selectedSampleId = signal<string | undefined>(undefined);
  readonly rankedGenes = new RankedGenes();
  private readonly savedStates = new WeakSet<StudyState>();
  /** Incremented by each drop and example request, so that a slow earlier fetch cannot override a later one. */
  private requestId = 0;

  constructor(readonly engine: Engine) {
    this.workspace = new Workspace(engine);
    this.actions = new Actions(this.workspace);
    addEventListener("beforeunload", (event) => {
      if (this.hasUnsavedWork) event.preventDefault();
    });
    // `history.state` restores an example after a reload. It never holds data of the user's own study.
    const historyQuery = history.state;
    if (typeof historyQuery === "string" && !route.peek().query) void this.openLink(historyQuery, true);
    effect(() => {
      const { study } = this.workspace.state;
      if (route.value && study.files.length > 0) history.replaceState(study.example ? toQuery(study) : null, "");
    });
  }

  /** Merges `changes` into the settings. */
  updateSettings(changes: Partial<Settings>): void {
    void this.workspace.runGuarded(() => this.actions.updateSettings(changes));
  }

  /** Merges `changes` into the choices of `fileSetKind`. */
  updateChoices(changes: Choices, fileSetKind: FileSetKind = "study"): void {
    void this.workspace.runGuarded(() => this.actions.updateChoices(fileSetKind, changes));
  }

  /** Merges `changes` into the marker, notes which of its genes the ranking had shown, and opens its screen. */
  updateMarker(changes: Partial<Marker>): Promise<void> {
    return this.workspace.runGuarded(async () => {
      const { state, study } = this.workspace.snapshot.peek();
      const marker = { up: [], down: [], ...state.study.marker, ...changes };
      const hasNewGenes = study && (changes.up || changes.down);
      this.actions.setMarker(
        hasNewGenes ? await this.rankedGenes.flagSelected(this.engine, study, marker, state.study.marker) : marker,
      );
      navigate("marker");
    });
  }

  /** Applies `drop`, whose intent a target or a button has stated. */
  dropFiles(drop: Drop): Promise<void> {
    return this.runDrop(drop.files, (files) => this.actions.dropFiles({ ...drop, files }));
  }

  /** Handles files that were dropped outside every target. */
  dropFilesWithoutIntent(droppedFiles: NamedBlob[], fileSetKind: FileSetKind): Promise<void> {
    return this.runDrop(droppedFiles, (files) => this.actions.dropFilesWithoutIntent(files, fileSetKind));
  }

  /** Repeats the action that last failed, with `fix` applied. */
  retryWithFix(...fixes: SuggestedFix[]): Promise<void> {
    return this.runAndNavigate(() => this.actions.retryWithFix(...fixes));
  }

  /**
   * Fetches and opens the example with the id `example`.
   * @param request Overrides the example's default reading options, choices and settings.
   * @param keepsRoute Whether to stay on the current screen.
   */
  openExample(example: string, request?: Request, keepsRoute = false): Promise<void> {
    const requestId = ++this.requestId;
    return this.workspace.runGuarded(async () => {
      const files = await fetchExampleFiles(example);
      const { study } = this.workspace.state;
      const settings = {
        ...(study.files.length === 0 ? study.settings : settingsOf()),
        ...EXAMPLES.find(({ id }) => id === example)?.settings,
      };
      const openFiles = () => this.actions.openFiles(files, request ?? { reading: {}, choices: {}, settings }, example);
      if (requestId === this.requestId) await (keepsRoute ? openFiles() : this.runAndNavigate(openFiles));
    });
  }

  /** Applies a link's `query`: opens its example, or else only sets its settings. */
  openLink(query: string, keepsRoute = false): Promise<void> {
    return this.workspace.runGuarded(async () => {
      const { example, request } = parseQuery(query);
      // Remove the query from the URL, so that navigating back to it does not reopen the example.
      if (!keepsRoute) location.replace(toHref(route.peek().screen));
      if (example) await this.openExample(example, request, keepsRoute);
      else this.actions.updateSettings(request.settings);
    });
  }

  /** The URL that reproduces the current settings, and the example if one is open. */
  get link(): string {
    const { state } = this.workspace;
    const study = { ...state.study, ...toRequest(state) };
    return `${location.href.split("#")[0]}${toHref(study.example ? "results" : "")}?${toQuery(study)}`;
  }

  /** Downloads the study as a saved analysis, with its results if the run has finished. */
  saveAnalysisFile(): Promise<void> {
    const { state, run } = this.workspace;
    const preparedStudy = run.peek()?.preparedStudy.peek();
    const analysis =
      run.peek()?.finishedResults ??
      (preparedStudy && { study: preparedStudy.study, preprocessing: preparedStudy.preprocessing });
    return this.workspace.runGuarded(async () => {
      const blob = await this.workspace.runOnAnalysedFiles("study", async (files) => {
        const { saveAnalysis } = await import("../../formats/analysis-file.ts");
        return saveAnalysis(files, toRequest(state), analysis);
      });
      downloadFile(`analysis${ANALYSIS_EXTENSION}`, blob);
      this.savedStates.add(state.study);
    });
  }

  /** Downloads the HTML report. Does nothing until the run has finished. */
  downloadReport(): Promise<void> {
    const { state } = this.workspace;
    const run = this.workspace.run.peek();
    const [studyResults, preparedStudy] = [run?.finishedResults, run?.preparedStudy.peek()];
    return this.workspace.runGuarded(async () => {
      if (!studyResults || !preparedStudy) return;
      const checksums = await this.workspace.runOnAnalysedFiles("study", (files) => this.engine.hashFiles(files));
      const { renderReport } = await import("../../views/report.tsx");
      const html = renderReport({
        engine: this.engine,
        studyResults,
        request: toRequest(state),
        reportData: await computeReportData(this.engine, preparedStudy, state.study.settings, studyResults.results),
        files: checksums,
      });
      downloadFile("report.html", new Blob([html], { type: "text/html" }));
    });
  }

  /** Downloads the HTML report of `test`, which must be of the current study. */
  downloadMarkerReport(test: MarkerTest): Promise<void> {
    const request = toRequest(this.workspace.state);
    return this.workspace.runGuarded(async () => {
      const files = await this.workspace.runOnAnalysedFiles("study", (blobs) => this.engine.hashFiles(blobs));
      const { renderMarkerReport } = await import("../../views/marker-report.tsx");
      downloadFile(
        "marker-report.html",
        new Blob([renderMarkerReport({ engine: this.engine, test, request, files })], { type: "text/html" }),
      );
    });
  }

  private get hasUnsavedWork(): boolean {
    const { study } = this.workspace.state;
    return study.files.length > 0 && !study.example && !study.storedResults && !this.savedStates.has(study);
  }

  private async runDrop(droppedFiles: NamedBlob[], action: (files: NamedBlob[]) => Promise<boolean>): Promise<void> {
    this.requestId++;
    const files = await Promise.all(droppedFiles.map(snapshotFile));
    await this.runAndNavigate(() => action(files));
  }

  /** Runs `action` and navigates to the screen that shows its effect. Editing a study on the Data screen stays there. */
  private async runAndNavigate(action: () => Promise<boolean>): Promise<void> {
    const previousSnapshot = this.workspace.snapshot.peek();
    if (!(await action())) return;
    const { state, study } = this.workspace.snapshot.peek();
    const keepsFiles = state.study.files.some((file) => previousSnapshot.state.study.files.includes(file));
    if (state.study === previousSnapshot.state.study) return navigate("predict");
    if (!keepsFiles) this.selectedSampleId.value = undefined;
    if (keepsFiles && previousSnapshot.study?.classColumn && route.peek().screen === "data") return;
    const sizes = study?.classSizes ?? [];
    const isReady = study?.followUp || (sizes.length >= 2 && sizes.every((size) => size >= LIMITS.minClassSize));
    const hasSavedMarker = state.study.marker && state.study.marker !== previousSnapshot.state.study.marker;
    navigate(isReady ? (hasSavedMarker || route.peek().screen === "marker" ? "marker" : "results") : "data");
  }
}

/** Provides the controller to the screens. */
export const ControllerContext = createContext<Controller | undefined>(undefined);

/** Returns the controller of the enclosing `ControllerContext`. */
export function useController(): Controller {
  const controller = useContext(ControllerContext);
  if (!controller) throw new Error("useController requires a ControllerContext provider");
  return controller;
}

/** Returns the current values of the open study's `Run`, and subscribes the component to them. */
export function useRun() {
  const run = useController().workspace.run.value;
  return {
    preparedStudy: run?.preparedStudy.value,
    studyResults: run?.studyResults.value,
    interruption: run?.interruption.value,
    get finishedResults() {
      return run?.finishedResults;
    },
  };
}

// The lazily loaded part of the page: the engine, and the screens that need it with their contexts.

import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";
import { createEngine } from "../engine/browser.ts";
import { toTsv } from "../export/tsv.ts";
import { DARK_PALETTE, LIGHT_PALETTE, type RenderTarget, RenderTargetContext } from "../views/render-target.ts";
import { DropBar } from "./controls/drop-bar.tsx";
import { RevisionContext } from "./controls/fields.tsx";
import { HistoryButtons } from "./controls/history.tsx";
import { ErrorBanner, Notices, Status } from "./controls/status.tsx";
import { Tooltip } from "./controls/tooltip.tsx";
import { useRetainedState } from "./controls/use-retained-state.ts";
import { convertSvgToPng, downloadFile } from "./download.ts";
import { Lessons } from "./lessons/lessons.tsx";
import { DataScreen } from "./screens/data.tsx";
import { GenesScreen } from "./screens/genes.tsx";
import { MarkerScreen } from "./screens/marker.tsx";
import { PredictScreen } from "./screens/predict.tsx";
import { ResultsScreen } from "./screens/results.tsx";
import { Controller, ControllerContext } from "./state/controller.ts";
import { IS_SINGLE_FILE_BUILD } from "./state/examples.ts";
import { route, toHref } from "./state/route.ts";

/** The controller, and the components that the shell renders once it exists. */
export interface Workbench {
  controller: Controller;
  Screens: FunctionComponent;
  History: FunctionComponent;
}

const SCREENS = new Map<string, FunctionComponent>(
  Object.entries({
    data: DataScreen,
    results: ResultsScreen,
    genes: GenesScreen,
    marker: MarkerScreen,
    predict: PredictScreen,
    lessons: Lessons,
  }),
);

const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
const isDark = signal(darkModeQuery.matches);
darkModeQuery.addEventListener("change", ({ matches }) => {
  isDark.value = matches;
});

/** Starts the engine and creates the controller. */
export async function startWorkbench(): Promise<Workbench> {
  const controller = new Controller(
    await createEngine(undefined, IS_SINGLE_FILE_BUILD ? undefined : "genes/human.bin"),
  );
  const actions: RenderTarget["actions"] = {
    useExpansion: (id) => useRetainedState(`section ${id}`, false),
    saveSheet: (name, sheet) => downloadFile(`${name}.tsv`, toTsv(sheet)),
    savePlot: (name, plot, caption, format) =>
      controller.workspace.runGuarded(async () => {
        const svg = (await import("../views/report.tsx")).renderSvg(plot, caption);
        downloadFile(`${name}.${format}`, format === "svg" ? svg : await convertSvgToPng(svg));
      }),
  };
  function Screens() {
    const Screen = SCREENS.get(route.value.screen);
    const [palette, selectedSampleId] = [
      isDark.value ? DARK_PALETTE : LIGHT_PALETTE,
      controller.selectedSampleId.value,
    ];
    const renderTarget = useMemo(() => ({ palette, selectedSampleId, width: 0, actions }), [palette, selectedSampleId]);
    return (
      <ControllerContext.Provider value={controller}>
        <RenderTargetContext.Provider value={renderTarget}>
          <ErrorBanner />
          <Notices />
          <RevisionContext.Provider value={controller.workspace.undoStack.value}>
            {Screen ? (
              <Screen />
            ) : (
              controller.workspace.snapshot.value.study && <a href={toHref("results")}>← Back to the open study</a>
            )}
          </RevisionContext.Provider>
          <DropBar />
          <Status />
          <Tooltip />
        </RenderTargetContext.Provider>
      </ControllerContext.Provider>
    );
  }
  return { controller, Screens, History: () => <HistoryButtons workspace={controller.workspace} /> };
}

// The layout around every screen. The start screen renders first, while the engine and the other screens load.
import { signal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { version } from "../../package.json";
import type { NamedBlob } from "../formats/stored.ts";
import { useWindowDrag } from "./controls/drag.ts";
import { useFocusRetention } from "./controls/focus.ts";
import { Start } from "./screens/start.tsx";
import { IS_SINGLE_FILE_BUILD } from "./state/examples.ts";
import { getVisibleFileSetKind, route, toHref } from "./state/route.ts";
import { findMissingFeature } from "./support.ts";
import type { Workbench } from "./workbench.tsx";

const SCREENS = {
  data: "Data",
  results: "Results",
  genes: "Genes",
  marker: "Marker",
  predict: "Predict",
  lessons: "Lessons",
};

const missingFeature = findMissingFeature();
const startupError = signal(
  missingFeature &&
    `This browser lacks ${missingFeature}, which Monogene needs. Use a current Chrome, Edge, Firefox or Safari.`,
);
const workbench = signal<Workbench | undefined>(undefined);
const isBusy = signal(false);

const pendingController = missingFeature
  ? undefined
  : import("./workbench.tsx")
      .then(async ({ startWorkbench }) => {
        workbench.value = await startWorkbench();
        return workbench.value.controller;
      })
      .catch((error) => {
        startupError.value = `Monogene could not start (${error}). Check your connection, and reload the page.`;
      });

/** Runs `action` once the controller has loaded, and marks the start screen as busy meanwhile. */
async function runAction(action: (controller: Workbench["controller"]) => Promise<void>): Promise<void> {
  isBusy.value = true;
  const controller = await pendingController;
  if (controller) await action(controller);
  isBusy.value = false;
}

/** Handles a drop on the start screen's zone, which opens a study, or outside every target. */
const dropFiles = (files: NamedBlob[]) =>
  runAction((controller) => {
    const targets = controller.actions.listDropTargets("study");
    const couldBeRetry = files.length === 1 && targets.some(({ intent }) => intent.operation === "retry");
    return route.value.screen || couldBeRetry
      ? controller.dropFilesWithoutIntent(files, getVisibleFileSetKind())
      : controller.dropFiles({ files, intent: { fileSetKind: "study", operation: "open" } });
  });

const Logo = () => (
  <svg viewBox="0 0 32 32" width="28" height="28" aria-hidden="true">
    <g fill="#0072b2">
      <circle cx="4" cy="9" r="3" />
      <circle cx="10.5" cy="13" r="3" />
      <circle cx="5" cy="18" r="3" />
    </g>
    <path d="M16 2v28" stroke="currentColor" stroke-width="2" stroke-linecap="round" />
    <path d="M19.5 14h5v5h-5zM26 19h5v5h-5zM20 22.5h5v5h-5z" fill="#d55e00" />
  </svg>
);

/** The root component: header, navigation, current screen and footer. */
export function Shell() {
  const { screen, detail, query } = route.value;
  const mainRef = useRef<HTMLElement>(null);
  const name = Object.entries(SCREENS).find(([id]) => id === screen)?.[1];
  const Screens = workbench.value?.Screens;
  const History = workbench.value?.History;
  useWindowDrag(dropFiles);
  useFocusRetention();
  useSignalEffect(() => {
    const { query } = route.value;
    if (query) void runAction((controller) => controller.openLink(query));
  });
  useEffect(() => {
    document.title = `${name ?? "Can one gene tell your classes apart?"} · Monogene`;
    if (name && !query) mainRef.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [screen, detail]);
  const startScreen = (
    <Start
      isBusy={isBusy.value}
      onFiles={dropFiles}
      onExample={(id) => runAction((controller) => controller.openExample(id))}
    />
  );
  return (
    <>
      <header class="masthead">
        <a class="brand" href={toHref("")}>
          <Logo /> Monogene
        </a>
        <nav aria-label="Screens">
          {Object.entries(SCREENS).map(([id, title]) => (
            <a key={id} href={toHref(id)} aria-current={id === screen ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        {History && <History />}
      </header>
      <main ref={mainRef} tabIndex={-1}>
        {startupError.value && (
          <p class="caution" role="alert">
            {startupError.value}
          </p>
        )}
        {Screens && <Screens />}
        {!Screens && name && !startupError.value && <p class="placeholder">Starting…</p>}

        {!name && startScreen}
      </main>
      <footer>
        Monogene {version}, after Wang and Simon (2011). For research and teaching, not for diagnosis.{" "}
        {!IS_SINGLE_FILE_BUILD && (
          <>
            <a href="monogene.html" download="monogene.html">
              Download it as one file to use offline
            </a>{" "}
            ·{" "}
            <a href="third-party-licences.md" download="third-party-licences.md">
              Licences
            </a>
          </>
        )}
      </footer>
    </>
  );
}

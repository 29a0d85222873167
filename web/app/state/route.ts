// Hash-based routing, so that the browser history and links work on any static host.
import { computed, signal } from "@preact/signals";
import type { FileSetKind } from "./app-state.ts";

const locationHash = signal(location.hash);
addEventListener("hashchange", () => {
  locationHash.value = location.hash;
});

/** The parts of the URL fragment `#/screen/detail?query`. `screen` is empty for the start screen. */
export const route = computed(() => {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(locationHash.value) ?? [];
  const [screen, detail] = path.split("/");
  return { screen, detail, query };
});

/** Returns the file set that a drop on the current screen concerns. */
export const getVisibleFileSetKind = (): FileSetKind => (route.value.screen === "predict" ? "predict" : "study");

/** Returns the link to `path`, which is `screen` or `screen/detail`. */
export const toHref = (path: string) => `#/${path}`;

/** Navigates to `path`, and updates `route` synchronously. */
export function navigate(path: string): void {
  location.hash = toHref(path);
  locationHash.value = location.hash;
}

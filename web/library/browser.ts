export { createEngine } from "../engine/browser.ts";
export * from "./api.ts";

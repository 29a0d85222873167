import { startServer } from "./browser.js";

/** Serves the page for the whole test run, and provides its URL as `serverUrl`. */
export default async function setup(project) {
  const server = await startServer();
  project.provide("serverUrl", server.url);
  return server.stop;
}

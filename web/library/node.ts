export { createEngine, createNodePlatform } from "../engine/node.ts";
export * from "./api.ts";

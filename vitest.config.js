import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "#wasm": resolve("build/wasm") } },
  test: {
    include: ["tests/**/*.test.js"],
    // In CI, the acceptance cases and the linters compete with the tests for the CPUs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // A worker imports the sources once for all its test files.
    isolate: false,
    restoreMocks: true,
    globalSetup: "tests/browser/global-setup.js",
    expect: { poll: { timeout: 60_000 } },
  },
});

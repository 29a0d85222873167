// The time that a method's optional checks would take, for the buttons that offer them.

import type { Engine, PreparedStudy } from "./engine.ts";
import type { MethodResult, Results } from "./results.ts";
import { createRunner } from "./runner.ts";
import { tryPlanScheme } from "./schemes.ts";
import type { Settings } from "./settings.ts";

/** A shorter validation is mostly start-up, so its measured time says little about a longer job. */
const MIN_REPRESENTATIVE_SECONDS = 0.5;

/**
 * The seconds on all workers for the permutation test and the bootstrap of `method`. Each is undefined if the settings
 * turn it off or the study is too small for it, and both are until the main validation has succeeded.
 */
export function estimateChecks(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  { schemes }: Results,
  { key, mainSeconds, error }: MethodResult,
): { permuted?: number; bootstrapped?: number } {
  const [mainScheme, bootstrapScheme] = [schemes[0], "bootstrap" as const].map((kind) =>
    tryPlanScheme(engine.core, kind, preparedStudy.study, settings),
  );
  if (!mainScheme || mainSeconds === undefined || error) return {};
  const runner = createRunner(engine, preparedStudy, settings, key);
  const speedFactor = mainSeconds < MIN_REPRESENTATIVE_SECONDS ? 1 : mainSeconds / runner.estimateSeconds(mainScheme);
  const scale = speedFactor / preparedStudy.dataset.workerCount;
  return {
    permuted: settings.permutations > 0 ? scale * runner.estimateSeconds(mainScheme, settings.permutations) : undefined,
    bootstrapped:
      settings.bootstraps > 0 && bootstrapScheme ? scale * runner.estimateSeconds(bootstrapScheme) : undefined,
  };
}

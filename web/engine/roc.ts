import { catchInputError } from "../import/input-error.ts";
import { TIME_LIMIT_SECONDS } from "./cost-model.ts";
import type { Engine, PreparedStudy } from "./engine.ts";
import { getMethodInfo } from "./methods.ts";
import { getOutcome } from "./outcomes.ts";
import type { TaskOptions } from "./pool.ts";
import type { MethodResult, Results } from "./results.ts";
import { createRunner } from "./runner.ts";
import { getSchemeInfo, tryPlanScheme } from "./schemes.ts";
import { omitCutoffOptions, type Settings } from "./settings.ts";
import type { Calibration, RocCurve, SchemeKind } from "./types.ts";

/** Inner validation costs ten times as much, so it gets fewer repeats. */
const INNER_REPEAT_COUNT = 2;
/** The curves and the calibration each fit every fold and its ten inner folds. */
const INNER_COST_FACTOR = 22;

export interface Roc {
  validation: string;
  scheme: SchemeKind;
  /** Whether the curve pools several folds. */
  isPooled: boolean;
  /** Each class against the rest. */
  curves: RocCurve[];
  /** For two classes only. */
  calibration?: Calibration & { validation: string };
}

/**
 * A method's ROC curves, from the test set if that is the main validation and otherwise from repeated k-fold. Undefined
 * if the method failed, the study is too small, the outcome has no classes, or they would exceed the time limit.
 */
export async function computeRoc(
  engine: Engine,
  preparedStudy: PreparedStudy,
  settings: Settings,
  { schemes }: Results,
  { key, error }: MethodResult,
  taskOptions: TaskOptions = {},
): Promise<Roc | undefined> {
  if (error || !getOutcome(preparedStudy.study).predictsClassLabel) return undefined;
  const kind = getSchemeInfo(schemes[0]).estimator === "testSet" ? schemes[0] : "kfold";
  const needsInnerValidation = getMethodInfo(key).fixedGeneCount === 0;
  const repeats = needsInnerValidation
    ? Math.min(settings.repeats ?? INNER_REPEAT_COUNT, INNER_REPEAT_COUNT)
    : settings.repeats;
  const plannedScheme = tryPlanScheme(engine.core, kind, preparedStudy.study, { ...settings, repeats });
  if (!plannedScheme) return undefined;
  const { scheme, name } = plannedScheme;
  // Only a two-gene rule's ordering of samples depends on its cutoffs, so other methods share one cached result.
  const runner = createRunner(
    engine,
    preparedStudy,
    getMethodInfo(key).fixedGeneCount === 2 ? settings : omitCutoffOptions(settings),
    key,
  );
  if (needsInnerValidation && INNER_COST_FACTOR * runner.estimateSeconds(plannedScheme) > TIME_LIMIT_SECONDS)
    return undefined;
  const calibrationScheme = tryPlanScheme(engine.core, kind, preparedStudy.study, {
    ...settings,
    repeats: Math.min(repeats ?? INNER_REPEAT_COUNT, INNER_REPEAT_COUNT),
  });
  const [curves, calibration] = await Promise.all([
    catchInputError(runner.computeRoc(scheme, needsInnerValidation, taskOptions)),
    calibrationScheme && preparedStudy.study.labels.names.length === 2
      ? catchInputError(
          runner
            .computeCalibration(calibrationScheme.scheme, taskOptions)
            .then((result) => ({ ...result, validation: calibrationScheme.name })),
        )
      : undefined,
  ]);
  return curves && { validation: name, scheme: kind, isPooled: kind === "kfold", curves, calibration };
}

// The implementation of `OutcomeControls` for each kind of outcome.

import { getOutcomeKind } from "../../../engine/design.ts";
import type { FittedModel } from "../../../engine/fitted-model.ts";
import { getModelOutcome } from "../../../engine/fitted-model.ts";
import type { OutcomeKind } from "../../../engine/types.ts";
import type { Study } from "../../../import/setup/study.ts";
import { CLASS_CONTROLS } from "./classes.tsx";
import type { OutcomeControls } from "./outcome-controls.ts";
import { SURVIVAL_CONTROLS } from "./survival.tsx";

const CONTROLS_BY_OUTCOME: Record<OutcomeKind, OutcomeControls> = {
  classes: CLASS_CONTROLS,
  survival: SURVIVAL_CONTROLS,
};

/** Returns the controls for the outcome of `study`. */
export const getOutcomeControls = (study: Pick<Study, "labels">) => CONTROLS_BY_OUTCOME[getOutcomeKind(study)];

/** Returns the controls for the outcome that `model` was fitted to. */
export const getModelOutcomeControls = (model: FittedModel) => CONTROLS_BY_OUTCOME[getModelOutcome(model)];

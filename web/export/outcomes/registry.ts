// The implementation of `OutcomeText` for each kind of outcome.

import { getOutcomeKind } from "../../engine/design.ts";
import type { FittedModel } from "../../engine/fitted-model.ts";
import { getModelOutcome } from "../../engine/fitted-model.ts";
import type { OutcomeKind } from "../../engine/types.ts";
import type { Study } from "../../import/setup/study.ts";
import { createClassText } from "./classes.ts";
import type { OutcomeText } from "./outcome-text.ts";
import { createSurvivalText } from "./survival.ts";

const TEXT_FACTORIES: Record<OutcomeKind, (followUp?: FittedModel["followUp"]) => OutcomeText> = {
  classes: createClassText,
  survival: createSurvivalText,
};

/** Returns the text for the outcome of `study`. */
export const getOutcomeText = (study: Pick<Study, "labels" | "followUp">) =>
  TEXT_FACTORIES[getOutcomeKind(study)](study.followUp);

/** Returns the text for the outcome that `model` was fitted to. */
export const getModelOutcomeText = (model: FittedModel) => TEXT_FACTORIES[getModelOutcome(model)](model.followUp);

// The implementation of `OutcomeViews` for each kind of outcome.

import { getOutcomeKind } from "../../engine/design.ts";
import type { FittedModel } from "../../engine/fitted-model.ts";
import { getModelOutcome } from "../../engine/fitted-model.ts";
import type { OutcomeKind } from "../../engine/types.ts";
import type { Study } from "../../import/setup/study.ts";
import { CLASS_VIEWS } from "./classes.tsx";
import type { OutcomeViews } from "./outcome-views.ts";
import { SURVIVAL_VIEWS } from "./survival.tsx";

const VIEWS_BY_OUTCOME: Record<OutcomeKind, OutcomeViews> = { classes: CLASS_VIEWS, survival: SURVIVAL_VIEWS };

/** Returns the views for the outcome of `study`. */
export const getOutcomeViews = (study: Pick<Study, "labels">) => VIEWS_BY_OUTCOME[getOutcomeKind(study)];

/** Returns the views for the outcome that `model` was fitted to. */
export const getModelOutcomeViews = (model: FittedModel) => VIEWS_BY_OUTCOME[getModelOutcome(model)];

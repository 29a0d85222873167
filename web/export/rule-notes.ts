// The sentences without which the statements of a rule are ambiguous: how they combine, and what their classes mean.

import { listSubmodels, type SavedModel } from "../engine/saved-model.ts";
import { type EndpointColumns, getEndpointName, getEventName } from "../import/setup/endpoint-name.ts";
import type { FollowUp } from "../import/setup/follow-up.ts";
import { formatTime } from "../import/setup/times.ts";

/** Says how several statements on the same two classes give one prediction; undefined if `model` has only one. */
export function describeCombination(model?: SavedModel): string | undefined {
  const classifiers = model ? listSubmodels(model, []).map(({ selected }) => selected.model) : [];
  if (classifiers.some((classifier) => classifier?.kind === "cuts" && classifier.rules.length > 1))
    return "If the two genes disagree, the one that lies farther from its cut-off, relative to its mean absolute training value, decides.";
  return classifiers.some((classifier) => classifier?.kind === "pairs" && classifier.pairs.length > 1)
    ? "Each pair of genes has one vote, and the majority decides."
    : undefined;
}

/** Names the endpoint behind the classes "event" and "no event"; undefined unless `followUp` has a horizon. */
export function describeHorizonClasses(
  followUp?: EndpointColumns & Pick<FollowUp, "horizon" | "unit">,
): string | undefined {
  if (!followUp?.horizon) return undefined;
  return `The class “event” means ${getEventName(getEndpointName(followUp))} by ${formatTime(followUp.horizon, followUp.unit)}.`;
}

// The name that a journal would give an endpoint, derived from its columns.

import { quoteText } from "../../common/text.ts";
import { findEndpointName, getEndpointQualifier, isOtherCause, isSurvivalWord } from "../names.ts";
import { OVERALL_SURVIVAL, stripTableName } from "./event-coding.ts";
import type { FollowUp } from "./follow-up.ts";

/** The columns of an endpoint and, if they are known, the values of its status. */
export type EndpointColumns = Pick<FollowUp, "event" | "time"> &
  Partial<Pick<FollowUp, "eventValues" | "statuses">> & {
    /** The name that the endpoint had in a model's training study, whose statuses the model does not hold. */
    name?: string;
  };

const TIME_TO = "time to ";

/** Removes the table's name, and any unit or legend in brackets, from `heading`. */
const simplifyHeading = (heading: string) => stripTableName(heading).replace(/\((?!\p{Lu}+\))[^)]*\)|:ch\d$/gu, "");

/** The name that all the values that mean the event agree on, as "dead" and "deceased" do. */
function findNameInValues(eventValues: string[]): string | undefined {
  const names = new Set(eventValues.map((value) => (isOtherCause(value) ? undefined : findEndpointName(value))));
  return names.size === 1 ? [...names][0] : undefined;
}

/**
 * Names an endpoint, in the case that it has within a sentence: "overall survival", "distant metastasis-free survival"
 * or "time to relapse". If no standard name applies, the name quotes a column: "time to “graft_loss”".
 * @param endpoint Undefined for simulated data, which gives "survival".
 */
export function getEndpointName(endpoint?: EndpointColumns): string {
  if (!endpoint) return "survival";
  if (endpoint.name) return endpoint.name;
  const { event, time, eventValues = [], statuses = [] } = endpoint;
  const [statusHeading, timeHeading] = [event, time].map(simplifyHeading);
  const [statusName, timeName] = [statusHeading, timeHeading].map(findEndpointName);
  if (!statusName && getEndpointQualifier(statusHeading) && event !== time) return TIME_TO + quoteText(event);
  const name = statusName ?? timeName ?? findNameInValues(eventValues);
  // "Relapse" with "RFS months" is relapse-free survival.
  if (name?.startsWith(TIME_TO) && timeName?.includes("-free")) return timeName;
  const censorsOtherDeaths =
    eventValues.length > 0 && statuses.some((status) => isOtherCause(status) && !eventValues.includes(status));
  if (name) return name === OVERALL_SURVIVAL && censorsOtherDeaths ? "disease-specific survival" : name;
  if (getEndpointQualifier(timeHeading)) return `${TIME_TO}event (${quoteText(time)})`;
  return [statusHeading, timeHeading].some(isSurvivalWord) ? "survival" : `${TIME_TO}event (${quoteText(event)})`;
}

/**
 * Names the quantity that a Kaplan–Meier curve of the endpoint estimates.
 * @param endpointName The result of `getEndpointName`.
 * @returns For example "Overall survival" or "Free of relapse".
 */
export function getCurveName(endpointName: string): string {
  if (endpointName.startsWith(`${TIME_TO}event (`)) return "Free of the event";
  if (endpointName.startsWith(TIME_TO)) return `Free of ${endpointName.slice(TIME_TO.length)}`;
  return endpointName[0].toUpperCase() + endpointName.slice(1).replace(/ interval$/, "");
}

/**
 * Names the event of an endpoint: "death", "relapse" or "an event of relapse-free survival".
 * @param endpointName The result of `getEndpointName`.
 */
export function getEventName(endpointName: string): string {
  if (endpointName.startsWith(TIME_TO)) return endpointName.slice(TIME_TO.length).replace(/^event \(/, "an $&");
  return [OVERALL_SURVIVAL, "survival"].includes(endpointName) ? "death" : `an event of ${endpointName}`;
}

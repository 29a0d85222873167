// What is to be predicted, where the sheet holds survival.

import type { Assembly } from "../../../import/assemble/assemble.ts";
import { InputError } from "../../../import/input-error.ts";
import { type Choices, NO_OUTCOME } from "../../../import/setup/choices.ts";
import { couldBeClass, listColumns } from "../../../import/setup/columns.ts";
import { type DateOrder, isDateColumn } from "../../../import/setup/dates.ts";
import { couldBeStatus, couldBeTime, findEndpoints, getEndpointColumns } from "../../../import/setup/endpoints.ts";
import { describeFollowUp, type FollowUp } from "../../../import/setup/follow-up.ts";
import { Checkbox, Select, TextField, toggleItem } from "../../controls/fields.tsx";
import type { FileSetKind } from "../../state/app-state.ts";
import { useController } from "../../state/controller.ts";
import { ClassChoices } from "./class-choices.tsx";
import { FollowUpLineUpTable } from "./cohort-tables.tsx";

/** No column's name starts with this. */
const SURVIVAL_PREFIX = "\t";

function OutcomeSelect() {
  const controller = useController();
  const { assembly, classColumn, followUp } = controller.workspace.study;
  const detectedEndpoints = findEndpoints(assembly.columns);
  const endpoints = [
    ...(followUp ? [followUp] : []),
    ...detectedEndpoints.filter(({ event }) => event !== followUp?.event),
  ];
  const timeColumns = endpoints.flatMap((endpoint) => getEndpointColumns(endpoint).slice(1));
  const columns = listColumns(assembly).filter(
    (column) => column.name === classColumn || (couldBeClass(column) && !timeColumns.includes(column.name)),
  );
  if (columns.length + endpoints.length === 0) return null;
  const selectOutcome = (value: string) => {
    const endpoint = endpoints.find(({ event }) => SURVIVAL_PREFIX + event === value);
    controller.updateChoices({
      ...NO_OUTCOME,
      ...(endpoint ? { event: endpoint.event, time: endpoint.time } : { classColumn: value }),
    });
  };
  return (
    <Select
      label={endpoints.length > 0 ? "Outcome" : "Class column"}
      value={followUp ? SURVIVAL_PREFIX + followUp.event : (classColumn ?? "")}
      options={[
        ...(classColumn ? [] : [["", "Choose…"] as const]),
        ...endpoints.map(({ event }) => [SURVIVAL_PREFIX + event, `Time to event: ${event}`] as const),
        ...columns.map(({ name }) => [name, endpoints.length > 0 ? `Classes: ${name}` : name] as const),
      ]}
      onChange={selectOutcome}
    />
  );
}

/** An empty text is no time. */
export function parseTime(text: string): number | undefined {
  if (text !== "" && !(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InputError("Give a number above 0.");
  return text === "" ? undefined : Number(text);
}

/** The two columns of survival, and what the statuses mean. Without `followUp`, they are offered if the sheet could hold them. */
export function FollowUpFields({
  fileSetKind,
  assembly,
  followUp,
}: {
  fileSetKind: FileSetKind;
  assembly: Assembly;
  followUp?: FollowUp;
}) {
  const controller = useController();
  const listColumnNames = (predicate: typeof couldBeTime) => assembly.columns.filter(predicate).map(({ name }) => name);
  const statuses = listColumnNames(couldBeStatus);
  const timeColumns = listColumnNames(couldBeTime).filter(
    (name) => name === followUp?.time || !statuses.includes(name),
  );
  if (statuses.length === 0 || timeColumns.length === 0) return null;
  const { time = timeColumns[0], event = statuses[0], eventValues = [], horizon } = followUp ?? {};
  const updateFollowUp = (changes: Choices) => {
    const currentHorizon = fileSetKind === "study" ? horizon : controller.workspace.state.predict.choices.horizon;
    controller.updateChoices(
      {
        ...NO_OUTCOME,
        time,
        event,
        horizon: currentHorizon,
        eventValues: followUp?.eventValues,
        startDate: followUp?.startDate,
        ...changes,
      },
      fileSetKind,
    );
  };
  const { dateOrder } = controller.workspace.state[fileSetKind].choices;
  const noneOptions = followUp ? [] : [["", "None"] as const];
  return (
    <>
      <Select
        label="Follow-up time"
        value={followUp?.time ?? ""}
        options={[...noneOptions, ...timeColumns]}
        onChange={(name) => updateFollowUp({ time: name, startDate: undefined })}
      />
      {followUp && (
        <>
          <Select
            label="Status"
            value={event}
            options={[...new Set([event, ...statuses])]}
            onChange={(name) => updateFollowUp({ event: name, eventValues: undefined })}
          />
          <fieldset class="row" hidden={assembly.columns.some(({ name, aliases }) => aliases && name === event)}>
            <legend>Event values</legend>
            {followUp.statuses.map((status) => (
              <Checkbox
                key={status}
                checked={eventValues.includes(status)}
                onChange={(isChecked) => updateFollowUp({ eventValues: toggleEventValue(followUp, status, isChecked) })}
              >
                {status}
              </Checkbox>
            ))}
          </fieldset>
        </>
      )}
      {followUp?.startDate && (
        <Select
          label="Start of follow-up"
          value={followUp.startDate}
          options={listColumnNames(isDateColumn).filter((name) => name !== time)}
          onChange={(startDate) => updateFollowUp({ startDate })}
        />
      )}
      {followUp?.startDate && (followUp.ambiguousDate || dateOrder) && (
        <Select
          label="Dates"
          value={dateOrder ?? ""}
          options={[
            ...(dateOrder ? [] : [["", "Choose…"] as const]),
            ["day-first", "Day first"],
            ["month-first", "Month first"],
          ]}
          onChange={(order) => updateFollowUp({ dateOrder: order as DateOrder })}
        />
      )}
      {followUp && (fileSetKind === "study" || horizon) && (
        <TextField
          label={`Horizon${followUp.unit ? `, in ${followUp.unit}` : ""}`}
          hint="Makes two classes: the event by this time, or not."
          value={String(horizon ?? "")}
          onCommit={(text) => controller.actions.updateChoices(fileSetKind, { time, event, horizon: parseTime(text) })}
        />
      )}
    </>
  );
}

/** Of two statuses, one is the event and the other is not. */
function toggleEventValue({ statuses, eventValues = [] }: FollowUp, status: string, isChecked: boolean): string[] {
  return statuses.length === 2
    ? statuses.filter((otherStatus) => (otherStatus === status) === isChecked)
    : toggleItem(eventValues, status, isChecked);
}

/** The controls of the study's outcome: its column, and then its classes or its follow-up. */
export function OutcomeChoices() {
  const { assembly, followUp } = useController().workspace.study;
  return (
    <>
      <div class="fields">
        <OutcomeSelect />
        {(followUp || findEndpoints(assembly.columns).length === 0) && (
          <FollowUpFields fileSetKind="study" {...{ assembly, followUp }} />
        )}
      </div>
      {followUp && <FollowUpLineUpTable />}
      {followUp ? <p class="muted">{describeFollowUp(followUp)}</p> : <ClassChoices />}
    </>
  );
}

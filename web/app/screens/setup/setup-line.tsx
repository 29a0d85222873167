// The five facts of the open study in one line. Each is a button that opens its controls.

import type { FunctionComponent } from "preact";
import { useId, useMemo, useState } from "preact/hooks";
import { isLogged, isTransformSet, SCALES, TRANSFORM_NAMES } from "../../../engine/scales.ts";
import type { Settings } from "../../../engine/settings.ts";
import { listSetupItems, type SetupItem } from "../../../export/setup-line.ts";
import { type FactName, listQuestions } from "../../../import/setup/facts.ts";
import { Select } from "../../controls/fields.tsx";
import { useController, useRun } from "../../state/controller.ts";
import { toHref } from "../../state/route.ts";
import { getAcceptedKeys, getGuessKey } from "./accepted-guesses.ts";
import { CohortTable } from "./cohort-tables.tsx";
import { GeneChoices } from "./gene-choices.tsx";
import { GroupChoice } from "./group-choice.tsx";
import { OutcomeChoices } from "./outcome.tsx";
import { SampleFilters } from "./sample-choices.tsx";
import { StrataChoice } from "./strata-choice.tsx";

function ScaleChoice() {
  const controller = useController();
  const { summary, study } = useRun().preparedStudy ?? {};
  const scale = study?.findings?.tableScales ? undefined : summary?.scale;
  const automaticLabel = scale ? `Auto: ${SCALES[scale].name}${isLogged(scale) ? "" : " → log"}` : "Auto";
  return (
    <>
      <CohortTable />
      <div class="row">
        <Select
          label="Transform"
          value={controller.workspace.state.study.settings.transform}
          options={[["auto", automaticLabel], ...Object.entries(TRANSFORM_NAMES)]}
          onChange={(transform) => controller.updateSettings({ transform: transform as Settings["transform"] })}
        />
        <a href={toHref("data")}>Normalisation and filters</a>
      </div>
    </>
  );
}

const GroupControls = () => (
  <div class="row">
    <GroupChoice />
    <StrataChoice />
  </div>
);

const StrataControls = () => (
  <div class="row">
    <StrataChoice />
  </div>
);

const PANELS: Record<FactName, { title: string; Controls: FunctionComponent }> = {
  genes: { title: "Genes", Controls: GeneChoices },
  scale: { title: "Scale", Controls: ScaleChoice },
  outcome: { title: "Outcome", Controls: OutcomeChoices },
  samples: { title: "Samples", Controls: SampleFilters },
  groups: { title: "Groups", Controls: GroupControls },
  strata: { title: "Strata", Controls: StrataControls },
};

/** Returns the five facts of the open study, with what its values have shown so far. A confirmed guess is declared. */
export function useSetupItems(): SetupItem[] {
  const { study, state } = useController().workspace;
  const { preparedStudy } = useRun();
  const isSet = isTransformSet(state.study.settings);
  const items = useMemo(
    () => listSetupItems(preparedStudy?.study ?? study, preparedStudy && { ...preparedStudy, isTransformSet: isSet }),
    [study, preparedStudy, isSet],
  );
  const acceptedKeys = getAcceptedKeys(state.study.files[0].source);
  return items.map((item) => {
    const questions = listQuestions(item);
    const [question, ...furtherQuestions] = questions.filter((candidate) => !acceptedKeys?.has(getGuessKey(candidate)));
    const isConfirmed = questions.length > 0 && !questions.includes(question);
    return {
      ...item,
      question,
      furtherQuestions,
      ...(isConfirmed && { basis: "declared", evidence: `Confirmed. ${item.evidence}` }),
    };
  });
}

/** The line of facts, and below it the controls of the one that is open. */
export function SetupLine() {
  const items = useSetupItems();
  const [openName, setOpenName] = useState<FactName>();
  const panelId = useId();
  const openItem = items.find(({ name }) => name === openName);
  const panel = openName && PANELS[openName];
  return (
    <>
      <ul class="setup" aria-label="Study setup">
        {items.map(({ name, text, basis, evidence }) => (
          <li key={name}>
            <button
              type="button"
              class={basis}
              title={evidence}
              aria-label={`${PANELS[name].title}: ${text}${basis === "guessed" ? " (guessed)" : ""}`}
              aria-expanded={name === openName}
              aria-controls={name === openName ? panelId : undefined}
              onClick={() => setOpenName(name === openName ? undefined : name)}
            >
              {text}
              {basis === "guessed" && <span class="muted"> (guessed)</span>}
            </button>
          </li>
        ))}
      </ul>
      {openItem && panel && (
        <section id={panelId} class="card setup-panel" aria-label={panel.title}>
          <p class="muted">{openItem.evidence}</p>
          <panel.Controls />
        </section>
      )}
    </>
  );
}

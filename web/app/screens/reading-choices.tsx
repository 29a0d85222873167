// Overrides of what was worked out from the files, and the preprocessing.

import { useState } from "preact/hooks";
import { formatNameList } from "../../common/text.ts";
import type { Settings } from "../../engine/settings.ts";
import { Disclosure, Section } from "../../views/blocks.tsx";
import { Select, TextField } from "../controls/fields.tsx";
import { GenesSetting, NumberSetting, useSettings } from "../controls/setting-fields.tsx";
import { useController, useRun } from "../state/controller.ts";
import { Decisions } from "./files.tsx";

export function ReadingChoices() {
  const { workspace, actions } = useController();
  const { plan } = workspace.study.assembly;
  const { choices, reading } = workspace.state.study;
  const worksheets = [
    ...new Set(workspace.snapshot.value.reads.study.documents.flatMap((document) => document.worksheets ?? [])),
  ];
  const renderNamesField = (name: "keep" | "setAside" | "drop", label: string) => (
    <TextField
      label={label}
      hint="Names, with commas between them."
      value={choices[name]?.join(", ") ?? ""}
      onCommit={(text) => actions.updateChoices("study", { [name]: text.split(/\s*,\s*/).filter(Boolean) })}
    />
  );
  return (
    <div class="stack">
      <Decisions fileSetKind="study" plan={plan} />
      <div class="fields">
        {worksheets.length > 1 && (
          <Select
            label="Worksheet"
            value={reading.worksheet ?? ""}
            options={[["", "The largest"], ...worksheets]}
            onChange={(value) => actions.setDecision("study", { setting: "worksheet", value: value || undefined })}
          />
        )}
        {renderNamesField("drop", "Leave out genes")}
        {renderNamesField("setAside", "Take as annotation")}
        {renderNamesField("keep", "Take as expression")}
      </div>
    </div>
  );
}

const NORMALISATIONS: Record<Exclude<Settings["normalise"], "auto">, string> = {
  none: "None",
  median: "Median, to a reference array",
  housekeeping: "Housekeeping genes",
  quantile: "Quantile",
  centre: "Centre each sample",
  standardise: "Standardise each sample",
};

export function PreprocessingSection() {
  const controller = useController();
  const [settings] = useSettings();
  const [isAwaitingGenes, setAwaitingGenes] = useState(false);
  const panelGenes = controller.workspace.study.assembly.housekeeping;
  const setNormalisation = (name: string) => {
    const lacksGenes = name === "housekeeping" && settings.housekeeping.length + panelGenes.length === 0;
    setAwaitingGenes(lacksGenes);
    if (!lacksGenes) controller.updateSettings({ normalise: name as Settings["normalise"] });
  };
  const strata = useRun().preparedStudy?.study.strata;
  const shownNormalisation =
    isAwaitingGenes || (settings.normalise === "auto" && panelGenes.length > 0)
      ? "housekeeping"
      : settings.normalise.replace("auto", "none");
  return (
    <Section
      title="Preprocessing"
      intro={
        strata
          ? `Normalisation and filters by variability come before the standardisation within each ${strata.kind}. They run once, and use no labels.`
          : "Every step that uses several samples is fitted again within each training fold, so no information leaks from the test samples."
      }
    >
      <div class="fields">
        <Select
          label="Normalisation"
          value={shownNormalisation}
          options={Object.entries(NORMALISATIONS)}
          onChange={setNormalisation}
        />
        {shownNormalisation === "housekeeping" && (
          <GenesSetting
            name="housekeeping"
            label="Housekeeping genes"
            hint={
              panelGenes.length > 0 ? `Otherwise the panel's: ${formatNameList(panelGenes, 3)}.` : "Ids or symbols."
            }
            extraChanges={{ normalise: "housekeeping" }}
          />
        )}
        <Select
          label="Preset"
          value={settings.preset ?? ""}
          options={[["", "None"], ...controller.engine.catalogue.presets.map(({ id, name }) => [id, name] as const)]}
          onChange={(preset) => controller.updateSettings({ preset: (preset || undefined) as Settings["preset"] })}
        />
      </div>
      <Disclosure title="Floors and filters">
        <div class="fields">
          <NumberSetting name="floor" label="Floor" hint="Lower values are raised to it." />
          <NumberSetting name="ceiling" label="Ceiling" hint="Higher values are lowered to it." />
          <NumberSetting
            name="maxMissing"
            label="Maximum fraction of missing values"
            hint="From 0 to 1; 1 keeps every gene."
          />
          <NumberSetting
            name="mostVariable"
            label="Fraction of genes kept, by variance"
            hint="From 0 to 1; 1 keeps every gene."
          />
          <NumberSetting
            name="minFold"
            label="Minimum fold change"
            hint="From the median, in a fifth of the samples."
          />
        </div>
      </Disclosure>
    </Section>
  );
}

import { getOutcomeKind } from "../../engine/design.ts";
import { formatOptionHint, getMethodInfo, parseOptionValue, SHARED_OPTIONS } from "../../engine/methods.ts";
import { couldBeSplit, getSchemeInfo, listSchemeKinds } from "../../engine/schemes.ts";
import { settingsOf } from "../../engine/settings.ts";
import { SchemeKind } from "../../engine/types.ts";
import { Section } from "../../views/blocks.tsx";
import { Button, Checkbox, Select, TextField, toggleItem } from "../controls/fields.tsx";
import { NumberSetting, useSettings } from "../controls/setting-fields.tsx";
import { useController } from "../state/controller.ts";
import { getOutcomeControls } from "./outcomes/registry.ts";

const usesSplitColumn = (kind: SchemeKind) => getSchemeInfo(kind).settingNames.includes("splitColumn");

/** The form for the validation settings and the options that the multi-gene methods share. */
export function SettingsPanel() {
  const controller = useController();
  const { workspace, engine } = controller;
  const [settings, updateSettings] = useSettings();
  const { options, methods, geneList, excludedGenes, curves } = settings;
  const validation = listSchemeKinds(engine.core, workspace.analysedStudy, settings);
  const splitColumns = workspace.study.columns.filter(couldBeSplit).map(({ name }) => name);
  const schemes = SchemeKind.filter(
    (kind) =>
      validation.includes(kind) ||
      (kind === "cohort" ? workspace.analysedStudy.strata : !usesSplitColumn(kind) || splitColumns.length > 0),
  );
  const buildOptionSettings = (name: string, value: string | number) => {
    const conflictingName = { alpha: "top", top: "alpha", select: "alpha" }[name];
    const retainedOptions = Object.entries(options).filter(
      ([optionName]) => optionName !== name && (optionName !== conflictingName || value === ""),
    );
    return { options: Object.fromEntries([...retainedOptions, ...(value === "" ? [] : [[name, value]])]) };
  };
  const isApplicable = ({ id }: { id: string }) =>
    id in options || methods.some((key) => getMethodInfo(key).options.some((option) => option.id === id));
  const { hasGeneTestChoice } = getOutcomeControls(workspace.study);
  const selectorOptions = engine.catalogue.selectors
    .filter(({ isRanker, outcome }) => isRanker && outcome === getOutcomeKind(workspace.study))
    .map(({ id, name }) => [id, name] as const);
  const { transform, floor, ceiling, normalise, housekeeping, maxMissing, mostVariable, minFold, preset } = settings;
  const defaults = {
    validation: undefined,
    splitColumn: undefined,
    folds: undefined,
    repeats: undefined,
    prevalence: undefined,
    at: undefined,
    ...settingsOf({
      methods,
      geneList,
      excludedGenes,
      curves,
      transform,
      floor,
      ceiling,
      normalise,
      housekeeping,
      maxMissing,
      mostVariable,
      minFold,
      preset,
    }),
  };
  return (
    <Section
      title="Settings"
      intro="The defaults are the paper's. Trying settings until one looks good biases the estimates; “tune” makes the choice inside each training set."
    >
      <h3>Validation</h3>
      <div class="fields">
        <Select
          label="Main validation"
          value={validation[0]}
          options={schemes.map((kind) => [kind, getSchemeInfo(kind).title] as const)}
          onChange={(kind) =>
            controller.updateSettings({
              validation: [kind as SchemeKind, ...validation.filter((otherKind) => otherKind !== kind)],
            })
          }
        />
        <NumberSetting name="folds" label="Folds" placeholder="10" />
        <NumberSetting
          name="repeats"
          label="Repeats"
          placeholder={`${getSchemeInfo("kfold").defaultRepeatCount}, or ${getSchemeInfo("split1").defaultRepeatCount} splits`}
        />
        <NumberSetting name="permutations" label="Permutations" />
        <NumberSetting name="bootstraps" label="Bootstrap samples" />
        <NumberSetting name="seed" label="Seed" />
        {validation.some(usesSplitColumn) && splitColumns.length > 1 && (
          <Select
            label="Split column"
            value={settings.splitColumn ?? splitColumns[0]}
            options={splitColumns}
            onChange={(splitColumn) => controller.updateSettings({ splitColumn })}
          />
        )}
      </div>
      <fieldset class="row">
        <legend>Additional validations</legend>
        {schemes
          .filter((kind) => kind !== validation[0])
          .map((kind) => (
            <Checkbox
              key={kind}
              checked={validation.includes(kind)}
              onChange={(isChecked) =>
                controller.updateSettings({ validation: toggleItem(validation, kind, isChecked) })
              }
            >
              {getSchemeInfo(kind).title}
            </Checkbox>
          ))}
      </fieldset>
      <h3>Multi-gene methods</h3>
      <div class="fields">
        {hasGeneTestChoice && (
          <Select
            label="Select genes by"
            value={String(options.select ?? "t")}
            options={selectorOptions}
            onChange={(id) => controller.updateSettings(buildOptionSettings("select", id === "t" ? "" : id))}
          />
        )}
        {SHARED_OPTIONS.filter(isApplicable).map((option) => (
          <TextField
            key={option.id}
            label={option.label}
            hint={formatOptionHint(option)}
            placeholder={String(option.defaultValue ?? "")}
            value={String(options[option.id] ?? "")}
            onCommit={(text) => updateSettings(buildOptionSettings(option.id, parseOptionValue(text)))}
          />
        ))}
      </div>
      <div class="row">
        {hasGeneTestChoice && (
          <Checkbox
            checked={Boolean(options.welch)}
            onChange={(isChecked) => controller.updateSettings(buildOptionSettings("welch", isChecked ? "true" : ""))}
          >
            Use Welch's test for the one-gene and two-gene rules
          </Checkbox>
        )}
        {/* A field that lost the focus would show its error, and move the button from under the pointer. */}
        <Button onMouseDown={(event) => event.preventDefault()} onClick={() => controller.updateSettings(defaults)}>
          Restore the defaults
        </Button>
      </div>
    </Section>
  );
}

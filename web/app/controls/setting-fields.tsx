// Form fields bound to the open study's settings.
import { parseOptionValue } from "../../engine/methods.ts";
import type { Settings } from "../../engine/settings.ts";
import { findGeneRows } from "../../import/assemble/genes.ts";
import { useController } from "../state/controller.ts";
import { TextField } from "./fields.tsx";

/** Returns the open study's settings, and a function that updates them and throws if a value is invalid. */
export function useSettings(): [Settings, (changes: Partial<Settings>) => void] {
  const { workspace, actions } = useController();
  return [workspace.state.study.settings, (changes) => actions.updateSettings(changes)];
}

type NumericSettingName = {
  [Name in keyof Settings]-?: NonNullable<Settings[Name]> extends number ? Name : never;
}[keyof Settings];

/** A text field bound to the numeric setting `name`. An empty field restores the default. */
export function NumberSetting({
  name,
  ...labelProps
}: {
  name: NumericSettingName;
  label: string;
  hint?: string;
  placeholder?: string;
}) {
  const [settings, updateSettings] = useSettings();
  return (
    <TextField
      {...labelProps}
      value={String(settings[name] ?? "")}
      onCommit={(text) => updateSettings({ [name]: text === "" ? undefined : parseOptionValue(text) })}
    />
  );
}

/** A text field bound to the gene list `name`, which rejects unknown genes. A commit also applies `extraChanges`. */
export function GenesSetting({
  name,
  extraChanges,
  ...labelProps
}: {
  name: "housekeeping";
  label: string;
  hint: string;
  extraChanges?: Partial<Settings>;
}) {
  const [settings, updateSettings] = useSettings();
  const { genes } = useController().workspace.study.assembly;
  const commitGenes = (text: string) => {
    const names = text.split(/[\s,;]+/).filter(Boolean);
    if (names.length > 0) findGeneRows(genes, names);
    updateSettings({ [name]: names, ...extraChanges });
  };
  return <TextField {...labelProps} value={settings[name].join(" ")} onCommit={commitGenes} />;
}

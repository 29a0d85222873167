import { useState } from "preact/hooks";
import { getOutcomeKind } from "../../engine/design.ts";
import {
  BEST_METHOD,
  formatGenesOption,
  formatMethodKey,
  formatOptionHint,
  parseOptionValue,
} from "../../engine/methods.ts";
import type { Results } from "../../engine/results.ts";
import { getErrorMessage, InputError } from "../../import/input-error.ts";
import { addMethod } from "../../request/method-list.ts";
import { Button, Select, TextField } from "../controls/fields.tsx";
import { useSettings } from "../controls/setting-fields.tsx";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController } from "../state/controller.ts";

/** The form that adds a classifier, with a compatible gene selector and options, to the comparison. */
export function AddMethod({ results }: { results: Results }) {
  const { engine, workspace } = useController();
  const { catalogue, core } = engine;
  const [settings, updateSettings] = useSettings();
  const [draft, setDraft] = useRetainedState<{ id: string; select?: string; options: Record<string, string> }>(
    "new method",
    {
      id: "ccp",
      options: {},
    },
  );
  const [error, setError] = useState<string>();
  const methods = [
    ...catalogue.methods.filter(({ outcome }) => outcome === getOutcomeKind(workspace.study)),
    BEST_METHOD,
  ];
  const method = methods.find(({ id }) => id === draft.id) ?? methods[0];
  const selectors = catalogue.selectors.filter(({ id }) => method.selectors.includes(id));
  const selector = selectors.find(({ id }) => id === draft.select)?.id ?? method.selector;
  const options =
    method === BEST_METHOD
      ? []
      : core.getMethodOptions({ method: method.id, selector }).filter(({ id }) => id !== "genes" && id !== "select");
  const submitDraft = () => {
    const enteredOptions = Object.entries(draft.options)
      .filter(([, text]) => text !== "")
      .map(([id, text]) => [id, parseOptionValue(text)]);
    const names = (draft.options.genes ?? "").split(/[\s,;]+/).filter(Boolean);
    const key = formatMethodKey(method.id, {
      ...(selector !== method.selector && { select: selector }),
      ...Object.fromEntries(enteredOptions),
      ...(selector === "list" && { genes: formatGenesOption(names) }),
    });
    try {
      if (selector === "list" && names.length === 0) throw new InputError("Name at least one gene.");
      if (results.methods.some((result) => result.key === key))
        throw new InputError("That method is already in the comparison.");
      updateSettings(addMethod(settings, results, key));
      setError(undefined);
    } catch (thrownError) {
      setError(getErrorMessage(thrownError));
    }
  };
  const selectorOptions = selectors.map(({ id, name }) => [id, name] as const);
  return (
    <div class="stack">
      <div class="columns">
        <Select
          label="Classifier"
          hint={method.summary}
          value={method.id}
          options={methods.map(({ id, name }) => [id, name] as const)}
          onChange={(id) => setDraft({ id, options: {} })}
        />
        {selectors.length > 0 && (
          <Select
            label="Selector"
            hint={selectors.find(({ id }) => id === selector)?.summary ?? "The classifier sees every gene."}
            value={selector}
            options={method.selector === "none" ? [["none", "None"], ...selectorOptions] : selectorOptions}
            onChange={(select) => setDraft({ id: method.id, select, options: {} })}
          />
        )}
      </div>
      <div class="fields">
        {selector === "list" && (
          <TextField
            label="Your genes"
            hint="Ids or symbols. They must have been chosen without these samples."
            value={draft.options.genes ?? ""}
            onCommit={(genes) => setDraft({ ...draft, options: { ...draft.options, genes } })}
          />
        )}
        {options.map(({ id, label, defaultValue }, i) => (
          <TextField
            key={method.id + id}
            label={label}
            hint={formatOptionHint(options[i])}
            placeholder={String(defaultValue ?? "")}
            value={draft.options[id] ?? ""}
            onCommit={(text) => setDraft({ ...draft, options: { ...draft.options, [id]: text } })}
          />
        ))}
      </div>
      {error && (
        <p class="caution" role="alert">
          {error}
        </p>
      )}
      <div class="row">
        <Button class="primary" onClick={submitDraft}>
          Add to the comparison
        </Button>
      </div>
    </div>
  );
}

// Labelled form controls.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useLayoutEffect, useState } from "preact/hooks";
import { getErrorMessage } from "../../import/input-error.ts";
import { Term } from "../../views/term.tsx";

/** The options of a `Select`. A string is both the value and the displayed text. */
export type Options = readonly (string | readonly [value: string, text: string])[];

interface LabelProps {
  label: string;
  hint?: string;
}

/** A label with its control, and a hint or an error below it. */
export function Field({
  label,
  hint,
  error,
  children,
}: LabelProps & {
  error?: string;
  children(attributes: { id: string; "aria-describedby": string }): ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint` })}
      <small id={`${id}-hint`} class={error ? "error" : undefined} role={error ? "alert" : undefined}>
        {error ?? hint}
      </small>
    </div>
  );
}

/** A labelled drop-down list. */
export function Select({
  value,
  options,
  onChange,
  ...labelProps
}: LabelProps & { value: string; options: Options; onChange(value: string): void }) {
  return (
    <Field {...labelProps}>
      {(attributes) => (
        <select {...attributes} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {options.map((option) => {
            const [id, text] = typeof option === "string" ? [option, option] : option;
            return (
              <option key={id} value={id}>
                {text}
              </option>
            );
          })}
        </select>
      )}
    </Field>
  );
}

/** Any value that changes with each action, undo and redo. Text fields then discard text that was not applied. */
export const RevisionContext = createContext<unknown>(undefined);

/** A text input that calls `onCommit` with the trimmed text on Enter or blur, and shows any error that it throws. */
export function TextField({
  value,
  placeholder,
  onCommit,
  ...labelProps
}: LabelProps & { value: string; placeholder?: string; onCommit(text: string): void }) {
  // Defined only while the text is uncommitted, so that the field never shows a change that was not applied.
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();
  const discardDraft = () => {
    setDraft(undefined);
    setError(undefined);
  };
  useLayoutEffect(discardDraft, [value, useContext(RevisionContext)]);
  const commitText = (text: string) => {
    try {
      onCommit(text.trim());
      discardDraft();
    } catch (thrownError) {
      setError(getErrorMessage(thrownError));
    }
  };
  return (
    <Field {...labelProps} error={error}>
      {(attributes) => (
        <input
          {...attributes}
          type="text"
          value={draft ?? value}
          placeholder={placeholder}
          autocomplete="off"
          spellcheck={false}
          aria-invalid={error !== undefined}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onChange={(event) => commitText(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

/** A labelled text area. */
export function TextArea({
  value,
  placeholder,
  onInput,
  ...labelProps
}: LabelProps & { value: string; placeholder?: string; onInput(text: string): void }) {
  return (
    <Field {...labelProps}>
      {(attributes) => (
        <textarea
          {...attributes}
          rows={2}
          value={value}
          placeholder={placeholder}
          spellcheck={false}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

/** A checkbox whose label is `children`. */
export const Checkbox = ({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}) => (
  <label class="check">
    <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
    <span>{children}</span>
  </label>
);

/** Returns a copy of `items` without `item`, or with `item` at the end if `isIncluded`. */
export const toggleItem = <T,>(items: readonly T[], item: T, isIncluded: boolean) => [
  ...items.filter((otherItem) => otherItem !== item),
  ...(isIncluded ? [item] : []),
];

interface SliderProps {
  label: string;
  value: number;
  range: [min: number, max: number, step: number];
  text?: string;
  onInput(value: number): void;
}

/** A labelled range input. `text` is the displayed form of `value`. */
export function Slider({ label, value, range: [min, max, step], text = String(value), onInput }: SliderProps) {
  return (
    <div class="field slider">
      <span>
        <Term>{label}</Term> <b>{text}</b>
      </span>
      <input
        type="range"
        {...{ min, max, step, value }}
        aria-label={label}
        aria-valuetext={text}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

/** A button. `disabled` sets `aria-disabled`, since the native attribute would drop the keyboard focus. */
export const Button = ({
  children,
  disabled,
  onClick,
  ...attributes
}: {
  onClick(): unknown;
  disabled?: boolean;
  class?: string;
  title?: string;
  onMouseDown?(event: MouseEvent): void;
  "aria-label"?: string;
  "aria-expanded"?: boolean;
  children: ComponentChildren;
}) => (
  <button type="button" aria-disabled={disabled || undefined} onClick={disabled ? undefined : onClick} {...attributes}>
    {children}
  </button>
);

import { useReducer } from "preact/hooks";
import { useController } from "../state/controller.ts";

/** Keyed by the first file of a study, which outlasts a change of its choices or settings, or else by the workspace. */
const valuesByStudy = new WeakMap<object, Map<string, unknown>>();

/**
 * Like `useState`, but the value is still there when the user returns to the screen. Each study has its own.
 * @param key Unique within the page. Only one mounted component may use it.
 */
export function useRetainedState<T>(key: string, initialValue: T): [T, (value: T) => void] {
  const { workspace } = useController();
  const [, redraw] = useReducer((renderCount: number, _: unknown) => renderCount + 1, 0);
  const scope = workspace.state.study.files[0]?.source ?? workspace;
  const values = valuesByStudy.get(scope) ?? new Map<string, unknown>();
  valuesByStudy.set(scope, values);
  if (!values.has(key)) values.set(key, initialValue);
  return [values.get(key) as T, (value) => redraw(values.set(key, value))];
}

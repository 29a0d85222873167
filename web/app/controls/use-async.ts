import { useEffect, useMemo, useState } from "preact/hooks";
import { getErrorMessage } from "../../import/input-error.ts";

/**
 * Runs `compute` whenever `dependencies` change, aborting the previous call through its `signal`.
 * @returns The result or the error message for the current `dependencies`; neither while pending. Never a stale
 *   result.
 */
export function useAsync<T>(
  compute: (signal: AbortSignal) => Promise<T> | undefined,
  dependencies: unknown[],
): { value?: T; error?: string } {
  const abortController = useMemo(() => new AbortController(), dependencies);
  const [settledState, setSettledState] = useState<{ abortController: AbortController; value?: T; error?: string }>();
  useEffect(() => {
    const storeResult = (result: { value?: T; error?: string }) =>
      abortController.signal.aborted || setSettledState({ abortController, ...result });
    (async () => compute(abortController.signal))().then(
      (value) => storeResult({ value }),
      (error) => storeResult({ error: getErrorMessage(error) }),
    );
    return () => abortController.abort();
  }, [abortController]);
  return settledState?.abortController === abortController ? settledState : {};
}

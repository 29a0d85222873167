// Divides long work on the main thread among tasks, so that the page keeps responding to input.

const MAX_SLICE_MS = 15;
/** How many cheap iterations a loop may run between two pauses. */
export const ITEMS_PER_STEP = 5000;

/** A computation that can be paused at each `yield`, and returns a `T`. */
export type Steps<T> = Generator<void, T, void>;

/** Resolves in a new task. A timer would take a second in a background tab. */
export function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

let sliceMilliseconds = 0;
let queue: Promise<void> = Promise.resolve();

/** Runs `step` after those that were passed before it, and in a new task once they have used up a time slice. */
export function runInTimeSlice<T>(step: () => T): Promise<T> {
  const result = queue.then(async () => {
    if (sliceMilliseconds > MAX_SLICE_MS) {
      await yieldToEventLoop();
      sliceMilliseconds = 0;
    }
    const startTime = performance.now();
    try {
      return step();
    } finally {
      sliceMilliseconds += performance.now() - startTime;
    }
  });
  const ignoreOutcome = () => {};
  queue = result.then(ignoreOutcome, ignoreOutcome);
  return result;
}

/** Runs `steps` to their end without a pause. */
export function runSteps<T>(steps: Steps<T>): T {
  for (let next = steps.next(); ; next = steps.next()) if (next.done) return next.value;
}

/** Runs `steps` to their end, in as many tasks as they need. */
export async function runStepsInTimeSlices<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    const next = await runInTimeSlice(() => steps.next());
    if (next.done) return next.value;
  }
}

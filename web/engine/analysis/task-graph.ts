// Runs pure tasks at most once for each input, and keeps their results.

import { getErrorMessage } from "../../import/input-error.ts";
import type { ActivityTracker } from "../activity.ts";
import type { TaskOptions } from "../pool.ts";

/**
 * A computation whose output depends only on the graph's context and on `input`. It changes neither.
 */
export interface Task<Context, Input, Output> {
  /** The part of `input` whose JSON identifies a run; by default all of it. */
  identify?(input: Input): unknown;
  /** The text that the progress display shows. */
  describe(context: Context, input: Input): string;
  /** The key of its entry in the plan of the work, if it has one. */
  getWorkKey?(input: Input): string;
  run(context: Context, input: Input, options: TaskOptions): Promise<Output>;
}

/** A task that has ended, with either its output or its error message. */
export interface TaskRecord<Input = unknown, Output = unknown> {
  task: object;
  input: Input;
  output?: Output;
  error?: string;
}

const getKey = <Input>({ identify }: Pick<Task<never, Input, unknown>, "identify">, input: Input) =>
  JSON.stringify(identify?.(input) ?? input);

/** The edges of the graph are the `await`s between requests: a task's input may hold other tasks' outputs. */
export class TaskGraph<Context> {
  /** In order of completion. */
  readonly records: TaskRecord[] = [];
  private readonly outputsByTask = new Map<object, Map<string, Promise<unknown>>>();

  constructor(
    readonly context: Context,
    readonly activities: ActivityTracker,
  ) {}

  /**
   * Starts `task` unless it was already requested with an equal `input`.
   * @param priority The worker pool's priority; that of the first request applies.
   * @returns The output, or undefined if the task failed or was cancelled. It never rejects.
   */
  request<Input, Output>(task: Task<Context, Input, Output>, input: Input, priority: number) {
    const output = this.findRequest(task, input) ?? this.execute(task, input, priority);
    this.outputsByTask.set(task, (this.outputsByTask.get(task) ?? new Map()).set(getKey(task, input), output));
    return output;
  }

  /** The result of an earlier `request` with an equal `input`, if there was one. */
  findRequest<Input, Output>(task: Task<Context, Input, Output>, input: Input) {
    return this.outputsByTask.get(task)?.get(getKey(task, input)) as Promise<Output | undefined> | undefined;
  }

  /** The ended runs of `task`, in order of completion. */
  getRecords<Input, Output>(task: Task<Context, Input, Output>): TaskRecord<Input, Output>[] {
    return this.records.filter((record) => record.task === task) as TaskRecord<Input, Output>[];
  }

  private execute<Input, Output>(task: Task<Context, Input, Output>, input: Input, priority: number) {
    const label = task.describe(this.context, input);
    return this.activities.track({ label, workKey: task.getWorkKey?.(input), priority }, async (options) => {
      try {
        const output = await task.run(this.context, input, options);
        this.records.push({ task, input, output });
        return output;
      } catch (error) {
        if (!options.signal?.aborted) this.records.push({ task, input, error: getErrorMessage(error) });
      }
    });
  }
}

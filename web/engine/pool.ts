import { type Endpoint, proxy, type Remote, wrap } from "comlink";
import type { HumanGeneFile } from "../import/human-genes.ts";
import { InputError, isOutOfMemory, isRefusal } from "../import/input-error.ts";
import type { WorkerApi } from "./worker.ts";

export type Worker = Remote<WorkerApi>;

/** The services that differ between a browser and Node. */
export interface Platform {
  wasmModule: WebAssembly.Module;
  cpuCount: number;
  /** The budget for the tables and all workers together. */
  memoryBytes: number;
  /** Whether each function of the module is compiled only at its first call. */
  compilesLazily?: boolean;
  /** The text of a file of public/genes; undefined if it cannot be loaded. */
  loadGeneFile(name: HumanGeneFile): Promise<string | undefined>;
  spawn(onCrash: (cause: string) => void): { endpoint: Endpoint; terminate(): void };
}

/** A matrix that must be loaded into a worker before that can run a task. */
export interface WorkerPayload {
  bytes: number;
  load(worker: Worker): Promise<void>;
}

export type JobState = "queued" | "started" | "ended";

export interface TaskOptions {
  /** Lower numbers run first. */
  priority?: number;
  /** The user is waiting for it, so it may use one worker more than the pool's size. */
  isUrgent?: boolean;
  /** Its working memory, in multiples of its payload. */
  matrixCount?: number;
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
  /** Called as a job enters the queue, gets a worker, and leaves that worker. */
  onJobState?(state: JobState): void;
}

export const URGENT: TaskOptions = { priority: -1, isUrgent: true };

interface Task extends TaskOptions {
  payload?: WorkerPayload;
  execute(worker: Worker): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface WorkerSlot {
  worker: Worker;
  ready: Promise<void>;
  terminate(): void;
  payload?: WorkerPayload;
  /** The largest estimate of any task that it has run. */
  peakBytes: number;
  task?: Task;
}

/** A module's memory never shrinks, so a worker that held more than this is replaced when the matrix changes. */
const LARGE_MATRIX_BYTES = 64 * 2 ** 20;
/** After the first timeout all idle workers but one are terminated; after the second, the last too if it is large. */
const IDLE_SECONDS = [10, 120];
const PRESTARTED_WORKER_COUNT = 2;

/** A worker's memory for a task: its matrices, plus an allowance for results and the module itself. */
const estimateTaskBytes = ({ payload, matrixCount = 0 }: Pick<Task, "payload" | "matrixCount">) =>
  payload ? (1.15 + matrixCount) * payload.bytes + 100 * 2 ** 20 : 0;

/**
 * A priority queue of tasks over single-threaded workers, within a memory budget. A running task is cancelled by
 * terminating its worker, which is replaced on demand.
 */
export class WorkerPool {
  private slots: WorkerSlot[] = [];
  private queue: Task[] = [];
  private timers: ReturnType<typeof setTimeout>[] = [];

  constructor(
    private readonly platform: Platform,
    readonly size: number,
  ) {}

  /** The number of workers that can hold `payload` at once; at least 1. */
  getWorkerLimit(payload: WorkerPayload): number {
    return Math.max(
      1,
      Math.min(this.size, Math.floor((this.platform.memoryBytes - payload.bytes) / estimateTaskBytes({ payload }))),
    );
  }

  run<T>(
    payload: WorkerPayload | undefined,
    execute: (worker: Worker) => Promise<T>,
    options: TaskOptions = {},
  ): Promise<T> {
    const { signal } = options;
    if (signal?.aborted) return Promise.reject(signal.reason);
    // The same listener is added only once, however many tasks share the signal.
    signal?.addEventListener("abort", this.onAbort, { once: true });
    options.onJobState?.("queued");
    return new Promise<T>((resolve, reject) => {
      this.queue.push({ ...options, payload, execute, resolve: resolve as Task["resolve"], reject });
      queueMicrotask(() => this.dispatch());
    });
  }

  /** Starts workers before they are needed. */
  prestartWorkers(): void {
    while (this.slots.length < Math.min(PRESTARTED_WORKER_COUNT, this.size)) this.spawn();
  }

  /** Terminates all workers, and rejects every unfinished task. */
  close(): void {
    const cause = new InputError("The engine was closed.");
    for (const task of this.queue.splice(0)) task.reject(cause);
    for (const slot of this.slots) this.terminateSlot(slot, cause);
    this.clearIdleTimers();
  }

  private readonly onAbort = ({ target }: Event) => {
    const signal = target as AbortSignal;
    for (const task of this.queue) if (task.signal === signal) task.reject(signal.reason);
    this.queue = this.queue.filter((task) => task.signal !== signal);
    for (const slot of this.slots) if (slot.task?.signal === signal) this.terminateSlot(slot, signal.reason);
    this.startIdleTimers();
  };

  private terminateSlot(slot: WorkerSlot, cause?: unknown): void {
    this.slots = this.slots.filter((otherSlot) => otherSlot !== slot);
    slot.terminate();
    slot.task?.onJobState?.("ended");
    slot.task?.reject(cause);
    slot.task = undefined;
    queueMicrotask(() => this.dispatch());
  }

  private spawn(): WorkerSlot {
    const onCrash = (cause: string) =>
      this.terminateSlot(
        slot,
        new InputError(`A worker stopped unexpectedly (${cause}). It may have run out of memory.`),
      );
    const { endpoint, terminate } = this.platform.spawn(onCrash);
    const worker = wrap<WorkerApi>(endpoint);
    const ready = worker.start(
      this.platform.wasmModule,
      proxy((fraction: number) => slot.task?.onProgress?.(fraction)),
    );
    const slot: WorkerSlot = { worker, ready, terminate, peakBytes: 0 };
    ready.catch((error) => onCrash(String(error)));
    this.slots.push(slot);
    return slot;
  }

  /**
   * A worker for `task`, preferably one that holds its payload; undefined if it must wait for a worker or for memory.
   */
  private acquireSlot(task: Task): WorkerSlot | undefined {
    const { payload, isUrgent } = task;
    const idleSlots = this.slots.filter((slot) => !slot.task);
    const busySlots = this.slots.filter((slot) => slot.task);
    if (busySlots.length >= this.size + (isUrgent ? 1 : 0)) return undefined;
    if (!payload)
      return (
        idleSlots.find((slot) => !slot.payload) ??
        (this.slots.length < this.size ? undefined : idleSlots[0]) ??
        this.spawn()
      );
    const [loadedSlot] = idleSlots.filter((slot) => slot.payload === payload).sort((a, b) => b.peakBytes - a.peakBytes);
    const fitsInMemory = (otherSlots: WorkerSlot[]) =>
      otherSlots.reduce(
        (sum, { peakBytes }) => sum + peakBytes,
        payload.bytes + Math.max(estimateTaskBytes(task), loadedSlot?.peakBytes ?? 0),
      ) <= this.platform.memoryBytes;
    if (busySlots.some(({ peakBytes }) => peakBytes > 0) && !fitsInMemory(busySlots)) return undefined;
    const exceedsMemory = !fitsInMemory(this.slots.filter((slot) => slot !== loadedSlot));
    for (const slot of idleSlots) {
      const isStale = !loadedSlot && (slot.payload?.bytes ?? 0) > LARGE_MATRIX_BYTES;
      if (slot !== loadedSlot && slot.payload && (exceedsMemory || isStale)) this.terminateSlot(slot);
    }
    return loadedSlot ?? this.slots.find((slot) => !slot.task) ?? this.spawn();
  }

  private dispatch(): void {
    this.queue.sort((a, b) => (a.priority ?? 0) - (b.priority ?? 0));
    for (
      let slot = this.queue[0] && this.acquireSlot(this.queue[0]);
      slot;
      slot = this.queue[0] && this.acquireSlot(this.queue[0])
    ) {
      void this.runTask(slot, this.queue.shift() as Task);
    }
  }

  private startIdleTimers(): void {
    this.clearIdleTimers();
    // The workers that were started in advance wait for the first study.
    const isUnused = this.slots.length <= PRESTARTED_WORKER_COUNT && !this.slots.some((slot) => slot.payload);
    if (isUnused || this.slots.some((slot) => slot.task)) return;
    const [shrinkSeconds, releaseSeconds] = IDLE_SECONDS;
    const shrinkPool = () => {
      const sortedSlots = this.slots.toSorted(
        (a, b) => Number(!a.payload) - Number(!b.payload) || a.peakBytes - b.peakBytes,
      );
      for (const slot of sortedSlots.slice(1)) this.terminateSlot(slot);
    };
    const releaseLargeWorkers = () => {
      for (const slot of this.slots) if (slot.peakBytes > 4 * LARGE_MATRIX_BYTES) this.terminateSlot(slot);
    };
    this.timers = [
      setTimeout(shrinkPool, 1000 * shrinkSeconds),
      setTimeout(releaseLargeWorkers, 1000 * releaseSeconds),
    ];
  }

  private clearIdleTimers(): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }

  private async runTask(slot: WorkerSlot, task: Task): Promise<void> {
    this.clearIdleTimers();
    slot.task = task;
    task.onJobState?.("started");
    slot.peakBytes = Math.max(slot.peakBytes, estimateTaskBytes(task));
    let pendingPayload = task.payload !== slot.payload ? task.payload : undefined;
    slot.payload = task.payload ?? slot.payload;
    try {
      await slot.ready;
      await pendingPayload?.load(slot.worker);
      pendingPayload = undefined;
      task.resolve(await task.execute(slot.worker));
    } catch (error) {
      // After any error other than an input error, the module's state is unknown.
      if (pendingPayload || !isRefusal(error) || isOutOfMemory(error)) return this.terminateSlot(slot, error);
      task.reject(error);
    }
    slot.task?.onJobState?.("ended");
    slot.task = undefined;
    this.dispatch();
    this.startIdleTimers();
  }
}

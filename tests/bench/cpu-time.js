// Measures the CPU time of this process, with its workers.

/** Resolves to the `value` of `run()`, and the CPU `seconds` that it took. */
export async function measureCpuSeconds(run) {
  const start = process.cpuUsage();
  const value = await run();
  const { user, system } = process.cpuUsage(start);
  return { value, seconds: (user + system) / 1e6 };
}

/**
 * Runs the job `jobName` on `dataset` three times, as the peers do. Each run has its own seed, so that none is served
 * from the cache.
 * @returns The least CPU `seconds`, and the `value` of the first run.
 */
export async function measureFastestJob(dataset, jobName, input) {
  const runs = [];
  for (const seed of [1, 2, 3]) runs.push(await measureCpuSeconds(() => dataset.run(jobName, { ...input, seed })));
  return { seconds: Math.min(...runs.map(({ seconds }) => seconds)), value: runs[0].value.value };
}

import type { Reading } from "../../import/read/options.ts";

/**
 * Returns the options under which files may be read as versions 1 and 2 read them with `reading`, the likeliest first.
 * Those had no export profiles, did not fill merged cells, took the zeros of a long table for values whatever `zeros`
 * said, and recognised fewer long tables.
 */
export function listReleasedReadings(reading: Reading): Reading[] {
  const fileEntries = Object.entries(reading.files ?? {}).map(([name, options]) => [
    name,
    options.layout === "long" ? { ...options, zeros: "values" } : options,
  ]);
  const releasedReading: Reading = {
    ...reading,
    profile: "none",
    mergedCells: "first",
    files: Object.fromEntries(fileEntries),
  };
  return [releasedReading, { layout: "wide", ...releasedReading }];
}

// The parts of an assembly that may each be on a scale of their own: its cohorts, or else its tables.

import type { Assembly } from "../assemble/assemble.ts";
import { deriveCohortNames } from "./cohort-names.ts";
import type { Cohort } from "./join.ts";

export type TablePart = Pick<Cohort, "name" | "assembly" | "sampleStart" | "geneIndices" | "options">;

/** The engine caches a matrix by its assembly's identity. */
const partCache = new WeakMap<Assembly, TablePart[]>();

function splitTables(assembly: Assembly): TablePart[] {
  const { plan, sourceTables, genes, samples } = assembly;
  const names = deriveCohortNames(plan.tables.map(({ file }) => file));
  const geneIndices = [...genes.ids.keys()];
  let end = 0;
  return sourceTables.map((sourceTable, i) => {
    const sampleStart = end;
    end += sourceTable.sampleIndices.length;
    const tableAssembly = {
      ...assembly,
      plan: { ...plan, tables: [plan.tables[i]] },
      sourceTables: [sourceTable],
      samples: samples.slice(sampleStart, end),
      columns: [],
      scale: i === 0 || assembly.scale === "panel" ? assembly.scale : sourceTable.table.scale,
    };
    return { name: names[i], assembly: tableAssembly, sampleStart, geneIndices, options: {} };
  });
}

/** Returns the cohorts of `assembly`, or its tables if it has several; none for one table. */
export function listTableParts(assembly: Assembly): TablePart[] {
  if (assembly.cohorts) return assembly.cohorts;
  if (assembly.sourceTables.length < 2) return [];
  if (!partCache.has(assembly)) partCache.set(assembly, splitTables(assembly));
  return partCache.get(assembly) as TablePart[];
}

/** Returns the indices into `sampleIndices`, which index the joined assembly's samples, of those that `part` holds. */
export const findPartColumns = ({ assembly, sampleStart }: TablePart, sampleIndices: number[]) =>
  [...sampleIndices.keys()].filter(
    (i) => sampleIndices[i] >= sampleStart && sampleIndices[i] < sampleStart + assembly.samples.length,
  );

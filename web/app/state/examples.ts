// The built-in example studies.

import type { Settings } from "../../engine/settings.ts";
import type { NamedBlob } from "../../formats/stored.ts";
import { InputError } from "../../import/input-error.ts";
import type { State } from "./app-state.ts";

/** An example study with the texts of its tile. `id` is its directory in `public/examples`. */
export interface Example {
  id: string;
  title: string;
  question: string;
  size: string;
  attribution: string;
  settings?: Partial<Settings>;
  /** The subdirectories of an example with several cohorts. Each holds a table and a sample sheet. */
  cohorts?: string[];
}

const ALL_EXAMPLES: Example[] = [
  {
    id: "golub",
    title: "Acute leukaemia",
    question: "ALL or AML? The classic study, and an easy one.",
    size: "3,051 genes × 38 samples",
    attribution: "Golub et al. 1999, LGPL",
  },
  {
    id: "all",
    title: "BCR/ABL fusion",
    question: "Which B-cell leukaemias carry the fusion?",
    size: "12,625 genes × 79 samples",
    attribution: "Chiaretti et al. 2004, Artistic-2.0",
  },
  {
    id: "bladder",
    title: "Bladder cancer",
    question: "Three classes, partly confounded with five batches.",
    size: "5,000 genes × 57 samples",
    attribution: "Dyrskjøt et al. 2004, Artistic-2.0",
  },
  {
    id: "relapse",
    title: "Time to relapse",
    question: "A censored endpoint with a weak signal.",
    size: "5,000 genes × 88 samples",
    attribution: "Chiaretti et al. 2004, Artistic-2.0",
  },
  {
    id: "qpcr",
    title: "A qPCR panel (simulated)",
    question: "Cycle thresholds, with GAPDH as the reference gene.",
    size: "12 genes × 40 samples",
    attribution: "Simulated data",
    settings: { normalise: "housekeeping", housekeeping: ["GAPDH"] },
  },
  {
    id: "cohorts",
    title: "Three cohorts (simulated)",
    question: "Does one marker hold in three laboratories?",
    size: "400 genes × 146 samples",
    attribution: "Simulated data",
    cohorts: ["north", "south", "west"],
  },
];

const GZIP_FIRST_BYTE = 0x1f;

/** Whether this is the offline build, `monogene.html`. */
export const IS_SINGLE_FILE_BUILD = import.meta.env.MODE === "one-file";
/** The examples of this build. The offline build embeds only the first. */
export const EXAMPLES = IS_SINGLE_FILE_BUILD ? ALL_EXAMPLES.slice(0, 1) : ALL_EXAMPLES;

/** The name that the user gave the study of `state`, or else the title of its example; undefined without either. */
export const getStudyName = ({ name, study }: State) => name ?? EXAMPLES.find(({ id }) => id === study.example)?.title;

/** The data URLs of the embedded example files by name, defined by the offline build. */
declare const BUILT_IN_FILES: Record<string, string>;

/**
 * Fetches the expression table and the sample sheet of the example `id`, or of each of its cohorts.
 * @throws An input error if this build lacks the example or the request fails.
 */
export async function fetchExampleFiles(id: string): Promise<NamedBlob[]> {
  const example = EXAMPLES.find((candidate) => candidate.id === id);
  if (!example) throw new InputError("This copy of Monogene does not have that example.");
  const fetchFile = async (name: string) => {
    const response = await fetch(IS_SINGLE_FILE_BUILD ? BUILT_IN_FILES[name] : `examples/${id}/${name}`).catch(
      () => undefined,
    );
    if (!response?.ok) throw new InputError("The example could not be fetched. Check your connection, and try again.");
    const source = await response.blob();
    // A host may declare a ".gz" file as content-encoded, so that the browser decompresses it. A report's checksum is
    // then that of the uncompressed file.
    const isCompressed = new Uint8Array(await source.slice(0, 1).arrayBuffer())[0] === GZIP_FIRST_BYTE;
    return { name: isCompressed ? name : name.replace(/\.gz$/, ""), source };
  };
  const prefixes = example.cohorts?.map((cohort) => `${cohort}/`) ?? [""];
  return Promise.all(
    prefixes.flatMap((prefix) => [`${prefix}expression.tsv.gz`, `${prefix}labels.tsv`]).map(fetchFile),
  );
}

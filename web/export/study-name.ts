// The name that titles a study's reports, and file names without the directories of the user's machine.

import { formatCount, joinList } from "../common/text.ts";
import type { FittedModel } from "../engine/fitted-model.ts";
import type { Assembly } from "../import/assemble/assemble.ts";
import { getEndpointName } from "../import/setup/endpoint-name.ts";
import type { Study } from "../import/setup/study.ts";
import { capitalise } from "./tables.ts";

const EXTENSIONS =
  /(\.(gz|bz2|xz|zip|tar|tgz|txt|tsv|csv|tab|xlsx?|ods|gct|res|soft|arff|rds|rda|rdata|sf|rcc|gpr))+$/i;
/** Words that say what a file holds, and not which study it is. */
const GENERIC_WORDS =
  "series|matrix|family|expressions?|exprs?|genes?|counts?|data|dataset|table|values|raw|normali[sz]ed|log2?|tpm|fpkm|rpkm|cpm|quant|study|input|samples?|new|mrna|rna|seq|ct|stdin|survival|cohort|train|training|test|validation|merged|combined";
const GENERIC_ENDS = new RegExp(`^((${GENERIC_WORDS})([_. -]+|$))+|([_. -]+(${GENERIC_WORDS}))+$`, "gi");
const MAX_NAMED_CLASS_COUNT = 4;

/** Removes the directories from the file name `name`. */
export const stripDirectories = (name: string) => name.replace(/^.*[/\\]/s, "");

/** Whether a study's `name` is the path of a file, as opposed to a title such as "BCR/ABL fusion". */
export const isPath = (name: string) => /[/\\].*\.[a-z]\w*( and \d+ more)?$/is.test(name);

/** The name that the files of `assembly` suggest; undefined if they are named only for what they hold. */
export function findNameInFiles({ name, cohorts }: Pick<Assembly, "name" | "cohorts">): string | undefined {
  // The first of many files is usually named for its sample.
  if (cohorts || / and \d+ more$/.test(name)) return undefined;
  const stem = stripDirectories(name).replace(EXTENSIONS, "").replace(GENERIC_ENDS, "").replaceAll("_", " ").trim();
  return /\p{L}/u.test(stem) ? stem : undefined;
}

/** The study's name unless the user gives one: from its files, or else from its outcome. */
export function getDefaultStudyName({ assembly, followUp, labels: { names }, positiveClass }: Study): string {
  const outcomeText = followUp
    ? getEndpointName(followUp)
    : names.length === 2
      ? `${names[positiveClass]} versus ${names[1 - positiveClass]}`
      : names.length > MAX_NAMED_CLASS_COUNT
        ? `${names.length} classes`
        : joinList(names);
  // A name such as "pCR" keeps its case.
  const outcomeTitle = outcomeText.replace(/^\p{Ll}+\b/u, capitalise) || "Unnamed study";
  const cohortText = assembly.cohorts ? ` in ${formatCount(assembly.cohorts.length, "cohort")}` : "";
  return findNameInFiles(assembly) ?? outcomeTitle + cohortText;
}

/** The directory, with its final slash, that all of `fileNames` with an absolute or parent path share; else "". */
export function findCommonDirectory(fileNames: string[]): string {
  const paths = fileNames.filter((name) => /^(\/|\.\.\/|[a-z]:\/)/i.test(name));
  const [firstName = ""] = paths;
  const prefixes = [...firstName.matchAll(/\//g)].map(({ index }) => firstName.slice(0, index + 1));
  return prefixes.findLast((prefix) => prefix.length > 1 && paths.every((name) => name.startsWith(prefix))) ?? "";
}

/** Returns `model` with `name` as that of its training study; unchanged if `name` is undefined. */
export const nameTrainingStudy = <Model extends FittedModel>(model: Model, name?: string): Model =>
  name && model.study ? { ...model, study: { ...model.study, name } } : model;

// The five facts of a study as text, for the page, the terminal and `--json`.

import { formatCount, formatNameList, formatThousands, joinList, quoteText } from "../common/text.ts";
import type { Results } from "../engine/results.ts";
import { CYCLE_THRESHOLD_QUESTION, isIdentityTransform, SCALES, TRANSFORM_NAMES } from "../engine/scales.ts";
import { getGeneFact } from "../import/assemble/gene-fact.ts";
import { type Fact, type FactName, USER_FACT } from "../import/setup/facts.ts";
import type { TableScale } from "../import/setup/findings.ts";
import { getGroupFact } from "../import/setup/group-fact.ts";
import { getScaleHint } from "../import/setup/scale-hint.ts";
import type { Study } from "../import/setup/study.ts";
import { formatTime } from "../import/setup/times.ts";

/** What `Engine.prepare` found in a study's values. */
export type PreprocessingResults = Pick<Results, "summary" | "preprocessing" | "isTransformSet">;

export interface SetupItem extends Fact {
  name: FactName;
  /** The fact in a few words, such as "38 samples". */
  text: string;
}

const MAX_LISTED_CLASSES = 4;

/** Returns the scale of one table in a few words, with its transform. */
export function formatTableScale({ scale, transform, isDeclared }: TableScale): string {
  if (isDeclared) return transform === "none" ? "values as they are" : TRANSFORM_NAMES[transform];
  return isIdentityTransform(transform) ? SCALES[scale].name : `${SCALES[scale].name} → log`;
}

function describeTableScales(tableScales: TableScale[]): Omit<SetupItem, "name"> {
  const texts = new Set(tableScales.map(formatTableScale));
  const [question, ...furtherQuestions] = tableScales.flatMap((tableScale) => tableScale.question ?? []);
  return {
    text: texts.size > 1 ? `${texts.size} scales` : [...texts][0],
    basis: question ? "guessed" : "evident",
    evidence: `Each table is judged alone. ${tableScales.map((table) => `${table.name}: ${formatTableScale(table)}`).join("; ")}.`,
    question,
    furtherQuestions,
  };
}

function describeScaleFact(study: Study, findings?: PreprocessingResults): Omit<SetupItem, "name"> {
  if (!findings) return { text: "scale…", basis: "evident", evidence: "The values are being read." };
  const { assembly, findings: { tableScales } = {} } = study;
  if (tableScales && !findings.isTransformSet) return describeTableScales(tableScales);
  const {
    summary,
    preprocessing: { transform },
  } = findings;
  const scale = SCALES[summary.scale];
  if (findings.isTransformSet || transform !== scale.transform)
    return { ...USER_FACT, text: transform === "none" ? "values as they are" : TRANSFORM_NAMES[transform] };
  const text = isIdentityTransform(transform) ? scale.name : `${scale.name} → log`;
  const hint = getScaleHint(assembly);
  if (hint?.scale === summary.scale)
    return { text, basis: hint.basis, evidence: hint.evidence, question: hint.question };
  if (!summary.mayBeCycleThresholds) return { text, basis: "evident", evidence: "Judged from the bulk of the values." };
  return {
    text,
    basis: "guessed",
    evidence: "The values lie where both logarithms and cycle thresholds do.",
    question: CYCLE_THRESHOLD_QUESTION,
  };
}

function formatOutcome({ labels: { names, times }, classSizes, classColumn, positiveClass, followUp }: Study): string {
  if (classColumn === undefined) return "no outcome yet";
  if (followUp && names.length === 0) return `time to event: ${classColumn}`;
  if (followUp) {
    const eventCount = classSizes[names.indexOf("event")] ?? 0;
    const otherCount = classSizes.reduce((sum, size) => sum + size, -eventCount);
    const values = joinList(followUp.eventValues?.map(quoteText) ?? [], "or");
    const events = `${formatCount(eventCount, "event")}${values && values !== quoteText("event") && followUp.event !== followUp.time ? ` (${values})` : ""}`;
    return times
      ? `${classColumn}${followUp.event === followUp.time ? "" : ` with ${followUp.time}`}: ${events}, ${formatThousands(otherCount)} censored`
      : `${classColumn} by ${formatTime(followUp.horizon ?? 0, followUp.unit)}: ${events}, ${formatThousands(otherCount)} without`;
  }
  const classTexts = names.map(
    (name, i) => `${formatThousands(classSizes[i])} ${/^\p{L}/u.test(name) ? name : quoteText(name)}`,
  );
  if (names.length === 2)
    return `${classColumn}: ${classTexts[positiveClass]} (positive class) vs ${classTexts[1 - positiveClass]}`;
  return `${classColumn}: ${names.length > MAX_LISTED_CLASSES || names.length === 0 ? formatCount(names.length, "class", "classes") : classTexts.join(", ")}`;
}

function formatGroups({ grouping: { groupCount, columns }, samples }: Study): string {
  if (groupCount === samples.length) return "independent samples";
  return `${formatCount(groupCount, "group")}${columns.length === 1 && columns[0].length <= 20 ? ` by ${columns[0]}` : ""}`;
}

/**
 * Returns the fact of the strata; undefined if `study` has no column that was considered for them.
 * @param isSearched False for a fixed marker, whose genes are not standardised.
 */
export function getStrataFact({ strata, requestedStrata, findings }: Study, isSearched = true): Fact | undefined {
  const evidence = requestedStrata
    ? `The strata are ${quoteText(requestedStrata)}, as set.`
    : "There are no strata, as set.";
  const fact = findings?.strataFact ?? (requestedStrata === undefined ? undefined : { ...USER_FACT, evidence });
  if (!fact || !strata) return fact;
  const effect = `${isSearched ? "Genes are standardised, and samples compared," : "Samples are compared"} within each ${strata.kind}: ${formatNameList(strata.names, 8)}.`;
  return { ...fact, evidence: `${fact.evidence} ${effect}` };
}

/** Returns the item of the strata. Batches that were found harmless have none. */
function listStrataItems(study: Study): SetupItem[] {
  const { strata, requestedStrata, assembly } = study;
  const fact = getStrataFact(study);
  if (!fact || (!strata && requestedStrata === undefined && !assembly.cohorts)) return [];
  if (!strata) return [{ name: "strata", text: "no strata", ...fact }];
  const { kind, names, column } = strata;
  const isPlain = kind === "cohort" || column.toLowerCase() === "batch";
  const text = isPlain
    ? formatCount(names.length, kind, kind === "batch" ? "batches" : undefined)
    : `${names.length} strata${column.length <= 20 ? ` by ${column}` : ""}`;
  return [{ name: "strata", text: isPlain ? `within ${text}` : text, ...fact }];
}

/**
 * Returns the five facts of `study`, in the order of `FACT_NAMES`, and then its strata if it has any.
 * @param study With the groups that its values show, once they are known.
 * @param findings Undefined while the values are being read.
 */
export function listSetupItems(study: Study, findings?: PreprocessingResults): SetupItem[] {
  const { assembly, samples, facts } = study;
  const prefix = samples.length < assembly.samples.length ? `${formatThousands(samples.length)} of ` : "";
  return [
    {
      name: "genes",
      text: formatCount(assembly.genes.ids.length, assembly.cohorts ? "shared gene" : "gene"),
      ...getGeneFact(assembly),
    },
    { name: "scale", ...describeScaleFact(study, findings) },
    { name: "outcome", text: formatOutcome(study), ...facts.outcome },
    { name: "samples", text: prefix + formatCount(assembly.samples.length, "sample"), ...facts.samples },
    { name: "groups", text: formatGroups(study), ...getGroupFact(study) },
    ...listStrataItems(study),
  ];
}

/** Returns `items` as one line of text, with each guess marked. */
export const formatSetupLine = (items: SetupItem[]) =>
  items.map(({ text, basis }) => (basis === "guessed" ? `${text} (guessed)` : text)).join(" · ");

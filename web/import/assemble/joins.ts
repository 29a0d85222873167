// Chooses each sheet's id column, and the key of the samples that it is matched with.

import { formatCount, formatNameList, quoteText } from "../../common/text.ts";
import type { Axis, Document, Field } from "../document.ts";
import { createInputError, type InputError } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { isIdHeading, isPatientHeading, isRowNumberHeading, isSampleHeading, normaliseName } from "../names.ts";
import { createDecision, type Decision, type SheetPlan } from "../plan.ts";
import { canJoinByOrder, findSheetMatches, getSheet, matchSheet, ROW_ORDER, type SheetMatch } from "./sheet.ts";

const MAX_ID_COUNT = 100_000;
/** A column with fewer distinct values is a category, and no key. */
const MIN_KEY_LEVEL_COUNT = 6;
/** Each key is matched with every column of a sheet, so beyond this many of a table's keys only named ids are tried. */
const MAX_UNNAMED_KEY_COUNT = 12;

export interface Join {
  plan: SheetPlan;
  match: SheetMatch;
  decision?: Decision;
  /** Set if the id column is ambiguous. It is thrown only if the study uses the sheet. */
  ambiguity?: InputError;
}

/** Whether `name` heads the ids of samples, rather than of patients. */
export const isSampleIdHeading = (name: string) => isSampleHeading(name) && !isPatientHeading(name);

const countMatchedSamples = (join?: Join) => join?.match.sampleCount ?? 0;

/** Higher is better. Numbers match by chance, so their heading decides; other ids should match one to one. */
function rateIdColumn({ idName, isShared, idCount, rowCount }: SheetMatch, hasNumericIds: boolean): number {
  if (!hasNumericIds) return Number(isSampleIdHeading(idName)) - 2 * (Number(isShared) + Number(rowCount > idCount));
  if (isRowNumberHeading(idName)) return 0;
  return isSampleIdHeading(idName) ? 3 : isIdHeading(idName) ? 2 : 1;
}

/** Returns the error that asks for the id column, if `best` is a doubtful choice. `tiedMatch` is an equally good match. */
function findAmbiguity(file: string, best: SheetMatch, tiedMatch: SheetMatch | undefined, isRowNumber: boolean) {
  const fixes = [best, tiedMatch ?? []]
    .flat()
    .map(({ idName }) => ({ label: idName, setting: "sampleIds" as const, value: idName, file: undefined }));
  const createError = (cause: string) => createInputError(file, undefined, cause, fixes);
  const differsInTiedMatch = ({ name, values }: Field) =>
    tiedMatch?.fields.some((field) => field.name === name && String(field.values) !== String(values));
  if (tiedMatch && best.fields.some(differsInTiedMatch)) {
    const names = formatNameList([best.idName, tiedMatch.idName]);
    return createError(`both ${names} match the samples, in different ways. Which names them?`);
  }
  const unmatchedField = isRowNumber && best.fields.find(({ name }) => isSampleIdHeading(name));
  if (!unmatchedField) return undefined;
  return createError(
    `its ${quoteText(unmatchedField.name)} matches no sample, and only its row numbers do. Use the same ids in both, or join by the row numbers.`,
  );
}

function selectMatch(file: string, matches: SheetMatch[], keyValues: string[], requestedName?: string) {
  const hasNumericIds = keyValues.every((id) => /^x?\d+$/i.test(id));
  const getRating = (match: SheetMatch) => rateIdColumn(match, hasNumericIds);
  const maxIdCount = Math.max(0, ...matches.map(({ idCount }) => idCount));
  const [best, next] = matches
    .filter(({ idCount }) => 2 * idCount > maxIdCount)
    .sort((a, b) => getRating(b) - getRating(a) || b.idCount - a.idCount);
  if (!best) return undefined;
  const requested = matches.find(
    ({ idName }) => requestedName !== undefined && normaliseName(idName) === normaliseName(requestedName),
  );
  const decision = createDecision(
    { setting: "sampleIds", label: `Sample ids in ${file}`, options: matches.map(({ idName }) => idName) },
    requested?.idName,
    () => [best.idName, `It matches ${formatCount(best.sampleCount, "sample")}`],
  );
  if (requested) return { match: requested, decision };
  const tiedMatch = next && getRating(next) === getRating(best) && next.idCount === best.idCount ? next : undefined;
  return {
    match: best,
    decision,
    ambiguity: findAmbiguity(file, best, tiedMatch, hasNumericIds && getRating(best) === 0),
  };
}

/** Returns the samples' own ids, and each column of the table or of `earlierJoins` that could identify them. */
function listKeys(axis: Axis, earlierJoins: Join[]): { key?: SheetPlan["key"]; values: string[] }[] {
  const countLevels = ({ values }: Field) => (values.length <= LIMITS.maxSamples ? new Set(values).size : 0);
  const isTableKey = (field: Field) =>
    isPatientHeading(field.name) ||
    countLevels(field) >= Math.min(field.values.length, Math.max(MIN_KEY_LEVEL_COUNT, field.values.length / 4));
  const isSheetKey = (field: Field) =>
    isPatientHeading(field.name) || (isIdHeading(field.name) && 4 * countLevels(field) >= field.values.length);
  return [
    ...(axis.hasGeneratedIds ? [] : [{ values: axis.ids }]),
    ...axis.fields
      .filter(isTableKey)
      .filter(({ name }, i) => i < MAX_UNNAMED_KEY_COUNT || isIdHeading(name) || isPatientHeading(name))
      .map(({ name, values }) => ({ key: { name }, values })),
    ...earlierJoins.flatMap(({ plan: { file }, match }) =>
      match.fields.filter(isSheetKey).map(({ name, values }) => ({ key: { file, name }, values })),
    ),
  ];
}

/**
 * Proposes how `document` joins the samples on `axis`, directly or through a column of `earlierJoins`.
 * @param requestedName The id column that the user named, or `ROW_ORDER`.
 * @returns Undefined if `document` lists none of the samples.
 */
export function proposeJoin(axis: Axis, earlierJoins: Join[], document: Document, requestedName?: string) {
  const { name: file, sheet } = document;
  if (!sheet || axis.ids.length > MAX_ID_COUNT) return undefined;
  const createPlan = ({ location, idName }: SheetMatch, key?: SheetPlan["key"]) => ({ file, ...location, idName, key });
  let best: Join | undefined;
  for (const { key, values } of listKeys(axis, earlierJoins)) {
    const matchedCount = countMatchedSamples(best);
    if (matchedCount === values.length || (2 * matchedCount > values.length && !isPatientHeading(key?.name ?? "")))
      continue;
    const selection = selectMatch(file, findSheetMatches(file, values, sheet), values, requestedName);
    if (selection && selection.match.sampleCount > matchedCount)
      best = { ...selection, plan: createPlan(selection.match, key) };
  }
  if (best || requestedName !== ROW_ORDER || !canJoinByOrder(sheet, axis.ids.length)) return best;
  const match = matchSheet(file, axis.ids, sheet, { isTransposed: false, idColumn: -1 });
  return match && ({ match, plan: createPlan(match) } as Join);
}

/** Proposes a join for each of `documents` that lists samples. The best go first, since others may join through them. */
export function proposeJoins(axis: Axis, documents: Document[], requestedName?: string): Join[] {
  const candidates = documents
    .map((document) => ({ document, directJoin: proposeJoin(axis, [], document, requestedName) }))
    .sort((a, b) => countMatchedSamples(b.directJoin) - countMatchedSamples(a.directJoin));
  const joins: Join[] = [];
  for (const { document, directJoin } of candidates) {
    const canImprove = countMatchedSamples(directJoin) < countMatchedSamples(joins[0]);
    const join = canImprove ? proposeJoin(axis, joins, document, requestedName) : directJoin;
    if (join) joins.push(join);
  }
  return joins;
}

/** Joins the sheets among `documents` to the samples on `axis`, as `plans` specify. */
export function applyJoins(axis: Axis, documents: Document[], plans: SheetPlan[]): Join[] {
  const joins: Join[] = [];
  for (const plan of plans) {
    const { file, key } = plan;
    const fields: Field[] | undefined = key?.file
      ? joins.find((join) => join.plan.file === key.file)?.match.fields
      : axis.fields;
    const keyValues = key ? fields?.find(({ name }) => name === key.name)?.values : axis.ids;
    const document = documents.find(({ name }) => name === file);
    const sheet = document && getSheet(document);
    const match = keyValues && sheet && matchSheet(file, keyValues, sheet, plan);
    if (match) joins.push({ plan, match });
  }
  return joins;
}

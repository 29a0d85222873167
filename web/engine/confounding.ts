import { SOURCE_COLUMN } from "../import/assemble/axes.ts";
import {
  CLASS_HEADING_MATCHERS,
  extractInnerName,
  isBatchHeading,
  isCalendarHeading,
  isCauseHeading,
  isIdHeading,
  isOutcomeHeading,
  isPatientHeading,
  isSiteHeading,
} from "../import/names.ts";
import { isDerivedColumn, isShortenedNameColumn } from "../import/setup/columns.ts";
import { type ClinicalVariable, findCovariateError, parseClinicalVariable } from "../import/setup/covariates.ts";
import { findEndpoints, getEndpointColumns } from "../import/setup/endpoints.ts";
import { getEndpointKind } from "../import/setup/event-coding.ts";
import { computeLevels } from "../import/setup/levels.ts";
import type { Study } from "../import/setup/study.ts";
import { createDesign, toCovariate } from "./design.ts";
import type { Engine } from "./engine.ts";
import type { Results } from "./results.ts";
import { couldBeSplit } from "./schemes.ts";

/** The columns of this outcome and of any other that was followed up. */
const listOutcomeColumns = ({ assembly, classColumn, followUp }: Study) =>
  new Set([
    classColumn,
    ...[...findEndpoints(assembly.columns), ...(followUp ? [followUp] : [])].flatMap(getEndpointColumns),
  ]);

/** Returns a column's sort key: 0 for a plausible cause of the outcome, 2 for a date or an outcome, otherwise 1. */
function getPrecedence(name: string, outcomeColumns: Set<string | undefined>): number {
  const innerName = extractInnerName(name);
  const isOutcome = outcomeColumns.has(name) || getEndpointKind(name) || isOutcomeHeading(innerName);
  if (isOutcome || (isCalendarHeading(innerName) && !isBatchHeading(innerName))) return 2;
  return isBatchHeading(innerName) || isSiteHeading(innerName) || isCauseHeading(innerName) ? 0 : 1;
}

/** Whether `values` are constant within each stratum, so that the strata already allow for them. */
const isAbsorbedByStrata = ({ strata }: Study, values: string[]) =>
  strata !== undefined &&
  new Set(values.map((value, i) => `${strata.stratumIndices[i]} ${value}`)).size === strata.names.length;

const isCandidateColumn = (study: Study, column: Study["columns"][number]) =>
  !isShortenedNameColumn(column.name) &&
  !(study.assembly.cohorts && column.name === SOURCE_COLUMN) &&
  !couldBeSplit(column) &&
  !study.grouping.columns.includes(column.name) &&
  !isAbsorbedByStrata(study, column.values);

/** Returns the sheet's columns that are strongly associated with the outcome, by precedence and then by strength. */
export function findConfounders({ core }: Engine, study: Study): Results["confounders"] {
  const { columns, classColumn, followUp, grouping } = study;
  const excludedColumns = [
    classColumn,
    grouping.confoundingBatchColumn,
    ...(followUp ? getEndpointColumns(followUp) : []),
  ];
  const outcomeColumns = listOutcomeColumns(study);
  const design = createDesign(study);
  const confounders = columns.flatMap((column) => {
    // "class (2)" is another sheet's version of "class".
    const isNamesake = column.name.replace(/ \(\d+\)$/, "") === classColumn?.replace(/ \(\d+\)$/, "");
    if (isNamesake || excludedColumns.includes(column.name) || !isCandidateColumn(study, column)) return [];
    const values = computeLevels(column.values).levelIndices.map((level) => (level < 0 ? null : level));
    const { p, strength, mayConfound, isExact } = core.testAssociation({
      column: { values, isCategory: true },
      design,
    });
    // A subtype column that is nested in the classes is a finer labelling of them, not a confounder.
    if (isExact && CLASS_HEADING_MATCHERS.some((isClassName) => isClassName(column.name))) return [];
    const precedence = getPrecedence(column.name, outcomeColumns);
    // In a survival study, dates and other endpoints are expected to be associated with the outcome.
    return mayConfound && !(followUp && precedence === 2) ? [{ column: column.name, p, strength, precedence }] : [];
  });
  return confounders
    .sort((a, b) => a.precedence - b.precedence || b.strength - a.strength)
    .map(({ precedence, ...confounder }) => confounder);
}

/** Returns the candidate covariate columns, the most plausible first. */
export function listClinicalColumns(study: Study): string[] {
  const outcomeColumns = listOutcomeColumns(study);
  const candidates = study.columns.filter(
    (column) =>
      !outcomeColumns.has(column.name) &&
      isCandidateColumn(study, column) &&
      ![isDerivedColumn, isIdHeading, isPatientHeading].some((matchesName) => matchesName(column.name)) &&
      !findCovariateError(parseClinicalVariable(column)),
  );
  const names = [...new Set([...candidates, ...study.covariates].map(({ name }) => name))];
  return names.sort((a, b) => getPrecedence(a, outcomeColumns) - getPrecedence(b, outcomeColumns));
}

/** Returns whether `covariate` duplicates the outcome, or is another outcome of the same patients. */
export const restatesOutcome = ({ core }: Engine, study: Study, covariate: ClinicalVariable) =>
  (study.followUp !== undefined && listOutcomeColumns(study).has(covariate.name)) ||
  core.testAssociation({ column: toCovariate(covariate), design: createDesign(study) }).duplicatesOutcome;

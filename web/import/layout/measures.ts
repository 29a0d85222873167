// What a sample's several columns measure, and which of them to take.

import { formatNameList, quoteText } from "../../common/text.ts";
import type { Note, Table } from "../document.ts";
import { createInputError } from "../input-error.ts";
import { normaliseName } from "../names.ts";
import { createDecision, type Decision } from "../plan.ts";

/** In order of preference. Counts come before rates, since their depth can be normalised robustly. */
const MEASURES: [pattern: string, scale?: Table["scale"]][] = [
  ["value"],
  ["unstranded|num ?reads|(expected|est|raw|read) counts?|counts?", "counts"],
  ["lfq intensity", "intensities"],
  ["c[qtpт]( value)?|crt", "ct"],
  ["c[qt] mean|mean c[qt]", "ct"],
  ["expression|expr|(avg )?signal|normali[sz]ed( counts?| value)?|avg beta"],
  ["tpm( unstranded)?", "abundances"],
  ["([fr]pkm|cpm|rpm)( uq)?( unstranded)?|scaled estimate|reads per million mirna mapped", "abundances"],
  ["(reporter )?intensity( corrected)?|ibaq|abundance|area|quantity"],
  ["stranded (first|second)", "counts"],
];
/** These describe a measurement, and are taken only on request. */
const AUXILIARY_MEASURES =
  "detection( ?p( ?(val|value|values))?)?|p ?(val|value)|(bead )?std ?(err|dev)|array stdev|(avg )?nbeads|narrays|(min|max) signal|(abs )?call|flags?|" +
  "(razor unique |unique )?peptides|ms ms counts?|sequence coverage|coverage|cov|c[qt] (sd|sem?)";
const DERIVED_CYCLE = /^(mean |avg )?((delta |[dδ]){1,2} ?)?(eq)?c[qtpт]( mean| values?| wert| valeur| valor)?$/;

const ANY_MEASURE = [...MEASURES.map(([pattern]) => pattern), AUXILIARY_MEASURES].join("|");
const MEASURE_HEADING = new RegExp(`^(${ANY_MEASURE})$`);
const MEASURE_EXPRESSIONS = MEASURES.map(([pattern]) => new RegExp(`^(${pattern})$`));
const PUNCTUATED_MEASURE = ANY_MEASURE.replaceAll(" ?", "[\\W_]*").replaceAll(" ", "[\\W_]+");
const MEASURE_PREFIX = new RegExp(`^(?<measure>${PUNCTUATED_MEASURE})[\\s._:-]+(?<sample>.+)$`, "i");
const MEASURE_SUFFIX = new RegExp(`^(?<sample>.+?)[\\s._:-]+(?<measure>${PUNCTUATED_MEASURE})$`, "i");
/** The measure of a column that is headed by its sample alone. */
const UNNAMED_MEASURE = "value";

export const isMeasureHeading = (heading: string) => MEASURE_HEADING.test(normaliseName(heading));

function getRank(measure: string): number {
  const rank = MEASURE_EXPRESSIONS.findIndex((expression) => expression.test(normaliseName(measure)));
  return rank >= 0 ? rank : MEASURES.length + Number(isMeasureHeading(measure));
}

/** Returns the scale that the heading `measure` implies. In a negated ΔCt, higher means more. */
export function getMeasureScale(measure: string): Table["scale"] {
  if (DERIVED_CYCLE.test(normaliseName(measure))) return /^\W*[-−–]/.test(measure) ? "logged" : "ct";
  return MEASURES[getRank(measure)]?.[1];
}

/** Chooses among `measures`. Throws if `requested` is not among them, or if several fit and none is a usual one. */
export function chooseMeasure(file: string, measures: string[], requested?: string): Decision {
  const fixes = measures
    .slice(0, 20)
    .map((value) => ({ label: value, setting: "measure" as const, value, file: undefined }));
  const match = requested && measures.find((measure) => normaliseName(measure) === normaliseName(requested));
  if (requested && !match && measures.length > 1)
    throw createInputError(
      file,
      undefined,
      `there is no measure ${quoteText(requested)}, only ${formatNameList(measures, 20)}.`,
      fixes,
    );
  return createDecision({ setting: "measure", label: "Measure", options: measures }, match || undefined, () => {
    const [best, second] = measures.toSorted((a, b) => getRank(a) - getRank(b));
    if (second !== undefined && getRank(best) >= MEASURES.length && getRank(second) === getRank(best))
      throw createInputError(
        file,
        undefined,
        `any of ${formatNameList(measures, 8)} could be the expression. Which is it?`,
        fixes,
      );
    return [best, second === undefined ? "The only one" : "The usual one of these"];
  });
}

/** Returns the note on the decision of `chooseMeasure`, if there was a choice. */
export function describeMeasure({ value, options }: Decision): Note[] {
  const otherMeasures = formatNameList(
    options.filter((measure) => measure !== value),
    4,
  );
  return options.length > 1
    ? [{ text: `Of each sample's measures, ${quoteText(value)} was taken and not ${otherMeasures}.` }]
    : [];
}

/**
 * Returns, for each measure, the sample of each of its `columns`; undefined unless samples have several measures.
 * @param subheadings The last of several header rows, with which `header` ends. If it names one measure, it names all.
 */
export function groupColumnsByMeasure(
  header: string[],
  columns: number[],
  subheadings: string[] = [],
): Map<string, Map<number, string>> | undefined {
  // Headings that differ only in their numbers name one measure at most, and the expressions below are slow to compile.
  if (new Set(columns.map((column) => header[column]?.replace(/\d+/g, ""))).size === 1) return undefined;
  const measures = new Map<string, Map<number, string>>();
  const hasMeasureRow = columns.some((column) => isMeasureHeading(subheadings[column] ?? ""));
  let sample = "";
  for (const column of columns) {
    const heading = header[column] ?? "";
    // R and pandas number a heading that is repeated.
    let measure = heading.replace(/\.+\d+$/, "");
    if (hasMeasureRow && subheadings[column]) {
      measure = subheadings[column];
      sample = heading.slice(0, -measure.length).trim();
    } else if (!isMeasureHeading(measure)) {
      // Otherwise the heading is a measure alone, which belongs to the sample before it.
      const parts = (MEASURE_PREFIX.exec(heading) ?? MEASURE_SUFFIX.exec(heading))?.groups;
      [measure, sample] = [parts?.measure ?? UNNAMED_MEASURE, parts?.sample ?? heading];
    }
    measures.set(measure, (measures.get(measure) ?? new Map()).set(column, sample));
  }
  const samples = [...measures]
    .flatMap(([measure, sampleByColumn]) => (measure === UNNAMED_MEASURE ? [] : [new Set(sampleByColumn.values())]))
    .reduce((largest, set) => (set.size > largest.size ? set : largest), new Set());
  if (samples.size < 2) return undefined;
  // Once the samples are known, a heading that extends a sample's name is a further measure, whatever it is called.
  for (const [column, heading] of measures.get(UNNAMED_MEASURE) ?? []) {
    const separator = [...heading.matchAll(/[\s._:-]+/g)].findLast(({ index }) => samples.has(heading.slice(0, index)));
    if (!separator || samples.has(heading)) continue;
    const measure = heading.slice(separator.index + separator[0].length);
    measures.set(measure, (measures.get(measure) ?? new Map()).set(column, heading.slice(0, separator.index)));
  }
  // Only the columns of those same samples belong to a measure; a total or a molecular weight does not.
  for (const [measure, sampleByColumn] of measures) {
    const columnBySample = new Map(
      [...sampleByColumn].flatMap(([column, id]) => (samples.has(id) ? [[id, column] as const] : [])),
    );
    if (2 * columnBySample.size > samples.size)
      measures.set(measure, new Map([...columnBySample].map(([id, column]) => [column, id])));
    else measures.delete(measure);
  }
  return measures.size > 1 ? measures : undefined;
}

import { formatCount } from "../../common/text.ts";
import type { PreparedStudy } from "../../engine/engine.ts";
import { describeIndependentUnits } from "../../export/score-evaluation.ts";
import { getStrataFact } from "../../export/setup-line.ts";
import { describeScale, describeSheetMatch } from "../../export/tables.ts";
import { FILTER_CAVEAT } from "../../export/verdict.ts";
import { describeGrouping } from "../../import/groups/grouping.ts";
import type { Study } from "../../import/setup/study.ts";

export interface AssumptionsProps {
  study: Study;
  /** Adds the scale and the number of missing values. */
  values?: Pick<PreparedStudy, "summary" | "preprocessing">;
  /** False for a fixed marker, which has no folds and no search. */
  isSearched?: boolean;
}

/** Lists what was assumed about the input or dropped from it. */
export function Assumptions({ study, values, isSearched = true }: AssumptionsProps) {
  const missingCount = values?.summary.missingCount;
  const facts = [
    describeSheetMatch(study),
    !study.assembly.cohorts && `Genes are in ${study.assembly.sourceTables[0].genesIn}.`,
    values && describeScale(values, study),
    (isSearched ? describeGrouping : describeIndependentUnits)(study.grouping),
    getStrataFact(study, isSearched)?.evidence,
    missingCount && `${formatCount(missingCount, "value is", "values are")} missing.`,
    isSearched && FILTER_CAVEAT,
  ];
  return (
    <ul class="facts">
      {[...facts.flatMap((text) => (text ? [{ text, isWarning: false }] : [])), ...study.notes].map(
        ({ text, isWarning }) => (
          <li key={text} class={isWarning ? "caution" : undefined}>
            {text}
          </li>
        ),
      )}
    </ul>
  );
}

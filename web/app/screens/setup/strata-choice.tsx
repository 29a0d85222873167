// The control that sets the cohorts or batches within which samples are compared.

import { useMemo } from "preact/hooks";
import { getStrataFact } from "../../../export/setup-line.ts";
import { getCandidateSources } from "../../../import/groups/grouping.ts";
import type { Study } from "../../../import/setup/study.ts";
import { Select } from "../../controls/fields.tsx";
import { useController, useRun } from "../../state/controller.ts";

/** No column has this name. */
const AUTOMATIC = "\t";

/** Returns the columns, other than the outcome's, that divide the samples into levels of several samples. */
const listStrataColumns = (study: Study) =>
  getCandidateSources(study)
    .columns.filter(({ values }) => new Set(values).size > 1 && 2 * new Set(values).size <= values.length)
    .map(({ name }) => name);

/** Offers the automatic strata, none, and each column that could be them. Absent if there is no such column. */
export function StrataChoice() {
  const controller = useController();
  const { study, state } = controller.workspace;
  const preparedStudy = useRun().preparedStudy?.study;
  const { strata: requestedColumn } = state.study.choices;
  const columnNames = useMemo(() => listStrataColumns(study), [study]);
  if (columnNames.length === 0 && requestedColumn === undefined) return null;
  const isAutomatic = preparedStudy !== undefined && requestedColumn === undefined;
  const objection = isAutomatic && !preparedStudy.strata ? getStrataFact(preparedStudy)?.evidence : undefined;
  return (
    <Select
      label="Compare within"
      hint={objection ?? "Cohorts or batches (strata). Each gene is standardised within them."}
      value={requestedColumn ?? AUTOMATIC}
      options={[
        [AUTOMATIC, isAutomatic ? `Auto: ${preparedStudy.strata?.column ?? "no strata"}` : "Auto"],
        ["", "No strata"],
        ...new Set([...columnNames, ...(requestedColumn ? [requestedColumn] : [])]),
      ]}
      onChange={(strata) => controller.updateChoices({ strata: strata === AUTOMATIC ? undefined : strata })}
    />
  );
}

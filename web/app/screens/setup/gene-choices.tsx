// Which rows or columns of numbers are genes.

import { Checkbox, toggleItem } from "../../controls/fields.tsx";
import { useController } from "../../state/controller.ts";
import { toHref } from "../../state/route.ts";
import { CohortTable } from "./cohort-tables.tsx";

const MAX_LISTED_LINES = 30;

/** A checkbox for each line of numbers whose role was in doubt, and a link to the whole reading plan. */
export function GeneChoices() {
  const controller = useController();
  const { study, state } = controller.workspace;
  const { keep = [], setAside = [] } = state.study.choices;
  const lines = study.assembly.plan.tables[0].lines
    .filter(({ axisName, role, name }) => axisName === "genes" && role !== "left out" && name !== study.classColumn)
    .slice(0, MAX_LISTED_LINES);
  return (
    <>
      <CohortTable />
      {lines.length > 0 && (
        <fieldset class="row">
          <legend>Select the variables that are genes</legend>
          {lines.map(({ name, role, lineIndex }) => (
            <Checkbox
              key={lineIndex}
              checked={role === "expression"}
              onChange={(isGene) =>
                controller.updateChoices({
                  keep: toggleItem(keep, name, isGene),
                  setAside: toggleItem(setAside, name, !isGene),
                })
              }
            >
              {name}
            </Checkbox>
          ))}
        </fieldset>
      )}
      <p>
        <a href={toHref("data")}>See or change how the files were read</a>
      </p>
    </>
  );
}

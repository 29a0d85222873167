// Which samples count: filters by column, and single samples.

import { useMemo, useState } from "preact/hooks";
import { formatCount, formatThousands } from "../../../common/text.ts";
import type { Assembly } from "../../../import/assemble/assemble.ts";
import { listColumns } from "../../../import/setup/columns.ts";
import { computeLevels } from "../../../import/setup/levels.ts";
import { resolveFilters } from "../../../import/setup/sample-filter.ts";
import { ScrollArea } from "../../../views/blocks.tsx";
import { SampleName } from "../../../views/sections/evidence.tsx";
import { Button, Checkbox, Select, toggleItem } from "../../controls/fields.tsx";
import type { FileSetKind } from "../../state/app-state.ts";
import { useController } from "../../state/controller.ts";
import { toHref } from "../../state/route.ts";

const MAX_FILTER_LEVELS = 40;

interface FilterProps {
  fileSetKind: FileSetKind;
  assembly: Assembly;
  /** Indices among the samples of `assembly`. */
  includedSampleIndices: number[];
}

/** A checkbox for each value of every column that filters the samples, and a way to add a column. */
export function ColumnFilters({ fileSetKind, assembly, includedSampleIndices }: FilterProps) {
  const controller = useController();
  const { where } = controller.workspace.state[fileSetKind].choices;
  const [addedName, setAddedName] = useState("");
  const columns = useMemo(
    () => listColumns(assembly).map((column) => ({ ...column, ...computeLevels(column.values) })),
    [assembly],
  );
  const valuesByName = new Map(resolveFilters(columns, where).map(({ column, values }) => [column.name, values]));
  const isShown = ({ name }: { name: string }) => valuesByName.has(name) || name === addedName;
  const candidates = columns.filter(
    ({ name, names, inputError }) =>
      !isShown({ name }) &&
      !inputError &&
      names.length > 1 &&
      names.length <= Math.min(MAX_FILTER_LEVELS, assembly.samples.length - 1),
  );
  const setFilter = (name: string, values: string[]) => {
    const pairs = [...new Map(valuesByName).set(name, values)].flatMap(([columnName, columnValues]) =>
      columnValues.map((value): [string, string] => [value, columnName]),
    );
    setAddedName("");
    controller.updateChoices({ where: pairs.length > 0 ? pairs : undefined }, fileSetKind);
  };
  return (
    <>
      {columns.filter(isShown).map(({ name, names, sizes, levelIndices }) => {
        const includedLevels = new Set(includedSampleIndices.map((i) => levelIndices[i]));
        const values = valuesByName.get(name) ?? names.filter((_, level) => includedLevels.has(level));
        return (
          <fieldset key={name} class="row">
            <legend>Keep the samples whose {name} is</legend>
            {names.map((value, level) => (
              <Checkbox
                key={value}
                checked={values.includes(value)}
                onChange={(isChecked) => setFilter(name, toggleItem(values, value, isChecked))}
              >
                {value} <span class="muted">{formatThousands(sizes[level])}</span>
              </Checkbox>
            ))}
            <Button class="link" aria-label={`Remove the filter by ${name}`} onClick={() => setFilter(name, [])}>
              Remove
            </Button>
          </fieldset>
        );
      })}
      {candidates.length > 0 && (
        <div class="row">
          <Select
            label="Filter by"
            value=""
            options={[["", "Choose a column…"], ...candidates.map(({ name }) => name)]}
            onChange={setAddedName}
          />
        </div>
      )}
    </>
  );
}

/** The study's filters, with the number of samples that each reason leaves out. */
export function SampleFilters() {
  const { assembly, includedSampleIndices, exclusions } = useController().workspace.analysedStudy;
  return (
    <>
      <ColumnFilters fileSetKind="study" {...{ assembly, includedSampleIndices }} />
      {exclusions.length > 0 && (
        <ul class="facts">
          {exclusions.map(({ reason, count }) => (
            <li key={reason}>
              Left out: {formatCount(count, "sample")} {reason}
            </li>
          ))}
        </ul>
      )}
      <p>
        <a href={toHref("data")}>Look at single samples, or exclude them</a>
      </p>
    </>
  );
}

/** A checkbox for each sample that is included, or excluded by hand. */
export function SampleChoices() {
  const controller = useController();
  const {
    study,
    state: { study: request },
  } = controller.workspace;
  const { exclude = [] } = request.choices;
  const indexById = new Map(study.samples.map((id, i) => [id, i]));
  return (
    <ScrollArea label="Samples">
      <ul class="samples">
        {study.assembly.samples
          .filter((id) => indexById.has(id) || exclude.includes(id))
          .map((id) => (
            <li key={id}>
              <input
                type="checkbox"
                aria-label={`Use ${id}`}
                checked={indexById.has(id)}
                onChange={(event) =>
                  controller.updateChoices({ exclude: toggleItem(exclude, id, !event.currentTarget.checked) })
                }
              />
              <SampleName id={id} />{" "}
              <span class="muted">{study.labels.names[study.labels.classLabels[indexById.get(id) ?? -1]]}</span>
            </li>
          ))}
      </ul>
    </ScrollArea>
  );
}

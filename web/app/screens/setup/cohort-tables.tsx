// The cohorts of a joined study: what each contributes, and which of their classes are the same.

import { formatThousands } from "../../../common/text.ts";
import { TRANSFORM_NAMES } from "../../../engine/scales.ts";
import { formatTableScale } from "../../../export/setup-line.ts";
import { type CohortClass, lineUpColumn } from "../../../import/cohorts/class-names.ts";
import type { Cohort } from "../../../import/cohorts/join.ts";
import { type CohortSetting, parseCohortOptions, setCohortOption } from "../../../import/cohorts/options.ts";
import { describeSharedGenes } from "../../../import/cohorts/shared-genes.ts";
import { findPartColumns } from "../../../import/cohorts/table-parts.ts";
import { couldBeClass, listColumns } from "../../../import/setup/columns.ts";
import { couldBeStatus, findEndpoints } from "../../../import/setup/endpoints.ts";
import { computeStatusLevels } from "../../../import/setup/event-coding.ts";
import type { Study } from "../../../import/setup/study.ts";
import { TIME_UNITS_PER_YEAR } from "../../../import/setup/times.ts";
import { ScrollArea } from "../../../views/blocks.tsx";
import { Button } from "../../controls/fields.tsx";
import { useController } from "../../state/controller.ts";
import { tryOperation } from "../../state/resolve-choices.ts";

interface CellSelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange(value: string): void;
}

/** A drop-down list in a table, whose headers stand for its label. */
const CellSelect = ({ label, value, options, onChange }: CellSelectProps) => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {options.map(([id, text]) => (
      <option key={id} value={id}>
        {text}
      </option>
    ))}
  </select>
);

/** A drop-down list for the option `setting` of `cohort`, whose first entry restores the automatic value. */
function CohortOption(
  props: { cohort: Cohort; setting: CohortSetting; automaticText?: string } & Omit<
    CellSelectProps,
    "value" | "onChange"
  >,
) {
  const { cohort, setting, automaticText, label, options } = props;
  const controller = useController();
  const { choices } = controller.workspace.state.study;
  const ownOptions = choices.cohortOptions?.filter(([, name]) => name === cohort.name);
  const value = String(parseCohortOptions([cohort.name], { cohortOptions: ownOptions })[0][setting] ?? "");
  return (
    <CellSelect
      label={`${label} of ${cohort.name}`}
      value={value}
      options={[["", value || !automaticText ? "Auto" : `Auto: ${automaticText}`], ...options]}
      onChange={(newValue) => controller.updateChoices(setCohortOption(choices, cohort.name, setting, newValue))}
    />
  );
}

const toOptions = (names: readonly string[]) => names.map((name): [string, string] => [name, name]);

/** A row for each cohort, with its samples, genes and scale. Absent for one study. */
export function CohortTable() {
  const { workspace, actions } = useController();
  const { assembly, includedSampleIndices, findings } = workspace.analysedStudy;
  if (!assembly.cohorts) return null;
  const listOwnSources = (cohort: Cohort) =>
    cohort.sources.filter((name) =>
      assembly.cohorts?.every((other) => other === cohort || !other.sources.includes(name)),
    );
  return (
    <ScrollArea label={describeSharedGenes(assembly)} hasMaxHeight={false}>
      <table class="cohorts">
        <thead>
          <tr>
            <th scope="col">Cohort</th>
            {["Samples", "Genes", "Shared without it"].map((heading) => (
              <th key={heading} scope="col" class="number">
                {heading}
              </th>
            ))}
            <th scope="col">Scale</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {assembly.cohorts.map((cohort, i) => (
            <tr key={cohort.name}>
              <th scope="row">{cohort.name}</th>
              <td class="number">{formatThousands(findPartColumns(cohort, includedSampleIndices).length)}</td>
              <td class="number">{formatThousands(cohort.assembly.genes.ids.length)}</td>
              <td class="number">{formatThousands(assembly.genes.ids.length + cohort.lostGeneCount)}</td>
              <td>
                <CohortOption
                  cohort={cohort}
                  setting="transform"
                  label="Transform"
                  automaticText={findings?.tableScales && formatTableScale(findings.tableScales[i])}
                  options={Object.entries(TRANSFORM_NAMES)}
                />
              </td>
              <td>
                {listOwnSources(cohort).length > 0 && (
                  <Button
                    class="link"
                    aria-label={`Remove the cohort ${cohort.name}`}
                    onClick={() => actions.removeFiles("study", listOwnSources(cohort))}
                  >
                    Remove
                  </Button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}

/** Returns the name of the column of the cohort at `cohortIndex` that the study's class or status comes from. */
function getSourceColumn({ assembly, classColumn = "" }: Study, cohortIndex: number): string {
  const alignment = assembly.alignments?.find(({ columns }) => columns[0].name === classColumn);
  const hasColumn = assembly.cohorts?.[cohortIndex].assembly.columns.some(
    ({ name }) => name.toLowerCase() === classColumn.toLowerCase(),
  );
  return (alignment ? alignment.sourceNames[cohortIndex][0] : hasColumn && classColumn) || "none";
}

/** A row for each cohort, with its class column and the class that each of its values counts as. */
export function ClassLineUpTable() {
  const controller = useController();
  const { study, state } = controller.workspace;
  const { assembly, classColumn } = study;
  const { choices } = state.study;
  const column = assembly.columns.find(({ name }) => name === classColumn);
  const lineUp = study.lineUp ?? (column && tryOperation(() => lineUpColumn(assembly, column, choices).lineUp));
  if (!assembly.cohorts || !lineUp || study.followUp) return null;
  const classNames = [...new Set(lineUp.rows.map(({ className }) => className))];
  const isAlone = ({ className }: CohortClass) => lineUp.rows.filter((row) => row.className === className).length === 1;
  const setClass = (row: CohortClass, className: string) => {
    // The cohort's other matched values are pinned, so that this change moves none of them.
    const ownRows = lineUp.rows.filter((own) => own === row || (own.cohortName === row.cohortName && !isAlone(own)));
    const otherPairs = choices.merge?.filter(([source]) => !ownRows.some((own) => own.qualifiedValue === source)) ?? [];
    const ownPairs = ownRows.map((own): [string, string] => [
      own.qualifiedValue,
      own === row ? className : own.className,
    ]);
    controller.updateChoices({ merge: [...otherPairs, ...ownPairs] });
  };
  const listOptions = (row: CohortClass): [string, string][] => {
    const ownName = classNames.includes(row.value) ? row.qualifiedValue : row.value;
    return [...toOptions(classNames), ...(isAlone(row) ? [] : [[ownName, "a class of its own"] as [string, string]])];
  };
  return (
    <ScrollArea label="The cohorts' classes" hasMaxHeight={false}>
      <table class="cohorts">
        <thead>
          <tr>
            <th scope="col">Cohort</th>
            <th scope="col">Each value counts as</th>
            <th scope="col">From the column</th>
          </tr>
        </thead>
        <tbody>
          {assembly.cohorts.map((cohort, i) => (
            <tr key={cohort.name}>
              <th scope="row">{cohort.name}</th>
              <td>
                <div class="line-up">
                  {lineUp.rows
                    .filter(({ cohortName }) => cohortName === cohort.name)
                    .sort((a, b) => classNames.indexOf(a.className) - classNames.indexOf(b.className))
                    .map((row) => (
                      <span key={row.value}>
                        <span>
                          {row.value} <span class="muted">({formatThousands(row.sampleCount)})</span> →
                        </span>
                        <CellSelect
                          label={`Class of ${row.value} in ${cohort.name}`}
                          value={row.className}
                          options={listOptions(row)}
                          onChange={(className) => setClass(row, className)}
                        />
                      </span>
                    ))}
                </div>
              </td>
              <td>
                <CohortOption
                  cohort={cohort}
                  setting="classColumn"
                  label="Class column"
                  automaticText={getSourceColumn(study, i)}
                  options={toOptions(
                    listColumns(cohort.assembly)
                      .filter(couldBeClass)
                      .map(({ name }) => name),
                  )}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}

/** A row for each cohort, with the status column that stands for the study's and the unit of its times. */
export function FollowUpLineUpTable() {
  const { study } = useController().workspace;
  if (!study.assembly.cohorts) return null;
  return (
    <ScrollArea label="The cohorts' follow-up" hasMaxHeight={false}>
      <table class="cohorts">
        <thead>
          <tr>
            {["Cohort", "Status", "Event value", "Unit of time"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {study.assembly.cohorts.map((cohort, i) => {
            const { columns } = cohort.assembly;
            const statusName = getSourceColumn(study, i);
            const status = columns.find(({ name }) => name === statusName);
            return (
              <tr key={cohort.name}>
                <th scope="row">{cohort.name}</th>
                <td>
                  <CohortOption
                    cohort={cohort}
                    setting="event"
                    label="Status"
                    automaticText={statusName}
                    options={toOptions(findEndpoints(columns).map(({ event }) => event))}
                  />
                </td>
                <td>
                  {status && couldBeStatus(status) && (
                    <CohortOption
                      cohort={cohort}
                      setting="eventValues"
                      label="Event value"
                      options={toOptions(computeStatusLevels(status).names)}
                    />
                  )}
                </td>
                <td>
                  {status && (
                    <CohortOption
                      cohort={cohort}
                      setting="timeUnit"
                      label="Unit of time"
                      options={toOptions(Object.keys(TIME_UNITS_PER_YEAR))}
                    />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </ScrollArea>
  );
}

// The control that sets which samples stay in one fold.

import { useMemo } from "preact/hooks";
import { joinList, quoteText } from "../../../common/text.ts";
import { runSteps } from "../../../common/time-slices.ts";
import { listCandidates } from "../../../import/groups/candidates.ts";
import { type Grouping, getCandidateSources } from "../../../import/groups/grouping.ts";
import { countGroups, toGroupIndices } from "../../../import/groups/partitions.ts";
import { MIN_COVERAGE, selectSubjectCandidates } from "../../../import/groups/subject-layout.ts";
import type { Study } from "../../../import/setup/study.ts";
import { Select } from "../../controls/fields.tsx";
import type { FileSetKind } from "../../state/app-state.ts";
import { useController, useRun } from "../../state/controller.ts";

/** No column has this name. */
const AUTOMATIC = "\t";
const MAX_CANDIDATE_COUNT = 12;

/** Returns the value and the label of each column, after those of the derived candidates that could mark subjects. */
function listGroupOptions(study: Study): [string, string][] {
  const columnNames = study.columns.map(({ name }) => name).filter((name) => name !== study.classColumn);
  const candidates =
    study.labels.names.length > 1
      ? selectSubjectCandidates(runSteps(listCandidates(getCandidateSources(study))), study.labels)
      : [];
  const candidateOptions = candidates
    .filter(({ name, coverage }) => coverage >= MIN_COVERAGE && !columnNames.includes(name))
    .slice(0, MAX_CANDIDATE_COUNT)
    .map(({ name, values, levelIndices }): [string, string] => [
      name,
      `${name}: ${countGroups(toGroupIndices(levelIndices))} groups, such as ${quoteText(values[levelIndices.indexOf(0)])}`,
    ]);
  return [...candidateOptions, ...columnNames.map((name): [string, string] => [name, name])];
}

/** Offers the automatic groups, no groups, the parts of the sample names that repeat, and each column. */
export function GroupChoice() {
  const { study } = useController().workspace;
  const { grouping } = useRun().preparedStudy?.study ?? study;
  return <GroupSelect fileSetKind="study" label="Keep in one fold" study={study} grouping={grouping} />;
}

interface GroupSelectProps {
  fileSetKind: FileSetKind;
  label: string;
  study: Study;
  /** The groups that are in use, including those that the values showed. */
  grouping: Grouping;
}

/** The same choice for the study or for Predict's new samples. */
export function GroupSelect({
  fileSetKind,
  label,
  study,
  grouping: { isAutomatic, columns, nearDuplicates },
}: GroupSelectProps) {
  const controller = useController();
  const options = useMemo(() => listGroupOptions(study), [study]);
  const automaticText =
    isAutomatic &&
    (joinList([...columns, ...(nearDuplicates.length > 0 ? ["nearly equal values"] : [])]) || "none found");
  return (
    <Select
      label={label}
      hint="Samples from one patient or batch."
      value={controller.workspace.state[fileSetKind].choices.group ?? AUTOMATIC}
      options={[[AUTOMATIC, `Auto${automaticText ? `: ${automaticText}` : ""}`], ["", "No grouping"], ...options]}
      onChange={(group) => controller.updateChoices({ group: group === AUTOMATIC ? undefined : group }, fileSetKind)}
    />
  );
}

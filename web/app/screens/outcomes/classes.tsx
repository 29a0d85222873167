// The controls for an outcome of two or more classes.

import { CutoffTargetError } from "../../../engine/analysis/cutoff-target.ts";
import type { Cohort } from "../../../engine/cohort.ts";
import { DEFAULT_CUTOFF_TARGET } from "../../../engine/methods.ts";
import type { StudyResults } from "../../../engine/results.ts";
import { InputError } from "../../../import/input-error.ts";
import { isDerivedColumn, listColumns } from "../../../import/setup/columns.ts";
import { Disclosure } from "../../../views/blocks.tsx";
import { Select, TextField } from "../../controls/fields.tsx";
import { NumberSetting, useSettings } from "../../controls/setting-fields.tsx";
import { useController } from "../../state/controller.ts";
import { FollowUpFields } from "../setup/outcome.tsx";
import type { CohortFieldProps, OutcomeControls } from "./outcome-controls.ts";

const MAX_LEVELS = 12;

/** Fields for the cutoff's goal. Every method that supports the goal applies it within each fold. */
function CutoffGoalFields() {
  const controller = useController();
  const [settings, updateSettings] = useSettings();
  const { labels, positiveClass } = controller.workspace.analysedStudy;
  const { cut = "entropy", target = DEFAULT_CUTOFF_TARGET, ...otherOptions } = settings.options;
  if (labels.names.length !== 2 && cut === "entropy") return null;
  const hasTarget = (goal: unknown) => goal === "sensitivity" || goal === "specificity";
  const buildGoalSettings = (goal: string | number, fraction: number) => ({
    options: {
      ...otherOptions,
      ...(goal !== "entropy" && { cut: goal }),
      ...(hasTarget(goal) && { target: fraction }),
    },
  });
  // The target's field appears only with its goal, so a target that the study is too small for is lowered.
  const selectGoal = (goal: string) => {
    try {
      updateSettings(buildGoalSettings(goal, Number(target)));
    } catch (error) {
      if (!(error instanceof CutoffTargetError)) throw error;
      updateSettings(buildGoalSettings(goal, error.maxTarget));
    }
  };
  const commitTarget = (text: string) => {
    const percentage = Number(text.replace("%", "").replace(",", "."));
    if (!(percentage >= 50 && percentage <= 99.9)) throw new InputError("Give a percentage from 50 to 99.9.");
    updateSettings(buildGoalSettings(cut, Number((percentage / 100).toPrecision(6))));
  };
  return (
    <Disclosure title="Set a target sensitivity or specificity">
      <div class="fields">
        <Select
          label="Cut-off criterion"
          value={String(cut)}
          options={[
            ["entropy", "Minimum entropy"],
            ["balanced", "Maximum balanced accuracy"],
            ["sensitivity", `Sensitivity (${labels.names[positiveClass]})`],
            ["specificity", `Specificity (${labels.names[1 - positiveClass]})`],
          ]}
          onChange={(goal) => controller.workspace.runGuarded(() => selectGoal(goal))}
        />
        {hasTarget(cut) && (
          <TextField
            label="Target, %"
            hint="The target applies to the training samples. The table above gives the cross-validated result."
            value={String(Number((100 * Number(target)).toPrecision(6)))}
            onCommit={commitTarget}
          />
        )}
      </div>
    </Disclosure>
  );
}

function PrevalenceField({ studyResults: { study } }: { studyResults: StudyResults }) {
  if (study.labels.names.length !== 2) return null;
  return (
    <Disclosure title="Predictive values at another prevalence">
      <div class="fields">
        <NumberSetting
          name="prevalence"
          label={`Prevalence of ${study.labels.names[study.positiveClass]}`}
          placeholder="such as 0.05"
          hint="Gives the positive and negative predictive values in such a population."
        />
      </div>
    </Disclosure>
  );
}

/** Selects the column of observed classes, and the class for each of its values that is not a class name. */
function ObservedClassFields({
  cohort: { assembly, observedOutcomes },
  classes,
}: {
  cohort: Cohort;
  classes: string[];
}) {
  const controller = useController();
  const { merge = [] } = controller.workspace.state.predict.choices;
  const columns = listColumns(assembly).flatMap(({ name }) => (isDerivedColumn(name) ? [] : [name]));
  const inexactLevels = observedOutcomes.levels
    .filter(({ name, label }) => classes[label] !== name)
    .slice(0, MAX_LEVELS);
  if (assembly.columns.every(({ name }) => isDerivedColumn(name))) return null;
  return (
    <>
      <Select
        label="True classes"
        value={observedOutcomes.column ?? ""}
        options={[...(observedOutcomes.column ? [] : [["", "Choose…"] as const]), ...columns]}
        onChange={(classColumn) => controller.updateChoices({ classColumn, merge: undefined }, "predict")}
      />
      {inexactLevels.map(({ name, label }) => (
        <Select
          key={name}
          label={`“${name}” means`}
          value={classes[label] ?? "none"}
          options={[...classes, ["none", "None of the classes"]]}
          onChange={(to) =>
            controller.updateChoices({ merge: [...merge.filter(([from]) => from !== name), [name, to]] }, "predict")
          }
        />
      ))}
    </>
  );
}

/** If the model's classes were defined by a horizon, those of the new samples are derived from their follow-up. */
const CohortFields = ({ cohort, model }: CohortFieldProps) =>
  cohort.observedOutcomes.followUp ? (
    <FollowUpFields fileSetKind="predict" assembly={cohort.assembly} followUp={cohort.observedOutcomes.followUp} />
  ) : (
    <ObservedClassFields cohort={cohort} classes={model.classNames} />
  );

/** The goal of the cutoff, the prevalence, and the class column of new samples. */
export const CLASS_CONTROLS: OutcomeControls = {
  RuleFields: CutoffGoalFields,
  EvidenceFields: PrevalenceField,
  CohortFields,
  hasGeneTestChoice: true,
};

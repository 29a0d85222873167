// The controls for a time to an event.

import type { StudyResults } from "../../../engine/results.ts";
import { getStudyTimePoint } from "../../../export/survival-text.ts";
import { Disclosure } from "../../../views/blocks.tsx";
import { Select, TextField } from "../../controls/fields.tsx";
import { useSettings } from "../../controls/setting-fields.tsx";
import { useController } from "../../state/controller.ts";
import { FollowUpFields, parseTime } from "../setup/outcome.tsx";
import type { CohortFieldProps, OutcomeControls } from "./outcome-controls.ts";

/** Fields for the time at which survival is reported, and for how the cutoff is chosen. */
function RiskFields({ studyResults }: { studyResults: StudyResults }) {
  const controller = useController();
  const [settings, updateSettings] = useSettings();
  const { cut = "median", ...otherOptions } = settings.options;
  const { time, unit } = getStudyTimePoint(studyResults);
  return (
    <Disclosure title="Change the time point or the cut-off">
      <div class="fields">
        <TextField
          label={`Time point${unit ? ` (${unit})` : ""}`}
          placeholder={String(time)}
          value={String(settings.at ?? "")}
          onCommit={(text) => updateSettings({ at: parseTime(text) })}
        />
        <Select
          label="Cut-off"
          hint="The cut-off is estimated again in each training fold."
          value={String(cut)}
          options={[
            ["median", "Median"],
            ["maxstat", "Optimal (maxstat)"],
          ]}
          onChange={(goal) =>
            controller.updateSettings({ options: { ...otherOptions, ...(goal !== "median" && { cut: goal }) } })
          }
        />
      </div>
    </Disclosure>
  );
}

function CohortFields({ cohort: { assembly, observedOutcomes } }: CohortFieldProps) {
  const { workspace, actions } = useController();
  const { options } = workspace.state.predict;
  return (
    <>
      <FollowUpFields fileSetKind="predict" assembly={assembly} followUp={observedOutcomes.followUp} />
      {observedOutcomes.times && (
        <TextField
          label={`Time point${observedOutcomes.followUp?.unit ? ` (${observedOutcomes.followUp.unit})` : ""}`}
          value={String(options.reportTime ?? "")}
          onCommit={(text) => actions.updatePredictOptions({ reportTime: parseTime(text) })}
        />
      )}
    </>
  );
}

/** The cutoff, the reported time, and the follow-up columns of new samples. */
export const SURVIVAL_CONTROLS: OutcomeControls = { RuleFields: RiskFields, CohortFields, hasGeneTestChoice: false };

import { getMethodInfo } from "../../engine/methods.ts";
import type { StudyResults } from "../../engine/results.ts";
import { formatRoughDuration } from "../../export/numbers.ts";
import { describeOmissions } from "../../export/omission-text.ts";
import { includePart } from "../../request/method-list.ts";
import { Button } from "../controls/fields.tsx";
import { useController, useRun } from "../state/controller.ts";

/** Names the slow parts that the analysis left out, each with a button that runs it. */
export function Omissions({ studyResults: { results } }: { studyResults: StudyResults }) {
  const controller = useController();
  const { preparedStudy } = useRun();
  const { omittedParts = [] } = results;
  if (omittedParts.length === 0) return null;
  const { settings } = controller.workspace.state.study;
  const getWorkerCount = (id: string) =>
    getMethodInfo(id).comparesPairs ? 1 : (preparedStudy?.dataset.workerCount ?? 1);
  return (
    <div class="stack">
      <p class="muted">{describeOmissions(results)}</p>
      <div class="row">
        {omittedParts.map(({ id, name, seconds }) => (
          <Button key={id} onClick={() => controller.updateSettings(includePart(settings, id))}>
            Run {name} <span class="muted">about {formatRoughDuration(seconds / getWorkerCount(id))}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}

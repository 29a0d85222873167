import { useState } from "preact/hooks";
import type { StudyResults } from "../../engine/results.ts";
import { getDefaultStudyName } from "../../export/study-name.ts";
import { SHEET_BUILDERS, toTsv } from "../../export/tsv.ts";
import { Section } from "../../views/blocks.tsx";
import { Button, TextField } from "../controls/fields.tsx";
import { downloadFile } from "../download.ts";
import { useController, useRun } from "../state/controller.ts";
import { getStudyName } from "../state/examples.ts";
import { toHref } from "../state/route.ts";

/** The field for the study's name, which titles its reports. */
export function StudyNameField() {
  const { workspace, actions } = useController();
  return (
    <div class="study-name">
      <TextField
        label="Study name"
        hint="The title of the report."
        value={getStudyName(workspace.state) ?? ""}
        placeholder={getDefaultStudyName(workspace.analysedStudy)}
        onCommit={(name) => actions.renameStudy(name)}
      />
    </div>
  );
}

/** The buttons that download the report, the saved analysis and the tables, and that copy a link to the settings. */
export function DownloadsSection({ studyResults }: { studyResults: StudyResults }) {
  const controller = useController();
  const [link, setLink] = useState<string>();
  const isFinished = useRun().finishedResults !== undefined;
  const copyLink = () => {
    setLink(controller.link);
    // A failure is ignored: the link is also displayed, in case clipboard access is denied.
    navigator.clipboard?.writeText(controller.link).catch(() => undefined);
  };
  return (
    <Section
      title="Export"
      intro="Nothing is kept in the browser. A saved analysis holds your files and reopens here; a link holds only the settings."
    >
      <StudyNameField />
      <div class="row">
        <Button class="primary" disabled={!isFinished} onClick={() => controller.downloadReport()}>
          Download the report
        </Button>
        <Button onClick={() => controller.saveAnalysisFile()}>Save the analysis</Button>
        <Button onClick={copyLink}>Copy a link</Button>
        {(["calls", "folds"] as const).map((name) => (
          <Button
            key={name}
            disabled={!isFinished}
            onClick={() => downloadFile(`${name}.tsv`, toTsv(SHEET_BUILDERS[name](studyResults)))}
          >
            All {name === "calls" ? "predictions" : name} as TSV
          </Button>
        ))}
        <a class="button" href={toHref("predict")} onClick={() => controller.actions.selectStudyModel()}>
          Use the model
        </a>
      </div>
      {link === controller.link && <pre role="status">{link}</pre>}
    </Section>
  );
}

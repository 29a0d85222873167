import { URGENT } from "../../engine/pool.ts";
import { getUnits } from "../../engine/scales.ts";
import { buildJoinedTable } from "../../export/plan-tables.ts";
import { computeLevels } from "../../import/setup/levels.ts";
import { Disclosure, Figure, Section, Table } from "../../views/blocks.tsx";
import { DistributionPlot } from "../../views/plots/sample-plots.tsx";
import { ComponentsPlot } from "../../views/plots/scatter.tsx";
import { Assumptions } from "../../views/sections/input.tsx";
import { Select } from "../controls/fields.tsx";
import { useAsync } from "../controls/use-async.ts";
import { useRetainedState } from "../controls/use-retained-state.ts";
import { useController, useRun } from "../state/controller.ts";
import { toHref } from "../state/route.ts";
import { FileList, FileSetDropZone } from "./files.tsx";
import { Preview } from "./preview.tsx";
import { PreprocessingSection, ReadingChoices } from "./reading-choices.tsx";
import { CohortTable } from "./setup/cohort-tables.tsx";
import { SampleChoices } from "./setup/sample-choices.tsx";
import { NoStudy, RunErrorBanner, StudyBar } from "./study-bar.tsx";

function Overview() {
  const { workspace } = useController();
  const { preparedStudy, interruption } = useRun();
  const study = workspace.analysedStudy;
  const strata = preparedStudy?.study.strata;
  const [colourColumn, setColourColumn] = useRetainedState<string | undefined>("colour column", undefined);
  const { value: overview, error } = useAsync(
    (signal) => preparedStudy?.dataset.run("computeOverview", preparedStudy.preprocessing, { signal, ...URGENT }),
    [preparedStudy],
  );
  const column =
    study.columns.find(({ name }) => name === colourColumn) ??
    study.columns.find(({ name }) => name === study.classColumn);
  const { names, levelIndices } =
    column && column.name !== study.classColumn
      ? computeLevels(column.values)
      : { names: study.labels.names, levelIndices: study.labels.classLabels };
  const hasUnknown = levelIndices.length === 0 || levelIndices.includes(-1);
  const samples = {
    ids: study.samples,
    classNames: [...names, ...(hasUnknown ? ["unknown"] : [])],
    classLabels: study.samples.map((_, i) => (levelIndices[i] >= 0 ? levelIndices[i] : names.length)),
  };
  return (
    <Section
      title="Sample quality"
      intro={`An outlying sample may be a failed measurement. ${strata ? `Each gene is standardised within each ${strata.kind}, which removes the shifts between them.` : "Clusters that coincide with batches indicate a batch effect."}`}
    >
      {study.columns.length > 1 && (
        <div class="row">
          <Select
            label="Colour by"
            value={column?.name ?? ""}
            options={study.columns.map(({ name }) => name)}
            onChange={setColourColumn}
          />
        </div>
      )}
      {overview && preparedStudy ? (
        <div class="columns">
          <Figure
            title="Each sample's distribution"
            note="The median, the interquartile range, and the 5th to the 95th percentile."
          >
            <DistributionPlot
              overview={overview.value}
              samples={samples}
              units={getUnits(preparedStudy.preprocessing, strata?.kind)}
            />
          </Figure>
          <Figure title="Principal components" note="Samples that lie close together have similar expression.">
            <ComponentsPlot overview={overview.value} samples={samples} />
          </Figure>
        </div>
      ) : (
        <p class="placeholder">{error ?? (interruption && !preparedStudy ? "Nothing to draw yet." : "Drawing…")}</p>
      )}
      <Disclosure title="Samples in use">
        <SampleChoices />
      </Disclosure>
    </Section>
  );
}

export function DataScreen() {
  const { study } = useController().workspace.snapshot.value;
  const { preparedStudy, interruption } = useRun();
  if (!study) return <NoStudy description="Open one to see what was read from its files, and to choose its classes." />;
  return (
    <>
      <StudyBar>
        {!interruption && (
          <a class="button primary" href={toHref("results")}>
            See the results
          </a>
        )}
      </StudyBar>
      <RunErrorBanner />
      <Section title="What was read">
        <CohortTable />
        <FileList fileSetKind="study" plan={study.assembly.plan} />
        <FileSetDropZone fileSetKind="study" operation="add" title="Add files to this study">
          A sample sheet, a gene annotation, a table of more samples, or another cohort with its sheet.
        </FileSetDropZone>
        <Assumptions study={preparedStudy?.study ?? study} values={preparedStudy} />
        <Preview assembly={study.assembly} />
        <Table title="A few samples, as they were joined" table={buildJoinedTable(study)} />
        <Disclosure title="Change how it was read">
          <ReadingChoices />
        </Disclosure>
      </Section>
      <Overview />
      <PreprocessingSection />
    </>
  );
}

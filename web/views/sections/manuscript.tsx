// The sections that the reports of an analysis and of a marker share: samples, methods, checklist and inputs.

import type { Engine } from "../../engine/engine.ts";
import {
  buildChecklistTables,
  CHECKLIST_SOURCES,
  type ReportContents,
  SECTION_TITLES,
} from "../../export/checklist.ts";
import type { CitedText } from "../../export/cited-text.ts";
import {
  buildCharacteristicsTable,
  buildMarkerRelationTable,
  buildMissingValuesTable,
  buildOutcomeTable,
  buildSampleFlowTable,
  listClinicalVariables,
  type MarkerVariable,
  type SampleSubset,
} from "../../export/sample-tables.ts";
import type { Study } from "../../import/setup/study.ts";
import { Section, Table } from "../blocks.tsx";
import { Assumptions, type AssumptionsProps } from "./input.tsx";

/** An input file's name and checksum. */
export interface FileChecksum {
  name: string;
  sha256: string;
}

interface Props {
  engine: Engine;
  study: Study;
  values: NonNullable<AssumptionsProps["values"]>;
  marker?: MarkerVariable;
  /** The samples of each analysis that did not use all of them. */
  analysisSubsets: SampleSubset[];
  methodsText: CitedText;
  /** What the report's results hold, for the checklist. */
  contents: Omit<ReportContents, "study" | "hasClinicalVariables" | "hasMarkerRelation">;
}

/** The tables of the samples, the assumptions about the input, the methods and the reporting checklist. */
export function ManuscriptSections({ engine, study, values, marker, analysisSubsets, methodsText, contents }: Props) {
  const variables = listClinicalVariables(study);
  const relationTable = marker && buildMarkerRelationTable(engine, study, variables, marker);
  const { suppliedItems, authorItems } = buildChecklistTables({
    ...contents,
    study,
    hasClinicalVariables: variables.length > 0,
    hasMarkerRelation: Boolean(relationTable?.rows.length),
  });
  return (
    <>
      <Section title={SECTION_TITLES.samples} id="samples">
        <Table title="Flow of samples" table={buildSampleFlowTable(study)} />
        <Table
          title={study.labels.times ? "Events and follow-up" : "Classes in each set of samples"}
          table={buildOutcomeTable(engine, study, analysisSubsets)}
        />
        <Table title="Characteristics" table={buildCharacteristicsTable(study, variables, "classes", marker)} />
        <Table
          title={`Characteristics by ${study.strata?.kind}`}
          table={buildCharacteristicsTable(study, variables, "strata")}
        />
        {relationTable && <Table title="The marker and the clinical variables" table={relationTable} />}
        <Table title="Missing values" table={buildMissingValuesTable(study, values.summary, variables, marker)} />
      </Section>
      <Section title="Input and assumptions">
        <Assumptions study={study} values={values} isSearched={!contents.isFixedMarker} />
      </Section>
      <MethodsSection {...methodsText} />
      <Section title="Reporting checklist" intro={CHECKLIST_SOURCES} id="checklist">
        <Table title="Supplied by this report" table={suppliedItems} />
        <Table title="For the authors to write" table={authorItems} />
      </Section>
    </>
  );
}

/** The paragraphs of the methods under their headings, and their numbered references. */
export const MethodsSection = ({ headings, paragraphs, references }: CitedText) => (
  <Section title={SECTION_TITLES.methods} id="methods">
    {paragraphs.map((text, i) => (
      <p key={headings[i]}>
        <strong>{headings[i]}.</strong> {text}
      </p>
    ))}
    {references.length > 0 && (
      <>
        <h3>References</h3>
        <ol>
          {references.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ol>
      </>
    )}
  </Section>
);

/** The input files' names and checksums. */
export const ChecksumTable = ({ files }: { files: FileChecksum[] }) => (
  <Table
    title="Input files"
    table={{ header: ["File", "SHA-256"], rows: files.map(({ name, sha256 }) => [name, sha256]) }}
  />
);

/** The `command` that repeats an analysis, and the checksums of its `files`. */
export const ReproductionSection = ({
  intro,
  command,
  files,
}: {
  intro: string;
  command: string;
  files: FileChecksum[];
}) => (
  <Section title={SECTION_TITLES.reproduction} intro={intro}>
    <pre>{command}</pre>
    <ChecksumTable files={files} />
  </Section>
);

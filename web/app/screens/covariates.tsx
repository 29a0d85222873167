import { useMemo } from "preact/hooks";
import { quoteText } from "../../common/text.ts";
import { listClinicalColumns } from "../../engine/confounding.ts";
import type { StudyResults } from "../../engine/results.ts";
import type { Study } from "../../import/setup/study.ts";
import { Disclosure } from "../../views/blocks.tsx";
import { AddedValueSection } from "../../views/sections/added-value.tsx";
import { Button, Checkbox, toggleItem } from "../controls/fields.tsx";
import { useController, useRun } from "../state/controller.ts";

const MAX_VISIBLE_COLUMNS = 10;

/** `newSamples` are Predict's; without them the covariates are the open study's. */
function useCovariates(newSamples?: Study) {
  const controller = useController();
  const study = newSamples ?? controller.workspace.analysedStudy;
  const selectedNames = study.covariates.map(({ name }) => name);
  return {
    selectedNames,
    candidateNames: useMemo(() => listClinicalColumns(study), [study]),
    toggleCovariate: (name: string, isChecked: boolean) =>
      controller.updateChoices(
        { covariates: toggleItem(selectedNames, name, isChecked) },
        newSamples ? "predict" : "study",
      ),
  };
}

/** Leads from the caution on confounding to its answer. */
export function AdjustLink({ studyResults: { results } }: { studyResults: StudyResults }) {
  const { selectedNames, candidateNames, toggleCovariate } = useCovariates();
  const name = results.confounders.find(({ column }) => candidateNames.includes(column))?.column;
  if (!name) return null;
  const addCovariate = () => {
    if (!selectedNames.includes(name)) toggleCovariate(name, true);
    document.getElementById("added")?.scrollIntoView();
  };
  return (
    <Button class="link" onClick={addCovariate}>
      {selectedNames.includes(name) ? "See a gene's added value" : `Adjust for ${quoteText(name)}`}
    </Button>
  );
}

/** A checkbox for each clinical column of the study, or of Predict's `newSamples`; nothing if there are none. */
export function CovariateChoices({ newSamples }: { newSamples?: Study }) {
  const { selectedNames, candidateNames, toggleCovariate } = useCovariates(newSamples);
  if (candidateNames.length === 0) return null;
  const renderCheckboxes = (names: string[]) =>
    names.map((name) => (
      <Checkbox
        key={name}
        checked={selectedNames.includes(name)}
        onChange={(isChecked) => toggleCovariate(name, isChecked)}
      >
        {name}
      </Checkbox>
    ));
  return (
    <>
      <fieldset class="row">
        <legend>Clinical covariates to adjust for</legend>
        {renderCheckboxes(candidateNames.slice(0, MAX_VISIBLE_COLUMNS))}
      </fieldset>
      {candidateNames.length > MAX_VISIBLE_COLUMNS && (
        <Disclosure title="The other columns">
          <div class="row">{renderCheckboxes(candidateNames.slice(MAX_VISIBLE_COLUMNS))}</div>
        </Disclosure>
      )}
    </>
  );
}

/** Shown only if the sheet has clinical columns. */
export function AddedValue({ studyResults }: { studyResults: StudyResults }) {
  const { selectedNames, candidateNames } = useCovariates();
  const { finishedResults, interruption } = useRun();
  if (candidateNames.length === 0) return null;
  return (
    <AddedValueSection studyResults={studyResults}>
      <CovariateChoices />
      {selectedNames.length > 0 && !studyResults.results.addedValue && !finishedResults && !interruption && (
        <p class="placeholder">Testing…</p>
      )}
    </AddedValueSection>
  );
}

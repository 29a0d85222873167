// The interface for the page's controls that depend on the kind of outcome. `registry.ts` lists its implementations.

import type { FunctionComponent } from "preact";
import type { Cohort } from "../../../engine/cohort.ts";
import type { FittedModel } from "../../../engine/fitted-model.ts";
import type { StudyResults } from "../../../engine/results.ts";

/** New samples, with the model that is applied to them. */
export interface CohortFieldProps {
  /** The new samples and their observed outcomes. */
  cohort: Cohort;
  /** The fitted model. */
  model: FittedModel;
}

/** The controls of one kind of outcome. */
export interface OutcomeControls {
  /** The settings under the primary rule, such as how its cutoff is chosen. */
  RuleFields: FunctionComponent<{ studyResults: StudyResults }>;
  /** The settings under a method's evidence, if there are any. */
  EvidenceFields?: FunctionComponent<{ studyResults: StudyResults }>;
  /** The fields that select the columns with the observed outcomes of new samples. */
  CohortFields: FunctionComponent<CohortFieldProps>;
  /** Whether the settings offer a choice of the test that ranks the genes. */
  hasGeneTestChoice: boolean;
}

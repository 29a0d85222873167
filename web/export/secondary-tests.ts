// The tests that are shown in the details. Beside the rule there is only one p-value, that of the verdict's test.

import { getMainValidation, type MethodResult, type PermutationTest, type StudyResults } from "../engine/results.ts";
import { describePanelTest } from "./more-genes-text.ts";
import { getOutcomeText } from "./outcomes/registry.ts";
import { capitalise } from "./tables.ts";
import { describeP, describePermutations, describeRepetition } from "./validation-text.ts";

export const DETAILS_TITLE = "Validation details";

/** Describes `test`, which repeats a validation of `method` on permuted labels, and whether it decides the verdict. */
export function describeValidationTest(test: PermutationTest, method: MethodResult, { study, results }: StudyResults) {
  const isVerdictTest = method.key === results.primaryMethodKey && test.validation === results.test?.validation;
  return `${capitalise(describeRepetition(test.validation))} on ${describePermutations(test, study.strata)}: ${describeP(test)}.${isVerdictTest ? "" : " This test does not decide the verdict."}`;
}

/** Returns the paragraphs on the other tests of `method`: that of its main validation's predictions, and the panel's. */
export function listSecondaryTests(method: MethodResult, studyResults: StudyResults): string[] {
  const { study, results } = studyResults;
  const mainValidation = getMainValidation(results, method);
  return [
    mainValidation && getOutcomeText(study).performance.describeTestStatistic?.(mainValidation),
    method.key === results.primaryMethodKey && describePanelTest(studyResults),
  ].flatMap((text) => text || []);
}

import type { MethodResult, StudyResults } from "../engine/results.ts";
import { listCutoffs } from "../engine/saved-model.ts";
import { formatStatement, getStudyVocabulary, listStatements } from "./rule-text.ts";

/** Groups the methods whose rules, fitted to all samples, are identical. The order of the methods is preserved. */
export function groupMethodsByRule(studyResults: StudyResults): MethodResult[][] {
  const groups = new Map<string, MethodResult[]>();
  for (const method of studyResults.results.methods) {
    const vocabulary = getStudyVocabulary(studyResults);
    const model = method.rule?.model;
    const texts = listStatements(model, vocabulary).map((statement) => formatStatement(statement, vocabulary));
    const key =
      model && texts.length > 0 ? JSON.stringify([texts, listCutoffs(model).map(({ cutoff }) => cutoff)]) : method.key;
    groups.set(key, [...(groups.get(key) ?? []), method]);
  }
  return [...groups.values()];
}

/** Returns the other methods whose fitted rule is identical to that of `method`. */
export const findMethodsWithSameRule = (studyResults: StudyResults, method: MethodResult) =>
  groupMethodsByRule(studyResults)
    .find((group) => group.includes(method))
    ?.filter((otherMethod) => otherMethod !== method) ?? [];

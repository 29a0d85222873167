// The library's public face, apart from `createEngine`, which each platform adds.

export { analyse, type Progress } from "../engine/analysis/analyse.ts";
export { cohortOf } from "../engine/cohort.ts";
export { Engine, type PreparedStudy } from "../engine/engine.ts";
export { freeze } from "../engine/fitted-model.ts";
export { type Marker, type MarkerTest, testMarker } from "../engine/marker.ts";
export { type CohortPrediction, predict } from "../engine/predict.ts";
export type { MethodResult, Results, StudyResults } from "../engine/results.ts";
export { type Settings, settingsOf } from "../engine/settings.ts";
export { type ModelFile, modelFileOf } from "../export/model-description.ts";
export { buildVerdict } from "../export/verdict.ts";
export { toEvaluateJson } from "../formats/evaluate-json.ts";
export { modelText, readModel } from "../formats/model-file.ts";
export { toPredictJson } from "../formats/predict-json.ts";
export { runSummary } from "../formats/run-json.ts";
export { assemble } from "../import/assemble/assemble.ts";
export { isRefusal } from "../import/input-error.ts";
export type { Choices } from "../import/setup/choices.ts";
export { type Study, studyOf } from "../import/setup/study.ts";

// Runs the verdict's jobs on a small random matrix. A browser compiles a WebAssembly function at its first call, and
// optimises it only once it is hot. All instances share that code, so an idle worker can prepare it for a study.

import type { Core } from "./core.ts";
import type { Design, MethodSpec, Preprocessing, Scheme } from "./types.ts";

const GENE_COUNT = 640;
const SAMPLE_COUNT = 64;

const samples = [...Array(SAMPLE_COUNT).keys()];
const design: Design = {
  classLabels: samples.map((i) => i % 2),
  classCount: 2,
  groupIndices: samples,
  positiveClass: 1,
};
const preprocessing: Preprocessing = { transform: "log2", normalise: "none" };
const KFOLD: Scheme = { kind: "kfold", repeatCount: 4 };

const createJob = (id: string) => {
  const method: MethodSpec = { key: id, id, options: {}, candidates: [] };
  return { method, design, preprocessing, seed: 1 };
};

function createValidationJob(core: Core, id: string, scheme: Scheme) {
  const { splitCount } = core.planScheme({ scheme, design, classNames: ["A", "B"], seed: 1 });
  return {
    ...createJob(id),
    scheme,
    first: 0,
    last: splitCount,
    finalFit: { includesModel: true, includesApparent: true },
  };
}

/** Short steps, in the order in which an analysis needs their code. */
const STEPS: ((core: Core, study: InstanceType<Core["Study"]>) => void)[] = [
  (core, study) => {
    core.getMethodOptions({ method: "sgc-t", selector: "t" });
    study.summariseValues({});
    study.findReplicates(design);
    study.validateMethod(createValidationJob(core, "sgc-t", { kind: "loocv", repeatCount: 1 }));
    study.getGeneProfiles({ design, preprocessing, genes: [0] });
  },
  (core, study) => {
    const [{ predictions, fits, apparent }, { predictions: panelPredictions }] = study.validateSizes({
      ...createValidationJob(core, "panel", KFOLD),
      geneCounts: [1, 10],
    });
    core.evaluatePredictions({ predictions, design, estimator: "crossValidated", apparent, fits });
    core.comparePanel({ primaryPredictions: predictions, panelPredictions, design });
  },
  (_core, study) =>
    study.computeGeneTestScores({ ...createJob("sgc-t"), permutationCount: 500, first: 0, last: GENE_COUNT }),
  (core, study) => {
    study.summariseSignal({ design, preprocessing });
    for (const id of ["sgc-t", "sgc-w"]) study.validateMethod(createValidationJob(core, id, KFOLD));
  },
];

export const WARM_UP_STEP_COUNT = STEPS.length;

/** Runs the step `stepIndex` on a matrix of its own, and discards the results. */
export function runWarmUpStep(core: Core, stepIndex: number): void {
  const study = new core.Study();
  study.resize(GENE_COUNT, SAMPLE_COUNT);
  const cells = study.cells();
  let state = 1;
  for (let i = 0; i < cells.length; i++) {
    state = (state * 48_271) % 2_147_483_647;
    cells[i] = 100 + (state % 1000);
  }
  study.scale(preprocessing);
  STEPS[stepIndex](core, study);
  study.delete();
}

// Version 1 tested the main validation, and gave leave-one-out a bootstrap interval. Its figures are kept as they are.

import * as v from "valibot";

const nullable = v.nullable(v.number());

const Validation = v.looseObject({
  name: v.string(),
  fits: v.array(v.looseObject({ geneCount: v.number(), genes: v.array(v.number()) })),
  metrics: v.looseObject({
    accuracy: v.number(),
    balanced: v.number(),
    recall: v.array(nullable),
    roc: v.array(v.object({ auc: nullable })),
  }),
});

const Method = v.looseObject({
  key: v.string(),
  rule: v.optional(v.looseObject({})),
  validations: v.record(v.string(), Validation),
  permutation: v.optional(v.object({ p: v.number(), scores: v.array(v.number()) })),
  interval: v.optional(v.object({ low: v.number(), high: v.number() })),
  predictive: v.optional(
    v.object({ prevalence: v.number(), positive: nullable, negative: nullable, accuracy: v.number() }),
  ),
});

const Results = v.looseObject({
  preparation: v.looseObject({ transform: v.string() }),
  schemes: v.array(v.string()),
  lead: v.string(),
  methods: v.array(Method),
  differences: v.optional(
    v.array(v.object({ key: v.string(), mean: v.number(), low: v.number(), high: v.number(), p: v.number() })),
  ),
  markers: v.array(v.looseObject({ metrics: Validation.entries.metrics })),
  duplicates: v.optional(v.array(v.unknown()), []),
});

const Manifest = v.looseObject({
  madeBy: v.string(),
  request: v.looseObject({
    choices: v.looseObject({ group: v.optional(v.string()), table: v.optional(v.string()) }),
    settings: v.looseObject({}),
  }),
  study: v.optional(
    v.object({
      genes: v.number(),
      samples: v.array(v.string()),
      labels: v.object({ names: v.array(v.string()), classOf: v.array(v.number()), groupOf: v.array(v.number()) }),
    }),
  ),
  results: v.optional(Results),
});

type Old<Schema extends v.GenericSchema> = v.InferOutput<Schema>;

const ALPHA = 0.05;

function metricsFrom({ roc, ...metrics }: Old<typeof Validation>["metrics"]) {
  const areas = roc.flatMap(({ auc }) => auc ?? []);
  return { ...metrics, auc: areas.length > 0 ? areas.reduce((sum, area) => sum + area) / areas.length : null };
}

/** Version 1 did not store it. */
function geneUseFrom({ fits }: Old<typeof Validation>) {
  const times = new Map<number, number>();
  if (fits.every(({ genes, geneCount }) => genes.length >= geneCount))
    for (const gene of fits.flatMap(({ genes }) => genes)) times.set(gene, (times.get(gene) ?? 0) + 1);
  return {
    mean: fits.reduce((sum, { geneCount }) => sum + geneCount, 0) / fits.length,
    stability: [...times].sort((a, b) => b[1] - a[1]).map(([gene, count]) => ({ gene, share: count / fits.length })),
  };
}

function methodFrom({ permutation, interval, predictive, ...method }: Old<typeof Method>, mainScheme: string) {
  const validations: Record<string, object> = Object.fromEntries(
    Object.entries(method.validations).map(([kind, validation]) => [
      kind,
      { ...validation, metrics: metricsFrom(validation.metrics), geneUse: geneUseFrom(validation) },
    ]),
  );
  const main = method.validations[mainScheme];
  const bare = (value?: number | null) => ({ value: value ?? null, low: null, high: null });
  if (main && (interval || predictive)) {
    const { accuracy, balanced, recall, auc } = metricsFrom(main.metrics);
    const performance = {
      accuracy: { ...bare(accuracy), ...interval },
      balanced: bare(balanced),
      auc: bare(auc),
      recall: recall.map(bare),
      prevalence: predictive?.prevalence ?? null,
      positiveValue: bare(predictive?.positive),
      negativeValue: bare(predictive?.negative),
      accuracyAtPrevalence: predictive?.accuracy ?? null,
    };
    validations[mainScheme] = { ...validations[mainScheme], performance };
  }
  const labellings = (permutation?.scores.length ?? 0) + 1;
  const test = permutation &&
    main && {
      signal: 1 / labellings > ALPHA ? "tooFewPermutations" : permutation.p <= ALPHA ? "real" : "noEvidence",
      p: permutation.p,
      pByStatistic: [permutation.p],
      strongest: 0,
      labellings,
      exhaustive: false,
      smallestP: 0,
      scores: [[main.metrics.balanced, ...permutation.scores]],
      validation: main.name,
    };
  return {
    ...method,
    isOneGene: /^sgc/i.test(method.key),
    key: method.key.replace(/^[^:]*/, (id) => id.toLowerCase()),
    rule: method.rule && { ...method.rule, digits: 6 },
    validations,
    permutation: test,
    standing: test && { p: test.p, isUnproven: test.signal === "noEvidence" },
  };
}

function comparisonFrom({ differences = [], schemes }: Old<typeof Results>) {
  if (differences.length === 0) return undefined;
  const [best] = differences.toSorted((a, b) => Number(b.low > 0) - Number(a.low > 0) || b.mean - a.mean);
  const mostGain = Math.max(...differences.map(({ high }) => high));
  return {
    answer: best.low > 0 ? "better" : mostGain < 0 ? "worse" : mostGain < 0.05 ? "same" : "unclear",
    differences: differences.map(({ key, ...difference }) => difference),
    level: 1 - ALPHA / differences.length,
    best: differences.indexOf(best),
    mostGain,
    isEnough: mostGain < 0.05,
    isPerfect: false,
    rivals: differences.map(({ key }) => key),
    scheme: ["kfold", "split2", "split1"].find((kind) => schemes.includes(kind)),
  };
}

/** Migrates a manifest of version 1 to version 2. */
export function migrateAnalysis1(contents: unknown) {
  const { study, results, request, ...rest } = v.parse(Manifest, contents);
  const { table, ...choices } = request.choices;
  // Its figures hold for the transform that it chose, which for counts is no longer the automatic one.
  const transform = results?.preparation.transform === "log-cpm" && { transform: "log-cpm" };
  const manifest = {
    ...rest,
    request: {
      ...request,
      choices: { ...choices, tables: table && [table] },
      settings: { ...request.settings, ...transform },
    },
  };
  if (!study || !results) return manifest;
  const { differences, ...kept } = results;
  const { groupOf } = study.labels;
  const { group } = manifest.request.choices;
  const count = new Set(groupOf).size;
  const methods = results.methods.map((method) => methodFrom(method, results.schemes[0]));
  const lead = methods[results.methods.findIndex(({ key }) => key === results.lead)];
  return {
    ...manifest,
    study: { ...study, isVersion1: true },
    results: {
      ...kept,
      madeBy: manifest.madeBy,
      grouping: {
        columns: count < groupOf.length ? [group ?? "patient"] : [],
        alike: [],
        count,
        isAutomatic: group === undefined,
      },
      lead: lead.key,
      methods,
      test: lead.permutation,
      comparison: comparisonFrom(results),
      markers: results.markers.map((marker) => ({
        ...marker,
        metrics: metricsFrom(marker.metrics),
        validation: "leave-one-out",
      })),
    },
  };
}

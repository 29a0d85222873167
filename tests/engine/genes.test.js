// Gene rankings, alternative genes, learning curves and sample-size planning.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createDesign } from "../../web/engine/design.ts";
import { computeLearningCurves } from "../../web/engine/learning-curves.ts";
import { findAlternativeGenes, getPrimarySelector, rankGenes } from "../../web/engine/ranking.ts";
import { buildRankingSheet, listGeneColumns } from "../../web/export/gene-tables.ts";
import { describeCohortSize } from "../../web/export/planning.ts";
import { SHEET_BUILDERS } from "../../web/export/tsv.ts";
import { generateCohort, generateFiles } from "../synthetic-data.js";
import { analyseFiles, createTestDirectory, prepareFiles, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const readExampleEntry = (name) => [name, readFileSync(join(import.meta.dirname, "../../public/examples/golub", name))];
const GOLUB = Object.fromEntries(["expression.tsv.gz", "labels.tsv"].map(readExampleEntry));
const rankBySelector = ({ prepared, settings }, selector) => rankGenes(engine, prepared, settings, selector);

// From R's t.test, wilcox.test(exact = FALSE, correct = FALSE), limma's eBayes, and p.adjust(method = "BH").
test.each([
  ["t", 6.04605e-8, 9.70868e-6],
  ["welch", 9.87082e-6, 3.17009e-4],
  ["wilcoxon", 1.29272e-5, 1.57482e-3],
  ["moderated-t", 1.95187e-8, 3.30841e-6],
  ["info-gain", 6.04605e-8, 9.70868e-6],
])("ranked by %s, cyclin D3 has R's p and false discovery rate", async (selector, p, fdr) => {
  const preparation = await prepareFiles(engine, GOLUB);
  const { log10P, log10Fdr, auc, highestClass } = await rankBySelector(preparation, selector);
  const gene = preparation.study.assembly.genes.ids.indexOf("M92287_at");
  expect([10 ** log10P[gene] / p, 10 ** log10Fdr[gene] / fdr]).toEqual([expect.closeTo(1, 2), expect.closeTo(1, 2)]);
  expect([auc[gene], preparation.study.labels.names[highestClass[gene]]]).toEqual([expect.closeTo(0.956229, 5), "ALL"]);
});

test.each([
  ["t", 0, { effectSize: 1.5 }],
  ["wilcoxon", 1, { effectSize: 1.5, isPaired: true }],
  ["wilcoxon", 1, { effectSize: 1.5, classSizes: [8, 8, 8] }],
  ["logrank", 0, { effectSize: 0.3, generate: generateCohort }],
])(
  "the family-wise p of the top gene by %s equals the verdict's",
  async (selector, statisticIndex, { generate, ...design }) => {
    const methods = [generate ? "sgc-logrank" : "sgc-t"];
    const analysis = await analyseFiles(engine, generateFiles(design, generate), { methods, permutations: 300 });
    const { familywiseP, order, log10P } = await rankBySelector(analysis, selector);
    expect(familywiseP[order[0]]).toBe(analysis.results.test.pByStatistic[statisticIndex]);
    for (const values of [familywiseP, log10P]) {
      const rankedValues = Array.from(order, (gene) => values[gene]);
      expect(rankedValues).toEqual(rankedValues.toSorted((a, b) => a - b));
    }
  },
);

test("the ranking starts with the rule's gene, and its export has the page's columns", async () => {
  const analysis = await analyseFiles(engine, GOLUB, { methods: ["sgc-w"], permutations: 100 });
  const ranking = await rankBySelector(
    analysis,
    getPrimarySelector(engine, analysis.prepared, analysis.settings, analysis.results),
  );
  expect(ranking.order[0]).toBe(analysis.results.methods[0].rule.genes[0]);
  const { header, rows } = buildRankingSheet(analysis.prepared, ranking);
  const displayedHeadings = listGeneColumns(analysis.prepared, ranking).map(({ heading }) => heading);
  expect(displayedHeadings).toEqual(["Higher in", "Fold change", "AUC", "p", "FDR", "Family-wise p"]);
  expect(header).toEqual([
    "Rank",
    "Gene",
    "Symbol",
    ...displayedHeadings.with(1, "Fold"),
    "Test",
    "Score",
    "Ranked by",
  ]);
  expect(rows[0].slice(3, 6)).toEqual(["AML", expect.closeTo(2 ** ranking.effectSize[ranking.order[0]]), 1]);
});

test("among cycle thresholds, a gene is higher where its values are lower", async () => {
  const preparation = await prepareFiles(engine, generateFiles({ formatCell: (x) => (x + 16).toFixed(2) }), {
    transform: "ct",
  });
  const { highestClass, auc } = await rankBySelector(preparation, "t");
  expect([highestClass[0], auc[0] > 0.9]).toEqual([0, true]);
});

test("alternative genes are those as strong as the top gene, and a single strong gene has none", async () => {
  const listTopAndAlternativeGenes = async (design) => {
    const preparation = await prepareFiles(engine, generateFiles({ classSizes: [30, 30], ...design }));
    const { topGene, genes } = await findAlternativeGenes(
      preparation.prepared,
      preparation.settings,
      await rankBySelector(preparation, "t"),
    );
    return [topGene, ...genes.map(({ gene }) => gene)];
  };
  const listedGenes = [];
  for (let seed = 1; seed <= 20; seed++)
    listedGenes.push(...(await listTopAndAlternativeGenes({ informativeGeneCount: 10, effectSize: 2.5, seed })));
  expect(listedGenes.length).toBeGreaterThan(0.7 * 200);
  expect(Math.max(...listedGenes)).toBe(9);
  expect(await listTopAndAlternativeGenes({ informativeGeneCount: 1, effectSize: 4 })).toEqual([0]);
});

test("with several classes, every alternative gene marks the same class as the top gene", async () => {
  const design = { classSizes: [15, 15, 15], informativeGeneCount: 12, effectSize: 3 };
  const preparation = await prepareFiles(engine, generateFiles(design));
  const ranking = await rankBySelector(preparation, "t");
  const { topGene, genes, classSets } = await findAlternativeGenes(preparation.prepared, preparation.settings, ranking);
  const getMarkedClass = (gene) => (gene + 1) % 3;
  expect(classSets[0]).toEqual([getMarkedClass(topGene)]);
  expect(genes.length).toBeGreaterThan(0);
  expect(genes.map(({ gene }) => getMarkedClass(gene))).toEqual(genes.map(() => getMarkedClass(topGene)));
});

test("a tuned method's curve has one point for each gene count, equal to the method with that count", async () => {
  const { results } = await analyseFiles(engine, generateFiles({ geneCount: 5, effectSize: 1 }), {
    methods: ["knn:k=tune:top=3", "rough-set:genes=G1+G2"],
    curves: ["knn:k=tune", "dlda:select=forward", "best"],
  });
  const [{ points }] = results.curves;
  expect(points.map(({ geneCount }) => geneCount)).toEqual([1, 2, 3, 5]);
  expect(points[2].accuracy).toBe(results.methods[0].validations.loocv.metrics.accuracy);
  expect(results.methods[1].error).toBeUndefined();
  expect(results.failures.toSorted()).toEqual([
    "Forward search chooses its own number of genes.",
    "The best method has no fixed number of genes.",
  ]);
});

test("gene lists with equal abbreviations get distinct names", async () => {
  const methods = [
    "dlda:genes=G1+G2+G3+G4",
    "dlda:genes=G1+G2+G3+G5",
    "ccp:genes=G1+G2+G3+G4",
    "dlda:genes=G7",
    "dlda",
  ];
  const { results } = await analyseFiles(engine, generateFiles(), { methods });
  expect(results.methods.map(({ name }) => name)).toEqual([
    "DLDA (list 1: G1, G2 and 2 more)",
    "DLDA (list 2: G1, G2 and 2 more)",
    "CCP (list 1: G1, G2 and 2 more)",
    "DLDA (G7)",
    "DLDA",
  ]);
});

test("exported cutoffs are in both original and transformed units", async () => {
  const analysis = await analyseFiles(engine, generateFiles({ formatCell: (x) => (2 ** x).toFixed(1) }), {
    transform: "log2",
  });
  const { header, rows } = SHEET_BUILDERS.folds(analysis);
  const [cutoff, transformedCutoff] = ["cut", "cut_transformed"].map((name) => rows[0][header.indexOf(name)]);
  expect([Math.log2(cutoff), transformedCutoff]).toEqual([
    expect.closeTo(transformedCutoff),
    analysis.results.methods[0].validations.loocv.fits[0].cutoff,
  ]);
});

test("the learning curve rises for the rule and for its best comparator", async () => {
  const files = generateFiles({ classSizes: [40, 40], informativeGeneCount: 20, effectSize: 1.2 });
  const { prepared, settings, results } = await analyseFiles(engine, files, {
    methods: ["sgc-t", "tgc-1", "dlda"],
    validation: ["kfold"],
  });
  const { curves } = await computeLearningCurves(engine, prepared, settings, results);
  expect(curves.map(({ name }) => name)).toEqual(["SGC-t", "DLDA"]);
  for (const { points } of curves) {
    expect(points.map(({ sampleCount }) => sampleCount)).toEqual([8, 16, 24, 36, 48, 60, 72]);
    expect(points.at(-1).score).toBeGreaterThan(points[0].score + 0.03);
  }
});

test("the learning curve starts at the smallest size that the cutoff goal allows, and is in the report", async () => {
  const listTrainingSizes = async (classSizes) => {
    const { prepared, settings, results } = await analyseFiles(engine, generateFiles({ classSizes }), {
      methods: ["sgc-t:cut=sensitivity:target=0.95"],
    });
    return (await computeLearningCurves(engine, prepared, settings, results))?.curves[0].points.map(
      ({ sampleCount }) => sampleCount,
    );
  };
  expect([await listTrainingSizes([40, 40]), await listTrainingSizes([22, 22])]).toEqual([[48, 60, 72], undefined]);
  const { runCli, readText } = createTestDirectory(generateFiles({ classSizes: [40, 40] }));
  expect(
    runCli("run expression.tsv labels.tsv --methods sgc-t,dlda --cut sensitivity=0.95 --report report.html").status,
  ).toBe(0);
  expect(readText("report.html")).toContain("Accuracy by training size");
});

test("the planned cohort size gives an interval of the requested width", async () => {
  const analysis = await analyseFiles(engine, generateFiles({ classSizes: [45, 15], effectSize: 2 }), {
    validation: ["kfold"],
  });
  const { predictions } = analysis.results.methods[0].validations.kfold;
  const { sampleCount, balancedSampleCount, expectedMetric } = engine.core.estimateCohortSize({
    predictions,
    design: createDesign(analysis.study),
    intervalWidth: 0.1,
  });
  const waldSampleCount = (2 * 1.96) ** 2 * expectedMetric * (1 - expectedMetric) * 100;
  expect(balancedSampleCount / waldSampleCount).toBeGreaterThan(1);
  expect(balancedSampleCount / waldSampleCount).toBeLessThan(1.2);
  expect(sampleCount / balancedSampleCount).toBeCloseTo(4 / 3, 1);
  expect(describeCohortSize(engine, analysis, 0.05)).toMatch(
    /±5 points .* about \d+0 samples with this study's class proportions, or \d+0 in equal/,
  );
});

test("a survival cohort is planned from the held-out C-index, and half the width needs four times the patients", async () => {
  const analysis = await analyseFiles(engine, generateFiles({}, generateCohort), {
    methods: ["sgc-logrank"],
    validation: ["kfold"],
  });
  const { predictions, survivalPerformance } = analysis.results.methods[0].validations.kfold;
  const [wide, narrow] = [0.1, 0.05].map((intervalWidth) =>
    engine.core.estimateCohortSize({ predictions, design: createDesign(analysis.study), intervalWidth }),
  );
  expect([wide.expectedMetric, narrow.sampleCount / wide.sampleCount]).toEqual([
    survivalPerformance.concordance.value,
    expect.closeTo(4, 1),
  ]);
});

test("each exported plot has a title, a legend and untruncated class names", () => {
  const [firstClassName, secondClassName] = ["first", "second"].map(
    (word) => `${word} subtype of a tumour with a name that goes on for far longer than any axis has room`,
  );
  const files = generateFiles();
  const labels = files["labels.tsv"].replaceAll("classA", firstClassName).replaceAll("classB", secondClassName);
  const { runCli, readText, directory } = createTestDirectory({ ...files, "labels.tsv": labels });
  expect(runCli("run expression.tsv labels.tsv --methods sgc-t,tsp,dlda,tree --export out").status).toBe(0);
  const plotNames = readdirSync(join(directory, "out")).filter((name) => name.endsWith(".svg"));
  expect(plotNames.join()).toMatch(/volcano.*heat-map.*training-size/);
  for (const name of plotNames) expect(readText(`out/${name}`), name).toMatch(/^(?!.*…).*font-weight="bold"/s);
  expect(readText(`out/${plotNames[0]}`)).toContain(`${firstClassName} up to it, ${secondClassName} above`);
});

// What the verdict, the formulas, the methods section and the command line say about panels.
import { expect, test } from "vitest";
import { buildMethodsText } from "../../web/export/methods-text.ts";
import { buildPanelSizesTable, describePreselection, selectPanel } from "../../web/export/panel-text.ts";
import { formatStatement, getStudyVocabulary, listStatements } from "../../web/export/rule-text.ts";
import { describeEmptySelections } from "../../web/export/validation-text.ts";
import { buildVerdict } from "../../web/export/verdict.ts";
import { generateFiles } from "../synthetic-data.js";
import { analyseFiles, createTestDirectory, startSharedEngine } from "./support.js";

const engine = await startSharedEngine();
const SETTINGS = { methods: ["sgc-t", "panel"], validation: ["kfold"], repeats: 3, permutations: 39 };

const analyseDesign = (design, settings) =>
  analyseFiles(engine, generateFiles({ geneCount: 60, ...design }), { ...SETTINGS, ...settings });
const getVerdictText = ({ results, study }) => buildVerdict(results, study).sentences.join(" ");

test("the verdict names the gene, and an undecided one gives the estimate and a sample count", async () => {
  const analysis = await analyseDesign({ effectSize: 2 });
  const { rule } = analysis.results.methods[0];
  const { verdict, requiredSampleCount } = analysis.results.panels.comparison;
  expect(verdict).toBe("unclear");
  expect(getVerdictText(analysis)).toContain(`The rule on G${rule.genes[0] + 1} (SGC-t)`);
  expect(getVerdictText(analysis)).toMatch(/undecided: a panel of 10 genes has a balanced accuracy of \d+%/);
  expect(getVerdictText(analysis)).toContain(`about ${requiredSampleCount.toLocaleString("en")} samples.`);
});

test("a negligible gain is stated by its test, without a confidence bound", async () => {
  const analysis = await analyseDesign({ effectSize: 2 });
  Object.assign(analysis.results.panels.comparison, { verdict: "same", requiredSampleCount: undefined });
  expect(getVerdictText(analysis)).toContain("Any gain is significantly less than 5 points.");
  expect(getVerdictText(analysis)).not.toContain("95% confidence");
});

test("one gene is not called enough if ten genes dilute a signal that two genes capture", async () => {
  const design = { classSizes: [100, 100], informativeGeneCount: 0 };
  const files = generateFiles({ geneCount: 60, ...design });
  files["expression.tsv"] = files["expression.tsv"].replace(/^G([12])\t(.*)/gm, (_, number, cells) => {
    const shift = number === "1" ? 2 : -2;
    return `G${number}\t${cells
      .split("\t")
      .map((cell, i) => Number(cell) + (i < 100 ? 0 : shift))
      .join("\t")}`;
  });
  const { results, study } = await analyseFiles(engine, files, SETTINGS);
  const { headline, moreGenes, sentences } = buildVerdict(results, study);
  expect([moreGenes, headline]).toEqual(["worse", expect.stringMatching(/tells these classes apart$/)]);
  expect(sentences.join(" ")).toMatch(/A panel of 2 genes reaches 9\d%/);
  expect(describePreselection({ results, study }, results.panels)).toMatch(
    /of 1 gene is preselected.*The panel of 2 scores higher/,
  );
});

test("the largest panel is named by the genes that it has, without a lone reference gene", async () => {
  const { results } = await analyseDesign(
    { geneCount: 8, formatCell: (x) => (38 - x).toFixed(2) },
    { transform: "ct", normalise: "housekeeping", housekeeping: ["G8"] },
  );
  expect(results.panels.sizes.map(({ size }) => size)).toEqual([1, 2, 3, 5, 7]);
});

test("excluding every gene is refused", async () => {
  await expect(analyseDesign({ geneCount: 2 }, { excludedGenes: ["G1", "G2"] })).rejects.toThrow("Every gene");
});

test("with half splits as the main validation, the verdict's figures are from one scheme", async () => {
  const analysis = await analyseDesign({}, { methods: ["sgc-t", "dlda"], validation: ["split1"] });
  expect(getVerdictText(analysis)).toMatch(/3 × 10-fold.*on the same folds/);
  expect(getVerdictText(analysis)).not.toMatch(/split/);
});

test("only a method whose p-value filter passed no gene is said to have fallen back", async () => {
  const methods = ["sgc-t", "tree:top=5", "dlda:genes=G1", "dlda"];
  expect(describeEmptySelections(await analyseDesign({ informativeGeneCount: 0 }, { methods }))).toMatch(
    /the p-value filter of DLDA, and/,
  );
  const pairwiseResults = await analyseDesign({ informativeGeneCount: 0, classSizes: [5, 5, 5] }, { methods: ["svm"] });
  expect(describeEmptySelections(pairwiseResults)).toMatch(/of SVM for some pair of classes, and that pair [^.]*\.$/);
});

test("the verdict and the methods section count and name the excluded genes, and describe the test", async () => {
  const analysis = await analyseDesign(
    {},
    { options: { select: "list" }, geneList: ["G1", "G2", "G3", "G4"], excludedGenes: ["G1", "G9"] },
  );
  expect(getVerdictText(analysis)).toMatch(/^The best of your 3 genes.*G1 and G9 were excluded/);
  expect(buildMethodsText(engine, analysis, analysis.settings).paragraphs.join(" ")).toMatch(
    /G1 and G9 were excluded.*Panels of 1, 2 and 3 genes.*with the panel of 3, .* against a margin of 5 points/,
  );
});

test.each([1, 2, 5])("the printed formula of %i genes gives the panel's training predictions", async (size) => {
  const files = generateFiles({ geneCount: 60, effectSize: -8, informativeGeneCount: 1 });
  const analysis = await analyseFiles(engine, files, { ...SETTINGS, permutations: 0 });
  const { rule } = selectPanel(analysis.results.panels, size);
  const vocabulary = getStudyVocabulary(analysis, rule);
  const text = formatStatement(listStatements(rule.model, vocabulary)[0], vocabulary);
  const [, score, relation, cutoff] = /^Predict classB if (.*) ([>≤]) (\S+),/.exec(text);
  const rows = files["expression.tsv"].split("\n").map((line) => line.split("\t"));
  const computeMean = (side, sample) => {
    const geneNumbers = side.match(/\d+/g) ?? [];
    return geneNumbers.reduce((sum, number) => sum + rows[number][sample + 1] / geneNumbers.length, 0);
  };
  const [upSide, downSide = ""] = score.split(" − ");
  const predictions = analysis.study.samples.map((_, sample) => {
    const isAbove = computeMean(upSide, sample) - computeMean(downSide, sample) > Number(cutoff.replace("−", "-"));
    return Number(isAbove === (relation === ">"));
  });
  expect(predictions).toEqual(analysis.study.labels.classLabels);
});

test("with several classes, each size counts the genes of all pairs", async () => {
  const analysis = await analyseDesign({ classSizes: [8, 8, 8] }, { permutations: 0 });
  const { panels } = analysis.results;
  const genes = listStatements(selectPanel(panels, 5).rule.model, getStudyVocabulary(analysis)).flatMap(
    (statement) => statement.genes,
  );
  expect(genes).toHaveLength(15);
  expect(buildPanelSizesTable(analysis, panels).rows[3].slice(0, 2)).toEqual(["5", String(new Set(genes).size)]);
});

test("--panel-size selects the panel that is printed, reported and saved", () => {
  const { runCli, readText } = createTestDirectory(generateFiles({ geneCount: 60 }));
  const command = "run expression.tsv labels.tsv --methods sgc-t,panel --repeats 2 --permutations 0 --workers 1";
  const { stdout } = runCli(command, "--panel-size 3 --model model.json --report report.html");
  const [rule] = JSON.parse(readText("model.json")).rule;
  expect(stdout).toContain(`A panel of 3 genes: ${rule}`);
  expect(readText("report.html").replace(/<[^>]+>/g, "")).toContain(rule);
  expect(runCli(command, "--panel-size 4")).toMatchObject({ status: 2, stderr: expect.stringContaining("10 or 20") });
});

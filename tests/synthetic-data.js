// Seeded synthetic studies for the tests, the calibration scripts and the benchmark.

/** Creates a xorshift32 generator of uniform values in (0, 1), and of standard normal values by Box–Muller. */
export function createRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const nextUniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const nextNormal = () => Math.sqrt(-2 * Math.log(nextUniform())) * Math.cos(2 * Math.PI * nextUniform());
  return { nextUniform, nextNormal };
}

/** Throws unless `unknownOptions` is empty, so that a misspelt option cannot silently get its default. */
function rejectUnknownOptions(unknownOptions) {
  const names = Object.keys(unknownOptions);
  if (names.length > 0) throw new Error(`Unknown generator options: ${names.join(", ")}.`);
}

/** Yields the lines of a tab-separated expression table, whose genes are named G1, G2 and so on. */
function* generateTableLines(sampleNames, rows) {
  yield `gene\t${sampleNames.join("\t")}\n`;
  let geneNumber = 0;
  for (const cells of rows) yield `G${++geneNumber}\t${cells.join("\t")}\n`;
}

/**
 * Generates a study of classes named classA, classB and so on. Every gene is normal with unit variance.
 * @param {object} [options]
 * @param {number} [options.informativeGeneCount] This many of the first genes are higher in one class each.
 * @param {number} [options.effectSize] Their mean difference, in standard deviations.
 * @param {number} [options.blockCorrelation] The correlation between genes in the same block of 25.
 * @param {boolean} [options.isPaired] Each patient has one sample in each class.
 * @param {number} [options.replicateCount] Samples per patient, if they are not paired.
 * @param {number} [options.patientCorrelation] The correlation between a patient's samples.
 * @param {Function} [options.formatCell] Maps `(value, random, geneIndex)` to a cell.
 * @param {string} [options.groupColumn] The heading of the sample sheet's column of patients; "" omits the column.
 * @returns The class index of each sample, generators of the genes' cells and of the table's lines, and the sample
 * sheet's text. The generators share one random stream, so each call yields different values.
 */
export function generateStudy({
  geneCount = 200,
  classSizes = [10, 10],
  informativeGeneCount = 4,
  effectSize = 3,
  blockCorrelation = 0,
  isPaired = false,
  replicateCount = 1,
  patientCorrelation = 0.5,
  seed = 1,
  formatCell = (x) => x.toFixed(3),
  getSampleName = (sampleIndex) => `S${sampleIndex + 1}`,
  groupColumn = "patient",
  ...unknownOptions
} = {}) {
  rejectUnknownOptions(unknownOptions);
  const random = createRandom(seed);
  const classLabels = classSizes.flatMap((size, label) => Array(size).fill(label));
  const sampleNames = classLabels.map((_, i) => getSampleName(i));
  const getPatientIndex = (i) => (isPaired ? i % classSizes[0] : Math.floor(i / replicateCount));
  const getMean = (gene, label) =>
    6 + (gene % 7) + (gene < informativeGeneCount && label === (gene + 1) % classSizes.length ? effectSize : 0);
  const drawNormals = () => classLabels.map(random.nextNormal);
  function* generateRows() {
    let blockEffects;
    for (let gene = 0; gene < geneCount; gene++) {
      if (gene % 25 === 0) blockEffects = drawNormals();
      const patientEffects = isPaired || replicateCount > 1 ? drawNormals() : undefined;
      yield classLabels.map((label, i) => {
        const noise = patientEffects
          ? Math.sqrt(1 - patientCorrelation) * random.nextNormal() +
            Math.sqrt(patientCorrelation) * patientEffects[getPatientIndex(i)]
          : random.nextNormal();
        const value =
          getMean(gene, label) +
          Math.sqrt(1 - blockCorrelation) * noise +
          Math.sqrt(blockCorrelation) * blockEffects[i];
        return formatCell(value, random, gene);
      });
    }
  }
  const sheetLines = [
    ["sample", "class", groupColumn],
    ...sampleNames.map((name, i) => [
      name,
      `class${String.fromCharCode(65 + classLabels[i])}`,
      `P${getPatientIndex(i)}`,
    ]),
  ].map((row) => `${row.slice(0, groupColumn ? 3 : 2).join("\t")}\n`);
  return {
    classLabels,
    generateRows,
    generateLines: () => generateTableLines(sampleNames, generateRows()),
    sampleSheet: sheetLines.join(""),
  };
}

/**
 * Generates a cohort with exponential survival times, the clinical columns stage and size, and a class column, health,
 * that depends on the same log hazard.
 * @param {object} [options]
 * @param {number} [options.informativeGeneCount] This many of the first genes affect the hazard.
 * @param {number} [options.effectSize] Their log hazard ratio per standard deviation.
 * @param {number} [options.clinicalEffect] The weight of stage and tumour size in the log hazard.
 * @param {number} [options.clinicalLoading] The slope of the next 20 genes on stage or tumour size.
 * @param {number} [options.maxFollowUp] Censoring times are uniform up to this many baseline mean survival times.
 * @param {number} [options.timeResolution] Times are rounded up to a multiple of this.
 * @param {number} [options.replicateCount] Samples per patient.
 * @param {Function} [options.formatCell] Maps `(value, random, geneIndex)` to a cell.
 * @returns Each sample's clinical record, and the generators and sample sheet as in `generateStudy`.
 */
export function generateCohort({
  geneCount = 200,
  patientCount = 100,
  informativeGeneCount = 1,
  effectSize = 1,
  clinicalEffect = 0,
  clinicalLoading = 0,
  maxFollowUp = 3,
  timeResolution = 0.001,
  missingStageFraction = 0,
  replicateCount = 1,
  seed = 1,
  formatCell = (x) => x.toFixed(3),
  ...unknownOptions
} = {}) {
  rejectUnknownOptions(unknownOptions);
  const random = createRandom(seed);
  const patients = Array.from({ length: patientCount }, () => {
    const [stageIndex, logSize] = [Math.floor(4 * random.nextUniform()), random.nextNormal()];
    const informativeValues = Array.from({ length: informativeGeneCount }, random.nextNormal);
    const clinicalScores = [[-1, -0.6, 0.2, 1.4][stageIndex], logSize];
    const logHazard =
      effectSize * informativeValues.reduce((sum, value) => sum + value, 0) +
      clinicalEffect * (clinicalScores[0] + 0.6 * clinicalScores[1]);
    const eventTime = -Math.log(random.nextUniform()) / Math.exp(logHazard);
    const censoringTime = maxFollowUp * random.nextUniform();
    const observedTime = Math.min(eventTime, censoringTime);
    return {
      informativeValues,
      clinicalScores,
      time: Number((Math.ceil(observedTime / timeResolution) * timeResolution).toPrecision(8)),
      event: Number(eventTime <= censoringTime),
      isSick: random.nextUniform() < 1 / (1 + Math.exp(-1.5 * logHazard)),
      size: Math.exp(3 + 0.7 * logSize),
      stage: random.nextUniform() < missingStageFraction ? "" : stageIndex + 1,
    };
  });
  const samples = patients.flatMap((patient, patientIndex) => Array(replicateCount).fill({ ...patient, patientIndex }));
  const sampleNames = samples.map((_, i) => `S${i + 1}`);
  function* generateRows() {
    for (let gene = 0; gene < geneCount; gene++) {
      const loading = gene >= informativeGeneCount && gene < informativeGeneCount + 20 ? clinicalLoading : 0;
      const patientValues = patients.map(
        ({ informativeValues, clinicalScores }) =>
          informativeValues[gene] ?? loading * clinicalScores[gene % 2] + random.nextNormal(),
      );
      yield samples.map(({ patientIndex }) =>
        formatCell(
          6 + patientValues[patientIndex] + (replicateCount > 1 ? 0.3 * random.nextNormal() : 0),
          random,
          gene,
        ),
      );
    }
  }
  const sheetLines = samples.map(
    ({ patientIndex, time, event, stage, size, isSick }, i) =>
      `${[sampleNames[i], `P${patientIndex}`, time, event, stage, size.toFixed(1), isSick ? "sick" : "well"].join("\t")}\n`,
  );
  return {
    samples,
    generateRows,
    generateLines: () => generateTableLines(sampleNames, generateRows()),
    sampleSheet: `sample\tpatient\tos_years\tos_event\tstage\tsize\thealth\n${sheetLines.join("")}`,
  };
}

/** Returns the contents of the expression table and the sample sheet of `generate(options)`, by file name. */
export function generateFiles(options, generate = generateStudy) {
  const { generateLines, sampleSheet } = generate(options);
  return { "expression.tsv": [...generateLines()].join(""), "labels.tsv": sampleSheet };
}

/** Converts file contents by name to the `{ name, source }` objects that the engine reads. */
export const toInputFiles = (files) =>
  Object.entries(files).map(([name, contents]) => ({ name, source: new Blob([contents]) }));

/** Salmon's output for the study `design`, as contents by path: `directory` + sample + "/quant.sf". */
export function generateSalmonFiles(design, directory = "") {
  const [header, ...rows] = [...generateStudy(design).generateLines()].map((line) => line.trimEnd().split("\t"));
  const formatSample = (column) =>
    rows.map((row) => `${row[0]}\t1000\t800\t${(2 ** row[column]).toFixed(2)}\t${Math.round(2 ** row[column])}\n`);
  return Object.fromEntries(
    header
      .slice(1)
      .map((sample, i) => [
        `${directory}${sample}/quant.sf`,
        `Name\tLength\tEffectiveLength\tTPM\tNumReads\n${formatSample(i + 1).join("")}`,
      ]),
  );
}

/** A sample sheet of the samples S1 to S`sampleCount`, with `columnCount` numeric columns and no text column. */
export function generateNumericSheet(sampleCount, columnCount = 8) {
  const random = createRandom(7);
  const headings = Array.from({ length: columnCount }, (_, i) => `measure_${String.fromCharCode(97 + i)}`);
  const formatRow = (i) => [`S${i + 1}`, ...headings.map(() => (50 * random.nextUniform()).toFixed(1))].join("\t");
  return `sample\t${headings.join("\t")}\n${Array.from({ length: sampleCount }, (_, i) => `${formatRow(i)}\n`).join("")}`;
}

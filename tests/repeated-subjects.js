// Seeded studies in which subjects give several samples, under different ways of naming them, and studies of independent
// samples whose names and columns repeat for other reasons.

import { createRandom } from "./synthetic-data.js";

const CLASS_NAMES = ["control", "case"];
const INITIALS = "JMK AB TRS LW PDH CE MJB RO SKT GA HNV DF EL BWC KS NP".split(" ");
const CHINESE_NAMES = "王芳 李伟 张秀英 刘洋 陈静 王建国 杨敏 李娜 赵磊 黄桂兰 周强 张军 吴艳 徐志明 孙丽 刘勇".split(
  " ",
);
const padNumber = (number, width) => String(number).padStart(width, "0");

/**
 * Each maps a sample to its row of the sheet. A sample has a serial `index`, a `className`, a `subject` index, a
 * `classSubject` index that restarts in each class, and a `visit` index, all counted from 0.
 */
export const NAMINGS = {
  "Initials and a date, `JMK 2021-03-14`": ({ subject, visit }, random) => ({
    sample: `${INITIALS[subject]} ${2019 + visit}-${[12, 28].map((max) => padNumber(Math.ceil(max * random.nextUniform()), 2)).join("-")}`,
  }),
  "Digits only, `473102`": ({ subject, visit }) => ({
    sample: `${1000 + ((subject * 3731) % 9000)}${padNumber(visit + 1, 2)}`,
  }),
  "A visit and a hash, `followup9f3a1c`": ({ subject, visit }) => ({
    sample: ["pre", "followup", "end"][visit] + (Math.imul(subject + 1, 0x9e3779b1) >>> 0).toString(16).slice(0, 6),
  }),
  "Chinese names, `王芳` and `王芳复查`": ({ subject, visit }) => ({
    sample: CHINESE_NAMES[subject] + ["", "复查", "术后随访"][visit],
  }),
  "Two columns, `ward` and `bed`": ({ index, subject }) => ({
    sample: `s${index + 1}`,
    ward: ["north", "east", "south", "west"][subject % 4],
    bed: 1 + ((subject + (subject >> 2)) % 4),
  }),
  "`STU_001_V2`": ({ subject, visit }) => ({ sample: `STU_${padNumber(subject + 1, 3)}_V${visit + 1}` }),
  "`1043-D7`": ({ subject, visit }) => ({ sample: `${1001 + 7 * subject}-D${7 * visit}` }),
  "`CASE_REP1T2`": ({ className, classSubject, visit }) => ({
    sample: `${className.toUpperCase()}_REP${classSubject + 1}T${visit + 1}`,
  }),
  "A column `id`": ({ index, subject }) => ({ sample: `s${index + 1}`, id: subject + 1 }),
  "A title `Serum, week 4, K12`": ({ index, subject, visit }) => ({
    sample: `GSM${481207 + index}`,
    title: `Serum, week ${4 * visit}, K${subject + 1}`,
  }),
};

/** Designs of independent samples, one for each subject. `getLevel` gives the level of a factor that shifts genes. */
export const INDEPENDENT_DESIGNS = {
  "`case_rep7`": {
    nameSample: ({ className, classSubject }) => ({ sample: `${className}_rep${classSubject + 1}` }),
  },
  "Age, sex and grade": {
    getLevel: ({ index }) => index % 2,
    nameSample: ({ index }, random) => ({
      sample: `S${index + 1}`,
      age: 40 + Math.floor(30 * random.nextUniform()),
      sex: "FM"[index % 2],
      grade: 1 + Math.floor(3 * random.nextUniform()),
    }),
  },
  "2 cell types, `case_Epi_3`": {
    getLevel: ({ index }) => index % 2,
    factorEffect: 3,
    nameSample: ({ className, classSubject }) => ({
      sample: `${className}_${["Epi", "Fib"][classSubject % 2]}_${Math.floor(classSubject / 2) + 1}`,
    }),
  },
  "6 time points, `case_12h_3`": {
    getLevel: ({ classSubject }) => classSubject % 6,
    nameSample: ({ className, classSubject }) => ({
      sample: `${className}_${6 * (classSubject % 6)}h_${Math.floor(classSubject / 6) + 1}`,
    }),
  },
  "4 tissues in a column": {
    getLevel: ({ index }) => index % 4,
    nameSample: ({ index }) => ({ sample: `S${index + 1}`, organ: ["liver", "lung", "gut", "skin"][index % 4] }),
  },
  "8 balanced batches, `B3_17`": {
    getLevel: ({ index }) => index % 8,
    nameSample: ({ index }) => ({ sample: `B${(index % 8) + 1}_${index + 1}` }),
  },
};

/**
 * Returns the table and the sheet of a two-class study by file name, and its number of subjects.
 * @param nameSample An entry of `NAMINGS`.
 * @param subjectCount Subjects in each class; if `isPaired`, the same subjects are in both.
 * @param visitCounts The subjects' sample counts, cycled through.
 * @param correlation The fraction of a gene's variance that a subject's samples share.
 * @param specimenCorrelation The further fraction that those of one class share.
 * @param geneCorrelation The correlation within blocks of 25 genes.
 * @param factorEffect The standard deviation of a gene's shift at each level that `getLevel` gives.
 * @param effect The class difference of the first `informativeCount` genes, in standard deviations.
 * @param isSurvival Replaces the class with a random follow-up of each subject.
 */
export function simulateSubjects({
  nameSample,
  seed = 1,
  geneCount = 200,
  subjectCount = 8,
  visitCounts = [3],
  correlation = 0.3,
  specimenCorrelation = 0,
  geneCorrelation = 0,
  getLevel = () => 0,
  factorEffect = 1,
  informativeCount = 0,
  effect = 0,
  isPaired = false,
  isSurvival = false,
}) {
  const random = createRandom(seed);
  const samples = [];
  CLASS_NAMES.forEach((className, label) => {
    for (let classSubject = 0; classSubject < subjectCount; classSubject++) {
      const specimen = label * subjectCount + classSubject;
      const subject = isPaired ? classSubject : specimen;
      const outcome = isSurvival
        ? { os_days: Math.ceil(2000 * random.nextUniform()), os_event: Number(random.nextUniform() < 0.7) }
        : { class: className };
      for (let visit = 0; visit < visitCounts[subject % visitCounts.length]; visit++)
        samples.push({ index: samples.length, label, className, subject, classSubject, specimen, visit, outcome });
    }
  });
  const rows = samples.map((sample) => ({ ...nameSample(sample, random), ...sample.outcome }));
  const drawNormals = (count) => Array.from({ length: count }, random.nextNormal);
  const drawSampleValues = () => {
    const [subjectValues, specimenValues] = [drawNormals(2 * subjectCount), drawNormals(2 * subjectCount)];
    return samples.map(
      ({ subject, specimen }) =>
        Math.sqrt(correlation) * subjectValues[subject] +
        Math.sqrt(specimenCorrelation) * specimenValues[specimen] +
        Math.sqrt(1 - correlation - specimenCorrelation) * random.nextNormal(),
    );
  };
  const levelCount = Math.max(...samples.map(getLevel)) + 1;
  const lines = [["gene", ...rows.map(({ sample }) => sample)].join("\t")];
  let blockValues;
  for (let gene = 0; gene < geneCount; gene++) {
    if (gene % 25 === 0) blockValues = drawSampleValues();
    const [geneValues, levelValues] = [drawSampleValues(), drawNormals(levelCount)];
    const cells = samples.map((sample, i) => {
      const noise = Math.sqrt(geneCorrelation) * blockValues[i] + Math.sqrt(1 - geneCorrelation) * geneValues[i];
      const shift =
        factorEffect * levelValues[getLevel(sample)] + (gene < informativeCount ? effect * sample.label : 0);
      return Math.round(1000 * (12 + noise + shift)) / 1000;
    });
    lines.push(`G${gene + 1}\t${cells.join("\t")}`);
  }
  const sheetLines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join("\t"));
  return {
    files: { "expression.tsv": `${lines.join("\n")}\n`, "labels.tsv": `${sheetLines.join("\n")}\n` },
    subjectCount: isPaired ? subjectCount : 2 * subjectCount,
  };
}

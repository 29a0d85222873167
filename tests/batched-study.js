// Seeded synthetic studies whose samples come in batches or cohorts.
import { createRandom } from "./synthetic-data.js";

/**
 * Generates an expression table and its sample sheet, as contents by file name. Within a batch every gene is normal.
 * Options that differ only in `batchEffect` give the same patients and the same noise.
 * @param {object} options
 * @param {number[][]} options.batches Each batch's numbers of patients in the two classes or, with `isSurvival`, its
 * number of patients and its baseline hazard.
 * @param {number} [options.batchEffect] The standard deviation of a batch's shift of a gene. A batch also scales each
 * gene, by a factor whose logarithm varies a fifth as much.
 * @param {number | number[]} [options.effectSize] The mean difference of gene G1 in standard deviations, or its log
 * hazard ratio; one for all batches, or one for each.
 * @param {number} [options.replicateCount] Samples per patient, which correlate by 0.5.
 * @param {string} [options.batchColumn] The heading of the sheet's column of batches.
 * @param {Function} [options.formatCell] Maps `(value, random)` to a cell.
 */
export function generateBatchedFiles({
  batches,
  isSurvival = false,
  geneCount = 200,
  batchEffect = 1,
  effectSize = 0,
  replicateCount = 1,
  batchColumn = "batch",
  formatCell = (x) => x.toFixed(3),
  seed = 1,
}) {
  const random = createRandom(seed);
  const patients = batches.flatMap(([firstSize, secondSizeOrHazard], batchIndex) =>
    Array.from({ length: isSurvival ? firstSize : firstSize + secondSizeOrHazard }, (_, i) => {
      const [effect, noise] = [effectSize[batchIndex] ?? effectSize, random.nextNormal()];
      if (!isSurvival)
        return {
          batchIndex,
          marker: noise + (i < firstSize ? 0 : effect),
          cells: [i < firstSize ? "normal" : "tumour"],
        };
      const eventTime = -Math.log(random.nextUniform()) / (secondSizeOrHazard * Math.exp(effect * noise));
      const censoringTime = 3 * random.nextUniform();
      const time = (0.001 + Math.min(eventTime, censoringTime)).toFixed(4);
      return { batchIndex, marker: noise, cells: [time, Number(eventTime <= censoringTime)] };
    }),
  );
  const patientIndices = patients.flatMap((_, patientIndex) => Array(replicateCount).fill(patientIndex));
  const geneLines = Array.from({ length: geneCount }, (_, gene) => {
    const shifts = batches.map(() => batchEffect * random.nextNormal());
    const factors = batches.map(() => Math.exp(0.2 * batchEffect * random.nextNormal()));
    const patientValues = patients.map(({ marker }) => (gene === 0 ? marker : random.nextNormal()));
    const cells = patientIndices.map((patientIndex) => {
      const { batchIndex } = patients[patientIndex];
      const patientValue = patientValues[patientIndex];
      const value = replicateCount > 1 ? Math.SQRT1_2 * (patientValue + random.nextNormal()) : patientValue;
      return formatCell(8 + (gene % 5) + shifts[batchIndex] + factors[batchIndex] * value, random);
    });
    return [`G${gene + 1}`, ...cells];
  });
  const sheetLines = patientIndices.map((patientIndex, i) => {
    const { cells, batchIndex } = patients[patientIndex];
    return [`S${i + 1}`, ...cells, `B${batchIndex + 1}`, `P${patientIndex + 1}`];
  });
  const formatTable = (lines) => lines.map((cells) => `${cells.join("\t")}\n`).join("");
  const outcomeHeadings = isSurvival ? ["os_years", "os_event"] : ["class"];
  return {
    "expression.tsv": formatTable([["gene", ...sheetLines.map(([name]) => name)], ...geneLines]),
    "labels.tsv": formatTable([["sample", ...outcomeHeadings, batchColumn, "patient"], ...sheetLines]),
  };
}

// Seeded synthetic cohorts of one disease, each with a table and a sheet of its own.
import { createRandom } from "./synthetic-data.js";

const formatTable = (lines) => lines.map((cells) => `${cells.join("\t")}\n`).join("");

/**
 * Returns log values, as genes by samples. G1 is higher in the samples from `classSizes[0]` on.
 * @param {number[]} classSizes The sample counts of the controls and the cases.
 */
export function generateCohortValues(seed, classSizes = [10, 10], geneCount = 60) {
  const random = createRandom(seed);
  return Array.from({ length: geneCount }, (_, gene) => {
    const mean = 8 + (gene % 4) + random.nextNormal();
    return Array.from({ length: classSizes[0] + classSizes[1] }, (_, i) => {
      const effect = gene === 0 && i >= classSizes[0] ? 3 : 0;
      return mean + 0.6 * (effect + random.nextNormal());
    });
  });
}

/**
 * Returns one cohort's files, as contents by path.
 * @param {string} name The directory, and by default the prefix of the sample names.
 * @param {object} options
 * @param {object} [options.columns] The sheet's columns: for each heading, a function of the sample's index and
 * whether it is a case. By default one column `heading` with the values `classNames`.
 * @param {Function} [options.getGeneId] Maps a gene's index to its id, or to undefined to omit it.
 */
export function generateCohortFiles(
  name,
  {
    seed = [...name].reduce((sum, letter) => 31 * sum + letter.charCodeAt(0), 0) % 100003,
    classSizes = [10, 10],
    values = generateCohortValues(seed, classSizes),
    heading = "class",
    classNames = ["normal", "tumour"],
    columns = { [heading]: (_, isCase) => classNames[Number(isCase)] },
    samplePrefix = name,
    getGeneId = (gene) => `G${gene + 1}`,
    formatCell = (x) => x.toFixed(3),
    tablePath = `${name}/expression.tsv`,
    sheetPath = `${name}/labels.tsv`,
  } = {},
) {
  const samples = values[0].map((_, i) => `${samplePrefix}${i + 1}`);
  const geneLines = values.flatMap((row, gene) => (getGeneId(gene) ? [[getGeneId(gene), ...row.map(formatCell)]] : []));
  const sheetLines = samples.map((id, i) => [
    id,
    ...Object.values(columns).map((getCell) => getCell(i, i >= classSizes[0])),
  ]);
  return {
    [tablePath]: formatTable([["gene", ...samples], ...geneLines]),
    [sheetPath]: formatTable([["sample", ...Object.keys(columns)], ...sheetLines]),
  };
}

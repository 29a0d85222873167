// How certain it is which numbers of a table are genes.

import { quoteText } from "../../common/text.ts";
import { describeSharedGenes } from "../cohorts/shared-genes.ts";
import type { Fact } from "../setup/facts.ts";
import type { Assembly } from "./assemble.ts";
import { decapitalise } from "./notes.ts";
import { isWeakEvidence } from "./orientation.ts";
import { VARIANT_EVIDENCE } from "./propose.ts";

/** Returns the basis of the choice of genes in `assembly`, with a question if another choice would change the result. */
export function getGeneFact(assembly: Assembly): Fact {
  if (!assembly.cohorts) return getTableFact(assembly);
  const tableNames = assembly.plan.tables.map(({ file }) => file);
  const [question, ...furtherQuestions] = assembly.cohorts.flatMap((cohort) => {
    const { question: ownQuestion } = getTableFact(cohort.assembly);
    if (!ownQuestion) return [];
    // Naming one table would leave out the other cohorts.
    const alternatives = ownQuestion.alternatives.map((fix) =>
      fix.setting === "tables"
        ? { ...fix, values: tableNames.map((name) => (name === ownQuestion.guess ? fix.value : name)) }
        : fix,
    );
    return [{ ...ownQuestion, text: `${cohort.name}: ${ownQuestion.text}`, alternatives }];
  });
  return {
    basis: question ? "guessed" : "evident",
    evidence: describeSharedGenes(assembly),
    question,
    furtherQuestions,
  };
}

function getTableFact({ plan: { files, tables, decisions }, sourceTables }: Assembly): Fact {
  const [{ file, genesIn, lines }] = tables;
  const variants = files[0].isUserSet ? [] : files.filter(({ evidence }) => evidence === VARIANT_EVIDENCE);
  if (variants.length > 0) {
    const alternatives = variants.map(({ name }) => ({ label: name, setting: "tables" as const, value: name }));
    return {
      basis: "guessed",
      evidence: `Several tables hold these genes and samples, and ${file} was taken.`,
      question: { text: "Which table holds the values to analyse?", guess: file, alternatives },
    };
  }
  const openDecision = decisions.find((decision) => decision.file === file && decision.plausibleOptions?.length);
  if (openDecision) {
    const { setting, value: guess, plausibleOptions = [] } = openDecision;
    const alternatives = plausibleOptions.map((value) => ({ label: value, setting, value, file }));
    return {
      basis: "guessed",
      evidence: `${file} holds several tables, and ${quoteText(guess)} was taken.`,
      question: { text: `Which ${setting} of ${file} is to be analysed?`, guess, alternatives },
    };
  }
  const doubtfulLine = lines.find(({ isDoubtful }) => isDoubtful);
  if (doubtfulLine) {
    const { name, role, evidence } = doubtfulLine;
    const isGene = role === "expression";
    const [geneLabel, annotationLabel] = ["Yes, it is a gene", "No, it describes the samples"];
    return {
      basis: "guessed",
      evidence: `${quoteText(name)} was ${isGene ? "kept as" : "not taken for"} a gene: ${decapitalise(evidence)}.`,
      question: {
        text: `Is ${quoteText(name)} a gene?`,
        guess: isGene ? geneLabel : annotationLabel,
        alternatives: [
          { label: isGene ? annotationLabel : geneLabel, setting: isGene ? "setAside" : "keep", value: name },
        ],
      },
    };
  }
  const orientation = decisions.find(({ setting }) => setting === "genesIn");
  if (lines.some(({ isUserSet }) => isUserSet)) return { basis: "declared", evidence: "As set." };
  if (sourceTables[0].table.hasDeclaredAnnotations)
    return { basis: "declared", evidence: "The file format says which numbers are genes." };
  const reason = orientation ? `: ${decapitalise(orientation.evidence)}` : "";
  const basis = isWeakEvidence(orientation?.evidence) ? "guessed" : "evident";
  return { basis, evidence: `Genes are in ${genesIn}${reason}.` };
}

// The paragraphs and numbered references of a methods section.

import { joinList } from "../common/text.ts";

/** The sources of the statistics. Those of the classifiers are in the core's catalogue. */
export const CITATIONS = {
  permutation:
    "Radmacher MD, McShane LM, Simon R (2002). A paradigm for class prediction using gene expression profiles. J Comput Biol 9:505.",
  search: "Westfall PH, Young SS (1993). Resampling-Based Multiple Testing. Wiley.",
  difference: "Nadeau C, Bengio Y (2003). Inference for the generalization error. Machine Learning 52:239.",
  residuals:
    "Freedman D, Lane D (1983). A nonstochastic interpretation of reported significance levels. J Bus Econ Stat 1:292.",
  bootstrap: "Efron B, Tibshirani R (1997). Improvements on cross-validation: the .632+ bootstrap method. JASA 92:548.",
  bootstrapInterval:
    "Jiang W, Varma S, Simon R (2008). Calculating confidence intervals for prediction error in microarray classification using resampling. Stat Appl Genet Mol Biol 7:8.",
  followUp:
    "Schemper M, Smith TL (1996). A note on quantifying follow-up in studies of failure time. Control Clin Trials 17:343.",
  deLong:
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44:837.",
  newcombe:
    "Newcombe RG (2006). Confidence intervals for an effect size measure based on the Mann–Whitney statistic. Part 2: asymptotic methods and evaluation. Stat Med 25:559.",
  harrell:
    "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of medical tests. JAMA 247:2543.",
  venet:
    "Venet D, Dumont JE, Detours V (2011). Most random gene expression signatures are significantly associated with breast cancer outcome. PLoS Comput Biol 7:e1002240.",
  grambsch:
    "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on weighted residuals. Biometrika 81:515.",
  pooling:
    "Viechtbauer W (2005). Bias and efficiency of meta-analytic variance estimators in the random-effects model. J Educ Behav Stat 30:261.",
  heterogeneity: "Higgins JPT, Thompson SG (2002). Quantifying heterogeneity in a meta-analysis. Stat Med 21:1539.",
};

/** Returns the marker of `citation`, such as " [2]"; an empty string for an empty citation. */
export type Cite = (citation: string) => string;
/** Falsy entries are omitted from the paragraph. */
export type Sentences = (string | false | undefined)[];

/** A methods section. `headings` holds one for each of `paragraphs`. */
export interface CitedText {
  headings: string[];
  paragraphs: string[];
  references: string[];
}

/**
 * Joins the sentences that `describe` returns under each heading, and omits empty paragraphs. The references are
 * numbered from 1 in the order in which the text cites them.
 */
export function buildCitedText(describe: (cite: Cite) => Record<string, Sentences>): CitedText {
  const citations: string[] = [];
  // A sentence may be composed out of order, or discarded, so a marker first holds an index between private-use
  // characters.
  const cite = (citation: string) => (citation ? `\uf8f0${citations.push(citation) - 1}\uf8f1` : "");
  const references: string[] = [];
  const formatMarker = (placeholder: string, index: string) => {
    const citation = citations[Number(index)];
    if (citation === undefined) return placeholder;
    if (!references.includes(citation)) references.push(citation);
    return ` [${references.indexOf(citation) + 1}]`;
  };
  const sections = Object.entries(describe(cite)).filter(([, sentences]) => sentences.some(Boolean));
  return {
    headings: sections.map(([heading]) => heading),
    paragraphs: sections.map(([, sentences]) =>
      sentences
        .filter(Boolean)
        .join(" ")
        .replace(/\uf8f0(\d+)\uf8f1/g, formatMarker),
    ),
    references,
  };
}

/**
 * Lets subjects with the same phrase share one sentence.
 * @param phrases Pairs of a subject and its phrase. A pair with a falsy phrase is omitted.
 * @param formatSentence Receives the joined subjects, their phrase and their number.
 */
export function mergeSentences(
  phrases: [subject: string, phrase: Sentences[number]][],
  formatSentence: (subjects: string, phrase: string, subjectCount: number) => string,
): string[] {
  const subjectsByPhrase = new Map<string, string[]>();
  for (const [subject, phrase] of phrases)
    if (phrase) subjectsByPhrase.set(phrase, [...(subjectsByPhrase.get(phrase) ?? []), subject]);
  return [...subjectsByPhrase].map(([phrase, subjects]) => formatSentence(joinList(subjects), phrase, subjects.length));
}

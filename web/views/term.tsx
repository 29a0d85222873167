// The glossary of technical terms, which are explained in tooltips.
import { useRenderTarget } from "./render-target.ts";

const GLOSSARY: [RegExp, string][] = [
  [
    /^leave-one-(cohort|batch)/i,
    "Each cohort or batch is held out in turn and predicted by a rule whose genes and cut-off come from the others.",
  ],
  [
    /^leave-one-group/i,
    "Each group, such as a patient, is held out in turn and predicted by a rule whose genes and cut-off come from the others.",
  ],
  [
    /^leave-one/i,
    "Cross-validation in which each sample is held out in turn and predicted by a rule whose genes and cut-off come from the others.",
  ],
  [
    /-fold$/i,
    "Repeated k-fold cross-validation: the samples are divided into folds, and each fold is held out in turn. The mean over the repeats is more stable than leave-one-out.",
  ],
  [/splits?$/i, "The rule is fitted to a training set and tested on the remaining samples."],
  [/bootstrap$/i, "The rule is fitted to samples drawn with replacement, and tested on those that were not drawn."],
  [
    /^balanced/i,
    "The mean of the accuracies within each class; for two classes, of sensitivity and specificity. It does not depend on the class sizes.",
  ],
  [/^majority class/i, "The accuracy of assigning every sample to the largest class. A useful rule must exceed it."],
  [/^sensitivity/i, "The proportion of the samples of this class that are classified correctly."],
  [/^specificity/i, "The proportion of the samples of the negative class that are classified correctly."],
  [
    /^AUC/i,
    "The area under the ROC curve: the probability that a positive sample scores higher than a negative one. Chance gives 0.5.",
  ],
  [
    /^permutation p/i,
    "The proportion of label permutations in which the whole validation performs at least as well. For a one-gene rule, the verdict uses the family-wise p of the best gene instead.",
  ],
  [/^95% CI/i, "The 95% confidence interval of the estimate on its left, for new samples from the same population."],
  [/% CI$/i, "The confidence interval of the gain. Its level is above 95% to adjust for comparing several methods."],
  [
    /^hazard ratio/i,
    "The event rate in one group divided by that in the other, among patients who are still at risk. No difference gives 1.",
  ],
  [
    /^C-index/i,
    "The concordance index: the probability that, of two patients, the one with the higher risk score has the event first. Chance gives 0.5.",
  ],
  [
    / at .*, (low|high) risk$/i,
    "The Kaplan–Meier estimate of the proportion of this group that is still free of the event.",
  ],
  [/^gain$/i, "This method's balanced accuracy or C-index minus that of the one-gene rule, on the same folds."],
  [/^genes$/i, "The mean number of genes that the method used in a fold."],
  [
    /^cut-off$/i,
    "The expression value that separates the two predictions. By default it minimises the entropy of the classes.",
  ],
  [/^entropy/i, "The impurity of the classes on the two sides of the cut-off: 0 bits if each side has only one class."],
  [/^prevalence/i, "The proportion of the positive class in the population that would be tested."],
  [/^positive predictive/i, "The proportion of positive predictions that are correct."],
  [/^negative predictive/i, "The proportion of negative predictions that are correct."],
  [/^support/i, "The proportion of all training samples that meet the conditions and are in the class."],
  [/^confidence/i, "Among the training samples that meet the conditions, the proportion that are in the class."],
  [
    /^FDR$/i,
    "The false discovery rate: the expected proportion of false positives among this gene and those with a smaller p.",
  ],
  [
    /^family-wise/i,
    "The p-value adjusted for testing all genes: the proportion of label permutations in which any gene scores at least as well as this one.",
  ],
  [
    /difference,? in SD$/i,
    "The difference between the class means, in standard deviations of the gene within a cohort or batch.",
  ],
  [/^difference$/i, "The difference between the gene's highest and lowest class means."],
  [/^fold change$/i, "The ratio of the gene's geometric means in its highest and lowest classes."],
  [
    /^matches the top gene/i,
    "The proportion of bootstrap samples in which this gene scores at least as well as the top gene.",
  ],
  [/^smallest p/i, "The unadjusted p-value of the gene that differs most significantly between the classes."],
  [/^largest fold change/i, "The largest ratio of a gene's geometric means in two classes."],
];

/** Renders its text with the definition of the first matching glossary entry as a tooltip, if there is one. */
export function Term({ children: text }: { children: string }) {
  const { actions } = useRenderTarget();
  const definition = GLOSSARY.find(([pattern]) => pattern.test(text))?.[1];
  if (!definition) return <>{text}</>;
  return actions ? (
    <button type="button" class="term" data-tip={definition} aria-description={definition}>
      {text}
    </button>
  ) : (
    <abbr title={definition}>{text}</abbr>
  );
}

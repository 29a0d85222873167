#pragma once

#include "select/selector.hpp"

// Factories of the selectors that have no header of their own. `eligibility` restricts the genes that may be selected.
namespace monogene {

/// Ranks by Pearson's χ² of the table of intervals (see `Discretisation`) by classes.
SelectorPtr makeChiSquareSelector(const Eligibility& eligibility);
/// Ranks by the mutual information between a gene's intervals and the class.
SelectorPtr makeInformationGainSelector(const Eligibility& eligibility);
/// Ranks by 2 × information gain / (interval entropy + class entropy).
SelectorPtr makeSymmetricUncertaintySelector(const Eligibility& eligibility);
/// Ranks by the fraction of samples in intervals whose majority class has a fraction of at least `minPurity`; 1 gives
/// the rough-set depended degree. Without `minPurity`, ranks by the minimum interval purity, then by fewer intervals,
/// then by information gain.
SelectorPtr makeDependedDegreeSelector(std::optional<double> minPurity, const Eligibility& eligibility);
/// Ranks by the information gain of each gene's minimum-entropy cutoff.
SelectorPtr makeCutPointSelector(const Eligibility& eligibility);
/// Ranks by −ln p of limma's moderated t-test, or moderated F-test for more than two classes.
SelectorPtr makeModeratedTSelector(const Eligibility& eligibility);
/// Ranks by |z| of the random-effects mean of Hedges' g over the strata, for two classes.
SelectorPtr makeMetaAnalysisSelector(const Eligibility& eligibility);
/// Ranks by Relief-F weight, with `neighbourCount` nearest neighbours per class.
SelectorPtr makeReliefFSelector(int neighbourCount, const Eligibility& eligibility);
/// Selects genes in pairs that jointly separate two classes (Bø and Jonassen).
SelectorPtr makeGreedyPairsSelector();
/// Ranks the eligible genes among the rows `geneIndices` by `test`.
SelectorPtr makeGeneListSelector(std::vector<int> geneIndices, std::shared_ptr<const Ranker> test);

}  // namespace monogene

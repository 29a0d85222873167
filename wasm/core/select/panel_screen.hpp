#pragma once

#include <functional>

#include "select/panel_ranking.hpp"

namespace monogene {

/// Calls `visit(fold, ranking)` for each of `folds` in order, with exactly the ranking that `rankPanelGenes` gives for
/// its training set. `values` is genes × samples. See docs/screens.md.
void rankPanelGenesPerFold(const Matrix& values, FoldSpan folds, std::span<const int> geneIndices, int maxSize,
                           const std::function<void(const Fold&, const PanelRanking&)>& visit);

}  // namespace monogene

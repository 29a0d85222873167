#include "method/resource_estimate.hpp"

#include "method/selectors.hpp"

namespace monogene {
namespace {

bool receivesAllGenes(const MethodSpec& method) {
  return !method.options.contains("alpha") &&
         Json(method.options).value("top", getClassifierEntry(method.id).defaultTop) == "all";
}

double getSelectorMatrixCount(const MethodSpec& method) {
  const Json selectorId = Json(method.options).value("select", Json());
  const auto entry = std::ranges::find_if(getSelectorEntries(),
                                          [&](const SelectorEntry& selector) { return selectorId == selector.id; });
  return entry == getSelectorEntries().end() ? 0 : entry->matrixCount;
}

double estimateMethodMatrixCount(const MethodSpec& method) {
  if (searchesAllPairs(method)) return getClassifierEntry(method.id).matrixCount;
  double maxMatrixCount = 0;
  for (const MethodSpec& candidate : method.candidates)
    maxMatrixCount = std::max(maxMatrixCount, estimateMethodMatrixCount(candidate));
  if (method.id == kBestMethodId) return maxMatrixCount;
  return std::max(getSelectorMatrixCount(method),
                  receivesAllGenes(method) ? getClassifierEntry(method.id).matrixCount : 0);
}

}  // namespace

double estimateMatrixCount(const std::optional<MethodSpec>& method, const Preprocessing& preprocessing) {
  double matrixCount = method ? estimateMethodMatrixCount(*method) : 0;
  for (const PreprocessingStepPtr& step : method ? makeMethodSteps(*method, preprocessing) : makeSteps(preprocessing))
    matrixCount += step->traits().matrixCount;
  return matrixCount;
}

}  // namespace monogene

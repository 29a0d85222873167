#include "classify/catalogue.hpp"
#include "classify/diagonal.hpp"

namespace monogene {

ClassifierEntry entries::centroid() {
  return {.id = "centroid",
          .name = "Nearest centroid",
          .summary = "The class whose mean profile is nearest.",
          .isParallelisable = false,
          .make = [](const Json&, const StudyShape&) {
            return makeDiagonalClassifier([](const GeneContrast& contrast) { return contrast.meanDifference; });
          }};
}

}  // namespace monogene

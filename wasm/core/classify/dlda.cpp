// Diagonal linear discriminant analysis.
#include "classify/catalogue.hpp"
#include "classify/diagonal.hpp"

namespace monogene {

ClassifierEntry entries::dlda() {
  return {.id = "dlda",
          .name = "DLDA",
          .summary = "Diagonal linear discriminant analysis: the nearest class mean, with inverse-variance weights.",
          .citation = kDudoitCitation,
          .usage = Usage::candidate,
          .isParallelisable = false,
          .make = [](const Json&, const StudyShape&) {
            return makeDiagonalClassifier(
                [](const GeneContrast& contrast) { return contrast.meanDifference / contrast.variance; });
          }};
}

}  // namespace monogene

// The compound covariate predictor: a sum of genes weighted by their t statistics, clamped to ±10.
#include "classify/catalogue.hpp"
#include "classify/diagonal.hpp"

namespace monogene {

ClassifierEntry entries::ccp() {
  return {.id = "ccp",
          .name = "CCP",
          .summary = "Compound covariate: the sum of the genes, each weighted by its t statistic.",
          .citation =
              "Radmacher MD, McShane LM, Simon R (2002). A paradigm for class prediction using gene expression "
              "profiles. J Comput Biol 9:505.",
          .supportsMulticlass = false,
          .isParallelisable = false,
          .make = [](const Json&, const StudyShape&) {
            return makeDiagonalClassifier([](const GeneContrast& contrast) {
              return std::clamp(contrast.meanDifference / std::sqrt(contrast.variance * contrast.inverseSizeSum), -10.0,
                                10.0);
            });
          }};
}

}  // namespace monogene

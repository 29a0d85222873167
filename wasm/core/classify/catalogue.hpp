#pragma once

#include "classify/classifier.hpp"

// The registries of classifiers, in display order, and of model kinds. Each name is a function that is defined in the
// classifier's source file: `entries::name` returns the registry entry, and `loaders::name` deserialises the model
// whose saved "kind" is that name.
// clang-format off
#define MONOGENE_CLASSIFIERS(X)                                  \
  X(sgcT) X(sgcW) X(sgc) X(tgc1) X(tgc2) X(tsp) X(ktsp)          \
  X(dlda) X(knn) X(centroid) X(svm) X(rf) X(panel)               \
  X(ccp) X(nb) X(pam) X(tree) X(ann) X(lasso) X(roughSet) X(ep) \
  X(sgcLogrank) X(ccpCox) X(lassoCox)

#define MONOGENE_MODELS(X) \
  X(cut) X(cuts) X(pairs) X(panel) X(linear) X(neighbours) X(forest) X(bayes) X(tree) X(network) X(rules) X(patterns)
// clang-format on

#define MONOGENE_DECLARE_ENTRY(name) ClassifierEntry name();
#define MONOGENE_DECLARE_LOADER(name) ModelPtr name(const Json& json, const ModelShape& shape);

namespace monogene {
inline constexpr const char* kDudoitCitation =
    "Dudoit S, Fridlyand J, Speed TP (2002). Comparison of discrimination methods for the classification of tumors "
    "using gene expression data. JASA 97:77.";
}

namespace monogene::entries {
MONOGENE_CLASSIFIERS(MONOGENE_DECLARE_ENTRY)
}

namespace monogene::loaders {
MONOGENE_MODELS(MONOGENE_DECLARE_LOADER)
}

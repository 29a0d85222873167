#pragma once

#include "base/random.hpp"
#include "design/design.hpp"
#include "table/matrix.hpp"

// The score of a signature that is fixed in advance, and its comparison with random ones. `values` is genes × samples.
namespace monogene {

/// Rows of the expression matrix.
struct Signature {
  std::vector<int> upGenes{};
  std::vector<int> downGenes{};
};
BOOST_DESCRIBE_STRUCT(Signature, (), (upGenes, downGenes))

/// Each sample's mean of the up genes minus its mean of the down genes. A missing value takes its gene's mean in
/// the sample's stratum of `design`, and a sample that lacks every gene has NaN.
std::vector<double> computeSignatureScores(const Matrix& values, const Signature& signature, const Design& design);

/// A signature's position among random ones with as many up and down genes (Venet, Dumont and Detours 2011).
struct RandomSignatures {
  /// The fraction of them whose AUC or C-index is at least as far from 0.5. The signature counts as one of them.
  double p = 1;
  /// The number of signatures, and of those that are at least as far from 0.5.
  int signatureCount = 0;
  int asExtremeCount = 0;
  /// The number of genes that they are drawn from: those that vary, and have a value in half of the samples.
  int geneCount = 0;
  /// Whether they are all those genes, one at a time, rather than draws.
  bool isExhaustive = false;
  /// The numbers of signatures in equal bins of the AUC or C-index, from 0 to 1.
  std::vector<int> histogram{};
};
BOOST_DESCRIBE_STRUCT(RandomSignatures, (), (p, signatureCount, asExtremeCount, geneCount, isExhaustive, histogram))

/// Compares a signature of one gene with every gene, and a larger one with `drawCount` random signatures.
/// @param design Two classes, or survival.
/// @return Nothing if there are no other genes to draw, or the signature has no AUC or C-index.
std::optional<RandomSignatures> compareWithRandomSignatures(const Matrix& values, const Signature& signature,
                                                            const Design& design, int drawCount, Seed seed);

}  // namespace monogene

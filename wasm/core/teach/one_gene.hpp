#pragma once

#include "base/record.hpp"
#include "gene/gene_values.hpp"

// The statistics that the lessons show for one gene and two classes.
namespace monogene {

struct CutoffSummary {
  double cutoff;
  /// The size-weighted class entropy of the two sides, in bits.
  double entropy;
  /// The fraction of class 0 at or below the cutoff, and of class 1 above it.
  double firstClassLowFraction;
  double secondClassHighFraction;
};

BOOST_DESCRIBE_STRUCT(CutoffSummary, (), (cutoff, entropy, firstClassLowFraction, secondClassHighFraction))

/// Evaluates `cutoff` on `geneValues`.
CutoffSummary summariseCutoff(const GeneValues& geneValues, double cutoff);

struct TwoSampleTests {
  double t;
  double tLog10P;
  double z;
  double zLog10P;
};

BOOST_DESCRIBE_STRUCT(TwoSampleTests, (), (t, tLog10P, z, zLog10P))

/// The pooled t-test and Wilcoxon's test of `sortedValues`, as the selectors compute them.
TwoSampleTests computeTwoSampleTests(const GeneValues& sortedValues);

}  // namespace monogene

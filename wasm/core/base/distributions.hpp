#pragma once

namespace monogene {

/// −ln P(F > f) for the F distribution; finite even where the probability underflows. With `numeratorDf` = 1, `f` is
/// t².
double computeFMinusLogP(double f, double numeratorDf, double denominatorDf);
/// The upper critical value of the F distribution: the x with P(F > x) = `alpha`.
double computeFCritical(double alpha, double numeratorDf, double denominatorDf);

/// P(χ² > `value`) with `df` degrees of freedom.
double computeChiSquareTail(double value, double df);
/// The x with P(χ² > x) = `alpha`, with `df` degrees of freedom.
double computeChiSquareCritical(double alpha, double df);

/// The quantile of the Beta(`a`, `b`) distribution at `probability`, in [0, 1].
double computeBetaQuantile(double probability, double a, double b);

/// The first derivative of ln Γ at `x`.
double digamma(double x);
/// The second derivative of ln Γ at `x`.
double trigamma(double x);

}  // namespace monogene

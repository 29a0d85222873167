#include "base/distributions.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>

namespace monogene {
namespace {

namespace policies = boost::math::policies;
// Disables promotion to long double, which WebAssembly emulates in software about 100 times more slowly.
constexpr policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>
    kDoublePrecisionPolicy;

/// ln I_x(a, b) from its hypergeometric series (DLMF 8.17.8), which converges quickly far in the tail.
double computeLogBetaTail(double a, double b, double x) {
  double sum = 1;
  double term = 1;
  for (int k = 0; term > 1e-17 * sum; ++k) {
    term *= (a + b + k) / (a + 1 + k) * x;
    sum += term;
  }
  const double logBeta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return a * std::log(x) + b * std::log1p(-x) - std::log(a) - logBeta + std::log(sum);
}

}  // namespace

double computeFMinusLogP(double f, double numeratorDf, double denominatorDf) {
  const double ratio = numeratorDf * f / denominatorDf;
  if (std::isinf(ratio)) return ratio;
  const double a = denominatorDf / 2;
  const double b = numeratorDf / 2;
  if (f < 0.4) return -std::log1p(-boost::math::ibeta(b, a, ratio / (1 + ratio), kDoublePrecisionPolicy));
  const double p = boost::math::ibeta(a, b, 1 / (1 + ratio), kDoublePrecisionPolicy);
  return p > 1e-250 ? -std::log(p) : -computeLogBetaTail(a, b, 1 / (1 + ratio));
}

double computeFCritical(double alpha, double numeratorDf, double denominatorDf) {
  double complement = 0;
  const double x =
      boost::math::ibeta_inv(denominatorDf / 2, numeratorDf / 2, alpha, &complement, kDoublePrecisionPolicy);
  return denominatorDf * complement / (numeratorDf * x);
}

double computeChiSquareTail(double value, double df) {
  return boost::math::gamma_q(df / 2, value / 2, kDoublePrecisionPolicy);
}
double computeChiSquareCritical(double alpha, double df) {
  return 2 * boost::math::gamma_q_inv(df / 2, alpha, kDoublePrecisionPolicy);
}

double computeBetaQuantile(double probability, double a, double b) {
  return boost::math::ibeta_inv(a, b, probability, kDoublePrecisionPolicy);
}

double digamma(double x) { return boost::math::digamma(x, kDoublePrecisionPolicy); }
double trigamma(double x) { return boost::math::trigamma(x, kDoublePrecisionPolicy); }

}  // namespace monogene

#include "preprocess/two_colour.hpp"

#include <Eigen/Core>
#include <map>

#include "base/numbers.hpp"
#include "base/order.hpp"
#include "preprocess/lowess.hpp"

namespace monogene {
namespace {

/// The lowess span; limma's default.
constexpr double kSpan = 0.3;

/// Fits the log ratios `m` against the ascending mean log intensities `a`, and returns the fitted values.
std::vector<double> fitTrend(const std::vector<double>& a, const std::vector<double>& m,
                             const std::string& normalisation) {
  if (normalisation == "lowess" || normalisation == "print-tip") return lowess(a, m, kSpan);
  std::vector<double> fitted(m.size(), normalisation == "median" ? median(m) : 0);
  if (normalisation == "linear") {
    const Eigen::Map<const Eigen::ArrayXd> x(a.data(), getSize(a));
    const Eigen::Map<const Eigen::ArrayXd> y(m.data(), getSize(m));
    const Eigen::ArrayXd centred = x - x.mean();
    const double slope = a.front() < a.back() ? (centred * y).sum() / centred.square().sum() : 0;
    Eigen::Map<Eigen::ArrayXd>(fitted.data(), getSize(m)) = y.mean() + slope * centred;
  }
  return fitted;
}

}  // namespace

std::vector<double> computeLogRatios(const TwoColourArray& array, const std::string& normalisation) {
  std::vector<double> ratios(array.red.size(), kMissing);
  std::map<double, std::vector<std::pair<double, int>>> spotsByTip;
  for (int spot = 0; spot < getSize(ratios); ++spot) {
    const bool isAboveBackground = array.red[spot] > 0 && array.green[spot] > 0;
    if (!isAboveBackground) continue;
    const double red = std::log2(array.red[spot]);
    const double green = std::log2(array.green[spot]);
    ratios[spot] = red - green;
    const double tip = normalisation == "print-tip" && !isMissing(array.printTip[spot]) ? array.printTip[spot] : 0;
    spotsByTip[tip].emplace_back((red + green) / 2, spot);
  }
  for (auto& [tip, spots] : spotsByTip) {
    std::ranges::sort(spots);
    std::vector<double> a;
    std::vector<double> m;
    for (const auto& [intensity, spot] : spots) {
      a.push_back(intensity);
      m.push_back(ratios[spot]);
    }
    const std::vector<double> fitted = fitTrend(a, m, normalisation);
    for (size_t i = 0; i < spots.size(); ++i) ratios[spots[i].second] -= fitted[i];
  }
  return ratios;
}

}  // namespace monogene

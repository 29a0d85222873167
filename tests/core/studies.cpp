#include "studies.hpp"

#include <sstream>

namespace monogene {
namespace {

void addDegenerateGenes(Matrix& values, Random& random) {
  for (int gene = 3; gene < values.rows(); ++gene) {
    const int kind = random.nextIndex(10);
    if (kind < 3) values.row(gene).setConstant(kind == 0 ? 0 : 7.3);
    if (kind == 0 || kind == 1) values(gene, random.nextIndex(getSampleCount(values))) = 9;
    if (kind == 3) values.row(gene) = values.row(random.nextIndex(gene));
    if (kind == 4) values.row(gene) = values.row(gene).cwiseMax(6.5);
    if (kind == 5) values.row(gene).array() += 1e5;
  }
}

}  // namespace

MethodSpec parseMethodSpec(const std::string& key) {
  if (key == kBestMethodId)
    return {key, key, {}, {parseMethodSpec("sgc-t"), parseMethodSpec("dlda"), parseMethodSpec("knn")}};
  std::istringstream keyStream(key);
  MethodSpec spec{key};
  std::getline(keyStream, spec.id, ':');
  for (std::string name, value; std::getline(keyStream, name, '=') && std::getline(keyStream, value, ':');)
    spec.options[name] = Json::accept(value) ? Json::parse(value) : Json(value);
  if (const auto regressionOption = spec.options.extract("regression"))
    spec.regression = regressionOption.mapped() == "gene" ? Regression::withGene : Regression::covariatesAlone;
  return spec;
}

TestStudy::TestStudy(const StudyParameters& parameters, Seed seed)
    : values(parameters.geneCount, parameters.sampleCount), allSamples(makeIndexRange(parameters.sampleCount)) {
  Random random(seed);
  design.classCount = parameters.classCount;
  for (const int sample : allSamples) {
    // Class 0 is the largest.
    design.classLabels.push_back(sample < 4 ? 0 : sample % parameters.classCount);
    design.groupIndices.push_back(parameters.hasGroups ? sample * 2 / 3 : sample);
  }
  if (parameters.hasStrata) {
    std::ranges::transform(allSamples, std::back_inserter(design.stratumIndices.emplace()),
                           [&](int sample) { return 3 * sample / parameters.sampleCount; });
  }
  for (int gene = 0; gene < parameters.geneCount; ++gene) {
    for (const int sample : allSamples) {
      const bool isUpregulated = gene < 8 && design.classLabels[sample] == gene % parameters.classCount;
      const double value =
          4 + 2 * (random.nextUniform() + random.nextUniform()) + (isUpregulated ? parameters.effectSize : 0);
      values(gene, sample) = parameters.hasTies ? std::round(value) : value;
    }
  }
  if (parameters.hasDegenerateGenes) addDegenerateGenes(values, random);
  for (double& value : values.reshaped()) value = random.nextUniform() < parameters.missingFraction ? kMissing : value;
  const auto drawPerSample = [&](auto drawValue) {
    std::vector<double> draws;
    for (const int sample : allSamples) draws.push_back(drawValue(sample));
    return draws;
  };
  if (parameters.hasSurvivalTimes)
    design.times = drawPerSample([&](int sample) {
      return random.nextIndex(parameters.hasTies ? 4 : 30) + 2 * (1 - design.classLabels[sample]);
    });
  if (parameters.hasCovariates) {
    design.covariates = {
        {drawPerSample(
            [&](int sample) { return sample % 9 == 4 ? kMissing : values(9, sample) + random.nextUniform(); })},
        {drawPerSample([&](int sample) { return sample % 7 == 5 ? kMissing : random.nextIndex(3); }), true}};
  }
}

TestStudy::TestStudy(const Json& rows, const std::vector<int>& classLabels)
    : values(rows.size(), classLabels.size()), allSamples(makeIndexRange(getSize(classLabels))) {
  for (int gene = 0; gene < values.rows(); ++gene) values.row(gene) = toVector(rows[gene]);
  design = {classLabels, std::ranges::max(classLabels) + 1, allSamples};
}

MethodPtr TestStudy::createMethod(const std::string& key, const Preprocessing& preprocessing) const {
  return makeMethod(parseMethodSpec(key), preprocessing, getStudyShape(values, design));
}

PredictionTable makePredictionTable(const std::vector<int>& foldIndices, const std::vector<double>& margins) {
  PredictionTable predictions;
  for (int i = 0; i < getSize(foldIndices); ++i) {
    const Prediction prediction = Prediction::fromMargin(margins[i]);
    predictions.add(foldIndices[i], i, prediction, prediction.label, 2);
  }
  return predictions;
}

StudyParameters makeEdgeCaseParameters(Seed seed) {
  Random random(seed);
  return {.geneCount = 20 + random.nextIndex(50),
          .sampleCount = 16 + random.nextIndex(10),
          .classCount = seed % 4 == 3 ? 3 : 2,
          .effectSize = std::array{0.0, 1.0, 2.0, 6.0}[random.nextIndex(4)],
          .missingFraction = std::array{0.0, 0.0, 0.02, 0.25}[random.nextIndex(4)],
          .hasTies = random.nextIndex(3) == 0,
          .hasDegenerateGenes = random.nextIndex(2) == 0,
          .hasGroups = random.nextIndex(4) == 0,
          .hasStrata = seed % 5 == 2};
}

}  // namespace monogene

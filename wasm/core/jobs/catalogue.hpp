#pragma once

#include "infer/calibrated_constants.hpp"
#include "infer/calibration_evidence.hpp"
#include "infer/grade.hpp"
#include "method/registry.hpp"
#include "validate/scheme.hpp"

// The registries as TypeScript reads them. The fields repeat those of the entries, where they are documented.
namespace monogene {

struct OptionInfo {
  std::string id;
  std::string label;
  std::optional<Json> defaultValue;
  /// The allowed values, as a phrase.
  std::string allowedValues;
  std::vector<std::string> keywords;
  bool isNumeric;
  bool isTunable;
};
BOOST_DESCRIBE_STRUCT(OptionInfo, (), (id, label, defaultValue, allowedValues, keywords, isNumeric, isTunable))

struct EntryInfo {
  std::string id{};
  std::string name{};
  std::string summary{};
};
BOOST_DESCRIBE_STRUCT(EntryInfo, (), (id, name, summary))

struct MethodInfo : EntryInfo {
  std::string citation{};
  OutcomeKind outcome = OutcomeKind::classes;
  Usage usage = Usage::onRequest;
  int fixedGeneCount = 0;
  bool supportsMulticlass = true;
  bool isParallelisable = true;
  bool comparesPairs = false;
  bool hasLargeModel = true;
  std::string selector = "none";
  std::vector<std::string> selectors{};
  /// With its default selector.
  std::vector<OptionInfo> options{};
};
BOOST_DESCRIBE_STRUCT(MethodInfo, (EntryInfo),
                      (citation, outcome, usage, fixedGeneCount, supportsMulticlass, isParallelisable, comparesPairs,
                       hasLargeModel, selector, selectors, options))

struct SelectorInfo : EntryInfo {
  bool isRanker;
  /// Whether it gives each gene a p-value.
  bool isTest;
  bool supportsMulticlass;
  bool isScreened;
  std::optional<int> statisticIndex;
  std::optional<OutcomeKind> outcome;
};
BOOST_DESCRIBE_STRUCT(SelectorInfo, (EntryInfo),
                      (isRanker, isTest, supportsMulticlass, isScreened, statisticIndex, outcome))

struct PresetInfo {
  Preset id;
  std::string name;
  /// A sentence for a methods section.
  std::string summary;
  std::string citation;
  /// The transform that it needs, with its default floor and ceiling.
  std::optional<Scaling> scaling{};
  /// Whether it standardises each array.
  bool standardisesArrays = false;
};
BOOST_DESCRIBE_STRUCT(PresetInfo, (), (id, name, summary, citation, scaling, standardisesArrays))

/// The constants that a methods section states.
struct InferenceConstants {
  double overallSampleWeight = kOverallSampleWeight;
  double perClassSampleWeight = kPerClassSampleWeight;
  double survivalSampleWeight = kSurvivalSampleWeight;
  double effectiveSamplesPerEvent = kEffectiveSamplesPerEvent;
  double apparentFraction = kApparentFraction;
  double classVarianceInflation = kClassVarianceInflation;
  double survivalVarianceInflation = kSurvivalVarianceInflation;
  double agreementErrorScale = kAgreementErrorScale;
  double panelAgreementErrorScale = kPanelAgreementErrorScale;
  double secondClaimAlpha = kSecondClaimAlpha;
  double chanceErrorScale = kChanceErrorScale;
  int samplesPerRiskStratum = kSamplesPerRiskStratum;
  int maxRiskStratumCount = kMaxRiskStratumCount;
  double preselectionTolerance = kPreselectionTolerance;
  GradeThresholds balancedAccuracyGrades = kBalancedAccuracyGrades;
  GradeThresholds concordanceGrades = kConcordanceGrades;
};
BOOST_DESCRIBE_STRUCT(InferenceConstants, (),
                      (overallSampleWeight, perClassSampleWeight, survivalSampleWeight, effectiveSamplesPerEvent,
                       apparentFraction, classVarianceInflation, survivalVarianceInflation, agreementErrorScale,
                       panelAgreementErrorScale, secondClaimAlpha, chanceErrorScale, samplesPerRiskStratum,
                       maxRiskStratumCount, preselectionTolerance, balancedAccuracyGrades, concordanceGrades))

struct Catalogue {
  std::vector<MethodInfo> methods;
  MethodInfo bestMethod;
  std::vector<SelectorInfo> selectors;
  std::vector<PresetInfo> presets;
  std::vector<SchemeInfo> schemes;
  std::vector<OutcomeInfo> outcomes;
  InferenceConstants constants;
  CalibrationEvidence calibration;
};
BOOST_DESCRIBE_STRUCT(Catalogue, (),
                      (methods, bestMethod, selectors, presets, schemes, outcomes, constants, calibration))

/// Lists all methods, selectors, presets, schemes and outcomes, and the constants of the inference.
Catalogue buildCatalogue();
/// The options of the method `methodId` when combined with `selectorId`, which may be "none".
std::vector<OptionInfo> listOptionInfos(const std::string& methodId, const std::string& selectorId);

}  // namespace monogene

#include "method/saved_model.hpp"

#include "method/pairwise.hpp"
#include "method/preprocessed.hpp"
#include "method/selected_model.hpp"
#include "method/thresholded.hpp"

namespace monogene {
namespace {

constexpr int kMaxModelDepth = 6;

ModelPtr loadNestedModel(const Json& json, const ModelShape& shape, int depth) {
  ModelShape::require(depth < kMaxModelDepth);
  const std::string kind = json.at("kind");
  if (kind == "selected") return loadSelectedModel(json, shape);
  if (kind == "vote") {
    std::vector<ModelPtr> members;
    for (const Json& member : json.at("members"))
      members.push_back(loadNestedModel(member.at("model"), {shape.geneCount, 2}, depth + 1));
    return makeVoteModel(std::move(members), shape.classCount);
  }
  if (kind == "thresholded") {
    ModelShape::require(shape.classCount == 2);
    return makeThresholdedModel(loadNestedModel(json.at("model"), shape, depth + 1), json.at("threshold"));
  }
  ModelShape::require(kind == "prepared");
  const PreprocessingStepPtr step = findStepByName(json.at("step"));
  ModelShape::require(step && getSize(json.at("learnt")) == shape.geneCount);
  return makePreprocessedModel(step, toVector(json.at("learnt")), loadNestedModel(json.at("model"), shape, depth + 1));
}

}  // namespace

ModelPtr loadModel(const Json& json, const ModelShape& shape) {
  try {
    return loadNestedModel(json, shape, 0);
  } catch (const Json::exception&) {
    ModelShape::require(false);
    throw;
  }
}

}  // namespace monogene

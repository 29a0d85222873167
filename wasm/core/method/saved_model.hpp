#pragma once

#include "classify/model.hpp"

namespace monogene {

/// Restores the model that `Model::save` wrote as `json`. Throws `InputError` if it is damaged or does not fit `shape`.
ModelPtr loadModel(const Json& json, const ModelShape& shape);

}  // namespace monogene

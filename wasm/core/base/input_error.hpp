#pragma once

#include <stdexcept>

namespace monogene {

/// Invalid input data or settings. The message is shown to the user.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace monogene

#include "boundary.hpp"

#include "base/progress.hpp"

namespace monogene {

void throwToJs(const char* name, const char* message) {
  val error = val::global("Error").new_(std::string(message));
  error.set("name", std::string(name));
  error.throw_();
}

EMSCRIPTEN_BINDINGS(progress) {
  emscripten::function(
      "onProgress",
      +[](const val& listener) { setProgressListener([listener](double fraction) { listener(fraction); }); });
}

}  // namespace monogene

#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <span>

#include "base/input_error.hpp"

namespace monogene {

using emscripten::val;

/// Throws a JavaScript Error with this `name` and `message`.
[[noreturn]] void throwToJs(const char* name, const char* message);

/// Runs `task`, and translates any C++ exception into a JavaScript error.
template <class Task>
auto callWithErrorTranslation(Task task) {
  std::pair<const char*, std::string> failure;
  try {
    return task();
  } catch (const InputError& inputError) {
    failure = {"InputError", inputError.what()};
  } catch (const std::bad_alloc&) {
    failure = {"OutOfMemory", "There is not enough memory for this. Try fewer genes or samples."};
  } catch (const std::exception& error) {
    failure = {"Error", error.what()};
  }
  throwToJs(failure.first, failure.second.c_str());
}

/// Copies `items` into a JavaScript typed array, so that no view of the WebAssembly heap outlives the call.
template <class T>
val toTypedArray(const std::vector<T>& items) {
  return val(emscripten::typed_memory_view(items.size(), items.data())).template call<val>("slice");
}

}  // namespace monogene

// Any bytes are scanned or refused, and text gives the same cells however it is cut into pieces.
#include "../scanned.hpp"
#include "base/input_error.hpp"
#include "table/column_extractor.hpp"
#include "table/text_scanner.hpp"

using namespace monogene;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size < 2) return 0;
  const auto choice = static_cast<unsigned char>(data[0]);
  const size_t piece = 1 + static_cast<unsigned char>(data[1]) % 40;
  const std::string text(data + 2, size - 2);
  const std::array<NumberFormat, 4> styles{{{'.', 0}, {',', 0}, {'.', ','}, {',', '.'}}};
  const NumberFormat style = styles[choice / 4 % 4];
  extractColumn(text, "a\nb\n", {.separator = "\t,; "[choice % 4], .columnCount = 2, .valueColumn = 1});
  try {
    const Dialect dialect{"\t,; "[choice % 4], '"', style, choice / 16 % 2 * 20.0};
    if (Scanned(dialect, text, piece) != Scanned(dialect, text, size)) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

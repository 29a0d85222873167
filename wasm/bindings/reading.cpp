// What the file readers need.
#include "boundary.hpp"
#include "preprocess/two_colour.hpp"
#include "table/column_extractor.hpp"
#include "table/integer_cells.hpp"
#include "table/text_scanner.hpp"

namespace monogene {
namespace {

char readCharacter(const val& options, const char* name) { return options[name].as<std::string>().c_str()[0]; }
NumberFormat readNumberFormat(const val& options) {
  return {readCharacter(options, "decimal"), readCharacter(options, "thousands")};
}

std::unique_ptr<TextScanner> makeTextScanner(const val& dialect, TextPool& pool) {
  return std::make_unique<TextScanner>(Dialect{readCharacter(dialect, "separator"), readCharacter(dialect, "quote"),
                                               readNumberFormat(dialect), dialect["verbatimBytes"].as<double>()},
                                       pool);
}

void setCells(val& block, const std::vector<double>& values) {
  static IntegerCells integerCells;
  const bool isInteger = integerCells.pack(values);
  block.set("values", !isInteger                         ? toTypedArray(values)
                      : integerCells.int32Values.empty() ? toTypedArray(integerCells.int16Values)
                                                         : toTypedArray(integerCells.int32Values));
  block.set("divisor", isInteger ? integerCells.divisor : 1);
}

val scanChunk(TextScanner& scanner, const val& bytes, bool isLastChunk) {
  return callWithErrorTranslation([&] {
    const std::span<char> buffer = scanner.extendBuffer(bytes["length"].as<size_t>());
    val(emscripten::typed_memory_view(buffer.size(), buffer.data())).call<void>("set", bytes);
    const GridBlock& block = scanner.scan(isLastChunk);
    val result = val::object();
    setCells(result, block.values);
    result.set("rowStarts", toTypedArray(block.rowStarts));
    result.set("lines", toTypedArray(block.lines));
    result.set("rowTextStarts", toTypedArray(block.rowTextStarts));
    result.set("textColumns", toTypedArray(block.textColumns));
    result.set("textIds", toTypedArray(block.textIds));
    result.set("isWord", toTypedArray(block.isWord));
    const std::string_view newTexts = scanner.pool().takeNewTexts();
    result.set("newTexts", toTypedArray(std::vector<std::uint8_t>(newTexts.begin(), newTexts.end())));
    return result;
  });
}

/// Copies the Uint8Array `bytes` into `buffer`, whose memory is reused from file to file.
std::string_view copyBytes(const val& bytes, std::string& buffer) {
  const auto size = bytes["length"].as<size_t>();
  if (buffer.size() < size) buffer.resize(size + size / 8);
  val(emscripten::typed_memory_view(size, buffer.data())).call<void>("set", bytes);
  return {buffer.data(), size};
}

val extractColumnFromJs(const val& rows, const val& ids, const val& layout) {
  static std::string rowBuffer;
  static std::string idBuffer;
  return callWithErrorTranslation([&] {
    return toTypedArray(extractColumn(
        copyBytes(rows, rowBuffer), copyBytes(ids, idBuffer),
        {readCharacter(layout, "separator"), readCharacter(layout, "decimal"), layout["columnCount"].as<size_t>(),
         layout["idColumn"].as<size_t>(), layout["valueColumn"].as<size_t>()}));
  });
}

val computeTwoColourLogRatios(const val& red, const val& green, const val& printTip, const std::string& normalisation) {
  const auto toNumbers = emscripten::convertJSArrayToNumberVector<double>;
  return callWithErrorTranslation([&] {
    return toTypedArray(computeLogRatios({toNumbers(red), toNumbers(green), toNumbers(printTip)}, normalisation));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(reading) {
  emscripten::class_<TextPool>("TextPool").constructor();
  emscripten::class_<TextScanner>("Scanner").function("scan", &scanChunk);
  emscripten::function("createScanner", &makeTextScanner);
  emscripten::function("extractColumn", &extractColumnFromJs);
  emscripten::function("computeLogRatios", &computeTwoColourLogRatios);
}

}  // namespace monogene

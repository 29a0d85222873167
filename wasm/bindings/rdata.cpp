// The parser of R's serialisation, for web/import/r.
#include "boundary.hpp"
#include "rdata/parser.hpp"

namespace monogene {
namespace {

std::unique_ptr<rdata::Parser> createRParser(const val& limits) {
  const auto getLimit = [&](const char* name) { return limits[name].as<int>(); };
  return std::make_unique<rdata::Parser>(rdata::Limits{getLimit("maxCells"), getLimit("maxShortLength"),
                                                       getLimit("maxStrings"), getLimit("maxTextBytes"),
                                                       getLimit("maxNodes"), getLimit("maxDepth")});
}

/// A typed array of `Element` over the module's memory, without a copy.
template <class Element, class Item>
val createHeapView(const std::vector<Item>& items) {
  const size_t length = items.size() * (sizeof(Item) / sizeof(Element));  // NOLINT(bugprone-sizeof-expression)
  return val(emscripten::typed_memory_view(length, reinterpret_cast<const Element*>(items.data())));
}

/// The views in the result are valid until the next call into the module.
val parseRChunk(rdata::Parser& parser, const val& bytes, bool isLast) {
  return callWithErrorTranslation([&] {
    const std::span<std::uint8_t> destination = parser.extend(bytes["length"].as<size_t>());
    val(emscripten::typed_memory_view(destination.size(), destination.data())).call<void>("set", bytes);
    const rdata::RecordBlock& block = parser.parse(isLast);
    val result = val::object();
    result.set("isWorkspace", parser.isWorkspace());
    result.set("nativeEncoding", parser.nativeEncoding());
    result.set("records", createHeapView<std::int32_t>(block.records));
    result.set("numbers", createHeapView<std::uint8_t>(block.numbers));
    result.set("text", createHeapView<std::uint8_t>(block.text));
    result.set("encodings", createHeapView<std::uint8_t>(block.encodings));
    return result;
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(rdata) {
  emscripten::class_<rdata::Parser>("RParser").function("parse", &parseRChunk);
  emscripten::function("createRParser", &createRParser);
}

}  // namespace monogene

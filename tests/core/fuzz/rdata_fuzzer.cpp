// Any bytes parse or throw InputError. The records are consistent, and independent of how the input is chunked.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/input_error.hpp"
#include "rdata/parser.hpp"

using namespace monogene;
using namespace monogene::rdata;

namespace {

/// Small enough for the fuzzer to reach each limit.
constexpr Limits kLimits{
    .maxCells = 200, .maxShortLength = 40, .maxStrings = 500, .maxTextBytes = 4000, .maxNodes = 1000, .maxDepth = 100};

void assertTrue(bool condition) {
  if (!condition) std::abort();
}

/// The concatenated output of one parse, checked against the invariants on which the TypeScript reader relies.
struct ParsedStream {
  std::vector<std::array<std::int32_t, 4>> structure;
  std::vector<RecordKind> nodeKinds;
  /// For each node, the bytes or strings that its declared length still requires.
  std::vector<std::int64_t> pendingCounts;
  std::vector<std::uint8_t> numbers;
  std::vector<std::uint8_t> text;
  std::vector<StringEncoding> encodings;
  std::string error;

  bool operator==(const ParsedStream&) const = default;

  void addRecord(const Record& record) {
    const auto [kind, parent, role, size] = record;
    assertTrue(parent >= kNoParent && parent < std::ssize(nodeKinds) && size >= 0);
    if (kind > RecordKind::kReference) {
      const bool isText = nodeKinds.at(parent) == RecordKind::kCharacter || nodeKinds[parent] == RecordKind::kSymbol;
      pendingCounts[parent] -= size;
      assertTrue(isText == (kind == RecordKind::kStrings) && pendingCounts[parent] >= 0);
      return;
    }
    structure.push_back({static_cast<std::int32_t>(kind), parent, static_cast<std::int32_t>(role), size});
    if (kind == RecordKind::kReference) return assertTrue(size < std::ssize(nodeKinds));
    const bool isInteger = kind == RecordKind::kInteger || kind == RecordKind::kLogical;
    const std::int64_t width = kind == RecordKind::kDouble ? 8 : isInteger ? 4 : kind == RecordKind::kList ? 0 : 1;
    nodeKinds.push_back(kind);
    pendingCounts.push_back(width * size);
  }

  void addBlock(const RecordBlock& block) {
    size_t byteCount = 0;
    size_t stringCount = 0;
    for (const Record& record : block.records) {
      addRecord(record);
      if (record.kind == RecordKind::kNumbers) byteCount += record.size;
      if (record.kind == RecordKind::kStrings) stringCount += record.size;
    }
    assertTrue(byteCount == block.numbers.size() && stringCount == block.encodings.size());
    assertTrue(std::ranges::count(block.text, 0) == stringCount);
    numbers.insert(numbers.end(), block.numbers.begin(), block.numbers.end());
    text.insert(text.end(), block.text.begin(), block.text.end());
    encodings.insert(encodings.end(), block.encodings.begin(), block.encodings.end());
  }
};

ParsedStream parseInChunks(std::span<const std::uint8_t> bytes, size_t chunkSize) {
  ParsedStream stream;
  try {
    Parser parser(kLimits);
    for (size_t offset = 0; offset < bytes.size(); offset += chunkSize) {
      const auto chunk = bytes.subspan(offset, std::min(chunkSize, bytes.size() - offset));
      std::ranges::copy(chunk, parser.extend(chunk.size()).begin());
      stream.addBlock(parser.parse(false));
    }
    stream.addBlock(parser.parse(true));
    assertTrue(std::ranges::count(stream.pendingCounts, 0) == std::ssize(stream.pendingCounts));
  } catch (const InputError& error) {
    stream = {};
    stream.error = error.what();
  }
  return stream;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  if (size == 0) return 0;
  assertTrue(parseInChunks({data, size}, 1 + size % 61) == parseInChunks({data, size}, size));
  return 0;
}

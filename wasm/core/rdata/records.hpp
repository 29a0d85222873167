// The parser's output: a flat description of R's object graph. web/import/r/parse.ts builds the graph from it.
#pragma once

#include <cstdint>
#include <vector>

namespace monogene::rdata {

/// What a record describes. Every kind before `kReference` creates a node; nodes are numbered from 0 in that order.
enum class RecordKind : std::int32_t {
  kNull,
  /// A value that is not data: a closure, byte code, a namespace, a pointer, or a raw or complex vector.
  kOpaque,
  /// A numeric vector that was skipped because of `Limits::maxCells`.
  kOversized,
  kSymbol,
  kLogical,
  kInteger,
  kDouble,
  kCharacter,
  kList,
  /// A pairlist or an unevaluated call, flattened: each element may be preceded by its tag.
  kPairlist,
  /// Its elements are its frame (a pairlist) and its hash table (a list of pairlists). Either may be null.
  kEnvironment,
  kS4,
  /// Its elements are its class description (a pairlist) and its state.
  kAltrep,
  /// Attaches an earlier node, whose index is `size`, to `parent`.
  kReference,
  /// The next `size` bytes of `RecordBlock::numbers` continue the vector `parent`.
  kNumbers,
  /// The next `size` strings of `RecordBlock::text` continue the character vector or symbol `parent`.
  kStrings,
};

/// How a node is attached to its parent.
enum class Role : std::int32_t { kElement, kTag, kAttributes };

/// The encoding of one string. ASCII counts as UTF-8; `kNative` is that of the machine that wrote the file.
enum class StringEncoding : std::uint8_t { kUtf8, kLatin1, kNative, kMissing };

/// The `parent` of the top-level value.
constexpr std::int32_t kRootParent = -1;
/// The `parent` of a symbol or environment inside skipped code, which a later reference may still attach.
constexpr std::int32_t kNoParent = -2;

/// Four 32-bit integers, so that an array of records crosses the boundary as an Int32Array.
struct Record {
  RecordKind kind;
  std::int32_t parent;
  Role role;
  /// For a vector, its declared length. Otherwise as `RecordKind` says, or 0.
  std::int32_t size;
};

/// The output for one chunk of input.
struct RecordBlock {
  std::vector<Record> records;
  /// 32-bit integers and doubles, little-endian and unaligned.
  std::vector<std::uint8_t> numbers;
  /// Strings, each terminated by a zero byte.
  std::vector<std::uint8_t> text;
  /// One for each string in `text`.
  std::vector<StringEncoding> encodings;
};

}  // namespace monogene::rdata

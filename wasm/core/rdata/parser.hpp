#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rdata/input_buffer.hpp"
#include "rdata/records.hpp"

namespace monogene::rdata {

/// Bounds on one stream. Each is below 2^31.
struct Limits {
  /// Elements in all long numeric vectors together. A long vector that would exceed it becomes `kOversized`.
  int maxCells;
  /// Numeric vectors up to this length, such as dimensions and annotation columns, are never skipped.
  int maxShortLength;
  /// Strings, and separately references, most of which are to the names of attributes.
  int maxStrings;
  int maxTextBytes;
  /// Values of any kind, other than the strings of a character vector.
  int maxNodes;
  /// Pending tasks: one to four for each level of nesting.
  int maxDepth;
};

/// An incremental parser of R's binary serialisation (versions 2 and 3), as in uncompressed .rds and .RData files.
/// It evaluates nothing, does not recurse, and allocates nothing on the strength of a declared length.
class Parser {
 public:
  explicit Parser(const Limits& limits) : limits_(limits) {}

  /// Returns space for the next `byteCount` bytes of the stream, which the caller fills before `parse`.
  std::span<std::uint8_t> extend(size_t byteCount) { return input_.extend(byteCount); }

  /// Parses as far as the input allows, and returns the new records, which stay valid until the next call.
  /// `isLast` says that no input follows. Throws InputError for a corrupt or truncated stream, or past a limit.
  const RecordBlock& parse(bool isLast);

  /// Whether the top-level value is a pairlist of named objects (.RData), rather than one object (.rds).
  bool isWorkspace() const { return isWorkspace_; }

  /// The name of `StringEncoding::kNative`, such as "CP1252". Empty in version 2, which does not record it.
  const std::string& nativeEncoding() const { return nativeEncoding_; }

 private:
  enum class Step : std::uint8_t {
    kHeader,
    kValues,
    kPairlistTail,
    kStrings,
    kStringBytes,
    kIntegerBytes,
    kDoubleBytes,
    kSkippedBytes,
    kConstantCount,
    kConstants,
    kBytecodeCalls,
  };

  /// What the stream must hold next: `count` values, strings or bytes for the node `parent`.
  struct Task {
    Step step;
    std::int32_t parent = kNoParent;
    std::int64_t count = 1;
    Role role = Role::kElement;
  };

  void runTask(Task task);
  void pushTask(const Task& task);
  void readHeader();
  void readValue(std::int32_t flags, const Task& task);
  void readVector(int type, const Task& task, bool hasAttributes);
  void readReference(std::int32_t flags, const Task& task);
  void pushPairlistCell(std::int32_t flags, std::int32_t node, std::int32_t attributeOwner);
  void readStringHeader(std::int32_t flags, std::int32_t node);
  void readBytes(Task task);
  void finishString(std::int32_t node);
  void pushBytecode();
  void readBytecodeCall(int type);
  std::int64_t readLength();
  std::int32_t addNode(RecordKind kind, const Task& task, std::int64_t length = 0);
  void addPayload(RecordKind kind, std::int32_t node, size_t size);

  Limits limits_;
  InputBuffer input_;
  RecordBlock block_;
  /// The next task is last.
  std::vector<Task> tasks_{{Step::kHeader}};
  /// The node of each entry in R's reference table, or kNoParent if the entry is opaque.
  std::vector<std::int32_t> references_;
  /// The string being read, which may span chunks.
  std::vector<std::uint8_t> string_;
  StringEncoding stringEncoding_ = StringEncoding::kUtf8;
  std::string nativeEncoding_;
  bool isWorkspace_ = false;
  std::int64_t nodeCount_ = 0;
  std::int64_t attachmentCount_ = 0;
  std::int64_t cellCount_ = 0;
  std::int64_t stringCount_ = 0;
  std::int64_t textByteCount_ = 0;
};

}  // namespace monogene::rdata

#pragma once

#include <span>

#include "table/grid.hpp"

namespace monogene {

/// Turns a stream of UTF-8 into rows of cells. Pieces may end anywhere.
class Scanner {
 public:
  Scanner() = default;
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;
  virtual ~Scanner() = default;

  /// Room for the next piece, to be filled before `scan`.
  std::span<char> extendBuffer(size_t byteCount);
  /// The rows that are now complete; valid until the next call.
  const GridBlock& scan(bool isLastChunk);

 protected:
  /// Adds the complete rows of `text`, which is followed by a zero byte, and returns the bytes they took.
  virtual size_t scanRows(std::span<char> text, bool isLastChunk, GridBlock& block) = 0;

 private:
  /// The first `size_` bytes are still to be scanned.
  std::vector<char> buffer_{0};
  size_t size_ = 0;
  size_t retrySize_ = 0;
  GridBlock block_;
};

}  // namespace monogene

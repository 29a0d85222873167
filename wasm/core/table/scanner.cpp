#include "table/scanner.hpp"

#include <cstring>

#include "base/input_error.hpp"

namespace monogene {
namespace {

constexpr size_t kMaxRowBytes = size_t{64} << 20U;

}  // namespace

std::span<char> Scanner::extendBuffer(size_t byteCount) {
  size_ += byteCount;
  if (buffer_.size() <= size_) buffer_.resize(size_ + size_ / 4 + 1);
  buffer_[size_] = '\0';
  return std::span(buffer_).subspan(size_ - byteCount, byteCount);
}

const GridBlock& Scanner::scan(bool isLastChunk) {
  block_.clear();
  if (!isLastChunk && size_ < retrySize_) return block_;
  const size_t consumedBytes = scanRows({buffer_.data(), size_}, isLastChunk, block_);
  size_ -= consumedBytes;
  std::memmove(buffer_.data(), buffer_.data() + consumedBytes, size_ + 1);
  if (size_ >= kMaxRowBytes) throw InputError("a row is longer than the limit of 64 MB");
  // An unfinished row is scanned again from its start, so wait until it has doubled.
  retrySize_ = std::min(2 * size_, kMaxRowBytes);
  return block_;
}

}  // namespace monogene

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "base/input_error.hpp"

namespace monogene::rdata {

/// The bytes that have arrived and are not yet parsed. Every read is bounds-checked.
class InputBuffer {
 public:
  /// True for XDR, R's default. False for the native format of a little-endian machine.
  bool isBigEndian = true;

  /// Drops the consumed bytes, and returns space for `byteCount` more, which the caller fills.
  std::span<std::uint8_t> extend(size_t byteCount) {
    const size_t unreadCount = size();
    if (position_ > 0) std::copy(bytes_.begin() + position_, bytes_.begin() + end_, bytes_.begin());
    position_ = 0;
    end_ = unreadCount + byteCount;
    if (bytes_.size() < end_) bytes_.resize(end_);
    return std::span(bytes_).subspan(unreadCount, byteCount);
  }

  /// The number of unread bytes.
  size_t size() const { return end_ - position_; }

  /// Consumes `byteCount` bytes, which stay valid until `extend`. Throws InputError if fewer remain.
  std::span<const std::uint8_t> readBytes(size_t byteCount) {
    if (byteCount > size()) throw InputError("the R data file is incomplete. Download or save it again");
    position_ += byteCount;
    return std::span(bytes_).subspan(position_ - byteCount, byteCount);
  }

  /// Consumes a 32-bit integer in the stream's byte order.
  std::int32_t readInteger() {
    std::uint32_t word = 0;
    std::memcpy(&word, readBytes(sizeof word).data(), sizeof word);
    return static_cast<std::int32_t>(isBigEndian ? __builtin_bswap32(word) : word);
  }

 private:
  std::vector<std::uint8_t> bytes_;
  size_t position_ = 0;
  size_t end_ = 0;
};

}  // namespace monogene::rdata

#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace monogene {

/// `a == b` for short texts, by machine words. The WebAssembly libc compares unaligned text byte by byte.
inline bool areTextsEqual(std::string_view a, std::string_view b) {
  constexpr size_t kWordBytes = 8;
  if (a.size() != b.size()) return false;
  size_t offset = 0;
  for (; offset + kWordBytes <= a.size(); offset += kWordBytes)
    if (std::memcmp(&a[offset], &b[offset], kWordBytes) != 0) return false;
  if (offset > 0) return std::memcmp(&a[a.size() - kWordBytes], &b[a.size() - kWordBytes], kWordBytes) == 0;
  while (offset < a.size() && a[offset] == b[offset]) ++offset;
  return offset == a.size();
}

/// Interns the texts of cells, so that an id which recurs in many rows or files is stored and decoded once.
/// Text ids count up from 0, which is the empty text.
class TextPool {
 public:
  /// Returns the id of `text`. `previousId` is the id of the cell above: the text that followed it last time is
  /// compared first, which avoids hashing in columns that repeat or cycle.
  std::uint32_t intern(std::string_view text, std::uint32_t previousId);
  [[nodiscard]] std::string_view getText(std::uint32_t id) const;
  /// Whether the text is a spelling of "missing", such as NA or #N/A.
  [[nodiscard]] bool isMissingValue(std::uint32_t id) const { return entries_[id].isMissingValue; }
  /// Returns the texts that were added since the last call, each followed by a zero byte. Valid until `intern`.
  std::string_view takeNewTexts();

 private:
  struct Entry {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    std::uint32_t successorId = 0;
    bool isMissingValue = true;
  };

  std::uint32_t findOrInsert(std::string_view text);
  /// Returns the slot that holds `text`, or the empty slot where it belongs.
  std::uint32_t& findSlot(std::string_view text);

  std::string bytes_;
  size_t takenByteCount_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(1);
  /// An open-addressing hash table of ids, at most half full; 0 marks an empty slot.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024);
};

}  // namespace monogene

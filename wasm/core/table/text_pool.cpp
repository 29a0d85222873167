#include "table/text_pool.hpp"

#include <algorithm>
#include <array>

namespace monogene {
namespace {

using namespace std::string_view_literals;

constexpr std::array kMissingValueTokens{
    "na"sv,      "n/a"sv,     "#n/a"sv,    "#na"sv,    "<na>"sv,  "n.a."sv, "null"sv,   "none"sv,   "missing"sv,
    "nd"sv,      "n.d."sv,    "?"sv,       "."sv,      "-"sv,     "--"sv,   "–"sv,      "—"sv,      "#value!"sv,
    "#div/0!"sv, "#num!"sv,   "#null!"sv,  "#name?"sv, "#ref!"sv, "#nv"sv,  "#wert!"sv, "#zahl!"sv, "1.#inf"sv,
    "-1.#inf"sv, "1.#qnan"sv, "-1.#ind"sv, "∞"sv,      "-∞"sv,    "\\n"sv};

bool isMissingValueToken(std::string_view text) {
  const auto equalsIgnoringCase = [](char a, char lowercase) {
    return (a >= 'A' && a <= 'Z' ? a + ('a' - 'A') : a) == lowercase;
  };
  return std::ranges::any_of(kMissingValueTokens,
                             [&](auto token) { return std::ranges::equal(text, token, equalsIgnoringCase); });
}

}  // namespace

std::uint32_t TextPool::intern(std::string_view text, std::uint32_t previousId) {
  std::uint32_t id = entries_[previousId].successorId;
  if (areTextsEqual(getText(id), text)) return id;
  id = findOrInsert(text);
  entries_[previousId].successorId = id;
  return id;
}

std::string_view TextPool::getText(std::uint32_t id) const {
  return {&bytes_[entries_[id].offset], entries_[id].length};
}

std::string_view TextPool::takeNewTexts() {
  const std::string_view newTexts = std::string_view(bytes_).substr(takenByteCount_);
  takenByteCount_ = bytes_.size();
  return newTexts;
}

std::uint32_t TextPool::findOrInsert(std::string_view text) {
  if (text.empty()) return 0;
  if (2 * entries_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (std::uint32_t id = 1; id < entries_.size(); ++id) findSlot(getText(id)) = id;
  }
  std::uint32_t& slot = findSlot(text);
  if (slot == 0) {
    slot = entries_.size();
    entries_.push_back({.offset = static_cast<std::uint32_t>(bytes_.size()),
                        .length = static_cast<std::uint32_t>(text.size()),
                        .isMissingValue = isMissingValueToken(text)});
    bytes_.append(text).push_back('\0');
  }
  return slot;
}

std::uint32_t& TextPool::findSlot(std::string_view text) {
  const size_t mask = slots_.size() - 1;
  size_t index = std::hash<std::string_view>{}(text)&mask;
  while (slots_[index] != 0 && !areTextsEqual(getText(slots_[index]), text)) index = (index + 1) & mask;
  return slots_[index];
}

}  // namespace monogene

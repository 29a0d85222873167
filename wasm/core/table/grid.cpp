#include "table/grid.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <optional>

#include "base/numbers.hpp"

namespace monogene {
namespace {

using namespace std::string_view_literals;

std::string_view trimSpaces(std::string_view text) {
  constexpr auto kNoBreakSpace = "\u00a0"sv;
  while (text.starts_with(' ') || text.starts_with(kNoBreakSpace)) text.remove_prefix(text[0] == ' ' ? 1 : 2);
  while (text.ends_with(' ') || text.ends_with(kNoBreakSpace)) text.remove_suffix(text.back() == ' ' ? 1 : 2);
  return text;
}

std::optional<double> parseUnformattedNumber(std::string_view text, char decimalSeparator) {
  const fast_float::parse_options options(
      fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus, decimalSeparator);
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto [parseEnd, error] = fast_float::from_chars_advanced(std::to_address(text.begin()), end, value, options);
  if (parseEnd != end || error == std::errc::invalid_argument) return std::nullopt;
  return value;
}

/// Removes `separator` wherever it stands between a digit and a group of exactly three, before the decimal sign.
void removeDigitGrouping(std::string& text, std::string_view separator, char decimalSeparator) {
  const auto isDigit = [&](size_t position) {
    return position < text.size() && text[position] >= '0' && text[position] <= '9';
  };
  for (size_t position = text.find(separator); position < text.find(decimalSeparator);
       position = text.find(separator, position + 1)) {
    const size_t groupStart = position + separator.size();
    if (isDigit(position - 1) && isDigit(groupStart) && isDigit(groupStart + 1) && isDigit(groupStart + 2) &&
        !isDigit(groupStart + 3)) {
      text.erase(position, separator.size());
    }
  }
}

/// Also reads numbers as spreadsheets display them: with grouped digits or a typographic minus.
std::optional<double> parseFormattedNumber(std::string_view text, NumberFormat format) {
  if (const auto value = parseUnformattedNumber(text, format.decimalSeparator)) return value;
  if (text.size() > 40 || text.back() < '0' || text.back() > '9' || text[0] >= 'A') return std::nullopt;
  std::string normalisedText(text);
  boost::replace_first(normalisedText, "−", "-");
  for (const auto separator : {" "sv, "\u00a0"sv, "\u202f"sv, "'"sv, "’"sv})
    removeDigitGrouping(normalisedText, separator, format.decimalSeparator);
  if (format.thousandsSeparator != 0)
    removeDigitGrouping(normalisedText, {&format.thousandsSeparator, 1}, format.decimalSeparator);
  return parseUnformattedNumber(normalisedText, format.decimalSeparator);
}

}  // namespace

void GridBlock::addCell(std::string_view text, NumberFormat format, bool isVerbatim, TextPool& pool) {
  text = trimSpaces(text);
  if (text.empty() || (!isVerbatim && (text == "NA" || text == "null" || text == "?"))) {
    values.push_back(kMissing);
    return;
  }
  // Of the texts that start with an ASCII letter, only "inf" and "nan" parse as numbers.
  const unsigned initial = static_cast<unsigned char>(text[0]) | 0x20U;
  const bool isName = initial >= 'a' && initial <= 'z' && initial != 'i' && initial != 'n';
  const std::optional<double> value = isName ? std::nullopt : parseFormattedNumber(text, format);
  if (isVerbatim || !value) {
    const std::uint32_t column = values.size() - rowStarts.back();
    std::uint32_t& id = lastTextIds_[column % lastTextIds_.size()];
    id = pool.intern(text, id);
    textColumns.push_back(column);
    textIds.push_back(id);
    isWord.push_back(!value && !pool.isMissingValue(id));
  }
  values.push_back(value && std::isfinite(*value) ? *value : kMissing);
}

void GridBlock::endRow(std::uint32_t line) {
  const bool hasText = textIds.size() > rowTextStarts.back();
  if (!hasText && std::all_of(values.begin() + rowStarts.back(), values.end(), isMissing)) {
    dropUnfinishedRow();
    return;
  }
  rowStarts.push_back(values.size());
  rowTextStarts.push_back(textIds.size());
  lines.push_back(line);
}

void GridBlock::dropUnfinishedRow() {
  values.resize(rowStarts.back());
  textColumns.resize(rowTextStarts.back());
  textIds.resize(rowTextStarts.back());
  isWord.resize(rowTextStarts.back());
}

void GridBlock::clear() {
  rowStarts.resize(1);
  rowTextStarts.resize(1);
  lines.clear();
  dropUnfinishedRow();
}

}  // namespace monogene

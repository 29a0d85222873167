#include "table/text_scanner.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "base/input_error.hpp"
#include "table/short_number.hpp"

namespace monogene {
namespace {

constexpr size_t kMaxRunLength = 512;
/// In narrower files, a quoted note can hold a row's worth of commas by chance.
constexpr size_t kMinTableColumnCount = 6;
constexpr size_t kMaxCellsPerRow = 4'000'000;
constexpr std::ptrdiff_t kMaxQuotedBytes = 1 << 20;

/// The length of a number with the separator that follows it, or 0.
[[gnu::noinline]] int parseLongNumber(const char* cursor, const char* end, const Dialect& dialect, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general | fast_float::chars_format::no_infnan,
                                          dialect.numberFormat.decimalSeparator);
  const auto [parseEnd, error] = fast_float::from_chars_advanced(cursor, end, value, options);
  return error == std::errc() && *parseEnd == dialect.separator ? static_cast<int>(parseEnd - cursor) + 1 : 0;
}

}  // namespace

TextScanner::TextScanner(const Dialect& dialect, TextPool& pool) : dialect_(dialect), pool_(&pool) {
  for (const unsigned char terminator : {dialect.separator, '\n', '\r', '\0'}) isTerminator_[terminator] = true;
  if (dialect.separator == ' ') isTerminator_['\t'] = true;
}

// Returns `openingQuote` if the quote is a stray one.
const char* TextScanner::findClosingQuote(const char* openingQuote) const {
  const char* limit = end_ - openingQuote > kMaxQuotedBytes ? openingQuote + kMaxQuotedBytes : end_;
  const char* cursor = std::find(openingQuote + 1, limit, dialect_.quote);
  while (cursor + 1 < limit && cursor[1] == dialect_.quote) cursor = std::find(cursor + 2, limit, dialect_.quote);
  if (cursor == limit) return limit == end_ && !isLastChunk_ ? nullptr : openingQuote;
  const char* next = cursor + 1;
  while (*next == ' ' && !isCellTerminator(*next)) ++next;
  if (next == end_ && !isLastChunk_) return nullptr;
  // Two stray quotes on different lines must not swallow the rows between them.
  const auto newlineCount = std::count(openingQuote, cursor, '\n');
  const bool enclosesRows =
      newlineCount > 0 && columnCount_ >= kMinTableColumnCount &&
      std::count(openingQuote, cursor, dialect_.separator) % static_cast<std::ptrdiff_t>(columnCount_ - 1) == 0 &&
      std::count(openingQuote, cursor, dialect_.separator) >= newlineCount * (columnCount_ - 1);
  return isCellTerminator(*next) && !enclosesRows ? cursor : openingQuote;
}

const char* TextScanner::scanCell(const char* cursor, bool isVerbatim, GridBlock& block) {
  while (*cursor == ' ' && !isCellTerminator(*cursor)) ++cursor;
  const char* closingQuote = *cursor == dialect_.quote ? findClosingQuote(cursor) : cursor;
  if (closingQuote == nullptr) return nullptr;
  const char* cellEnd = closingQuote;
  while (!isCellTerminator(*cellEnd)) ++cellEnd;
  if (closingQuote == cursor) {
    block.addCell({cursor, cellEnd}, dialect_.numberFormat, isVerbatim, *pool_);
    return cellEnd;
  }
  std::string_view text(cursor + 1, closingQuote);
  if (text.find('\0') != std::string::npos) return std::find(cursor, closingQuote, '\0');
  std::string unescapedText;
  if (text.find(dialect_.quote) != std::string::npos) {
    unescapedText = text;
    boost::replace_all(unescapedText, std::string(2, dialect_.quote), std::string(1, dialect_.quote));
    text = unescapedText;
  }
  quotedNewlineCount_ += std::ranges::count(text, '\n');
  block.addCell(text, dialect_.numberFormat, isVerbatim, *pool_);
  return cellEnd;
}

// The hot loop: takes plain numbers for as long as a separator follows each.
[[gnu::noinline]] const char* TextScanner::scanNumbers(const char* cursor, GridBlock& block) const {
  const ShortNumberParser shortNumberParser(dialect_.separator, dialect_.numberFormat.decimalSeparator);
  const char* end = end_;
  std::array<double, kMaxRunLength> runValues;  // NOLINT(*-member-init): only what is written is read
  size_t cellCount = 0;
  for (; cellCount < kMaxRunLength && end - cursor >= ShortNumberParser::kWindowBytes; ++cellCount) {
    int length = shortNumberParser.parse(cursor, runValues[cellCount]);
    if (length == 0) length = parseLongNumber(cursor, end, dialect_, runValues[cellCount]);
    if (length == 0) break;
    cursor += length;
  }
  if (cellCount > 0) block.values.insert(block.values.end(), runValues.data(), runValues.data() + cellCount);
  return cursor;
}

// In a narrow table, the last cell is a large part of the work.
const char* TextScanner::scanLastCell(const char* cursor, GridBlock& block) const {
  double value = 0;
  const ShortNumberParser parser(lineTerminator_, dialect_.numberFormat.decimalSeparator);
  const int length = end_ - cursor >= ShortNumberParser::kWindowBytes ? parser.parse(cursor, value) : 0;
  if (length == 0) return nullptr;
  block.values.push_back(value);
  return cursor + length - 1;
}

const char* TextScanner::scanRow(const char* cursor, bool isVerbatim, GridBlock& block) {
  const size_t rowStart = block.values.size();
  const bool isSpaceSeparated = dialect_.separator == ' ';
  for (;; ++cursor) {
    const bool shouldKeepText = isVerbatim || block.values.size() == rowStart;
    const char* rowEnd = nullptr;
    if (!shouldKeepText && *cursor < 'A' && dialect_.separator != dialect_.numberFormat.decimalSeparator) {
      if (block.values.size() - rowStart + 1 != columnCount_) cursor = scanNumbers(cursor, block);
      rowEnd = scanLastCell(cursor, block);
    }
    while (isSpaceSeparated && (*cursor == ' ' || *cursor == '\t')) ++cursor;
    if (rowEnd != nullptr) {
      cursor = rowEnd;
    } else if (!isSpaceSeparated || !isCellTerminator(*cursor)) {
      cursor = scanCell(cursor, shouldKeepText, block);
    }
    if (block.values.size() - rowStart > kMaxCellsPerRow) {
      throw InputError("line " + std::to_string(lineNumber_) + " has more cells than the limit of 4 million");
    }
    if (cursor == nullptr || cursor == end_) return isLastChunk_ ? cursor : nullptr;
    if (*cursor == '\0') throw InputError("line " + std::to_string(lineNumber_) + " holds binary data, not text");
    if (*cursor == '\n' || *cursor == '\r') lineTerminator_ = *cursor;
    if (*cursor == '\n') return cursor + 1;
    if (*cursor == '\r') return cursor + 1 == end_ && !isLastChunk_ ? nullptr : cursor + (cursor[1] == '\n' ? 2 : 1);
  }
}

size_t TextScanner::scanRows(std::span<char> text, bool isLastChunk, GridBlock& block) {
  const char* cursor = text.data();
  end_ = cursor + text.size();
  isLastChunk_ = isLastChunk;
  while (cursor < end_) {
    quotedNewlineCount_ = 0;
    const char* next = scanRow(cursor, consumedBytes_ < dialect_.verbatimBytes, block);
    if (next == nullptr) {
      block.dropUnfinishedRow();
      break;
    }
    columnCount_ = block.values.size() - block.rowStarts.back();
    block.endRow(lineNumber_);
    lineNumber_ += 1 + quotedNewlineCount_;
    consumedBytes_ += static_cast<double>(next - cursor);
    cursor = next;
  }
  return cursor - text.data();
}

}  // namespace monogene

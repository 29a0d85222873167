#include "table/column_extractor.hpp"

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "table/text_pool.hpp"

namespace monogene {
namespace {

constexpr size_t kVectorBytes = 16;
using ByteVector = char __attribute__((vector_size(kVectorBytes)));
using BitVector = bool __attribute__((ext_vector_type(kVectorBytes)));

/// Returns a bit for each separator or line feed among the first bytes of `text`.
unsigned findDelimiters(std::string_view text, char separator) {
  ByteVector bytes{};
  if (text.size() >= kVectorBytes) {
    std::memcpy(&bytes, text.data(), kVectorBytes);
  } else {
    std::memcpy(&bytes, text.data(), text.size());
  }
  return std::bit_cast<std::uint16_t>(__builtin_convertvector((bytes == separator) | (bytes == '\n'), BitVector));
}

/// Consumes the cells of a file in order.
class CellMatcher {
 public:
  CellMatcher(std::string_view ids, const RowLayout& layout) : ids_(ids), layout_(layout) {}

  /// Returns whether `cell` is as expected.
  bool addCell(std::string_view cell, bool endsRow) {
    const size_t column = column_;
    column_ = endsRow ? 0 : column + 1;
    if (endsRow != (column + 1 == layout_.columnCount)) return false;
    if (column != layout_.idColumn && column != layout_.valueColumn) return true;
    if (cell.ends_with('\r')) cell.remove_suffix(1);
    return column == layout_.idColumn ? matchId(cell) : parseValue(cell);
  }

  std::vector<double> takeValues() { return ids_.empty() && column_ == 0 ? std::move(values_) : std::vector<double>(); }

 private:
  bool matchId(std::string_view id) {
    if (id.size() >= 2 && id.starts_with('"') && id.ends_with('"')) id = id.substr(1, id.size() - 2);
    if (ids_.size() <= id.size() || ids_[id.size()] != '\n' || !areTextsEqual(id, ids_.substr(0, id.size())))
      return false;
    ids_.remove_prefix(id.size() + 1);
    return true;
  }

  bool parseValue(std::string_view text) {
    const fast_float::parse_options options(fast_float::chars_format::general, layout_.decimalSeparator);
    const char* end = std::to_address(text.end());
    double& value = values_.emplace_back();
    const auto [parseEnd, error] = fast_float::from_chars_advanced(std::to_address(text.begin()), end, value, options);
    return error == std::errc() && parseEnd == end && std::isfinite(value);
  }

  std::string_view ids_;
  RowLayout layout_;
  size_t column_ = 0;
  std::vector<double> values_;
};

}  // namespace

std::vector<double> extractColumn(std::string_view rows, std::string_view ids, const RowLayout& layout) {
  while (rows.ends_with('\n') || rows.ends_with('\r')) rows.remove_suffix(1);
  CellMatcher matcher(ids, layout);
  size_t cellStart = 0;
  for (size_t offset = 0; offset < rows.size(); offset += kVectorBytes) {
    for (unsigned bits = findDelimiters(rows.substr(offset), layout.separator); bits != 0; bits &= bits - 1) {
      const size_t cellEnd = offset + std::countr_zero(bits);
      if (!matcher.addCell({&rows[cellStart], cellEnd - cellStart}, rows[cellEnd] == '\n')) return {};
      cellStart = cellEnd + 1;
    }
  }
  return matcher.addCell(rows.substr(cellStart), true) ? matcher.takeValues() : std::vector<double>();
}

}  // namespace monogene

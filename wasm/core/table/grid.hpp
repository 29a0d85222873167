#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "table/text_pool.hpp"

namespace monogene {

/// How a file writes its numbers.
struct NumberFormat {
  char decimalSeparator = '.';
  /// The thousands separator, or 0 if there is none.
  char thousandsSeparator = 0;
};

/// A run of rows, of any lengths, from a text table or a worksheet.
struct GridBlock {
  /// Every cell, row after row; NaN unless it is a finite number.
  std::vector<double> values;
  /// Where each row starts in `values`, and where the last one ends.
  std::vector<std::uint32_t> rowStarts{0};
  /// The line of the file on which each row starts.
  std::vector<std::uint32_t> lines;

  /// For each cell whose text is kept: its column, its id in the `TextPool`, and whether it is a word (neither a
  /// number nor a missing value).
  std::vector<std::uint32_t> textColumns;
  std::vector<std::uint32_t> textIds;
  std::vector<std::uint8_t> isWord;
  /// Where each row starts in those three vectors, and where the last one ends.
  std::vector<std::uint32_t> rowTextStarts{0};

  /// Adds a cell. With `isVerbatim`, its text is kept even if it is a number, which may be an id.
  void addCell(std::string_view text, NumberFormat format, bool isVerbatim, TextPool& pool);
  /// Ends the current row, or drops it if all its cells are empty.
  void endRow(std::uint32_t line);
  void dropUnfinishedRow();
  void clear();

 private:
  /// The latest text id of each column, modulo the size.
  std::array<std::uint32_t, 64> lastTextIds_{};
};

}  // namespace monogene

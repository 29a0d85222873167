#pragma once

#include <string_view>
#include <vector>

namespace monogene {

/// The shape that the rows of a file are expected to have. Columns count from 0.
struct RowLayout {
  char separator = '\t';
  char decimalSeparator = '.';
  size_t columnCount = 0;
  size_t idColumn = 0;
  size_t valueColumn = 0;
};

/// The fast path for files of one sample each: parses one column of `rows` and skips the others.
/// `ids` lists the expected ids, each followed by a line feed. Returns a value for each, or nothing unless every row
/// has `layout`, its id and a plain number. The caller then uses `TextScanner`.
std::vector<double> extractColumn(std::string_view rows, std::string_view ids, const RowLayout& layout);

}  // namespace monogene

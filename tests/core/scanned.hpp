#pragma once

#include <algorithm>
#include <bit>

#include "table/text_scanner.hpp"

namespace monogene {

/// All that a scanner found, in a form that does not depend on how the text was cut into pieces.
struct Scanned {
  Scanned(const Dialect& dialect, std::string_view text, size_t piece) {
    TextPool pool;
    TextScanner scanner(dialect, pool);
    for (bool last = false; !last;) {
      const std::string_view next = text.substr(0, piece);
      text.remove_prefix(next.size());
      last = text.empty();
      std::ranges::copy(next, scanner.extendBuffer(next.size()).begin());
      const GridBlock& block = scanner.scan(last);
      for (size_t row = 0; row < block.lines.size(); ++row)
        widths.push_back(block.rowStarts[row + 1] - block.rowStarts[row]);
      for (const double value : block.values) bits.push_back(std::bit_cast<std::uint64_t>(value));
      lines.insert(lines.end(), block.lines.begin(), block.lines.end());
      for (const std::uint32_t id : block.textIds) texts.append(pool.getText(id)).push_back('\0');
    }
  }

  [[nodiscard]] double value(size_t cell) const { return std::bit_cast<double>(bits.at(cell)); }
  bool operator==(const Scanned&) const = default;

  std::vector<std::uint64_t> bits;
  std::vector<std::uint32_t> widths;
  std::vector<std::uint32_t> lines;
  std::string texts;
};

}  // namespace monogene

#pragma once

#include "table/scanner.hpp"

namespace monogene {

struct Dialect {
  /// A space stands for any run of spaces and tabs.
  char separator = '\t';
  char quote = '"';
  NumberFormat numberFormat;
  /// Rows that start within this many bytes keep the text of every cell; later rows keep their first cell's.
  double verbatimBytes = 0;
};

/// Delimited text as in RFC 4180, with any line ending. A quote that does not enclose a cell is plain text.
class TextScanner : public Scanner {
 public:
  /// `pool` receives the texts of the cells, and must outlive the scanner.
  TextScanner(const Dialect& dialect, TextPool& pool);

  [[nodiscard]] TextPool& pool() const { return *pool_; }

 private:
  size_t scanRows(std::span<char> text, bool isLastChunk, GridBlock& block) override;
  /// These return where they stopped, or null if they need more text.
  const char* scanRow(const char* cursor, bool isVerbatim, GridBlock& block);
  const char* scanCell(const char* cursor, bool isVerbatim, GridBlock& block);
  const char* scanNumbers(const char* cursor, GridBlock& block) const;
  /// Adds a short number that ends its line. Returns null, having added nothing, for any other cell.
  const char* scanLastCell(const char* cursor, GridBlock& block) const;
  const char* findClosingQuote(const char* openingQuote) const;
  [[nodiscard]] bool isCellTerminator(char character) const {
    return isTerminator_[static_cast<unsigned char>(character)];
  }

  Dialect dialect_;
  TextPool* pool_;
  /// Indexed by byte.
  std::array<bool, 256> isTerminator_{};
  const char* end_ = nullptr;
  /// The character that ended the previous row.
  char lineTerminator_ = '\n';
  bool isLastChunk_ = false;
  double consumedBytes_ = 0;
  std::uint32_t lineNumber_ = 1;
  std::uint32_t quotedNewlineCount_ = 0;
  size_t columnCount_ = 0;
};

}  // namespace monogene

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "scanned.hpp"
#include "table/column_extractor.hpp"
#include "table/text_scanner.hpp"

namespace monogene {
namespace {

using namespace std::string_literals;

TEST(Scanner, ReadsEveryNumberAsStrtodDoes) {
  Random random(1);
  std::string text = "id";
  std::vector<double> expected;
  const auto digits = [&](int most) {
    std::string run;
    for (int i = random.nextIndex(most); i >= 0; --i) run += static_cast<char>('0' + random.nextIndex(10));
    return run;
  };
  for (int i = 0; i < 20'000; ++i) {
    std::string number = (random.nextIndex(3) == 0 ? "-" : "") + digits(i % 2 == 0 ? 4 : 12);
    if (random.nextIndex(4) > 0) number += "." + digits(i % 3 == 0 ? 18 : 5);
    if (random.nextIndex(9) == 0) number += "e-" + digits(2);
    text += "\t" + number;
    expected.push_back(std::stod(number));
  }
  const Scanned scanned(Dialect{}, text, 4096);
  for (size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(scanned.value(i + 1), expected[i]) << i;
}

TEST(Scanner, HandlesQuotesLineEndingsAndMissingValuesInPiecesOfAnySize) {
  const std::string text = "\"a;\"\"b\"\"\nc\";1,5;NA\r\n\r\n;;\rd;\"2\";Inf";
  const Dialect dialect{.separator = ';', .numberFormat = {.decimalSeparator = ','}};
  const Scanned whole(dialect, text, text.size());
  EXPECT_EQ(whole.widths, (std::vector<std::uint32_t>{3, 3}));
  EXPECT_EQ(whole.lines, (std::vector<std::uint32_t>{1, 5}));
  EXPECT_TRUE(whole.texts.starts_with("a;\"b\"\nc\0"s));
  EXPECT_EQ(whole.value(1), 1.5);
  EXPECT_EQ(whole.value(4), 2);
  EXPECT_TRUE(std::isnan(whole.value(2)) && std::isnan(whole.value(5)));
  for (size_t piece = 1; piece < text.size(); ++piece) EXPECT_EQ(Scanned(dialect, text, piece), whole) << piece;
}

TEST(ColumnExtractor, ReturnsValuesOnlyIfEveryRowMatches) {
  const RowLayout layout{.columnCount = 3, .idColumn = 0, .valueColumn = 2};
  const std::string_view ids = "ENSG00000000001\nB\n";
  EXPECT_EQ(extractColumn("\"ENSG00000000001\"\tx\t1.5\r\nB\t\t2e3\r\n", ids, layout), (std::vector{1.5, 2000.0}));
  for (const std::string lastRows : {"", "B\t2", "B\tx\t2\t3", "C\tx\t2", "B\tx\t2,5", "B\tx\t", "B\tx\t2\nC\tx\t3"})
    EXPECT_TRUE(extractColumn("ENSG00000000001\tx\t1\n" + lastRows, ids, layout).empty()) << lastRows;
  EXPECT_TRUE(extractColumn("ENSG00000000002\tx\t1\nB\tx\t2", ids, layout).empty());
}

TEST(TextPool, AssignsOneIdPerTextWhateverThePreviousId) {
  TextPool pool;
  constexpr int kTextCount = 3000;
  std::uint32_t previousId = 0;
  for (const int stride : {1, 1, 7}) {
    for (int i = 0; i < kTextCount; ++i) {
      const int index = i * stride % kTextCount;
      previousId = pool.intern("gene" + std::to_string(index), previousId);
      ASSERT_EQ(previousId, index + 1);
    }
  }
  EXPECT_EQ(std::ranges::count(pool.takeNewTexts(), '\0'), kTextCount);
  EXPECT_TRUE(pool.takeNewTexts().empty());
  EXPECT_TRUE(pool.isMissingValue(pool.intern("#N/A", previousId)));
}

}  // namespace
}  // namespace monogene

#pragma once

#include <gtest/gtest.h>

#include <fstream>

#include "base/json.hpp"
#include "base/numbers.hpp"

namespace monogene {

/// Parses tests/reference/fixtures/`name`.json, which a script in tests/reference generates.
inline Json loadFixture(const std::string& name) { return Json::parse(std::ifstream(FIXTURES + name + ".json")); }

/// Expects each of `actual` within the absolute `tolerance` of `expected`, a JSON array in which null means missing.
inline void expectAllNear(const std::vector<double>& actual, const Json& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    if (expected[i].is_null()) {
      EXPECT_TRUE(isMissing(actual[i])) << "at index " << i;
    } else {
      EXPECT_NEAR(actual[i], expected[i].get<double>(), tolerance) << "at index " << i;
    }
  }
}

}  // namespace monogene

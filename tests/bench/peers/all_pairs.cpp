// One top-scoring-pair fit as a naive compiled loop, for machines without R's tspair.
// Usage: all_pairs MATRIX GENE_COUNT LABELS, where LABELS is a string of 0s and 1s. Prints the seconds as JSON.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv, argv + argc);
  const size_t geneCount = std::stoul(arguments.at(2));
  const std::string& labels = arguments.at(3);
  const size_t sampleCount = labels.size();
  std::vector<double> values(geneCount * sampleCount);
  std::ifstream(arguments.at(1), std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(8 * values.size()));

  const auto startTime = std::chrono::steady_clock::now();
  const auto secondClassSize = static_cast<double>(std::count(labels.begin(), labels.end(), '1'));
  double maxScore = 0;
  for (size_t i = 0; i < geneCount; ++i) {
    for (size_t j = 0; j < i; ++j) {
      std::array<int, 2> lowerCounts{};
      for (size_t sample = 0; sample < sampleCount; ++sample) {
        const int isLower = static_cast<int>(values[i * sampleCount + sample] < values[j * sampleCount + sample]);
        lowerCounts[0] += isLower;
        lowerCounts[1] += isLower * (labels[sample] - '0');
      }
      maxScore = std::max(
          maxScore, std::abs((lowerCounts[0] - lowerCounts[1]) / (static_cast<double>(sampleCount) - secondClassSize) -
                             lowerCounts[1] / secondClassSize));
    }
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - startTime;
  std::cout << R"({"seconds":)" << elapsed.count() << R"(,"score":)" << maxScore << "}";
}

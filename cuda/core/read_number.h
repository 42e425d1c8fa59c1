#pragma once

#include <fstream>
#include <optional>
#include <string>

namespace kinema {

/// The number that follows `key` in a file of "key number" lines, or the file's first word.
inline std::optional<double> readNumber(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace kinema

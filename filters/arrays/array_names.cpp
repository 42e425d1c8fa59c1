#include "filters/arrays/array_names.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string_view>

namespace kinema {
namespace {

bool isAmong(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

// The functions of <cctype> depend on the locale.
bool isUpper(char c) {
  return c >= 'A' && c <= 'Z';
}

char lowered(char c) {
  return isUpper(c) ? char(c - 'A' + 'a') : c;
}

bool isLetter(char c) {
  return isUpper(c) || (c >= 'a' && c <= 'z');
}

/// The name's words, in lower case. A word ends at a non-letter, or where a capital follows a small letter.
Names wordsOf(const std::string& name) {
  Names words;
  char last = ' ';
  for (const char c : name) {
    if (isLetter(c)) {
      if (!isLetter(last) || (isUpper(c) && !isUpper(last))) words.emplace_back();
      words.back() += lowered(c);
    }
    last = c;
  }
  return words;
}

/// The names that have each plain name.
using Index = std::map<std::string, Names>;

/// Adds the vectors that are spelled `before`, an axis of `axes`, then `after`.
void addVectors(const Index& index, const std::string& before, std::string_view axes,
                const std::string& after, std::vector<ComponentNames>& vectors) {
  const auto spelled = [&](int axis) {
    const auto found = index.find(before + char(axes[0] + axis) + after);
    return found != index.end() ? found->second : Names();
  };
  // A longer run, such as V1 to V7, numbers columns and not axes.
  if (!isLetter(axes[0]) && !(spelled(-1).empty() && spelled(3).empty())) return;
  const std::array found{spelled(0), spelled(1), spelled(2)};
  if (found[0].empty() && axes != "xyz") return;
  for (std::size_t n = 0; n < std::max({found[0].size(), found[1].size(), found[2].size()}); ++n) {
    ComponentNames& vector = vectors.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      if (!found[axis].empty()) vector[axis] = found[axis][std::min(n, found[axis].size() - 1)];
    }
  }
}

}  // namespace

std::string plainName(const std::string& name) {
  // Two apostrophes are quotes; one alone is a prime, as in the fluctuation u'.
  const bool isQuoted = std::count(name.begin(), name.end(), '\'') == 2;
  std::string plain;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    const bool holdsAxis = depth == 0 && at + 2 < name.size() && isAmong(c, "([") &&
                           isAmong(lowered(name[at + 1]), "xyz0123") && isAmong(name[at + 2], ")]");
    if (holdsAxis) plain += lowered(name[at + 1]);
    if (name.compare(at, 2, "\u00A0") == 0) {
      ++at;
    } else if (isAmong(c, "([{")) {
      ++depth;
    } else if (isAmong(c, ")]}") && depth > 0) {
      --depth;
    } else if (depth == 0 && !isAmong(c, " \t\r#%_-:.\"") && !(isQuoted && c == '\'')) {
      plain += lowered(c);
    }
  }
  return plain;
}

Names namesMeaning(const Names& names, const Names& stems) {
  Names found;
  std::copy_if(names.begin(), names.end(), std::back_inserter(found), [&](const std::string& name) {
    return std::count(stems.begin(), stems.end(), plainName(name)) > 0;
  });
  std::stable_sort(found.begin(), found.end(), [](const std::string& one, const std::string& other) {
    return one.size() < other.size();
  });
  return found;
}

bool mentions(const std::string& name, const std::string& word) {
  const Names words = wordsOf(name);
  if (word.size() == 1) return !words.empty() && words.front() == word && plainName(name)[0] == word[0];
  return std::any_of(words.begin(), words.end(), [&](const std::string& part) {
    return word.size() < 4 ? part == word : part.find(word) != std::string::npos;
  });
}

std::vector<ComponentNames> namesOfComponents(const Names& names, const Names& stems) {
  Index index;
  for (const std::string& name : names) index[plainName(name)].push_back(name);
  std::vector<ComponentNames> vectors;
  for (const std::string& stem : stems) {
    for (const std::string_view axes : {"xyz", "uvw", "012", "123"}) {
      // With shorter stems these patterns would also match coordinates (x, xu) and stresses (uu, uv).
      if (stem.size() > 1 || stem.empty() == (axes == "uvw")) addVectors(index, stem, axes, "", vectors);
      if (stem.size() > 1 && isLetter(axes[0])) addVectors(index, "", axes, stem, vectors);
    }
  }
  for (const int missing : {0, 1}) {
    std::vector<ComponentNames> fullest;
    std::copy_if(
        vectors.begin(), vectors.end(), std::back_inserter(fullest),
        [&](const ComponentNames& axes) { return std::count(axes.begin(), axes.end(), "") == missing; });
    if (!fullest.empty()) return fullest;
  }
  return {};
}

}  // namespace kinema

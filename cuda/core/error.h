#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace kinema {

/// Prints its arguments into one string, whatever the user's locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// A failure that the user will read. The message names the cause, then the remedy.
class Error : public std::runtime_error {
public:
  template <class... Parts>
  explicit Error(const char* first, const Parts&... rest) : std::runtime_error(concat(first, rest...)) {}
};

/// A pool had nothing left. Unlike other errors, it may not come again once something has been freed.
class OutOfMemory : public Error {
public:
  using Error::Error;
};

/// What to tell the user about any failure.
inline std::string messageOf(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) == nullptr) return failure.what();
  return "Ran out of host memory. Free some memory or use a smaller input.";
}

/// The user asked to stop. Every state that was already reached stays valid.
class Aborted : public std::exception {
public:
  const char* what() const noexcept override { return "The run was aborted. Update again to continue it."; }
};

/// A step reaches further than the halo. Every rank throws this at once, and the run begins again.
struct HaloTooNarrow {
  int widthNeeded;
};

}  // namespace kinema

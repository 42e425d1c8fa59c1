#include "time/simulation.h"

#include <cmath>
#include <iomanip>

#include "core/error.h"

namespace kinema {

void checkStepCount(double count, const std::string& cause) {
  if (count <= maxSteps * (1 + stepSlack)) return;
  throw Error("The run would take ",
              std::isfinite(count) ? concat("about ", std::setprecision(3), count) : "countless",
              " steps, and the limit is 10,000,000: ", cause, ". Shorten Duration, or check the units.");
}

}  // namespace kinema

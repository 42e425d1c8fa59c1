// Changes of the frame of reference, which treat a position and a velocity alike.
#pragma once

#include "gravity/body_steps.h"

namespace kinema {

KINEMA_HOST_DEVICE Motion operator+(const Motion& a, const Motion& b) {
  return {a.position + b.position, a.velocity + b.velocity};
}

KINEMA_HOST_DEVICE Motion operator-(const Motion& a, const Motion& b) {
  return {a.position - b.position, a.velocity - b.velocity};
}

KINEMA_HOST_DEVICE Motion operator*(double factor, const Motion& a) {
  return {factor * a.position, factor * a.velocity};
}

}  // namespace kinema

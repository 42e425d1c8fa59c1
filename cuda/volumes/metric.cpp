#include "volumes/metric.h"

namespace kinema {
namespace {

std::array<Vec3d, 3> axesAt(const Vec3d& degrees) {
  const Vec3d up = MeshChart::onUnitSphere(degrees);
  const Vec3d east = MeshChart::onUnitSphere({degrees.x + 90, 0, 0});
  return {east, cross(up, east), up};
}

}  // namespace

Metric::Metric(const CellSurvey& survey) : chart_(survey.chart) {
  chart_.scale = chart_.isSpherical ? earthRadius : 1;
  unit_ = chart_.scale / survey.chart.scale;
  if (chart_.depthOfCentre == 0) return;
  chart_.depthOfCentre = earthRadius;
  // The map tears at the point opposite its centre, so a mesh that reaches both poles stays on the globe.
  constexpr double nearPole = 86;
  const Bounds& box = survey.inputBounds;
  const bool isRegional = box.extent().x < 240;
  isProjected_ = isRegional || std::min(-box.low.y, box.high.y) < nearPole;
  axes_ = axesAt(isRegional ? box.middle() : Vec3d{0, box.middle().y >= 0 ? 90.0 : -90.0, 0});
}

Vec3d Metric::toMesh(const Vec3d& point) const {
  if (!isProjected_) return chart_.toMesh(point);
  const Vec3d up = MeshChart::onUnitSphere(point);
  const double factor = earthRadius * std::sqrt(2 / std::max(1 + dot(up, axes_[2]), 1e-12));
  return {factor * dot(up, axes_[0]), factor * dot(up, axes_[1]), point.z - chart_.top};
}

Vec3d Metric::toInput(const Vec3d& place) const {
  if (!isProjected_) return chart_.toInput(place);
  const Vec3d across = 1 / earthRadius * (place.x * axes_[0] + place.y * axes_[1]);
  const double square = std::min(dot(across, across), 4.0);
  const Vec3d up = (1 - square / 2) * axes_[2] + std::sqrt(1 - square / 4) * across;
  const Vec3d point = chart_.toInput(chart_.scale * (up - chart_.origin));
  return {point.x, point.y, place.z + chart_.top};
}

std::array<Vec3d, 2> Metric::compassAt(const Vec3d& place) const {
  const std::array<Vec3d, 3> local = axesAt(toInput(place));
  const double square = 2 / std::max(1 + dot(local[2], axes_[2]), 1e-12);
  std::array<Vec3d, 2> images{};
  for (int a = 0; a < 2; ++a) {
    const Vec3d moved = std::sqrt(square) * (local[a] - square / 4 * dot(local[a], axes_[2]) * local[2]);
    images[a] = {dot(moved, axes_[0]), dot(moved, axes_[1]), 0};
  }
  return images;
}

Vec3d Metric::vectorToMesh(const Vec3d& place, const Vec3d& vector) const {
  if (!isProjected_) return chart_.vectorToMesh(place, vector);
  const auto [east, north] = compassAt(place);
  return vector.x * east + vector.y * north + Vec3d{0, 0, vector.z};
}

// The map keeps areas, so its determinant is 1.
Vec3d Metric::vectorToInput(const Vec3d& place, const Vec3d& vector) const {
  if (!isProjected_) return chart_.vectorToInput(place, vector);
  const auto [east, north] = compassAt(place);
  return {cross(vector, north).z, cross(east, vector).z, vector.z};
}

Vec3d Metric::gradientToInput(const Vec3d& place, const Vec3d& gradient) const {
  if (!isProjected_) return chart_.vectorToInput(place, gradient);
  const auto [east, north] = compassAt(place);
  return {dot(gradient, east), dot(gradient, north), gradient.z};
}

}  // namespace kinema

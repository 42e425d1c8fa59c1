#include "volumes/flows/openings.h"

#include <numeric>

#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// Faces whose normals have a smaller cosine meet at a sharp edge.
constexpr double sharpCosine = 0.75;
/// Flow at a smaller angle than this runs along a face.
constexpr double grazing = 0.01;
/// As a share of the fastest speed.
constexpr double stillFraction = 1e-4;
/// Velocities are often stored in Single.
constexpr double roundOff = 1e-6;

struct OuterShape {
  Vec3d normal;
  Vec3d middle;
  double depth;     ///< of its cell
  double bend = 0;  ///< the sine of the widest turn to a face beside it, sharp edges apart
};

PatchKind kindOf(const OuterSide& side, const OpeningRules& rules) {
  const auto named = [&](std::size_t n) {
    return n < rules.kinds.size() ? rules.kinds[n] : PatchKind::FromFlow;
  };
  PatchKind kind = side.patch >= 0 ? named(6 + side.patch) : PatchKind::FromFlow;
  for (int n = 0; n < 6 && kind == PatchKind::FromFlow; ++n) {
    if ((side.sides >> n & 1) != 0) kind = named(n);
  }
  return kind;
}

/// Calls `visit(run)` for each run of equal keys.
template <class Entry, class KeyOf, class Visit>
void forEachRunOf(const std::vector<Entry>& sorted, const KeyOf& keyOf, const Visit& visit) {
  for (const Entry *first = sorted.data(), *end = first + sorted.size(); first != end;) {
    const Entry* last =
        std::find_if(first, end, [&](const Entry& next) { return keyOf(next) != keyOf(*first); });
    visit(typename Rows<Entry>::Row{first, last});
    first = last;
  }
}

}  // namespace

class Openings::Judge {
public:
  Judge(Context& context, const JoinedCells& cells, const MeshVectors& velocity, const OpeningRules& rules,
        Openings& openings)
      : cells_(cells), velocity_(velocity), rules_(rules), parts_(openings.parts_), gates_(openings.gates_) {
    findFastest(context);
    measureFaces(context);
    const Rows<Part> corners = parts_;
    const std::vector<Part*> byVertex = sortedParts();
    measureBends(byVertex);
    if (velocity.onCells) keepCellsAsItems(context);
    forEachRunOf(velocity.onCells ? sortedParts() : byVertex, itemOf, [&](const Run& parts) {
      context.poll();
      decide(parts);
    });
    if (velocity.onCells) closeStrayGates(byVertex);
  }

private:
  using Run = Rows<Part*>::Row;

  /// What the faces of a gate have in common.
  struct Findings {
    Vec3d area{};
    double bend = 0;
    bool isWall = false;
    bool isOpening = false;
    bool slides = false;  ///< all the vertices of one of them move
  };

  static std::int32_t itemOf(const Part* part) { return part->item; }
  const Vec3d& at(std::int64_t item) const { return velocityOf(cells_, velocity_, item); }

  void findFastest(Context& context) {
    double fastest = 0;
    for (std::int64_t item = 0; item < (velocity_.onCells ? cells_.cellCount() : cells_.vertexCount());
         ++item)
      fastest = std::max(fastest, largestMagnitude(at(item)));
    fastest_ = context.ranks().largest(fastest);
    leastSpeed_ = std::max(rules_.wallSpeed, stillFraction * fastest_);
  }

  void measureFaces(Context& context) {
    const std::vector<OuterSide>& boundary = cells_.boundary();
    shapes_.resize(boundary.size());
    parts_ = collectRows<Part, CellGeometry>(
        context, std::int64_t(boundary.size()),
        [&](std::int64_t outer, std::vector<Part>& row, CellGeometry& cell) {
          cells_.measure(boundary[outer].cell, cell);
          const CellGeometry::Face& face = cell.faces[boundary[outer].face];
          OuterShape& shape = shapes_[outer] = {unitVector(face.area), face.middle, 0};
          for (const Vec3d& place : cell.places)
            shape.depth = std::max(shape.depth, dot(face.middle - place, shape.normal));
          for (int n = 0; n < face.size; ++n)
            row.push_back(
                {cell.vertices[cell.cornerOf(face, n)], std::int32_t(outer), cell.areaOfCorner(face, n), 0});
        });
  }

  void keepCellsAsItems(Context& context) {
    parts_ =
        collectRows<Part>(context, parts_.count(), [&](std::int64_t outer, std::vector<Part>& row, char) {
          row.push_back({cells_.boundary()[outer].cell, std::int32_t(outer), {}, 0});
          for (const Part& part : parts_[outer]) row[0].area += part.area;
        });
  }

  std::vector<Part*> sortedParts() const {
    std::vector<Part*> sorted(parts_.entryCount());
    std::iota(sorted.begin(), sorted.end(), &parts_.entry(0));
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](const Part* a, const Part* b) { return a->item < b->item; });
    return sorted;
  }

  void measureBends(const std::vector<Part*>& byVertex) {
    forEachRunOf(byVertex, itemOf, [&](const Run& parts) {
      for (const Part* part : parts) {
        OuterShape& shape = shapes_[part->outer];
        for (const Part* other : parts) {
          const Vec3d& normal = shapes_[other->outer].normal;
          if (dot(normal, shape.normal) > sharpCosine)
            shape.bend = std::max(shape.bend, lengthOf(cross(normal, shape.normal)));
        }
      }
    });
  }

  /// Gives each part its gate, whatever their order.
  std::vector<Findings> join(const Run& parts) {
    const auto first = std::int32_t(gates_.size());
    std::vector<Findings> found;
    for (Part* part : parts) part->gate = -1;
    for (Part* seed : parts) {
      if (seed->gate >= 0) continue;
      seed->gate = first + std::int32_t(found.size());
      Findings& gate = found.emplace_back();
      for (std::vector<const Part*> pending{seed}; !pending.empty();) {
        const Part& part = *pending.back();
        pending.pop_back();
        add(part, gate);
        for (Part* other : parts) {
          if (other->gate >= 0 ||
              !(dot(shapes_[other->outer].normal, shapes_[part.outer].normal) > sharpCosine))
            continue;
          other->gate = seed->gate;
          pending.push_back(other);
        }
      }
      gates_.push_back({seed->item, unitVector(gate.area)});
    }
    return found;
  }

  void add(const Part& part, Findings& gate) const {
    const PatchKind kind = kindOf(cells_.boundary()[part.outer], rules_);
    const auto face = parts_[part.outer];
    gate.area += part.area;
    gate.bend = std::max(gate.bend, shapes_[part.outer].bend);
    gate.isWall |= kind == PatchKind::Wall;
    gate.isOpening |= kind == PatchKind::Opening;
    gate.slides |= std::all_of(face.begin(), face.end(),
                               [&](const Part& corner) { return lengthOf(at(corner.item)) > leastSpeed_; });
  }

  void decide(const Run& parts) {
    const std::size_t first = gates_.size();
    const std::vector<Findings> found = join(parts);
    for (std::size_t n = 0; n < found.size(); ++n) {
      Gate& gate = gates_[first + n];
      gate.isOpen = found[n].isOpening && !found[n].isWall;
      gate.isNamed = found[n].isOpening || found[n].isWall;
      // The two sides of an axisymmetric wedge lean toward each other, and the flow lies between them.
      bool meetsSlidingFace = false;
      for (std::size_t other = 0; other < found.size(); ++other) {
        const Vec3d& normal = gates_[first + other].normal;
        if (dot(normal, gate.normal) < -wedgeCosine) gate.lean = lengthOf(cross(normal, gate.normal));
        meetsSlidingFace |= other != n && found[other].slides;
      }
      const double speed = lengthOf(at(gate.item));
      const double across = std::abs(dot(at(gate.item), gate.normal));
      if (gate.isNamed || !(across > std::max(rules_.wallSpeed, (roundOff + gate.lean) * speed))) continue;
      gate.isOpen = across > leastSpeed_ + (found[n].bend + grazing) * speed;
      if (gate.isOpen && (velocity_.onCells || meetsSlidingFace)) {
        gate.isOpen = std::any_of(parts.begin(), parts.end(), [&](const Part* part) {
          return part->gate == std::int32_t(first + n) &&
                 (velocity_.onCells ? reachesFace(part->outer) : crossesAllOver(part->outer));
        });
      }
      gate.isGrazed = !gate.isOpen;
    }
    if (velocity_.onCells) reviewCorner(parts, first);
  }

  /// Where a moving wall ends, the flow turns within one cell. It then seems to cross the next wall, but far
  /// from enough fluid comes or goes for that.
  void reviewCorner(const Run& parts, std::size_t first) {
    constexpr double mostImbalance = 0.35;
    const std::int32_t item = gates_[first].item;
    const auto gates = gates_.begin() + std::ptrdiff_t(first);
    const auto isOpen = [](const Gate& gate) { return gate.isOpen; };
    if (std::all_of(gates, gates_.end(), isOpen) || std::none_of(gates, gates_.end(), isOpen)) return;
    double net = 0;
    double through = 0;
    for (const Part* part : parts) {
      const double flow = gates_[part->gate].isOpen ? dot(part->area, at(item)) : 0;
      net += flow;
      through += std::abs(flow);
    }
    cells_.measure(item, cell_);
    for (std::size_t n = 0; n < cell_.faces.size(); ++n) {
      const std::int32_t other = cells_.across(item).begin()[n].cell;
      if (other != item) net += dot(cell_.faces[n].area, at(item) + at(other)) / 2;
    }
    for (auto gate = gates; gate != gates_.end() && std::abs(net) > mostImbalance * through; ++gate) {
      if (!gate->isNamed) gate->isGrazed |= std::exchange(gate->isOpen, false);
    }
  }

  /// A faint crossing that is one cell wide is a solver's noise, as in a stagnant corner. A wider one is open
  /// all round one of the face's innermost vertices.
  void closeStrayGates(const std::vector<Part*>& byVertex) {
    constexpr double faint = 0.01;
    // Twice the faces round a vertex, as far as they tell that it is an inner one, and 1 if all are open.
    std::vector<int> scores(shapes_.size());
    const auto gateOf = [&](const Part* corner) { return parts_.entry(corner->outer).gate; };
    forEachRunOf(byVertex, itemOf, [&](const Run& corners) {
      for (const Part* corner : corners) {
        int count = 0;
        bool allOpen = true;
        for (const Part* other : corners) {
          if (!(dot(shapes_[other->outer].normal, shapes_[corner->outer].normal) > sharpCosine)) continue;
          ++count;
          allOpen = allOpen && gates_[gateOf(other)].isOpen;
        }
        scores[corner->outer] = std::max(scores[corner->outer], 2 * std::min(count, 3) + int(allOpen));
      }
    });
    std::vector<bool> isWide(gates_.size());
    for (const Part* corner : byVertex) {
      if (scores[corner->outer] % 2 != 0) isWide[gateOf(corner)] = true;
    }
    for (std::size_t n = 0; n < gates_.size(); ++n) {
      Gate& gate = gates_[n];
      if (!isWide[n] && !gate.isNamed && std::abs(dot(at(gate.item), gate.normal)) < faint * fastest_)
        gate.isGrazed |= std::exchange(gate.isOpen, false);
    }
  }

  /// Where a moving wall ends, its velocity crosses the next wall at their shared vertices only.
  bool crossesAllOver(std::int32_t outer) const {
    std::size_t counts[2] = {};
    for (const Part& corner : parts_[outer]) {
      const double across = dot(at(corner.item), shapes_[outer].normal);
      if (std::abs(across) > leastSpeed_ + grazing * lengthOf(at(corner.item))) ++counts[int(across > 0)];
    }
    return std::max(counts[0], counts[1]) == parts_[outer].size();
  }

  /// A simplex has too few neighbours for a steady fit, so theirs count too.
  std::vector<std::int32_t> cellsNear(std::int32_t cell) const {
    std::vector<std::int32_t> near{cell};
    const auto addAround = [&](std::int32_t middle) {
      for (const JoinedCells::Side& side : cells_.across(middle)) {
        if (std::find(near.begin(), near.end(), side.cell) == near.end()) near.push_back(side.cell);
      }
    };
    addAround(cell);
    if (cells_.dimension() > 1 && int(cells_.across(cell).size()) == cells_.dimension() + 1) {
      for (std::size_t n = 1, count = near.size(); n < count; ++n) addAround(near[n]);
    }
    near.erase(near.begin());
    return near;
  }

  /// Beside a wall, a cell's velocity across it is small but not 0. It falls toward 0 at the face, where a
  /// fit may be off by the change across a cell.
  bool reachesFace(std::int32_t outer) const {
    const OuterShape& shape = shapes_[outer];
    const std::int32_t cell = cells_.boundary()[outer].cell;
    const double own = dot(at(cell), shape.normal);
    GradientFit fit;
    Vec3d moments{};
    double fastest = lengthOf(at(cell));
    for (const std::int32_t other : cellsNear(cell)) {
      const Vec3d offset = cells_.between(cells_.centreOf(cell), cells_.centreOf(other));
      if (!(dot(offset, offset) > 0)) continue;
      const double weight = 1 / dot(offset, offset);
      fit.add(offset, weight);
      moments += weight * (dot(at(other), shape.normal) - own) * offset;
      fastest = std::max(fastest, lengthOf(at(other)));
    }
    const Vec3d slope = fit.solve(moments, fit.factor(cells_.dimension()));
    const double atFace = own + dot(slope, cells_.between(cells_.centreOf(cell), shape.middle));
    return std::copysign(1.0, own) * atFace > leastSpeed_ + shape.bend * lengthOf(at(cell)) +
                                                  grazing * fastest +
                                                  1.5 * shape.depth * std::abs(dot(slope, shape.normal));
  }

  const JoinedCells& cells_;
  const MeshVectors& velocity_;
  const OpeningRules& rules_;
  Rows<Part>& parts_;
  std::vector<Gate>& gates_;
  std::vector<OuterShape> shapes_;
  double fastest_ = 0;
  double leastSpeed_ = 0;
  CellGeometry cell_;
};

Openings::Openings(Context& context, const JoinedCells& cells, const MeshVectors& velocity,
                   const OpeningRules& rules) {
  const Judge judge(context, cells, velocity, rules, *this);
}

const Gate& Openings::gateAt(std::int32_t outer, std::int32_t item) const {
  const auto parts = parts_[outer];
  return gates_[std::find_if(parts.begin(), parts.end() - 1, [&](const Part& part) {
                  return part.item == item;
                })->gate];
}

bool Openings::isOpenAnywhere(std::int32_t outer) const {
  const auto parts = parts_[outer];
  return std::any_of(parts.begin(), parts.end(), [&](const Part& part) { return gates_[part.gate].isOpen; });
}

void Openings::openGrazedGates() {
  for (Gate& gate : gates_) gate.isOpen |= std::exchange(gate.isGrazed, false);
}

// A velocity whose divergence has been removed runs exactly along the walls, and may graze an opening. Its
// samples then balance only if that is open, which is too unlikely to be chance.
Openings openingsOf(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                    const OpeningRules& rules) {
  constexpr double mostImbalance = 0.02;
  constexpr double leastAngle = 1e-3;  // less may come from the rounding of the points
  const JoinedCells& cells = volumes.cells();
  Openings openings(context, cells, velocity, rules);
  if (velocity.onCells != volumes.onCells()) return openings;
  const auto at = [&](std::int64_t sample) { return velocityOf(cells, velocity, volumes.itemOf(sample)); };
  double grazed = 0;
  double most = 0;
  double imbalance = 0;
  double open = 0;
  for (std::int64_t sample = 0; sample < volumes.ownCount(); ++sample) {
    double net = 0;
    double through = 0;
    for (const VolumeFace& face : volumes.faces()[sample]) {
      const Gate& gate = openings.gateAt(face.outer, volumes.itemOf(sample));
      if (gate.isOpen) net += dot(face.area, at(sample));
      if (gate.isOpen) open += std::abs(dot(face.area, at(sample)));
      if (!gate.isGrazed) continue;
      through += dot(face.area, at(sample));
      most += lengthOf(face.area) * lengthOf(at(sample));
    }
    if (through == 0) continue;
    for (const VolumeLink& link : volumes.links()[sample])
      net += dot(evenAreaOf(volumes, link), at(sample)) -
             dot(evenAreaOf(volumes, volumes.links().entry(link.twin)), at(link.other));
    grazed += std::abs(through);
    imbalance += std::abs(net + through);
  }
  Ranks& ranks = context.ranks();
  grazed = ranks.sum(grazed);
  most = ranks.sum(most);
  open = ranks.sum(open);
  // Thin curved layers can balance in that way too, but then far more grazes than passes any true opening.
  if (ranks.sum(imbalance) < mostImbalance * grazed && grazed > leastAngle * most && grazed < open)
    openings.openGrazedGates();
  return openings;
}

}  // namespace kinema

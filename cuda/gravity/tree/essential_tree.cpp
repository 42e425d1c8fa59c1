#include "gravity/tree/essential_tree.h"

#include <algorithm>

#include "core/error.h"
#include "core/thread_pool.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// A node as it is sent between ranks. Nodes are in preorder, and the leaves' bodies are in the same order.
template <class Real>
struct Cell {
  Multipole<Real> multipole;
  Real openingSquare;
  std::int32_t cellsBelow;
  std::int32_t bodyCount;
};

/// As an openingSquare, it makes a node count as far from every target.
constexpr int neverOpened = -1;

template <class Real>
struct PrunedTree {
  std::vector<Cell<Real>> cells;
  std::vector<PointMass<Real>> bodies;
};

/// Copies a tree on the host, down to the nodes that no target within the boxes would open.
template <class Real>
class Pruner {
public:
  Pruner(const TreeNodes& tree, const Buffer& boxes)
      : tree_(tree), boxes_(boxes.as<BodyBox<Real>>(), boxes.as<BodyBox<Real>>() + countOf(boxes)) {}

  PrunedTree<Real> prune() {
    visit(rootNode(tree_.leafCount), 0);
    return std::move(pruned_);
  }

private:
  static std::size_t countOf(const Buffer& boxes) { return boxes.bytes() / sizeof(BodyBox<Real>); }

  /// The boxes from `first` on have opened every node above this one.
  void visit(std::int32_t index, std::size_t first) {  // NOLINT(misc-no-recursion): as deep as the tree
    const GravityNode<Real>& node = tree_.nodes.as<GravityNode<Real>>()[index];
    const std::size_t end = boxes_.size();
    for (std::size_t box = first; box < end; ++box) {
      const BodyBox<Real> targets = boxes_[box];
      if (!node.isFarFrom(targets)) boxes_.push_back(targets);
    }
    const bool opens = boxes_.size() > end;
    const std::size_t cell = pruned_.cells.size();
    pruned_.cells.push_back(
        {tree_.multipoles.as<Multipole<Real>>()[index], opens ? node.openingSquare : neverOpened, 0, 0});
    if (opens && isLeafNode(index)) {
      const auto* bodies = tree_.bodies.as<PointMass<Real>>();
      pruned_.bodies.insert(pruned_.bodies.end(), bodies + node.first, bodies + node.second);
      pruned_.cells[cell].bodyCount = node.second - node.first;
    } else if (opens) {
      visit(node.first, end);
      visit(node.second, end);
      pruned_.cells[cell].cellsBelow = std::int32_t(pruned_.cells.size() - cell - 1);
    }
    boxes_.resize(end);
  }

  const TreeNodes& tree_;
  std::vector<BodyBox<Real>> boxes_;
  PrunedTree<Real> pruned_;
};

template <class T>
Ranks::Message messageTo(int peer, std::vector<T>& items) {
  return {peer, items.data(), items.size() * sizeof(T)};
}

template <class T>
void append(std::vector<T>& items, const std::vector<Ranks::Parcel>& parcels) {
  for (const Ranks::Parcel& parcel : parcels) {
    const T* first = parcel.contents.as<T>();
    items.insert(items.end(), first, first + parcel.contents.bytes() / sizeof(T));
  }
}

/// Numbers the cells as a walk expects: cell i is node 2i, or 2i + 1 if it is a leaf.
template <class Real>
TreeNodes link(Device& device, const PrunedTree<Real>& tree) {
  const std::vector<Cell<Real>>& cells = tree.cells;
  if (std::int64_t(std::max(cells.size(), tree.bodies.size())) > mostTreeLeaves) {
    throw Error(
        "A rank needs more of the others' trees than it can number. Raise OpeningAngle, or use more ranks.");
  }
  const auto count = std::int32_t(cells.size());
  const auto nodeOf = [&](std::int32_t cell) {
    return 2 * cell + int(cell < count && cells[cell].cellsBelow == 0);
  };
  const auto skipOf = [&](std::int32_t cell) { return nodeOf(cell + 1 + cells[cell].cellsBelow); };
  std::vector<GravityNode<Real>> nodes(endNode(count));
  std::vector<Multipole<Real>> multipoles(endNode(count));
  std::int32_t body = 0;
  for (std::int32_t index = 0; index < count; ++index) {
    const Cell<Real>& cell = cells[index];
    const bool isLeaf = cell.cellsBelow == 0;
    multipoles[nodeOf(index)] = cell.multipole;
    nodes[nodeOf(index)] = {cell.multipole.centre,
                            cell.openingSquare,
                            isLeaf ? body : nodeOf(index + 1),
                            isLeaf ? body + cell.bodyCount : skipOf(index + 1),
                            skipOf(index),
                            0};
    body += cell.bodyCount;
  }
  return {device.upload(nodes), device.upload(multipoles), device.upload(tree.bodies), count};
}

/// What each rank needs of `own`.
template <class Real>
std::vector<PrunedTree<Real>> pruneForEach(Context& context, const TreeNodes& own,
                                           std::vector<BodyBox<Real>> boxes) {
  Ranks& ranks = context.ranks();
  std::vector<Ranks::Message> outgoing;
  for (int peer = 0; peer < ranks.size(); ++peer) {
    if (peer != ranks.rank()) outgoing.push_back(messageTo(peer, boxes));
  }
  const std::vector<Ranks::Parcel> requests = ranks.post(outgoing);
  std::vector<PrunedTree<Real>> pruned(ranks.size());
  if (own.leafCount == 0) return pruned;

  Device& device = context.device();
  const TreeNodes onHost{readableOnHost(device, own.nodes), readableOnHost(device, own.multipoles),
                         readableOnHost(device, own.bodies), own.leafCount};
  parallelFor(std::int64_t(requests.size()), [&](std::int64_t request) {
    context.poll();
    pruned[requests[request].peer] = Pruner<Real>(onHost, requests[request].contents).prune();
  });
  return pruned;
}

}  // namespace

template <class Real>
TreeNodes exchangeEssentialTrees(Context& context, const TreeNodes& own,
                                 const std::vector<BodyBox<Real>>& boxes) {
  Ranks& ranks = context.ranks();
  std::vector<PrunedTree<Real>> pruned = pruneForEach(context, own, boxes);
  std::vector<Ranks::Message> cells(ranks.size());
  std::vector<Ranks::Message> bodies(ranks.size());
  for (int peer = 0; peer < ranks.size(); ++peer) {
    cells[peer] = messageTo(peer, pruned[peer].cells);
    bodies[peer] = messageTo(peer, pruned[peer].bodies);
  }
  // The trees follow one another under a root that is always opened.
  PrunedTree<Real> forest{{{{}, infinity<Real>, 0, 0}}, {}};
  append(forest.cells, ranks.post(cells));
  append(forest.bodies, ranks.post(bodies));
  pruned.clear();
  if (forest.cells.size() == 1) return {};
  forest.cells.front().cellsBelow = std::int32_t(forest.cells.size() - 1);
  return link(context.device(), forest);
}

template TreeNodes exchangeEssentialTrees(Context&, const TreeNodes&, const std::vector<BodyBox<float>>&);
template TreeNodes exchangeEssentialTrees(Context&, const TreeNodes&, const std::vector<BodyBox<double>>&);

}  // namespace kinema

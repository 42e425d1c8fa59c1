#include "particles/column_moves.h"

#include "core/algorithms/for_each.h"
#include "core/transfers.h"

namespace kinema {
namespace {

using Word = std::uint32_t;

std::int64_t wordsOf(const ParticleColumn& column) {
  return std::int64_t(column.tupleBytes / sizeof(Word));
}

Buffer picked(Context& context, const ParticleColumn& column, const Departures& departures, bool outgoing,
              std::int64_t room) {
  Buffer tuples = context.device().pool().allocate(roundedCapacity(room) * column.tupleBytes);
  forEachItem(
      context, departures.particles,
      PickTuples{column.tuples.as<Word>(), wordsOf(column), departures.before, outgoing, tuples.as<Word>()});
  return tuples;
}

}  // namespace

Buffer outgoingOf(Context& context, const ParticleColumn& column, const Departures& departures) {
  if (departures.leaving == 0) return {};
  return readableOnHost(context.device(), picked(context, column, departures, true, departures.leaving));
}

Buffer exchanged(Context& context, const ParticleColumn& column, const Departures& departures,
                 const Buffer& outgoing, const AllToAll& delivery) {
  const Buffer arrived = delivery.carryBytes(outgoing.as<void>(), column.tupleBytes);
  const std::int64_t arriving = delivery.arrivalStarts().back();
  if (departures.leaving == 0 && arriving == 0) return column.tuples;
  const std::int64_t staying = departures.particles - departures.leaving;
  Buffer tuples = picked(context, column, departures, false, staying + arriving);
  if (arriving == 0) return tuples;
  const Buffer arrivals = readableOnDevice(context.device(), arrived);
  forEachItem(context, arriving * wordsOf(column),
              CopyItems<Word>{arrivals.as<Word>(), tuples.as<Word>() + staying * wordsOf(column)});
  return tuples;
}

void gatherTuples(Context& context, const ParticleColumn& from, const Buffer& order, std::int64_t count,
                  const Buffer& to) {
  forEachItem(context, count,
              GatherTuples{from.tuples.as<Word>(), wordsOf(from), order.as<std::int32_t>(), to.as<Word>()});
}

void zeroTuples(Context& context, const ParticleColumn& column, std::int64_t first, std::int64_t count) {
  forEachItem(context, count * wordsOf(column),
              FillItems<Word>{column.tuples.as<Word>() + first * wordsOf(column), 0});
}

}  // namespace kinema

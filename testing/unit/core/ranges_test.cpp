#include "core/algorithms/ranges.h"

#include <cmath>
#include <random>

#include "core/devices/copy_queue.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

class Ranges : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Ranges);

TEST_P(Ranges, AreThoseOfAPlainLoopAndLeaveOutNan) {
  std::mt19937 random(3);
  for (const int components : {1, 2, 3, 9}) {
    for (const int count : {0, 1, 191, 50'001}) {
      std::vector<float> tuples(std::size_t(count) * components);
      for (float& value : tuples)
        value = random() % 50 == 0 ? NAN : float(int(random() % 2'000'001) - 1'500'000) / 8;
      std::vector<Range> expected(components > 1 ? components + 1 : 1, {HUGE_VAL, -HUGE_VAL});
      const auto take = [](Range& range, double value) {
        range = {std::fmin(range[0], value), std::fmax(range[1], value)};
      };
      for (int n = 0; n < count; ++n) {
        double squares = 0;
        for (int c = 0; c < components; ++c) {
          const double value = tuples[n * components + c];
          take(expected[c], value);
          squares += value * value;
        }
        if (components > 1) take(expected.back(), std::sqrt(squares));
      }
      EXPECT_EQ(findRanges(tuples.data(), count, components), expected);
      EXPECT_EQ(
          rangesIn(device().download(startRanges<float>(context(), device().upload(tuples), components))),
          expected);
    }
  }
}

class CopyQueues : public EachDevice {};
KINEMA_ON_EACH_DEVICE(CopyQueues);

TEST_P(CopyQueues, CopyRowsAfterTheWorkThatMakesThem) {
  const std::vector<char> letters{'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i'};
  const Buffer onHost = device().host().upload(std::vector<char>(7, '.'));
  const std::unique_ptr<CopyQueue> queue = device().openCopyQueue();
  const Buffer made = device().duplicate(device().upload(letters));
  queue->followWork();
  queue->copyRows(onHost, made.part(1, 8), {2, 2, 5, 4});
  queue->wait();
  EXPECT_EQ(std::string(onHost.as<char>(), 7), "bc...fg");
}

}  // namespace
}  // namespace kinema

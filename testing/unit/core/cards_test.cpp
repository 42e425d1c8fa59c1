// What depends on which card a rank has.
#include "core/devices/device_choice.h"
#include "unit/support/disguised_device.h"
#include "unit/support/each_device.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

DeviceChoice choiceWith(Device& card, const MemoryNeed& need, Ranks& ranks = oneRank()) {
  return chooseDevice(
      DeviceRequest::Auto, 0, [&](const Device&) { return need; }, {}, ranks,
      [&](std::string&) { return &card; });
}

/// The bytes that the rank with the least room may take. Each letter of `uuids` names one rank's card.
std::size_t roomWithCards(const std::string& uuids) {
  std::size_t room = 0;
  const auto failures = ThreadRanks::run(int(uuids.size()), [&](Ranks& ranks) {
    DisguisedDevice card(cpuDevice(), {uuids.substr(ranks.rank(), 1)}, true);
    const DeviceChoice choice = choiceWith(card, {}, ranks);
    EXPECT_EQ(choice.device, &card);
    EXPECT_EQ(card.sharers(), std::count(uuids.begin(), uuids.end(), uuids[ranks.rank()]));
    if (ranks.rank() == 0) room = choice.spareBytes;
  });
  EXPECT_EQ(failures, std::vector<std::string>(uuids.size()));
  return room;
}

TEST(Cards, RanksDivideOnlyACardThatTheyShare) {
  EXPECT_EQ(roomWithCards("abcd"), DisguisedDevice::bytes);
  EXPECT_EQ(roomWithCards("aaaa"), DisguisedDevice::bytes / 4);
  EXPECT_EQ(roomWithCards("abaca"), DisguisedDevice::bytes / 3);
}

TEST(Cards, SlowDoubleIsAnnouncedToARunThatUsesIt) {
  const auto description = [](int slowdown, bool usesDouble, double working) {
    DisguisedDevice card(cpuDevice(), {"", slowdown}, true);
    MemoryNeed need{working};
    need.thinnestSlab = 1;
    need.usesDouble = usesDouble;
    return choiceWith(card, need).description;
  };
  const std::string noted =
      "Some Card, in Double (whose arithmetic is 64 times slower on this card than with Precision Single)";
  EXPECT_EQ(description(64, true, 1), noted);
  EXPECT_EQ(description(64, true, 1e30).find(noted + ", streaming in slabs"), 0U);
  EXPECT_EQ(description(64, false, 1), "Some Card");
  EXPECT_EQ(description(2, true, 1), "Some Card");
}

class RealCard : public EachDevice {};
INSTANTIATE_TEST_SUITE_P(, RealCard, testing::Values("CUDA"), [](const auto& info) { return info.param; });

TEST_P(RealCard, DescribesItself) {
  const CardTraits traits = device().traits();
  EXPECT_EQ(traits.uuid.size(), 16U);
  EXPECT_NE(traits.uuid, std::string(16, '\0'));
  EXPECT_GE(traits.doubleSlowdown, 2);
  EXPECT_GT(traits.multiprocessors, 1);
}

}  // namespace
}  // namespace kinema

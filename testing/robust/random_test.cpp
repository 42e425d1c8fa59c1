// A case is fixed by its seed. To repeat one: KINEMA_FIRST_SEED=123 KINEMA_CASES=1.
#include <array>
#include <iostream>

#include "core/error.h"
#include "update.h"
#include "vtkKinemaFilter.h"

namespace kinema {
namespace {

/// Each is said before it is done, since a crash or a hang leaves no other trace.
void say(const std::string& text) {
  std::cout << text << std::flush;
}

/// Changes `unused` alike. Returns whether the settings now ask for something that is NaN outside the fluid.
bool changeProperties(Dice& dice, Subject& subject, Subject& unused, int usualOneIn) {
  bool allowsNaN = false;
  const auto change = [&](const Property& property, bool wild) {
    Dice sameDice = dice;
    unused.properties[&property - subject.properties.data()].setRandom(sameDice, wild);
    say(concat(" ", property.name, "=", property.setRandom(dice, wild)));
    allowsNaN |= property.name == "SampledArrays" ||
                 (property.name == "Mask" && subject.algorithm->IsA("vtkKinemaFTLE") != 0);
  };
  for (const Property& property : subject.properties) {
    if (dice.oneIn(usualOneIn)) change(property, false);
  }
  for (int wild = dice.among({0, 0, 1, 1, 2}); wild > 0; --wild) {
    const auto draw = [&] { return &subject.properties[dice.below(subject.properties.size())]; };
    const Property* property = draw();
    for (int tries = 0; tries < 4 && !property->isReal; ++tries) property = draw();
    change(*property, true);
  }
  return allowsNaN;
}

/// With four random inputs, nearly every case would end at the first check. So each is most often sound.
void changePhysicalInputs(Dice& dice, Subject& subject) {
  const std::array shapes{subject.wantedShape.value_or(Shape::Image), Shape::Polygons,
                          dice.among({Shape::Image, Shape::Unstructured, Shape::Polygons}), Shape::Polygons};
  subject.connect(0, goodInput(shapes[0], {4, 4, 4}, 2));
  subject.connect(1, goodInput(Shape::Polygons, {2, 2, 3}));
  for (int port = 0; port < int(shapes.size()); ++port) {
    if (!dice.oneIn(3)) continue;
    subject.connect(port, port > 0 && dice.oneIn(3) ? Input() : randomInput(dice, shapes[port]));
    say(concat(" input ", port, ": ", subject.inputs[port].description, ";"));
  }
}

void changeInputs(Dice& dice, Subject& subject) {
  if (subject.hasPhysics) return changePhysicalInputs(dice, subject);
  for (int port = 0; port < std::min(windPort, int(subject.inputs.size())); ++port) {
    if (port == 1 && dice.oneIn(2)) continue;
    subject.connect(
        port, randomInput(dice, port == 0 ? subject.wantedShape.value_or(Shape::Image) : Shape::Polygons));
    say(concat(" input ", port, ": ", subject.inputs[port].description, ";"));
  }
}

Request randomRequest(Dice& dice) {
  Request request;
  request.time = dice.oneIn(8) ? dice.wildNumber() : dice.among({0.0, 0.25, 0.3, 0.5, 2.0});
  if (dice.oneIn(20)) {
    request.pieces = dice.among({2, 3, 100});
    request.piece = dice.below(request.pieces);
  }
  request.ghostLevels = dice.oneIn(8) ? 2 : 0;
  // Every update is aborted in the end, which is what bounds the cost of a huge Duration.
  request.abortAt = dice.oneIn(8) ? 1 + dice.below(2) : settingOr("KINEMA_PATIENCE", 3);
  say(concat("\n  time ", request.time, ", piece ", request.piece, " of ", request.pieces, ", abort at ",
             request.abortAt));
  return request;
}

struct Tally {
  std::array<int, 3> outcomes{};
  int streamed = 0;
};

/// What was asked, changed, aborted or refused before must leave no trace.
void expectSameAsFirstUpdate(Subject& unused, Request request, const Outcome& outcome) {
  // Asked for a later piece, VTK leaves a source that has no pieces with whatever it gave last.
  if (request.piece > 0) return;
  request.isRepeat = false;
  const Outcome first = update(unused, request);
  if (first.kind == Outcome::Aborted || outcome.kind == Outcome::Aborted) return;
  EXPECT_EQ(outcome.kind, first.kind) << outcome.error << first.error;
  EXPECT_EQ(outcome.digest, first.digest) << "the output depends on earlier updates";
}

/// `unused` is given the same inputs and settings, but only the last request.
void runCase(Dice& dice, Subject& subject, Subject unused, Tally& tally) {
  changeInputs(dice, subject);
  for (int port = 0; port < int(subject.inputs.size()); ++port) unused.connect(port, subject.inputs[port]);
  bool allowsNaN = changeProperties(dice, subject, unused, subject.hasPhysics ? 5 : 3);
  if (subject.algorithm->IsA("vtkKinemaFTLE") != 0) {
    for (const Input& input : subject.inputs) allowsNaN |= input.hasWildValues;
  }
  auto* filter = vtkKinemaFilter::SafeDownCast(subject.algorithm);
  if (filter != nullptr && subject.inputs[0].isLarge) {
    for (Subject* each : {&subject, &unused})
      vtkKinemaFilter::SafeDownCast(each->algorithm)->SetMemoryLimit(1);
  }
  if (filter != nullptr && dice.oneIn(3)) {
    for (const char* name : {"Duration", "StartTime", "Velocity", "Scalars", "Softening", "Labels"})
      EXPECT_NE(filter->SuggestDefault(name), nullptr);
  }
  for (int round = 0, rounds = 1 + dice.below(3); round < rounds; ++round) {
    if (round > 0 && dice.oneIn(3)) allowsNaN |= changeProperties(dice, subject, unused, 12);
    Request request = randomRequest(dice);
    request.isRepeat = round > 0;
    request.allowsNaN = allowsNaN;
    const Outcome outcome = update(subject, request);
    say(concat(": ", std::array{"valid", "", "aborted"}[outcome.kind], outcome.error, ";"));
    ++tally.outcomes[outcome.kind];
    tally.streamed += outcome.device.find("streaming") != std::string::npos ? 1 : 0;
    if (round > 0 && round == rounds - 1) expectSameAsFirstUpdate(unused, request, outcome);
  }
  say("\n");
}

TEST_P(Robust, RandomUpdatesGiveAValidOutputOrOneErrorAndTheFilterRecovers) {
  std::array<std::size_t, Subject::count> freshDigests{};
  for (int index = 0; index < Subject::count; ++index) {
    Subject fresh = makeSubject(index);
    const Outcome outcome = update(fresh);
    ASSERT_EQ(outcome.error, "");
    freshDigests[index] = outcome.digest;
  }
  const int first = settingOr("KINEMA_FIRST_SEED", 0);
  const int cases = settingOr("KINEMA_CASES", 100 * Subject::count);
  Tally tally;
  for (int seed = first; seed < first + cases; ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    Dice dice(seed);
    Subject subject = makeSubject(seed);
    say(concat("seed ", seed, " ", subject.algorithm->GetClassName()));
    runCase(dice, subject, makeSubject(seed), tally);
    subject.makeGood();
    const Outcome recovered = update(subject);
    EXPECT_EQ(recovered.error, "");
    EXPECT_EQ(recovered.digest, freshDigests[seed % Subject::count]) << "the filter did not recover";
  }
  say(concat(tally.outcomes[Outcome::Valid], " valid (", tally.streamed, " streamed), ",
             tally.outcomes[Outcome::Failed], " errors, ", tally.outcomes[Outcome::Aborted], " aborts\n"));
  // Cases that all stopped at the first check would prove little.
  if (cases < 100) return;
  for (const int count : tally.outcomes) EXPECT_GT(count, cases / 50);
}

}  // namespace
}  // namespace kinema

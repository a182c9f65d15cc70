#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "agent/record/phases.h"
#include "agent/record/thinning.h"
#include "agent/record/tick_weights.h"
#include "format/events.h"
#include "format/message.h"
#include "recording/agent_recording.h"
#include "support/error.h"

namespace cppbench::recording {
namespace {

TEST(AgentMessage, CarriesEveryByteInVisibleText) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::vector<std::string> values{bytes, "", "a=b c", "%41"};
  std::string line = format::Message("verb").add_each("word", values).add("number", -5).line();
  line.pop_back();
  EXPECT_TRUE(
      std::all_of(line.begin(), line.end(), [](char letter) { return letter >= ' ' && letter < '~'; }));

  const auto message = format::Message::parse(line + "\r\n");
  ASSERT_TRUE(message);
  EXPECT_EQ(message->verb(), "verb");
  EXPECT_EQ(message->texts("word"), values);
  EXPECT_EQ(message->number("number"), -5);
}

TEST(AgentMessage, RefusesMalformedLines) {
  for (const char* line : {"verb key", "verb key=%", "verb key=%4", "verb key=%zz", "verb key=%-1"})
    EXPECT_FALSE(format::Message::parse(line)) << line;
}

TEST(StackSnapshot, RestoresEveryStackOfARandomWalk) {
  std::mt19937_64 random(7);
  std::string memory(20'000, '\0');
  format::Snapshot writer, reader;
  for (int step = 0; step < 2000; ++step) {
    for (auto changes = random() % 40; changes > 0; --changes)
      memory[random() % memory.size()] = static_cast<char>(random());
    const std::size_t start = random() % memory.size();
    const std::string_view stack = std::string_view(memory).substr(start, random() % memory.size());
    format::Encoder encoder;
    writer.encode(step % 50 == 0 ? random() : start, stack, encoder);
    format::Decoder decoder(encoder.bytes);
    ASSERT_EQ(reader.decode(decoder), stack) << step;
  }
}

TEST(StackSnapshot, StoresOnlyWhatChanged) {
  std::string stack(64'000, 'x');
  format::Snapshot snapshot;
  format::Encoder first, second;
  snapshot.encode(0x7000, stack, first);
  stack[30'000] = 'y';
  snapshot.encode(0x7000 - 16, "a deeper frame.." + stack, second);
  EXPECT_LT(second.bytes.size(), 50U);
}

TEST(SampleThinning, KeepsTheTotalWeightInLogarithmicSpace) {
  agent::Thinning thinning(1'000'000);
  std::uint64_t kept = 0, total = 0;
  constexpr std::uint64_t kSamples = 2'000'000;
  for (std::uint64_t sample = 0; sample < kSamples; ++sample) {
    const std::uint64_t weight = thinning.admit(250);
    if (weight == 0) continue;
    thinning.count_kept(weight, 200);
    ++kept;
    total += weight;
  }
  EXPECT_LT(kept, 50'000U);
  EXPECT_NEAR(static_cast<double>(total) / (250 * kSamples), 1, 0.03);
  EXPECT_EQ(thinning.admit(1'000'000'000), 1'000'000'000U);
}

TEST(TimerWeights, FollowTheTicksWhileThoseStayNearTheExactTime) {
  agent::TickWeights weights({0, 0}, 40);
  EXPECT_EQ(weights.weigh({40, 3}).total, 40);
  EXPECT_EQ(weights.weigh({120, 115}).total, 80);  // delayed by a system call
  EXPECT_EQ(weights.weigh({160, 123}).total, 40);
  EXPECT_EQ(weights.settle({160, 162}), 0);
}

TEST(TimerWeights, AddUpToTheExactTimeOfAThreadThatDodgesTicks) {
  agent::TickWeights weights({0, 0}, 40);
  std::int64_t total = 0;
  for (std::uint64_t tick = 1; tick <= 7; ++tick) total += weights.weigh({tick * 40, tick * 75}).total;
  EXPECT_EQ(total + weights.settle({280, 560}), 560);
}

TEST(RunPhaseClock, SplitsAnIntervalByPhase) {
  agent::PhaseClock clock;
  const agent::PhaseTimes start = clock.read(10);
  clock.enter(format::RunPhase::in_main, 15);
  clock.enter(format::RunPhase::in_region, 20);
  clock.enter(format::RunPhase::in_main, 120);
  EXPECT_THAT(clock.since(start, 122).amounts, testing::ElementsAre(5, 7, 100, 0));
}

class AgentRecording : public testing::Test, public EventSink {
 protected:
  void sample(const Sample& sample) override {
    phases_.push_back(sample.phase);
    last_time_ = sample.at.time_ns;
    last_stack_ = sample.stack.memory;
  }

  void add_sample(format::RunPhase phase, std::string_view stack) {
    format::Encoder record;
    record.number(static_cast<unsigned>(format::EventKind::sample)).number(100).number(7).number(8).number(0);
    record.number(static_cast<unsigned>(phase)).number(250).number(format::kHasRegisters).text("").number(0);
    slot_.registers.encode(0, std::string(sizeof(format::Registers), '\0'), record);
    slot_.memory.encode(0x1000, stack, record);
    const auto size = static_cast<std::uint32_t>(record.bytes.size());
    events_.append(reinterpret_cast<const char*>(&size), sizeof size).append(record.bytes);
  }

  /// Returns the error, if there is one.
  std::string replay(std::string_view events, std::string_view facts = "facts format=1 narrowed=1") {
    write_file(folder_.path() / format::kFactsFile, facts);
    write_file(folder_.path() / format::kEventsFile, events);
    try {
      read_agent_recording(folder_.path(), *this);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

  ScratchFolder folder_{fs::temp_directory_path() / fmt::format("cppbench-agent-test-{}", getpid())};
  format::SnapshotSlot slot_;
  std::string events_;
  std::vector<Phase> phases_;
  std::uint64_t last_time_ = 0;
  std::string last_stack_;
};

TEST_F(AgentRecording, ExcludesMainOnlyIfThereWereRegions) {
  add_sample(format::RunPhase::in_main, "first stack of a thread");
  add_sample(format::RunPhase::in_region, "other stack of a thread");
  EXPECT_EQ(replay(events_), "");
  EXPECT_EQ(replay(events_, "facts format=1 narrowed=0"), "");
  EXPECT_THAT(phases_,
              testing::ElementsAre(Phase::excluded, Phase::measured, Phase::measured, Phase::measured));
  EXPECT_EQ(last_time_, 200U);
  EXPECT_EQ(last_stack_, "other stack of a thread");
}

TEST_F(AgentRecording, NamesWhatIsWrongWithAFile) {
  add_sample(format::RunPhase::in_main, "stack");
  EXPECT_THAT(replay(events_, "facts format=2"), testing::HasSubstr("has format 2"));
  EXPECT_THAT(replay(events_, "{}"), testing::HasSubstr("not written by"));
  EXPECT_THAT(replay("\xff\xff\xff\xff"), testing::HasSubstr("impossibly long"));
  for (std::size_t size = 1; size < events_.size(); ++size)
    EXPECT_THAT(replay(events_.substr(0, size)), testing::HasSubstr("events is damaged"));
}

TEST_F(AgentRecording, SurvivesRandomDamage) {
  for (int count = 0; count < 4; ++count) add_sample(format::RunPhase::in_main, std::string(9 + count, 's'));
  std::mt19937 random(11);
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = events_;
    for (int count = 0; count < 2; ++count) damaged[random() % damaged.size()] = static_cast<char>(random());
    EXPECT_THAT(replay(damaged), testing::AnyOf("", testing::HasSubstr("is damaged")));
  }
}

}  // namespace
}  // namespace cppbench::recording

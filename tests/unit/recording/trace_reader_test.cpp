#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "recording/trace_builder.h"
#include "support/error.h"

namespace cppbench::test::trace_reader {
namespace {

using format::trace::Kind;
using format::trace::Tag;
using recording::trace::Event;
using recording::trace::EventKind;
using recording::trace::Reader;
using recording::trace::Trace;
using testing::AllOf;
using testing::HasSubstr;

std::vector<Event> events_of(const TraceBuilder& builder) {
  const Trace trace = builder.open();
  Reader reader(trace);
  return read_to_end(reader);
}

std::string error_of(const TraceBuilder& builder) {
  try {
    events_of(builder);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(TraceReader, ReadsMovedRecordsBeforeBufferedOnes) {
  const auto events = events_of(TraceBuilder().add(
      LaneBuilder().thread(7).at(10).record(Kind::cpu, 3).enter(2).move_out().advance(100'000).leave(5)));
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[1].kind, EventKind::leave);
  EXPECT_EQ(events[1].id, 2U);
  EXPECT_EQ(events[1].begin_ns, 10U);
  EXPECT_EQ(events[1].time_ns, 100'015U);
  EXPECT_EQ(events[1].cpu, 3);
}

TEST(TraceReader, MergesRandomLanesInTimeOrderAndLosesNothing) {
  std::mt19937 random(1);
  TraceBuilder builder;
  std::size_t written = 0;
  for (std::uint32_t tid = 1; tid <= 40; ++tid) {
    LaneBuilder lane;
    lane.thread(tid).at(random() % 100'000);
    for (auto calls = random() % 1500; calls > 0; --calls, written += 2) {
      lane.enter(1 + random() % 9, random() % 200).leave(random() % 3);
    }
    builder.add(lane);
  }
  const auto events = events_of(builder);
  EXPECT_EQ(events.size(), written);
  EXPECT_TRUE(std::is_sorted(events.begin(), events.end(), [](const Event& left, const Event& right) {
    return left.time_ns < right.time_ns;
  }));
}

TEST(TraceReader, ScalesTicksByTheLanesClockReadings) {
  LaneBuilder lane;
  lane.header.latest[1] = {LaneBuilder::kFirstTick + 4000, LaneBuilder::kFirstTick + 1000};
  lane.header.newest = 1;
  TraceBuilder builder;
  builder.index[offsetof(format::trace::IndexHeader, clock)] =
      static_cast<char>(format::trace::Clock::counter);
  EXPECT_EQ(events_of(builder.add(lane.thread(1).at(8000).record(Kind::mark, 1))).at(0).time_ns, 2000U);
}

TEST(TraceReader, ALaterThreadOfALaneStartsWithNothingOpen) {
  TraceBuilder builder;
  builder.add(LaneBuilder().thread(5).at(1).enter(1).thread(6).at(50).leave().enter(2).leave(1));
  const Trace trace = builder.open();
  Reader reader(trace);
  const auto events = read_to_end(reader);
  ASSERT_EQ(events.size(), 4U);
  EXPECT_EQ(events[1].kind, EventKind::call_cut);
  EXPECT_EQ(events[1].time_ns, 1U);
  EXPECT_EQ(events[2].depth, 0U);
  EXPECT_EQ(reader.threads()[events[2].thread].tid, 6);
}

TEST(TraceReader, ALaneCutAtAnyByteGivesItsWholeRecordsAndIsPartial) {
  LaneBuilder lane;
  lane.thread(1).at(0);
  constexpr std::size_t kPreamble = 24;
  constexpr std::size_t kRecord = 16;
  for (int value = 0; value < 5; ++value) lane.counter(Kind::counter, 1, value);
  const std::string whole = lane.move_out().record(Kind::mark, 1).file();
  for (std::size_t size = 1; size < whole.size(); size += size < 100 || size > 4090 ? 1 : 499) {
    TraceBuilder builder;
    const Trace trace = builder.add(whole.substr(0, size)).open();
    Reader reader(trace);
    const std::size_t first = format::trace::kSmallBufferEnd + kPreamble;
    EXPECT_EQ(read_to_end(reader).size(), size > first ? (size - first) / kRecord : 0) << size;
    EXPECT_TRUE(reader.partial()) << size;
  }
}

TEST(TraceReader, DamageIsNamedWithItsFile) {
  const auto second = [](const LaneBuilder& lane) {
    return error_of(TraceBuilder().add(LaneBuilder()).add(lane));
  };
  LaneBuilder foreign, newer, huge;
  foreign.header.magic = 0x464c457f;
  newer.header.version = 2;
  huge.header.moved_bytes = ~std::uint64_t{0};
  const format::trace::LongRecord overlong{static_cast<std::uint16_t>(Tag::other), Kind::mark, 200, 1};

  EXPECT_THAT(second(foreign), AllOf(HasSubstr("trace.2"), HasSubstr("magic number")));
  EXPECT_THAT(second(newer), AllOf(HasSubstr("trace.2"), HasSubstr("version 2"), HasSubstr("version 1")));
  EXPECT_THAT(second(huge), AllOf(HasSubstr("trace.2"), HasSubstr("impossible length")));
  EXPECT_THAT(second(LaneBuilder().raw(bytes_of(overlong))),
              AllOf(HasSubstr("trace.2"), HasSubstr("impossible length")));
  EXPECT_THAT(second(LaneBuilder().at(9).at(8)),
              AllOf(HasSubstr("trace.2"), HasSubstr("time runs backwards")));
  EXPECT_THAT(second(LaneBuilder().at(std::uint64_t{1} << 62)), HasSubstr("impossible time"));
}

TEST(TraceReader, EmptyLanesAndFoldersAreEmptyTraces) {
  EXPECT_TRUE(
      events_of(TraceBuilder().add("").add(std::string(4096, '\0')).add(LaneBuilder().thread(1))).empty());

  const ScratchFolder folder(fs::temp_directory_path() / fmt::format("cppbench-empty-trace-{}", getpid()));
  const Trace trace = recording::trace::open_trace(folder.path());
  Reader reader(trace);
  EXPECT_TRUE(reader.next().empty());
  EXPECT_FALSE(reader.partial());
}

TEST(TraceReader, TakesTheCalibratedCostsAndPausesOffACall) {
  // A call costs 30 ns, 10 of them between its readings; a left-out call 4; one end of a zone 8.
  LaneBuilder calibration;
  calibration.thread(1).at(0);
  for (int round = 0; round < 3; ++round) {
    const std::uint32_t interrupt = round == 1 ? 500 : 0;
    for (int call = 0; call < 64; ++call) calibration.enter(0, 20).leave(10 + interrupt);
    calibration.enter(0, 20).skip(64).leave(10 + 64 * 4);
    for (int zone = 0; zone < 64; ++zone) calibration.advance(16).begin(1).end(1);
  }
  TraceBuilder builder;
  builder.calibration = calibration.file();
  builder.add(LaneBuilder()
                  .thread(1)
                  .at(0)
                  .enter(1)
                  .enter(2, 100)
                  .leave(15)
                  .begin(1)
                  .end(1)
                  .skip(25)
                  .record(Kind::pause, 0, 300)
                  .leave(885));
  const auto events = events_of(builder);
  EXPECT_DOUBLE_EQ(events.at(2).value, 15 - 10);
  EXPECT_DOUBLE_EQ(events.back().value, 1000 - 10 - 30 - 2 * 8 - 25 * 4 - 300);
}

}  // namespace
}  // namespace cppbench::test::trace_reader

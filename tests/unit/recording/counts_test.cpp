#include "recording/counts.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "format/control.h"
#include "format/counts.h"
#include "support/error.h"

namespace cppbench::recording {
namespace {

class CountsFile : public testing::Test {
 protected:
  using Cell = format::counts::Cell;
  using Kind = format::counts::Kind;

  std::uint32_t add(const Cell& cell) {
    cells_.push_back(cell);
    return cells_.size() - 1;
  }

  std::uint32_t module(const std::string& path, bool has_hooks = true) {
    const std::uint32_t first = add({.module = {Kind::module, has_hooks, 2, std::uint32_t(path.size())}});
    const std::string text = path + "\xab\x01";
    for (std::size_t done = 0; done < text.size(); done += sizeof(format::counts::Text::bytes)) {
      Cell cell{.text = {Kind::text, {}}};
      text.copy(cell.text.bytes, sizeof cell.text.bytes, done);
      add(cell);
    }
    return first;
  }

  std::uint32_t function(std::uint32_t module, std::uint64_t address) {
    return add({.function = {Kind::function, {}, module, address}});
  }

  std::uint32_t context(std::uint32_t parent, std::uint32_t function) {
    return add({.context = {Kind::context, 1, {}, parent, function, {5, 2}}});
  }

  void add_recursive_program() {
    const std::uint32_t program = module("/a/folder/with/a/name/longer/than/one/cell/program");
    const std::uint32_t root = context(format::counts::kThreadRoot, function(program, 0x10));
    add({});
    const std::uint32_t child = context(root, function(module("/lib/libstdc++.so", false), 0x10));
    context(child, function(program, 0x10));
    context(format::counts::kUnknownParent, function(0, 0x7000));
  }

  std::string bytes() {
    header_.used_cells = cells_.size() - format::counts::kHeaderCells;
    std::string content(reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(Cell));
    std::memcpy(content.data(), &header_, sizeof header_);
    return content;
  }

  Counts read(const std::string& content) {
    write_file(folder_.path() / format::kControlFile,
               {reinterpret_cast<const char*>(&control_), sizeof control_});
    write_file(folder_.path() / format::counts::kFile, content);
    return read_counts(folder_.path());
  }

  void expect_refusal(const std::string& content, const std::string& reason) {
    EXPECT_THAT([&] { read(content); }, testing::ThrowsMessage<Error>(testing::HasSubstr(reason)));
  }

  ScratchFolder folder_{fs::temp_directory_path() / fmt::format("cppbench-counts-{}", getpid())};
  format::Control control_{.magic = format::kControlMagic, .run = {.main_ended_ns = 1}};
  format::counts::Header header_{.magic = format::counts::kMagic, .version = format::counts::kVersion};
  std::vector<Cell> cells_{format::counts::kHeaderCells};
};

TEST_F(CountsFile, GivesContextsAndOneEntryForEachFunction) {
  add_recursive_program();
  const Counts counts = read(bytes());

  ASSERT_EQ(counts.functions.size(), 3U);
  EXPECT_EQ(counts.functions[0].module_path, "/a/folder/with/a/name/longer/than/one/cell/program");
  EXPECT_EQ(counts.functions[0].build_id, "ab01");
  EXPECT_TRUE(counts.functions[0].fully_counted);
  EXPECT_FALSE(counts.functions[1].fully_counted);
  EXPECT_EQ(counts.functions[2].address, 0x7000U);

  ASSERT_EQ(counts.contexts.size(), 4U);
  EXPECT_EQ(counts.contexts[0].parent, CountedContext::kNone);
  EXPECT_EQ(counts.contexts[0].calls, 7U);
  EXPECT_EQ(counts.contexts[2].parent, 1U);
  EXPECT_EQ(counts.contexts[2].function, 0U);
  EXPECT_TRUE(counts.contexts[3].context_unknown);
  EXPECT_FALSE(counts.partial);
  EXPECT_TRUE(counts.notes.empty());
}

TEST_F(CountsFile, CountsOnlyRegionsWhereThereAreAny) {
  add_recursive_program();
  control_.run.narrowed = 1;
  const CountedContext root = read(bytes()).contexts.at(0);
  EXPECT_EQ(root.calls, 2U);
  EXPECT_EQ(root.calls_in_whole_run, 7U);
}

TEST_F(CountsFile, SaysWhatIsMissing) {
  header_.context_limit = 1000;
  header_.limit_reached = 1;
  header_.lost_calls = 12;
  const Counts counts = read(bytes());
  EXPECT_TRUE(counts.partial);
  EXPECT_THAT(texts_of(counts.notes),
              testing::ElementsAre(testing::HasSubstr("more than 1,000 calling contexts"),
                                   testing::HasSubstr("12 calls were not counted")));
}

TEST_F(CountsFile, MayBeMissing) {
  const Counts counts = read_counts(folder_.path());
  EXPECT_TRUE(counts.partial);
  EXPECT_THAT(texts_of(counts.notes), testing::ElementsAre(testing::HasSubstr("No calls were counted")));
}

TEST_F(CountsFile, SuspectsTheStackOnlyAfterACrash) {
  header_.deepest = 131072;
  EXPECT_TRUE(read(bytes()).notes.empty());
  control_.run.main_ended_ns = 0;
  const Counts counts = read(bytes());
  EXPECT_TRUE(counts.partial);
  EXPECT_THAT(texts_of(counts.notes), testing::ElementsAre(testing::HasSubstr("stack may have overflowed")));
}

TEST_F(CountsFile, IsRefusedWithTheReason) {
  add_recursive_program();
  expect_refusal(std::string(200, 'x'), "not a recording of call counts");
  expect_refusal(bytes().substr(0, 200), "shorter than its header says");
  context(cells_.size(), function(0, 1));
  expect_refusal(bytes(), "damaged at cell");
  header_.version = 2;
  expect_refusal(bytes(), "has format 2, and this cppbench reads format 1");
}

TEST_F(CountsFile, IsRefusedOrConsistentWhateverTheDamage) {
  add_recursive_program();
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string content = bytes();
    for (int change = 0; change < 4; ++change)
      content[random() % content.size()] = static_cast<char>(random() % (trial % 2 == 0 ? 16 : 256));
    Counts counts;
    try {
      counts = read(content);
    } catch (const Error&) {
      continue;
    }
    for (std::uint32_t index = 0; index < counts.contexts.size(); ++index) {
      const CountedContext& found = counts.contexts[index];
      EXPECT_LT(found.function, counts.functions.size());
      EXPECT_TRUE(found.parent < index || found.parent == CountedContext::kNone);
    }
  }
}

}  // namespace
}  // namespace cppbench::recording

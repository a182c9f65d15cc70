#include "analysis/ledger.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "analysis/balance.h"
#include "analysis/profile_views.h"
#include "support/text.h"

namespace cppbench::analysis {
namespace {

// A function is a letter: lower case is the user's, upper case the standard library's, a digit the system's.
// "abc" is the path on which a calls b calls c.
class LedgerTest : public testing::Test {
 protected:
  static constexpr auto kNone = recording::CountedContext::kNone;

  void count(const std::string& path, std::uint64_t calls) {
    const std::string above = path.substr(0, path.size() - 1);
    counts_.contexts.push_back({.parent = above.empty() ? kNone : context_of_.at(above),
                                .function = static_cast<std::uint32_t>(path.back()),
                                .calls = calls});
    context_of_[path] = counts_.contexts.size() - 1;
  }

  void sample(const std::string& path, std::uint64_t samples, bool truncated = false) {
    samples_.push_back({{{path.begin(), path.end()}, truncated}, samples});
  }

  void finish() {
    std::vector<std::optional<symbols::FunctionId>> identities(128);
    for (symbols::FunctionId letter = 0; letter < identities.size(); ++letter) identities[letter] = letter;
    CountedCalls counted(counts_, identities);
    Ledger ledger([](symbols::FunctionId id) { return describe(id).origin; });
    for (auto& [path, samples] : samples_) {
      counted.complete(path);
      ledger.add_cost(path, {.samples = samples, .weight = static_cast<double>(samples)});
    }
    ledger.add_counts(counted);
    std::move(ledger).write(describe, profile_);
    EXPECT_EQ(count_balance_breaches(profile_), 0U);
  }

  static symbols::Function describe(symbols::FunctionId id) {
    using symbols::Origin;
    const char letter = static_cast<char>(id);
    return {.name = {letter},
            .origin = letter >= 'a'   ? Origin::user
                      : letter >= 'A' ? Origin::standard_library
                                      : Origin::system};
  }

  const FunctionProfile& function(char letter) const {
    return *std::find_if(
        profile_.functions.begin(), profile_.functions.end(),
        [&](const FunctionProfile& entry) { return entry.function.name == std::string{letter}; });
  }

  // Each context as "path calls self/total".
  static std::vector<std::string> outline(const Profile& profile) {
    std::vector<std::string> paths, lines;
    for (const TreeNode& node : profile.tree) {
      paths.push_back((node.parent == TreeNode::kRoot ? "" : paths[node.parent]) +
                      profile.functions[node.function].function.name);
      lines.push_back(paths.back() + ' ' + (node.figures.calls ? format_quantity(*node.figures.calls) : "-") +
                      ' ' + std::to_string(node.figures.self.samples) + '/' +
                      std::to_string(node.figures.total.samples));
    }
    return lines;
  }

  using Lines = std::vector<std::string>;

  recording::Counts counts_;
  std::map<std::string, std::uint32_t> context_of_;
  std::vector<std::pair<CallPath, std::uint64_t>> samples_;
  Profile profile_;
};

TEST_F(LedgerTest, CountedButUnsampledAndSampledButUncountedBothAppear) {
  count("m", 1);
  count("ma", 7);
  sample("m1", 5);
  finish();
  EXPECT_EQ(outline(profile_), (Lines{"m 1 0/5", "m1 - 5/5", "ma 7 0/0"}));
}

TEST_F(LedgerTest, SystemCodeBelowACallbackStaysThere) {
  sample("m121c31", 5);
  finish();
  EXPECT_EQ(outline(profile_),
            (Lines{"m - 0/5", "m1 - 0/5", "m1c - 0/5", "m1c3 - 0/5", "m1c31 - 5/5", "m12 - 0/0"}));
  EXPECT_EQ(function('1').figures.total.samples, 5U);
}

TEST_F(LedgerTest, RecursionCountsOnce) {
  count("m", 1);
  count("mf", 1);
  count("mfg", 4);
  count("mfgf", 3);
  sample("mfgfgf", 6);
  sample("mfg", 2);
  finish();
  EXPECT_EQ(outline(profile_), (Lines{"m 1 0/8", "mf 4 6/8", "mfg 4 2/2"}));
  EXPECT_EQ(function('f').figures.total.weight, 8);
  EXPECT_EQ(function('g').figures.total.weight, 8);
}

TEST_F(LedgerTest, AFunctionThatLeftByATailCallKeepsItsCalleesTime) {
  count("m", 1);
  count("ma", 2);
  count("mab", 2);
  sample("mb", 9);
  finish();
  EXPECT_EQ(outline(profile_), (Lines{"m 1 0/9", "ma 2 0/9", "mab 2 9/9"}));
}

TEST_F(LedgerTest, ATailCallWithTwoPossibleCallersIsNotGuessed) {
  for (const char* path : {"m", "ma", "mac", "mb", "mbc"}) count(path, 1);
  sample("mc", 9);
  finish();
  EXPECT_EQ(function('a').figures.total.samples, 0U);
  EXPECT_EQ(function('b').figures.total.samples, 0U);
  EXPECT_EQ(function('c').figures.total.samples, 9U);
}

TEST_F(LedgerTest, ACallbackGetsItsCallsBelowCodeWithoutHooks) {
  count("m", 1);
  count("mc", 500);
  sample("m12c", 3);
  finish();
  EXPECT_EQ(outline(profile_), (Lines{"m 1 0/3", "m1 - 0/3", "m12 - 0/3", "m12c 500 3/3"}));
}

TEST_F(LedgerTest, CallsThatCannotBeSplitBetweenContextsStayWithTheFunction) {
  count("m", 1);
  count("mc", 500);
  sample("m1c", 3);
  sample("m2c", 2);
  finish();
  EXPECT_EQ(outline(profile_), (Lines{"m 1 0/5", "m1 - 0/3", "m1c - 3/3", "m2 - 0/2", "m2c - 2/2"}));
  EXPECT_EQ(function('c').figures.calls, 500U);
}

TEST_F(LedgerTest, AStackThatWasCutShortGetsAParentOnlyIfItHasJustOne) {
  for (const char* path : {"m", "ma", "mac", "mb", "mbc"}) count(path, 1);
  sample("ac", 5, true);
  sample("c", 2, true);
  finish();
  EXPECT_EQ(function('m').figures.total.weight, 5);
  EXPECT_EQ(function('c').figures.total.weight, 7);
  EXPECT_EQ(outline(profile_).back(), "[stack cut short]c - 2/2");
}

TEST_F(LedgerTest, InternalsFoldIntoTheirDirectCallAndCallbacksStay) {
  sample("mSTU1", 4);
  sample("mSTc", 2);
  sample("mSUc", 1);
  finish();
  EXPECT_EQ(function('S').category, Category::std_direct);
  EXPECT_EQ(function('T').category, Category::std_internal);
  EXPECT_EQ(outline(fold_internals(profile_)), (Lines{"m - 0/7", "mS - 4/7", "mSc - 3/3"}));
}

TEST_F(LedgerTest, TheHotTreeSkipsTheMiddleOfAChainAndWhatIsCold) {
  sample("mabcd", 60);
  sample("me", 39);
  sample("mf", 1);
  finish();
  std::string rows;
  for (const HotContext& hot : hot_contexts(profile_, 0.05, 10))
    rows += profile_.functions[profile_.tree[hot.node].function].function.name;
  EXPECT_EQ(rows, "made");
}

TEST_F(LedgerTest, RandomStacksBalanceAndGiveEachFunctionItsOwnTotal) {
  std::mt19937 random(20);
  std::map<char, double> totals;
  for (int stack = 0; stack < 2000; ++stack) {
    std::string path(1 + random() % 12, ' ');
    for (char& letter : path) letter = "abcdeST1"[random() % 8];
    const std::uint64_t samples = 1 + random() % 9;
    sample(path, samples, random() % 10 == 0);
    for (const char letter : std::set(path.begin(), path.end()))
      totals[letter] += static_cast<double>(samples);
  }
  finish();
  for (const auto& [letter, total] : totals)
    EXPECT_EQ(function(letter).figures.total.weight, total) << letter;
}

TEST_F(LedgerTest, TheAuditFindsAChildAboveItsParent) {
  sample("ma", 5);
  finish();
  profile_.tree.back().figures.total.weight = 6;
  EXPECT_GT(count_balance_breaches(profile_), 0U);
}

}  // namespace
}  // namespace cppbench::analysis

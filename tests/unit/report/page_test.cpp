#include "report/page.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "report/bench/diff_report.h"
#include "report/page/bundle.h"
#include "report/page/data_block.h"
#include "report/page/html.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

class PageFiles : public testing::Test {
 protected:
  ScratchFolder scratch_{fs::temp_directory_path() / ("cppbench-page-test-" + std::to_string(getpid()))};
  const fs::path folder_ = scratch_.path();
};

TEST(PageHtml, WhatIsPutIntoATemplateIsNotSearched) {
  EXPECT_EQ(fill_template("{{a}} and {{b}}", {{"a", "{{b}}"}, {"b", "{{"}}), "{{b}} and {{");
}

TEST(PageHtml, TextAndLinksAreEscaped) {
  EXPECT_EQ(escape_html("<a b=\"c\">&'"), "&#60;a b=&#34;c&#34;&#62;&#38;&#39;");
  EXPECT_EQ(escape_url_segment("javascript:a #1/é"), "javascript%3Aa%20%231%2F%C3%A9");
}

TEST(PageDataBlock, HoldsNoMarkupAndReadsBack) {
  const Json data = {{"name", "</script><!--<script>\\<"}};
  const std::string block = data_block("id", data);
  const std::size_t begin = block.find('>') + 1;
  const std::string content = block.substr(begin, block.rfind('<') - begin);
  EXPECT_EQ(content.find('<'), std::string::npos);
  EXPECT_EQ(Json::parse(content), data);
}

TEST_F(PageFiles, ABlockIsFoundOnlyByItsStamp) {
  const std::string block = data_block("b", "<script id=\"b\" data-stamp=\"new\" ", "old");
  write_file(folder_ / "page", data_block("a", 1, "old") + block + "<script></script>");
  EXPECT_EQ(find_data_block(folder_ / "page", "b", "old"), block);
  EXPECT_EQ(find_data_block(folder_ / "page", "b", "new"), std::nullopt);
  EXPECT_EQ(find_data_block(folder_ / "absent", "b", "old"), std::nullopt);
}

TEST_F(PageFiles, AModuleIsBundledOnceAndBeforeItsUsers) {
  fs::create_directories(folder_ / "sub");
  write_file(folder_ / "shared.js", "export const one = 1;\nexport class Two {}\n");
  write_file(folder_ / "sub/user.js",
             "import {\n  one,\n  Two,\n} from \"../shared.js\";\nexport function use() {}\n");
  write_file(folder_ / "main.js",
             "import { use } from \"./sub/user.js\";\nimport { one } from \"./shared.js\";\n");
  const std::string script = bundle_script(folder_ / "main.js");
  EXPECT_EQ(script.find("const one"), script.rfind("const one"));
  EXPECT_LT(script.find("return { one, Two };"), script.find("function use"));
  EXPECT_THAT(script, testing::HasSubstr("const { one } = module2;"));
  EXPECT_THAT(script, testing::Not(testing::ContainsRegex("import|export")));
}

TEST_F(PageFiles, TheProfilesBlockFollowsItsFiles) {
  const auto page_with = [&](const std::optional<fs::path>& diff) {
    write_file(
        folder_ / "page",
        report_page({.outcome = Outcome{}, .profiles = {.diff = diff}, .earlier_page = folder_ / "page"}));
    return read_file(folder_ / "page");
  };
  const auto diff_labelled = [&](const std::string& label) {
    write_file(folder_ / "diff", diff_json_text({.before = {.label = label}}));
    return folder_ / "diff";
  };
  EXPECT_THAT(page_with(diff_labelled("first-diff")), testing::HasSubstr("first-diff"));
  EXPECT_THAT(page_with(folder_ / "diff"), testing::HasSubstr("first-diff"));
  EXPECT_THAT(page_with(diff_labelled("second-diff")), testing::HasSubstr("second-diff"));
  EXPECT_THAT(page_with(std::nullopt), testing::Not(testing::HasSubstr("second-diff")));
}

}  // namespace
}  // namespace cppbench::report

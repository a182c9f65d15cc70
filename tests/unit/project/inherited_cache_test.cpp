#include "project/inherited_cache.h"

#include <gtest/gtest.h>

namespace cppbench::project {
namespace {

Cache inherited_from(std::string_view text) {
  const UserTree user{.source = "/project", .build = "/project/build", .cache = parse_cache(text)};
  return inherit_cache(user, user.source, "/variant");
}

TEST(CMakeCache, ReadsQuotedNamesAndValues) {
  const Cache cache = parse_cache("# A:B=c\n//Two\n// lines\n\"a:b\":STRING='x=y '\n\nEMPTY:PATH=\n");
  ASSERT_EQ(cache.size(), 2);
  EXPECT_EQ(cache.at("a:b").value, "x=y ");
  EXPECT_EQ(cache.at("a:b").help, "Two lines");
  EXPECT_EQ(cache.at("EMPTY").type, "PATH");
}

TEST(CMakeCache, NoValueEndsItsBracketEarly) {
  EXPECT_EQ(cache_script({{"A", {"STRING", "x]]y]="}}}),
            "set([[A]] [==[x]]y]=]==] CACHE STRING [[]] FORCE)\n");
}

TEST(InheritedCache, OutputsMoveAndInputsStay) {
  const Cache cache = inherited_from(
      "GENERATED:PATH=/project/build/gen\nSIBLING:PATH=/project/build2\n"
      "CMAKE_PREFIX_PATH:STRING=/project/build/conan;/opt\n"
      "//The directory containing a CMake configuration file for "
      "fmt.\nfmt_DIR:PATH=/project/build/vcpkg/fmt\n");
  EXPECT_EQ(cache_value(cache, "GENERATED"), "/variant/gen");
  EXPECT_EQ(cache_value(cache, "SIBLING"), "/project/build2");
  EXPECT_EQ(cache_value(cache, "CMAKE_PREFIX_PATH"), "/project/build/conan;/opt");
  EXPECT_EQ(cache_value(cache, "fmt_DIR"), "/project/build/vcpkg/fmt");
}

TEST(InheritedCache, KeepsFindingsButNotNotesOrSettings) {
  const Cache cache = inherited_from(
      "ALREADY_GENERATED:INTERNAL=1\n//Test HAVE_X\nHAVE_X:INTERNAL=1\n__pkg_config_checked_Z:INTERNAL=1\n"
      "Z_LIBRARIES:INTERNAL=z\nCPPBENCH_RUNS:STRING=3\napp_SOURCE_DIR:STATIC=/project\n");
  EXPECT_TRUE(cache.contains("HAVE_X") && cache.contains("Z_LIBRARIES"));
  for (const char* name : {"ALREADY_GENERATED", "CPPBENCH_RUNS", "app_SOURCE_DIR"})
    EXPECT_FALSE(cache.contains(name)) << name;
}

TEST(InheritedCache, OnlyDebugAndNoBuildTypeBecomeRelease) {
  EXPECT_EQ(variant_configuration({.configuration = ""}).name, "Release");
  EXPECT_EQ(variant_configuration({.configuration = "debug"}).name, "Release");
  EXPECT_EQ(variant_configuration({.configuration = "MinSizeRel"}).name, "MinSizeRel");
}

TEST(InheritedCache, AFolderOfGeneratedHeadersMovesAndAGivenPackageStays) {
  const Cache cache = inherited_from(
      "//Generated\nGEN_INCLUDE_DIR:PATH=/project/build/gen\n"
      "ZLIB_ROOT:PATH=/project/build/zlib\n//Its "
      "headers\nZLIB_INCLUDE_DIR:PATH=/project/build/zlib/include\n");
  EXPECT_EQ(cache_value(cache, "GEN_INCLUDE_DIR"), "/variant/gen");
  EXPECT_EQ(cache_value(cache, "ZLIB_INCLUDE_DIR"), "/project/build/zlib/include");
}

}  // namespace
}  // namespace cppbench::project

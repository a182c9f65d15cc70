#include "project/inherited_cache.h"

#include <gtest/gtest.h>

namespace cppbench::project {
namespace {

UserTree tree_with(std::string_view cache) {
  return {.source = "/repo/project",
          .build = "/repo/project/build",
          .cache = parse_cache(cache),
          .real_source = "/repo/project",
          .real_build = "/repo/project/build",
          .top = "/repo",
          .includes_module = true};
}

Cache inherited_from(std::string_view text) {
  const UserTree user = tree_with(text);
  Relocation inputs("/m");
  inputs.move_folder(user.top);
  inputs.keep(user.build);
  return relocated_cache(inheritable_cache(user), user, inputs);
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

TEST(InheritedCache, SourcesAndOutputsMoveAndPackagesStay) {
  const Cache cache = inherited_from(
      "GENERATED:PATH=/repo/project/build/gen\nSIBLING:PATH=/repo/sibling\nOTHER:PATH=/repo2\n"
      "CMAKE_C_FLAGS:STRING=-I/repo/include -O2\nCMAKE_PREFIX_PATH:STRING=/repo/project/build/conan;/opt\n"
      "//The directory containing a CMake configuration file for fmt.\n"
      "fmt_DIR:PATH=/repo/project/build/vcpkg/fmt\n");
  EXPECT_EQ(cache_value(cache, "GENERATED"), "/m/repo/project/build/gen");
  EXPECT_EQ(cache_value(cache, "SIBLING"), "/m/repo/sibling");
  EXPECT_EQ(cache_value(cache, "OTHER"), "/repo2");
  EXPECT_EQ(cache_value(cache, "CMAKE_C_FLAGS"), "-I/m/repo/include -O2");
  EXPECT_EQ(cache_value(cache, "CMAKE_PREFIX_PATH"), "/repo/project/build/conan;/opt");
  EXPECT_EQ(cache_value(cache, "fmt_DIR"), "/repo/project/build/vcpkg/fmt");
}

TEST(InheritedCache, KeepsFindingsButNotNotesOrSettings) {
  const Cache cache = inherited_from(
      "ALREADY_GENERATED:INTERNAL=1\n//Test HAVE_X\nHAVE_X:INTERNAL=1\n__pkg_config_checked_Z:INTERNAL=1\n"
      "Z_LIBRARIES:INTERNAL=z\nCPPBENCH_RUNS:STRING=3\napp_SOURCE_DIR:STATIC=/project\n");
  EXPECT_TRUE(cache.contains("HAVE_X") && cache.contains("Z_LIBRARIES"));
  for (const char* name : {"ALREADY_GENERATED", "CPPBENCH_RUNS", "app_SOURCE_DIR"})
    EXPECT_FALSE(cache.contains(name)) << name;
}

TEST(InheritedCache, ABaselineStartsWithWhatTheUserGaveAndNoDefault) {
  UserTree user = tree_with(
      "//Checks\nCHECKS:BOOL=ON\n//Fast\nFAST:BOOL=ON\nCMAKE_C_COMPILER:FILEPATH=/usr/bin/cc\n"
      "CMAKE_C_FLAGS:STRING=-O1 -DADDED\nCMAKE_C_FLAGS_RELEASE:STRING=-O3 -DFORCED\n");
  user.record.definitions = {{"FAST", "ON"}, {"CMAKE_C_FLAGS", "-O1"}};
  const Cache options = options_known_as_chosen(user);
  EXPECT_EQ(options.size(), 3);
  EXPECT_EQ(cache_value(options, "FAST"), "ON");
  EXPECT_EQ(cache_value(options, "CMAKE_C_FLAGS"), "-O1");
  EXPECT_EQ(cache_value(options, "CMAKE_C_COMPILER"), "/usr/bin/cc");
}

TEST(InheritedCache, OnlyDebugAndNoBuildTypeBecomeRelease) {
  EXPECT_EQ(variant_configuration({.configuration = ""}).name, "Release");
  EXPECT_EQ(variant_configuration({.configuration = "debug"}).name, "Release");
  EXPECT_EQ(variant_configuration({.configuration = "MinSizeRel"}).name, "MinSizeRel");
}

TEST(InheritedCache, AFolderOfGeneratedHeadersMovesAndAGivenPackageStays) {
  const Cache cache = inherited_from(
      "//Generated\nGEN_INCLUDE_DIR:PATH=/repo/project/build/gen\nZLIB_ROOT:PATH=/repo/project/build/zlib\n"
      "//Its headers\nZLIB_INCLUDE_DIR:PATH=/repo/project/build/zlib/include\n");
  EXPECT_EQ(cache_value(cache, "GEN_INCLUDE_DIR"), "/m/repo/project/build/gen");
  EXPECT_EQ(cache_value(cache, "ZLIB_INCLUDE_DIR"), "/repo/project/build/zlib/include");
}

}  // namespace
}  // namespace cppbench::project

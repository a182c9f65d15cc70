#include "project/instrument/clang_ir.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/error.h"

namespace cppbench::project {
namespace {

/// Group 0 has hooks, and so has group 1, which is always inlined. The first group to be added is number 2.
std::string prepared_ir(const std::string& functions, std::vector<std::string> flags = {}) {
  return prepare_ir_for_hooks(functions + R"(
attributes #0 = { "instrument-function-entry"="__cyg_profile_func_enter" "instrument-function-exit"="__cyg_profile_func_exit" "kept" }
attributes #1 = { alwaysinline "instrument-function-entry"="__cyg_profile_func_enter" }
!1 = !DIFile(filename: "caf\C3\A9/a.h", directory: "/source")
!2 = distinct !DISubprogram(name: "f", scope: !9, file: !1, line: 1)
)",
                              ExcludedPaths(flags));
}

std::string ir_calling(const std::string& caller, const std::string& callee) {
  return prepared_ir("define void @" + caller + "() #0 {\n  call void @" + callee + "()\n  ret void\n}");
}

TEST(ClangIr, GivesBodiesToFunctionsThatAreOnlyInlined) {
  EXPECT_THAT(prepared_ir("define available_externally hidden void @_ZN1a1fEv() #1 !dbg !2 {\n  ret void\n}"),
              testing::StartsWith("define internal void @_ZN1a1fEv() #1 "));
  EXPECT_THAT(prepared_ir("define available_externally void @square() #0 {\n  ret void\n}"),
              testing::StartsWith("define linkonce_odr void @square() #0 "));
}

TEST(ClangIr, LeavesIntrinsicsAndFortifiedWrappersWithoutHooks) {
  EXPECT_THAT(prepared_ir("define internal void @_ZL9_mm_pausev() #1 {\n  ret void\n}"),
              testing::StartsWith("define internal void @_ZL9_mm_pausev() #2 {"));
  EXPECT_THAT(prepared_ir("define available_externally void @read() #1 !dbg !2 {\n  ret void\n}"),
              testing::StartsWith("define available_externally void @read() #2 "));
}

TEST(ClangIr, HooksOnlyTheLastOfTheTwins) {
  EXPECT_THAT(ir_calling("_ZN1aD0Ev", "_ZN1aD2Ev"), testing::HasSubstr("@_ZN1aD0Ev() #2 {"));
  EXPECT_THAT(ir_calling("_ZN1aC1Ev", "_ZN1aC2Ev"), testing::HasSubstr("attributes #2 = { \"kept\" }"));
  EXPECT_THAT(ir_calling("_ZN1aD2Ev", "_ZN1aD0Ev"), testing::HasSubstr("@_ZN1aD2Ev() #0 {"));
  EXPECT_THAT(ir_calling("_ZN2D13runEv", "_ZN2D23runEv"), testing::HasSubstr("@_ZN2D13runEv() #0 {"));
}

TEST(ClangIr, ExcludesByTheFileOfTheDefinition) {
  const std::string function = "define void @f() #0 !dbg !2 {\n  ret void\n}";
  EXPECT_THAT(prepared_ir(function, {"-DCPPBENCH_EXCLUDED_PATH=/source/other/../café/"}),
              testing::HasSubstr("@f() #2 "));
  EXPECT_THAT(prepared_ir(function, {"-DCPPBENCH_EXCLUDED_PATH=/source/caf"}),
              testing::HasSubstr("@f() #0 "));
}

TEST(ClangIr, ReportsEachLandingAfterItsClauses) {
  const std::string ir = prepared_ir(R"(define void @f() #0 personality ptr @p {
entry:
  invoke void @g()
          to label %done unwind label %pad
pad:
  %0 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %0
})");
  EXPECT_THAT(ir, testing::HasSubstr("entry:\n  %cppbench.depth = alloca i32\n  %cppbench.0 = call i32"));
  EXPECT_THAT(ir, testing::HasSubstr("catch ptr null\n  %cppbench.1 = load i32, ptr %cppbench.depth\n"
                                     "  call void @cppbench_shim_unwound_to(i32 %cppbench.1)\n  resume"));
}

TEST(ClangIr, RefusesAFunctionWithoutAnEnd) { EXPECT_THROW(prepared_ir("define void @f() #0 {"), Error); }

}  // namespace
}  // namespace cppbench::project

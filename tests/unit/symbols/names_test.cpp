#include <gtest/gtest.h>

#include <random>

#include "symbols/names/function_table.h"
#include "symbols/names/mangling.h"
#include "symbols/names/origin.h"
#include "symbols/names/short_name.h"

namespace cppbench::symbols {
namespace {

std::string shortened(const std::string& symbol) { return short_name(demangle(symbol).value()); }

TEST(ShortName, DropsWhatAReaderDoesNotNeed) {
  EXPECT_EQ(shortened("_ZN2ns5parseESt17basic_string_viewIcSt11char_traitsIcEE"),
            "ns::parse(std::string_view)");
  EXPECT_EQ(shortened("_Z4nameB5cxx11v"), "name()");
  EXPECT_EQ(shortened("_ZN12_GLOBAL__N_14ItemC2Ei"), "Item::Item(int)");
  EXPECT_EQ(shortened("_ZNKSt6__ndk112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE4sizeB7v160006Ev"),
            "std::string::size() const");
  EXPECT_EQ(shortened("_Z1fRKSt3mapIPiSt6vectorIlSaIlEESt4lessIS0_ESaISt4pairIKS0_S3_EEE"),
            "f(std::map<int*, std::vector<long>> const&)");
  EXPECT_EQ(short_name("nlohmann::json_abi_v3_11_2::detail::lexer<int>::scan()"),
            "nlohmann::detail::lexer<int>::scan()");
}

TEST(ShortName, KeepsWhatTellsFunctionsApart) {
  for (const char* name :
       {"f(std::vector<int, Pool<int>>&)", "f(std::set<int, std::greater<int>>)", "A::get() const &",
        "A::operator unsigned long() const", "operator new[](unsigned long)", "A::operator->()",
        "f(void (*)(int), int (A::*)() const)", "A::operator,(int)", "f(int, ...)",
        "TLS init function for counter", "void com.example.Main.run(int)"}) {
    EXPECT_EQ(short_name(name), name);
  }
}

TEST(ShortName, DropsReturnTypes) {
  EXPECT_EQ(short_name("char const* pick<int>(int)"), "pick<int>(int)");
  EXPECT_EQ(short_name("std::enable_if<(3)<(4), int>::type A::f<3ul>() const"), "A::f<3>() const");
  EXPECT_EQ(short_name("decltype (({parm#1}.size)()) length<A>(A const&)"), "length<A>(A const&)");
  EXPECT_EQ(short_name("bool operator< <A>(A, A)"), "operator< <A>(A, A)");
  EXPECT_EQ(short_name("A& operator>><int>(A&, int)"), "operator>><int>(A&, int)");
  EXPECT_EQ(short_name("int& constant<int>()"), "constant<int>()");
  EXPECT_EQ(short_name("auto f(int) const::{lambda(auto:1)#1}::operator()<int>(int) const"),
            "f(int) const::{lambda(auto:1)#1}::operator()<int>(int) const");
}

TEST(ShortName, SpellsFileAsSourceDoes) {
  EXPECT_EQ(short_name("load(_IO_FILE*, __sFILE*)"), "load(FILE*, FILE*)");
  EXPECT_EQ(short_name("load(_IO_FILE_plus*)"), "load(_IO_FILE_plus*)");
}

TEST(ShortName, GivesBothCompilersDwarfOneSpelling) {
  const std::string expected = "Box<char const* const, unsigned long, std::vector<int> const&>::get()";
  EXPECT_EQ(
      short_name(
          "Box<const char* const, long unsigned int, const std::vector<int, std::allocator<int> >&>::get()"),
      expected);
  EXPECT_EQ(
      short_name(
          "Box<const char *const, unsigned long, const std::vector<int, std::allocator<int> > &>::get()"),
      expected);
  EXPECT_EQ(short_name("f<(lambda at a (copy).cpp:7:33)>()"), "f<{lambda@7}>()");
}

TEST(ShortName, SurvivesAnyText) {
  constexpr std::array kPieces{"<",        ">",        "(",        ")",  ",",          " ",
                               "const ",   "operator", "std::map", "::", "[abi:",      "(lambda at ",
                               "<lambda(", "$1",       "*",        "7u", "std::basic_"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = "f";
    for (int piece = 0; piece < 12; ++piece) text += kPieces[random() % kPieces.size()];
    EXPECT_LE(short_name(text).size(), 2 * text.size()) << text;
  }
  const std::string deep = "f" + std::string(100'000, '<');
  EXPECT_EQ(short_name(deep), deep);
}

TEST(SourceSymbol, JoinsClonesAndThunks) {
  for (const char* clone : {"_Z1fv.cold", "_Z1fv.isra.0.cold", "_Z1fv.constprop.0.isra.0", "_Z1fv.part.3",
                            "_Z1fv.llvm.1234567", "_Z1fv.lto_priv.0", "_Z1fv.12", "__dl__Z1fv"}) {
    EXPECT_EQ(source_symbol(clone), "_Z1fv");
  }
  for (const char* thunk : {"_ZThn8_N1B1fEv", "_ZTv0_n24_N1B1fEv", "_ZTchn8_h16_N1B1fEv"}) {
    EXPECT_EQ(source_symbol(thunk), "_ZN1B1fEv");
  }
  EXPECT_EQ(source_symbol("main._omp_fn.1"), "main._omp_fn.1");
  EXPECT_EQ(source_symbol("_GLOBAL__sub_I_a.cpp"), "_GLOBAL__sub_I_a.cpp");
}

TEST(FunctionTable, ASymbolWithoutAPlaceIsTheFunctionThatHasOne) {
  FunctionTable table;
  const auto in = [](const char* file) { return [=] { return Function{.file = file}; }; };
  const FunctionId bare = table.intern({"f()", ""}, in(""));
  EXPECT_EQ(table.intern({"f()", "a.h"}, in("a.h")), bare);
  EXPECT_EQ(table[bare].file, "a.h");
  EXPECT_NE(table.intern({"f()", "b.h"}, in("b.h")), bare);
}

TEST(Origin, FollowsTheFileThenTheModuleThenTheName) {
  EXPECT_EQ(origin_of({"std::sort<int*>()", "/usr/include/c++/12/bits/stl_algo.h", "/app"}),
            Origin::standard_library);
  EXPECT_EQ(origin_of({"std::hash<A>::operator()(A)", "/src/a.h", "/app", true}), Origin::user);
  EXPECT_EQ(origin_of({"std::move<A>()", "/src/ndk/include/c++/v1/utility", "/app", true}),
            Origin::standard_library);
  EXPECT_EQ(origin_of({"__cxa_throw", "", "/lib/libstdc++.so.6"}), Origin::standard_library);
  EXPECT_EQ(origin_of({"nlohmann::json::dump()", "/usr/include/nlohmann/json.hpp", "/app"}), Origin::user);
  EXPECT_EQ(origin_of({"inflate", "", "/usr/lib/libz.so.1"}), Origin::user);
  EXPECT_EQ(origin_of({"malloc", "malloc/malloc.c", "/usr/lib/libc.so.6"}), Origin::system);
  EXPECT_EQ(origin_of({"memcpy", "/usr/include/x86_64-linux-gnu/bits/string_fortified.h", "/app"}),
            Origin::system);
  EXPECT_EQ(origin_of({"_start", "", "/app"}), Origin::system);
  EXPECT_EQ(origin_of({"NtReadFile", "", "NTDLL.dll"}), Origin::system);
  EXPECT_EQ(origin_of({"__wrap_main", "/src/cppbench/runtime/probe/common/main.cpp", "/app", true}),
            Origin::harness);
  EXPECT_EQ(origin_of({"__wrap_malloc", "/src/hooks.c", "/app", true}), Origin::user);
}

TEST(ShortName, KeepsNamesThatLookLikeTheSuffixOfANumber) {
  for (const char* name : {"lu", "lu(double*, int)", "LU::solve()", "f<L, U>(ull)"})
    EXPECT_EQ(short_name(name), name);
}

TEST(SourceSymbol, TellsACoroutinesPartsFromJavaMethods) {
  EXPECT_EQ(source_symbol("_Z1fv.resume"), "_Z1fv");
  EXPECT_EQ(source_symbol("com.example.Game.resume"), "com.example.Game.resume");
}

TEST(Origin, OtherLibrariesAreNotTakenForTheCLibrary) {
  EXPECT_EQ(origin_of({"getchar", "/usr/include/stdio.h", "/app"}), Origin::system);
  EXPECT_EQ(origin_of({"boost::f()", "/usr/include/boost/container/string.hpp", "/app"}), Origin::user);
  EXPECT_EQ(origin_of({"xmlSecInit", "/usr/include/xmlsec/strings.h", "/app"}), Origin::user);
  EXPECT_EQ(origin_of({"_PyEval_EvalFrameDefault", "", "/usr/bin/python3"}), Origin::user);
}

}  // namespace
}  // namespace cppbench::symbols

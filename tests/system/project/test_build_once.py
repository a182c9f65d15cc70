"""A side compiles only what differs from a side that was built before, and all of that."""

import pytest

from consumer import cppbench, program
from project_cases import QUICK, commit

SOURCES = {
    "changed.cpp": "int changed() { return VERSION; }",
    "same.cpp": '#include "same.h"\nint same() { return kSame; }',
    "by_header.cpp": '#include "version.h"\nint by_header() { return kVersion; }',
    "shadowed.cpp": "#include <shadow.h>\nint shadowed() { return kShadow; }",
    "tested.cpp": 'int tested() { return 1\n#if __has_include("optional.h")\n + 1\n#endif\n; }',
    "whole_path.cpp": "const char* whole_path() { return __FILE__; }",
    "cut_path.cpp": "void cut_path(char* to) { __builtin_memcpy(to, __FILE__, 96); }",
    "main.cpp": """
        #include <cstdio>
        #include <cstring>
        int changed(), same(), by_header(), shadowed(), tested(), precompiled();
        const char* whole_path();
        void cut_path(char* to);
        int main(int, char** argv) {
          char path[96];
          cut_path(path);
          // The side's folder is followed by that of the kind of variant.
          const std::size_t side = std::strstr(whole_path(), "/timed/") - whole_path();
          if (std::strncmp(argv[0], whole_path(), side) || std::strncmp(argv[0], path, side < 96 ? side : 96)) return 3;
          std::fprintf(std::fopen(argv[1], "a"), "%d%d%d%d%d\\n",
                       changed(), by_header(), shadowed(), tested(), precompiled());
          return same();
        }
        """,
}


@pytest.mark.parametrize("compiler, generator, lto", [("g++", "Ninja", "OFF"), ("clang++", "Unix Makefiles", "OFF"),
                                                      ("g++", "Unix Makefiles", "ON")])
def test_objects_are_shared_where_every_input_is_alike(consumer, tmp_path, compiler, generator, lto):
    notes = tmp_path / "notes"
    notes.mkdir()
    (tmp_path / "note.sh").write_text(f'case "$*" in *" -c "*) for last do :; done; echo "${{last##*/}}" '
                                      f'>>{notes}/compiled;; esac\nexec "$@"')
    for name, text in SOURCES.items():
        consumer.write(name, text)
    consumer.write("same.h", "const int kSame = 0;").write("second/shadow.h", "const int kShadow = 1;")
    consumer.write("precompiled.cpp", "int precompiled() { return kPrecompiled; }").lists(f"""
        add_library(part precompiled.cpp)
        target_precompile_headers(part PRIVATE precompiled.h)
        add_executable(foo {" ".join(SOURCES)})
        target_include_directories(foo PRIVATE first second)
        target_link_libraries(foo part)
        set_target_properties(foo part PROPERTIES CXX_COMPILER_LAUNCHER "sh;{tmp_path}/note.sh")
        cppbench_add(foo ARGS {notes}/ran WRITABLE {notes} MAX_REGRESSION 1000000)
        """)

    def write_version(changed, others):
        consumer.write("changed.cpp", SOURCES["changed.cpp"].replace("VERSION", str(changed)))
        consumer.write("version.h", f"const int kVersion = {others};")
        consumer.write("precompiled.h", f"const int kPrecompiled = {others};")
        commit(consumer.source)

    def compare_with(revision):
        """What was compiled apart from the precompiled header, and what the programs said."""
        for file in notes.iterdir():
            file.unlink()
        cppbench("bench", "-B", consumer.build, "foo", *(["--baseline", revision] if revision else []), env=QUICK)
        compiled = {name for name in (notes / "compiled").read_text().split() if "cmake_pch" not in name}
        # Whether a compiler cuts a string into pieces is its own choice.
        return compiled - {"cut_path.cpp"} - ({"whole_path.cpp"} if lto == "ON" else set()), set(
            (notes / "ran").read_text().split())

    write_version(1, 1)
    consumer.write("first/shadow.h", "const int kShadow = 2;").write("optional.h", "")
    write_version(2, 2)
    write_version(3, 2)
    consumer.configure(f"-DCMAKE_CXX_COMPILER={program(compiler)}", f"-DCMAKE_INTERPROCEDURAL_OPTIMIZATION={lto}",
                       generator=generator)
    assert compare_with(None)[1] == {"32222"}
    assert compare_with("HEAD~1") == ({"changed.cpp"}, {"32222", "22222"})
    assert compare_with("HEAD~2") == ({"changed.cpp", "by_header.cpp", "shadowed.cpp", "tested.cpp", "precompiled.cpp"},
                                      {"32222", "11111"})

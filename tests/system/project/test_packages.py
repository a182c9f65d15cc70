"""A variant finds the packages that the user's configure found, offline, and installs nothing again."""

import os
import shutil

import pytest

from consumer import tool
from project_cases import commit


def write_package(prefix, name, definition):
    config = prefix / "share" / name / f"{name}Config.cmake"
    config.parent.mkdir(parents=True)
    config.write_text(f"""
        add_library({name}::{name} INTERFACE IMPORTED)
        set_property(TARGET {name}::{name} PROPERTY INTERFACE_COMPILE_DEFINITIONS "{definition}")
        """)
    return config.parent


@pytest.mark.parametrize("cmake", [None, "cmake-newest"])
def test_packages_from_every_kind_of_place(consumer, tmp_path, monkeypatch, cmake):
    if cmake:
        monkeypatch.setenv("PATH", str(tool(cmake) / "bin"), prepend=os.pathsep)
    write_package(tmp_path / "second", "listed", "LISTED=1")
    write_package(tmp_path / "environment", "ambient", "AMBIENT=1")
    write_package(consumer.build / "vcpkg_installed", "managed", "MANAGED=1")
    (tmp_path / "environment" / "old.pc").write_text("Name: old\nDescription:\nVersion: 1\nCflags: -DPKG=1\n")
    (consumer.build / "toolchain.cmake").write_text(f"""
        option(VCPKG_MANIFEST_INSTALL "" ON)
        set(VCPKG_INSTALLED_DIR "${{CMAKE_BINARY_DIR}}/vcpkg_installed" CACHE PATH "")
        if(VCPKG_MANIFEST_INSTALL)
          file(APPEND "{tmp_path}/installs" x)
        endif()
        list(APPEND CMAKE_PREFIX_PATH "${{VCPKG_INSTALLED_DIR}}")
        """)
    (tmp_path / "injected.cmake").write_text("add_compile_definitions(INJECTED=1)")
    for name in ("fetched", "placed"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "CMakeLists.txt").write_text(f"add_library({name} {name}.c)")
        (tmp_path / name / f"{name}.c").write_text(f"int {name}(void) {{ return 1; }}")
        commit(tmp_path / name)

    consumer.write("main.c", """
        int fetched(void), placed(void);
        int main(void) { return LISTED + AMBIENT + MANAGED + PKG + INJECTED + fetched() + placed() - 7; }
        """)
    consumer.lists(f"""
        cmake_policy(VERSION 3.22...4.1)
        foreach(package listed ambient managed)
          find_package(${{package}} REQUIRED)
          link_libraries(${{package}}::${{package}})
        endforeach()
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(OLD REQUIRED IMPORTED_TARGET old)
        include(FetchContent)
        FetchContent_Declare(fetched GIT_REPOSITORY "{tmp_path}/fetched" GIT_TAG main)
        FetchContent_Declare(placed GIT_REPOSITORY "{tmp_path}/placed" GIT_TAG main
                             SOURCE_DIR "${{CMAKE_SOURCE_DIR}}/placed")
        FetchContent_MakeAvailable(fetched placed)
        add_executable(foo main.c)
        target_link_libraries(foo PkgConfig::OLD fetched placed)
        cppbench_add(foo)
        """, languages="C")
    consumer.configure(f"-DCMAKE_PREFIX_PATH={tmp_path}/first;{tmp_path}/second",
                       f"-DCMAKE_TOOLCHAIN_FILE={consumer.build}/toolchain.cmake",
                       f"-DCMAKE_PROJECT_INCLUDE={tmp_path}/injected.cmake",
                       env=dict.fromkeys(["CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH"], f"{tmp_path}/environment"))
    installs = (tmp_path / "installs").read_text()
    shutil.rmtree(tmp_path / "fetched")
    shutil.rmtree(tmp_path / "placed")

    assert len(consumer.bench("foo")["samples_ns"]) == 3
    assert (tmp_path / "installs").read_text() == installs


def test_a_package_that_conan_installed_for_debug_only(consumer):
    folder = write_package(consumer.build / "generators", "dep", "$<$<CONFIG:Debug>:DEP=0>")
    (folder / "dep-Target-debug.cmake").touch()
    consumer.write("main.c", "#if __OPTIMIZE__ && NDEBUG\nint main(void) { return DEP; }\n#endif\n").lists("""
        find_package(dep REQUIRED)
        add_executable(foo main.c)
        target_link_libraries(foo dep::dep)
        cppbench_add(foo)
        """, languages="C")
    consumer.configure("-DCMAKE_BUILD_TYPE=Debug", f"-DCMAKE_PREFIX_PATH={consumer.build}/generators")
    assert consumer.bench("foo")["build"]["configuration"] == "Debug with Release flags"

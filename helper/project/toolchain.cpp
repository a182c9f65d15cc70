#include "project/toolchain.h"

#include "project/build_world.h"
#include "project/inherited_cache.h"
#include "project/nested_tree.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

std::string first_of(const Manifest& manifest, const char* preferred, const char* otherwise) {
  return manifest.first(preferred).value_or(manifest.first(otherwise).value_or(""));
}

std::string android_triple(const std::string& abi) {
  if (abi == "arm64-v8a") return "aarch64-linux-android";
  if (abi.starts_with("armeabi")) return "arm-linux-androideabi";
  return (abi == "x86" ? "i686" : abi) + "-linux-android";
}

AndroidToolchain read_android(const Manifest& manifest, const std::optional<fs::path>& sysroot) {
  AndroidToolchain android;
  android.abi = first_of(manifest, "ANDROID_ABI", "CMAKE_ANDROID_ARCH_ABI");
  android.ndk = first_of(manifest, "ANDROID_NDK", "CMAKE_ANDROID_NDK");
  // The NDK's legacy toolchain file sets CMAKE_SYSTEM_VERSION to 1.
  android.api_level =
      parse_number<int>(first_of(manifest, "ANDROID_PLATFORM_LEVEL", "CMAKE_SYSTEM_VERSION")).value_or(0);
  if (first_of(manifest, "ANDROID_STL", "CMAKE_ANDROID_STL_TYPE") == "c++_shared") {
    const fs::path root = sysroot.value_or(android.ndk / "toolchains/llvm/prebuilt/linux-x86_64/sysroot");
    android.shared_stl = root / "usr/lib" / android_triple(android.abi) / "libc++_shared.so";
  }
  return android;
}

}  // namespace

Toolchain read_toolchain(const Manifest& manifest) {
  const std::string system = manifest.first("CMAKE_SYSTEM_NAME").value_or("an unknown system");
  if (system != "Linux" && system != "Android")
    fail("CppBench measures programs for Linux and Android, and this build is for {}", system);

  Toolchain toolchain;
  toolchain.cross_compiling = is_true(manifest.first("CMAKE_CROSSCOMPILING").value_or(""));
  toolchain.processor = manifest.first("CMAKE_SYSTEM_PROCESSOR").value_or("");
  toolchain.emulator = split(manifest.first("CMAKE_CROSSCOMPILING_EMULATOR").value_or(""), ';');
  toolchain.sysroot = manifest.first("CMAKE_SYSROOT");
  if (const auto strip = manifest.first("CMAKE_STRIP"); strip && is_true(*strip)) toolchain.strip = *strip;
  if (system == "Android" || is_true(manifest.first("ANDROID").value_or("")))
    toolchain.android = read_android(manifest, toolchain.sysroot);
  return toolchain;
}

fs::path build_cross_agent(const UserTree& user) {
  const fs::path build = user.place / "agent";
  // A toolchain file may read any of the user's variables.
  Cache cache = inheritable_cache(user);
  std::erase_if(cache, [](const auto& entry) { return entry.first.starts_with("CMAKE_PROJECT_"); });
  cache["CPPBENCH_HELPER"] = {"INTERNAL", installation::helper()};
  cache["ANDROID_STL"] = cache["CMAKE_ANDROID_STL_TYPE"] = {"STRING", "c++_static"};
  if (!cache.contains("CMAKE_CXX_FLAGS")) cache["_CPPBENCH_FIRST_LANGUAGE"] = {"INTERNAL", "C"};

  // The build starts afresh unless the last one finished with this toolchain. Make would treat a half-written
  // binary, or another compiler's objects, as up to date.
  const fs::path finished = build / ("finished-" + toolchain_identity(user));
  if (!fs::remove(finished)) fs::remove_all(build);
  const NestedTree tree(user, {.subject = "the agent",
                               .source = installation::resource("cmake/agent"),
                               .build = build,
                               .configuration = "Release",
                               .cache = std::move(cache),
                               .confinement = confine_to(user, {build}, build / "refusals")});
  if (!tree.is_configured()) tree.configure();
  tree.build({"cppbench-agent"});
  write_file(finished, "");
  return build / "bin/cppbench-agent";
}

}  // namespace cppbench::project

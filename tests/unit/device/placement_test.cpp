#include "device/remote/placement.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace cppbench::device {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;
using testing::UnorderedElementsAre;

class DevicePlacement : public testing::Test {
 protected:
  DevicePlacement() {
    variant_ = {.executable = file("tree/bin/foo"), .build_root = host("tree")};
    variant_.invocation.working_directory = host("source");
    fs::create_directory(host("source"));
  }

  fs::path host(const std::string& name) const { return root_.path() / name; }
  std::string on_device(const std::string& name) const { return "/d/data" + host(name).string(); }
  std::string mirrored(const std::string& name) const { return host(name).relative_path(); }

  fs::path file(const std::string& name, const std::string& content = "x") const {
    write_file(host(name), content);
    return host(name);
  }

  Placement planned() const { return plan_placement(variant_, {}, "/d"); }

  ScratchFolder root_{fs::path(testing::TempDir()) / ("placement" + std::to_string(getpid()))};
  project::Variant variant_;
};

TEST_F(DevicePlacement, BothSidesHavePathsOfOneLengthAndShareTheirData) {
  const Launch candidate = planned().launch;
  variant_.side = project::Side::baseline;
  variant_.executable = file("an older tree/bin/foo");
  variant_.build_root = host("an older tree");
  const Launch baseline = planned().launch;
  EXPECT_EQ(candidate.executable, "/d/a/bin/foo");
  EXPECT_EQ(baseline.executable, "/d/b/bin/foo");
  EXPECT_EQ(candidate.invocation.working_directory, baseline.invocation.working_directory);
}

TEST_F(DevicePlacement, LibrariesAreFoundByTheirSonames) {
  variant_.libraries = {file("tree/lib/libx.so.1.2")};
  fs::create_symlink("libx.so.1.2", host("tree/lib/libx.so.1"));
  variant_.invocation.environment = {"LD_LIBRARY_PATH=/vendor/lib64"};
  const Placement plan = planned();
  EXPECT_THAT(plan.code.links, ElementsAre(Pair("lib/libx.so.1", "libx.so.1.2")));
  EXPECT_THAT(plan.launch.invocation.environment, ElementsAre("LD_LIBRARY_PATH=/d/a/lib:/vendor/lib64"));
}

TEST_F(DevicePlacement, PrebuiltLibrariesAndTheSharedStlGoToo) {
  variant_.prebuilt_libraries = {file("vendor/libv.so")};
  const Placement plan = plan_placement(variant_, file("ndk/libc++_shared.so"), "/d");
  EXPECT_THAT(plan.code.files,
              ElementsAre(Key(".libs/libc++_shared.so"), Key(".libs/libv.so"), Key("bin/foo")));
  EXPECT_THAT(plan.launch.invocation.environment, ElementsAre("LD_LIBRARY_PATH=/d/a/.libs"));
}

TEST_F(DevicePlacement, AnInstalledCommandIsTheDevicesAndTheProjectsIsPushed) {
  variant_.source_root = host("project");
  for (const char* name : {"opt/mpiexec", "project/tools/prepare"})
    fs::copy_file("/bin/true", file(name), fs::copy_options::overwrite_existing);
  variant_.invocation.launcher = {host("opt/mpiexec")};
  variant_.invocation.setup = {host("project/tools/prepare")};
  const Placement plan = planned();
  EXPECT_THAT(plan.launch.invocation.launcher, ElementsAre(host("opt/mpiexec")));
  EXPECT_THAT(plan.data.files, ElementsAre(Key(mirrored("project/tools/prepare"))));
}

TEST_F(DevicePlacement, ACommandThatBeginsWithAPathKeepsItsOtherBytes) {
  variant_.invocation.load = {"sh", "-c", file("source/load.sh").string() + " http://127.0.0.1/a/../b"};
  EXPECT_EQ(planned().launch.invocation.load.back(),
            on_device("source/load.sh") + " http://127.0.0.1/a/../b");
}

TEST_F(DevicePlacement, OnlyWordsThatNameHostFilesChange) {
  const std::vector<std::string> untouched{"",  "/",    "a b;$x",    "/etc/passwd",          "/dev/null",
                                           "=", "x=/y", "/sdcard/x", std::string(5000, 'n'), "near.txt"};
  file("source/near.txt");
  variant_.invocation.arguments = untouched;
  EXPECT_EQ(planned().launch.invocation.arguments, untouched);
  EXPECT_THAT(planned().data.files, ElementsAre(Key(mirrored("source/near.txt"))));

  variant_.invocation.arguments = {file("far/in.txt"), "--to=" + host("source/out.txt").string()};
  EXPECT_THAT(planned().launch.invocation.arguments,
              ElementsAre(on_device("far/in.txt"), "--to=" + on_device("source/out.txt")));
}

TEST_F(DevicePlacement, ARelativePathAfterAnEqualsSignIsPushed) {
  file("source/in.json");
  variant_.invocation.arguments = {"--input=in.json"};
  EXPECT_THAT(planned().launch.invocation.arguments, ElementsAre("--input=in.json"));
  EXPECT_THAT(planned().data.files, ElementsAre(Key(mirrored("source/in.json"))));
}

TEST_F(DevicePlacement, AFolderThatAnArgumentNamesGoesWithItsContent) {
  file("source/corpus/a");
  file("source/other");
  variant_.invocation.arguments = {"corpus", "."};
  EXPECT_THAT(planned().data.files, ElementsAre(Key(mirrored("source/corpus/a"))));
}

TEST_F(DevicePlacement, ADataFolderGoesWithoutBuildTreesAndLoops) {
  file("source/assets/deep/a");
  file("source/assets/build/CMakeCache.txt");
  fs::create_directory_symlink("..", host("source/assets/deep/up"));
  fs::create_directory_symlink(host("source/assets"), host("tree/bin/assets"));
  variant_.invocation.data = {host("source/assets/")};
  const Placement plan = planned();
  EXPECT_THAT(plan.data.files, ElementsAre(Key(mirrored("source/assets/deep/a"))));
  EXPECT_THAT(plan.code.links, ElementsAre(Pair("bin/assets", on_device("source/assets"))));

  fs::create_directory(host("tree/share"));
  fs::create_symlink(file("build/share/table"), host("tree/share/table"));
  variant_.invocation.data = {host("build/share/table"), host("made by setup")};
  EXPECT_THAT(planned().code.links, ElementsAre(Pair("share/table", on_device("build/share/table"))));
}

TEST_F(DevicePlacement, ASyncPushesWhatChangedOnEitherSideAndRemovesTheRest) {
  const Tree tree{.files = {{"same", file("1")}, {"d/edited here", file("2")}, {"edited there", file("3")}}};
  FileDigests digests(host("digests"));
  SyncPlan first = plan_sync(tree, "41ed 60 5 .\n", "", digests);
  EXPECT_EQ(first.push.size(), 3U);
  EXPECT_THAT(first.make_folders, ElementsAre("d"));
  for (auto& [name, pushed] : first.manifest) pushed = {pushed.content, 1, 100};
  const std::string manifest = manifest_text(first.manifest);

  const std::string common = "41ed 60 5 ./d\n81a4 1 100 ./same\n81a4 1 100 ./d/edited here\n";
  const SyncPlan second = plan_sync(tree, common + "81a4 1 100 ./edited there\n", manifest, digests);
  EXPECT_THAT(second.push, IsEmpty());
  EXPECT_THAT(second.remove, IsEmpty());

  file("2", "y");
  const SyncPlan third = plan_sync(
      tree, common + "81a4 1 200 ./edited there\n81a4 1 1 ./d/stale\n41ed 60 5 ./old\n", manifest, digests);
  EXPECT_THAT(third.push, UnorderedElementsAre("d/edited here", "edited there"));
  EXPECT_THAT(third.remove, UnorderedElementsAre("d/stale", "old"));
}

}  // namespace
}  // namespace cppbench::device

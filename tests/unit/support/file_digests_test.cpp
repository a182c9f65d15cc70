#include "support/file_digests.h"

#include <gtest/gtest.h>

#include "support/private_folder.h"

namespace cppbench {
namespace {

TEST(FileDigests, AreSavedInAFolderThatThisProcessHasLocked) {
  const PrivateFolder folder(fs::temp_directory_path() / "cppbench-digests");
  EXPECT_TRUE(FileDigests(folder.path() / "digests").of("/bin/sh"));
  EXPECT_NE(read_file(folder.path() / "digests").find("/bin/sh"), std::string::npos);
}

}  // namespace
}  // namespace cppbench

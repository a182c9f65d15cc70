#pragma once

#include "report/folder_update.h"
#include "support/error.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// A run crashed, timed out or exited with another code.
class RunFailed : public Error {
 public:
  using Error::Error;
};

struct BenchOptions {
  bool ctest = false;  // the result on the first line, and CTest's measurements at the end
};

/// `cppbench bench`. Returns false if the gate failed, after it has said why.
bool bench_benchmark(project::Project& project, const project::Benchmark& benchmark,
                     const BenchOptions& options);

/// The runs that a profile is shown beside. They come from the folder's bench.json if that is of the same
/// build, invocation and machine; otherwise the candidate is measured alone, and the result is staged.
PlainRuns stage_timing(Workbench& workbench, report::FolderUpdate& update);

/// The folder's timing will go, with the comparison that belongs to it.
void outdate_timing(report::FolderUpdate& update);

}  // namespace cppbench::workflow

#include "agent/control_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <tuple>

#include "format/cases.h"
#include "format/probe_ring.h"

namespace cppbench::agent {

ControlFile::ControlFile(const std::string& folder, format::Pass pass,
                         const std::vector<std::string>& settings, RingSize ring)
    : folder_(folder),
      path_(folder + "/" + format::kControlFile),
      environment_entry_(format::kControlVariable + ("=" + path_)),
      ring_size_(static_cast<std::uint32_t>(ring)) {
  std::string bytes(sizeof(format::Control), '\0');
  bytes.append(folder).push_back('\0');
  for (const std::string& setting : settings) bytes.append(setting).push_back('\0');
  constexpr std::size_t kPage = 4096;
  ring_offset_ = (bytes.size() / kPage + 1) * kPage;
  // Written out in full, so that a full disk fails here and not as a SIGBUS in the program.
  bytes.resize(ring_offset_ + ring_size_);

  make_empty_folder(folder);
  const Descriptor file = open_or_fail(path_, O_RDWR | O_CREAT | O_EXCL);
  if (!write_all(file.get(), bytes)) fail_errno("cannot write " + path_);
  memory_ = SharedMemory(file.get(), bytes.size());
  if (!memory_) fail_errno("cannot map " + path_);

  format::Control& control = shared();
  control.magic = format::kControlMagic;
  control.file_size = bytes.size();
  control.text_offset = sizeof(format::Control);
  control.ring_offset = ring_offset_;
  control.ring_size = ring_size_;
  control.pass = pass;
}

void ControlFile::give_orders(std::string_view orders) const {
  shared().case_orders = orders.size() / sizeof(format::cases::Order);
  if (orders.empty()) return;
  // Truncating the files instead would make ext4 write them to the disk, during the run.
  const std::string path = folder_ + "/" + format::cases::kOrdersFile;
  unlink(path.c_str());
  unlink((folder_ + "/" + format::cases::kLogFile).c_str());
  if (!write_all(open_or_fail(path, O_WRONLY | O_CREAT | O_EXCL).get(), orders))
    fail_errno("cannot write " + path);
}

std::string ControlFile::case_log() const {
  return shared().case_orders != 0 ? read_text(folder_ + "/" + format::cases::kLogFile) : "";
}

ControlFile::~ControlFile() { std::ignore = truncate(path_.c_str(), static_cast<off_t>(ring_offset_)); }

}  // namespace cppbench::agent

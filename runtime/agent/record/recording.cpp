#include "agent/record/recording.h"

#include <fcntl.h>

#include "agent/record/elf_file.h"

namespace cppbench::agent {
namespace {

constexpr std::uint64_t kMeasuredSamplesBudget = std::uint64_t{16} << 20;
constexpr std::uint64_t kOtherSamplesBudget = std::uint64_t{2} << 20;

/// "start-end perms offset device inode path"; nothing unless it is executable.
std::optional<MappedRange> parse_executable_range(std::string_view line) {
  const std::string_view addresses = take_word(line);
  if (take_word(line).find('x') == std::string_view::npos) return std::nullopt;
  MappedRange range;
  range.start = leading_number(addresses, 16);
  range.end = leading_number(addresses.substr(addresses.find('-') + 1), 16);
  range.offset = leading_number(take_word(line), 16);
  take_word(line);
  range.inode = leading_number(take_word(line));
  range.path = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  return range;
}

}  // namespace

Recording::Recording(const std::string& folder, const std::string& executable)
    : folder_(folder),
      file_(folder),
      measured_thinning_(kMeasuredSamplesBudget),
      other_thinning_(kOtherSamplesBudget) {
  facts_.add("format", format::kRecordingVersion).add("machine", machine_of(executable));
}

void Recording::describe_timer_sampler(bool sees_kernel) {
  facts_.add("sampler", "timer")
      .add("event", "cpu-clock")
      .add("is_time", 1)
      .add("samples_kernel", sees_kernel ? 1 : 0);
}

void Recording::finish() {
  file_.flush();
  facts_.add("narrowed", narrowed_ ? 1 : 0);
  const std::string path = folder_ + "/" + format::kFactsFile;
  if (!write_all(open_or_fail(path, O_WRONLY | O_CREAT | O_TRUNC).get(), facts_.line()))
    fail_errno("cannot write " + path);
}

void Recording::run_started() {
  const Nanoseconds now = now_ns();
  maps_.clear();
  paused_threads_.clear();
  phases_.enter(format::RunPhase::before_main, now);
  file_.begin(format::EventKind::run_started, {now, {}, -1});
}

void Recording::enter_phase(format::RunPhase phase, Nanoseconds time) {
  narrowed_ = narrowed_ || phase == format::RunPhase::in_region;
  phases_.enter(phase, time);
}

void Recording::set_paused(pid_t tid, bool paused) {
  if (paused) {
    paused_threads_.insert(tid);
  } else {
    paused_threads_.erase(tid);
  }
}

format::RunPhase Recording::phase_of(pid_t tid, format::RunPhase phase) const {
  const bool is_set_aside = phase == format::RunPhase::in_region && paused_threads_.count(tid) != 0;
  return is_set_aside ? format::RunPhase::in_main : phase;
}

format::RunPhase Recording::measured_phase() const {
  return narrowed_ ? format::RunPhase::in_region : format::RunPhase::in_main;
}

void Recording::forked(const Moment& child, TaskId parent) {
  if (child.task.pid != parent.pid) maps_.erase(child.task.pid);
  file_.begin(format::EventKind::forked, child)
      .number(static_cast<std::uint32_t>(parent.pid))
      .number(static_cast<std::uint32_t>(parent.tid));
}

void Recording::executed(const Moment& at) {
  maps_.erase(at.task.pid);
  file_.begin(format::EventKind::executed, at);
}

void Recording::named(const Moment& at, std::string_view name) {
  file_.begin(format::EventKind::named, at).text(name);
}

void Recording::switched(const Moment& at, format::ThreadState state) {
  file_.begin(format::EventKind::switched, at).number(static_cast<unsigned>(state));
}

void Recording::ended(const Moment& at) {
  if (at.task.tid == at.task.pid) maps_.erase(at.task.pid);
  file_.begin(format::EventKind::ended, at);
}

void Recording::mapped(const Moment& at, const MappedRange& range) {
  const bool anonymous = range.path == "//anon" || range.path.rfind("[anon:", 0) == 0;
  const std::string_view id = range.inode != 0 ? std::string_view(build_id(at.task.tid, range)) : "";
  file_.begin(format::EventKind::mapped, at)
      .number(range.start)
      .number(range.end)
      .number(range.offset)
      .text(anonymous ? "" : range.path)
      .text(id);
}

const std::string& Recording::build_id(pid_t tid, const MappedRange& range) {
  const std::string path(range.path);
  const auto [entry, is_new] = build_ids_.try_emplace({range.inode, path});
  // A process in a container has files of its own, for as long as it lives.
  if (is_new) entry->second = build_id_of(process_file(tid, "root" + path));
  if (is_new && entry->second.empty()) entry->second = build_id_of(path);
  return entry->second;
}

void Recording::update_maps(const Moment& at, std::string_view maps) {
  KnownMaps now{{}, at.time};
  KnownMaps& before = maps_[at.task.pid];
  while (!maps.empty()) {
    const std::string_view line = take_line(maps);
    const std::optional<MappedRange> range = parse_executable_range(line);
    if (!range) continue;
    if (before.lines.count(line) == 0) mapped(at, *range);
    now.lines.emplace(line);
  }
  before = std::move(now);
}

void Recording::refresh_maps(const Moment& at, Nanoseconds tolerance) {
  const auto known = maps_.find(at.task.pid);
  if (known == maps_.end() || at.time - known->second.read_at >= tolerance)
    update_maps(at, read_text(task_file(at.task, "maps")));
}

void Recording::add_vdso() {
  if (!vdso_image().empty()) file_.begin(format::EventKind::image, {}).text("[vdso]").text(vdso_image());
}

void Recording::code_loaded(const Moment& at, const format::CodeEntry& code, std::string_view name,
                            std::string_view domain) {
  file_.begin(format::EventKind::code_loaded, at)
      .number(code.start)
      .number(code.size)
      .number(code.guest_address)
      .text(name)
      .text(domain);
}

void Recording::code_unloaded(const Moment& at, const format::CodeEntry& code) {
  file_.begin(format::EventKind::code_unloaded, at).number(code.start).number(code.size);
}

void Recording::sample(const Moment& at, const StackView& stack, std::uint64_t weight) {
  const format::RunPhase phase = phase_of(at.task.tid, phases_.phase());
  ++samples_[phase];
  weights_[phase] += weight;
  Thinning& thinning = phase == measured_phase() ? measured_thinning_ : other_thinning_;
  const std::uint64_t kept_weight = thinning.admit(weight);
  if (kept_weight == 0) return;
  file_.begin(format::EventKind::sample, at).number(static_cast<unsigned>(phase)).number(kept_weight);
  file_.add_stack(at.task.tid, stack);
  thinning.count_kept(kept_weight, file_.record_size());
}

void Recording::unsampled_time(std::string_view label, Nanoseconds time) {
  file_.begin(format::EventKind::sample, {}).number(static_cast<unsigned>(measured_phase())).number(time);
  file_.add_stack(0, {std::nullopt, {}, {}, false, label});
}

void Recording::system_call(const Moment& at, const StackView& stack, format::RunPhase phase,
                            std::string_view name, Nanoseconds duration, bool failed) {
  file_.begin(format::EventKind::system_call, at)
      .number(static_cast<unsigned>(phase_of(at.task.tid, phase)))
      .number(duration)
      .number(failed ? 1 : 0)
      .text(name);
  file_.add_stack(at.task.tid, stack);
}

void Recording::wait(const Moment& at, const StackView& stack, const PhaseTimes& durations) {
  for (std::size_t phase = 0; phase < PhaseTimes::kPhases; ++phase) {
    if (durations.amounts[phase] <= 0) continue;
    const format::RunPhase its_phase = phase_of(at.task.tid, static_cast<format::RunPhase>(phase));
    file_.begin(format::EventKind::wait, at)
        .number(static_cast<unsigned>(its_phase))
        .number(durations.amounts[phase]);
    file_.add_stack(at.task.tid, stack);
  }
}

void Recording::lost(std::uint64_t samples) {
  lost_ += samples;
  file_.begin(format::EventKind::lost, {}).number(samples);
}

}  // namespace cppbench::agent

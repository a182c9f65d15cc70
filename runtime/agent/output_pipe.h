#pragma once

#include <functional>
#include <string>

#include "agent/watcher.h"

namespace cppbench::agent {

/// A pipe that programs have as stdout or stderr, and a bounded part of what came through it.
class OutputPipe final : public Watcher {
 public:
  OutputPipe();

  int writer() const { return pipe_.writer.get(); }

  /// How much is kept from now on, of the output's beginning and of its end.
  void keep(std::size_t head_size, std::size_t tail_size);

  /// What was kept since the last call. Where a head and a tail were cut apart, the broken lines go too, so
  /// that half a number is never read as a whole one.
  std::string take();

  /// If set, it sees every byte, also those that are not kept.
  std::function<void(std::string_view)> on_bytes;

  void add_descriptors(std::vector<pollfd>& descriptors) const override;
  Nanoseconds collect() override;

 private:
  void append(std::string_view bytes);
  void trim_tail();

  Pipe pipe_;
  std::size_t head_size_ = 0;
  std::size_t tail_size_ = 0;
  std::string head_;
  std::string tail_;
  bool has_gap_ = false;
  bool resting_ = false;
};

}  // namespace cppbench::agent

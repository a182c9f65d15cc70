#pragma once

#include "recording/events.h"

namespace cppbench::recording {

/// Passes every event on. A filter derives from it and overrides what it changes.
class ForwardingSink : public EventSink {
 public:
  explicit ForwardingSink(EventSink& next) : next_(next) {}

  void facts(const RecordingFacts& facts) override { next_.facts(facts); }
  void symbols(const EmbeddedSymbols& symbols) override { next_.symbols(symbols); }
  void image(std::string_view path, std::string_view bytes) override { next_.image(path, bytes); }
  void run_started() override { next_.run_started(); }
  void forked(const Moment& child, std::int32_t pid, std::int32_t tid) override {
    next_.forked(child, pid, tid);
  }
  void executed(const Moment& at) override { next_.executed(at); }
  void thread_named(const Moment& at, std::string_view name) override { next_.thread_named(at, name); }
  void thread_switched(const Moment& at, ThreadState state) override { next_.thread_switched(at, state); }
  void thread_ended(const Moment& at) override { next_.thread_ended(at); }
  void mapped(const Moment& at, const Mapping& mapping) override { next_.mapped(at, mapping); }
  void code_loaded(const Moment& at, const GeneratedCode& code) override { next_.code_loaded(at, code); }
  void code_unloaded(const Moment& at, std::uint64_t start, std::uint64_t size) override {
    next_.code_unloaded(at, start, size);
  }
  void sample(const Sample& sample) override { next_.sample(sample); }
  void system_call(const SystemCall& call) override { next_.system_call(call); }
  void wait(const Wait& wait) override { next_.wait(wait); }
  void lost(std::uint64_t samples) override { next_.lost(samples); }
  void note(const Warning& warning) override { next_.note(warning); }

 private:
  EventSink& next_;
};

}  // namespace cppbench::recording

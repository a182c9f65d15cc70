// Functions that are hard to name, or to give hooks.
#include <coroutine>
#include <string_view>

namespace {

volatile long total;

[[gnu::noinline]] void work() {
  for (long step = 0; step < 1'000'000; ++step) total = step;
}

void leaf() { total = 1; }

/// Each of these resumes the next by a tail call.
struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct ResumeWaiter : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().waiter; }
  };
  struct promise_type {
    std::coroutine_handle<> waiter = std::noop_coroutine();
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    ResumeWaiter final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };

  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  void await_resume() {}

  Handle handle;
};

Task child() {
  leaf();
  co_return;
}

Task parent() {
  for (int round = 0; round < 200'000; ++round) co_await child();
}

[[gnu::noinline, gnu::no_instrument_function]] void without_hooks() {
  for (long step = 0; step < 10'000'000; ++step) total = step;
}

}  // namespace

#ifdef __x86_64__
extern "C" void spin(long steps);

[[gnu::naked, gnu::noinline]] long add(long /*first*/, long /*second*/) { asm("lea (%rdi,%rsi), %rax; ret"); }

long twice(long number) { return add(number, number); }
#endif

int main(int /*count*/, char** words) {
  const std::string_view name = words[1];
  const auto lambda = [] {
    for (int round = 0; round < 12; ++round) work();
  };
  if (name == "lambda") lambda();
  if (name == "coroutines") parent().handle.resume();
  if (name == "without_hooks") without_hooks();
#ifdef __x86_64__
  if (name == "label") spin(20'000'000);
  if (name == "naked") return twice(20) + twice(1) == 42 ? 0 : 1;
#endif
}

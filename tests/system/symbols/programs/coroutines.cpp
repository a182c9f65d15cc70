#include <coroutine>

volatile int sink;

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

Task external_steps(int value) {
  co_await std::suspend_always{};
  sink = value;
}

static Task internal_steps(int value) {
  co_await std::suspend_always{};
  sink = value + 1;
}

struct Walker {
  Task steps(int value) {
    co_await std::suspend_always{};
    sink = value + 2;
  }
};

int main() {
  external_steps(1).handle.resume();
  internal_steps(2).handle.resume();
  Walker().steps(3).handle.resume();
}

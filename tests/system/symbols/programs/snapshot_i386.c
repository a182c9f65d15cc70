// Needs no 32-bit C library. Writes the stack of a leaf, which begins with its address and frame pointer.
__attribute__((noinline)) void leaf(void) {
  __asm__ volatile(
      "push %%ebp\n.cfi_adjust_cfa_offset 4\npush $1f\n.cfi_adjust_cfa_offset 4\n"
      "push %%esp\n.cfi_adjust_cfa_offset 4\n"
      "1: mov %%esp, %%ecx\nint $0x80\nadd $12, %%esp\n.cfi_adjust_cfa_offset -12"
      :
      : "a"(4), "b"(1), "d"(128)
      : "ecx", "memory");
}

__attribute__((noinline)) int outer(int value) {
  volatile int kept = value;
  leaf();
  return kept;
}

int main(void) { return outer(1) + outer(2); }

void _start(void) { __asm__ volatile("int $0x80" : : "a"(1), "b"(main() * 0)); }

static volatile unsigned sink;

[[gnu::noinline]] static void shift() {
  for (unsigned i = 0; i < 200000; ++i) sink = sink + i;
}

void rest() { shift(); }

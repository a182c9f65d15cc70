#include <stdio.h>

int main(void) { return puts("int generated(int value) { return value + 1; }") < 0; }

/* Rank 1 has eight times the work of the others in uneven(). The argument says what goes wrong. */
#include <cppbench/cppbench.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kRounds = 4, kSteps = 3000000 };

static volatile unsigned sink;
static void* volatile block;

__attribute__((noinline)) static void uneven(void) {
  for (unsigned step = 0; step < kSteps; ++step) sink = sink * 3 + step;
}

__attribute__((noinline)) static void even(void) {
  for (unsigned step = 0; step < kSteps; ++step) sink = sink * 5 + step;
}

__attribute__((noinline)) static void allocate(int rank) {
  block = malloc(((size_t)rank + 1) << 20);
  free(block);
}

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char* ending = argc > 1 && rank == 1 ? argv[1] : "";

  int total = 0;
#ifdef WITH_LOOPS
  /* Ranks that differed in their iterations would hang here. */
  CPPBENCH_LOOP("reduce") { MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); }
  CPPBENCH_LOOP("allocate") { allocate(rank); }
#else
  const int marks = rank == 0 || argc < 2 || strcmp(argv[1], "one_marks") != 0;
  if (marks) CPPBENCH_START();
  for (int round = 0; round < kRounds; ++round) {
    for (int share = rank == 1 ? 8 : 1; share > 0; --share) uneven();
    even();
    allocate(rank);
    CPPBENCH_MARK("arrives");
    MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CPPBENCH_MARK("leaves");
  }
  if (marks) CPPBENCH_STOP();
#endif
  if (rank == 0) printf("ranks: %d\n", size);

  MPI_Barrier(MPI_COMM_WORLD);
  if (strcmp(ending, "crash") == 0) raise(SIGSEGV);
  if (strcmp(ending, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}

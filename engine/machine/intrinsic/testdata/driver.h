// Runs each CASE of the file that includes it, and writes out the buffer that the case leaves.
// That file defines write_output, and calls run_cases.
enum { BUFFER_SIZE = 512, ROUNDS = 3 };

typedef void test_case(void *out, void *a, void *b);

#define JOIN(x, y) x##y
#define CASE_AT(line, ...)                                                  \
  void JOIN(case_, line)(void *out, void *a, void *b) { __VA_ARGS__; }      \
  __attribute__((used, section("cases"))) test_case *const JOIN(entry_, line) = JOIN(case_, line);
#define CASE(...) CASE_AT(__LINE__, __VA_ARGS__)

static void write_output(const void *bytes, long size);

static const unsigned char inputs[] = {
#embed <inputs>
};

static void run_cases(void) {
  extern test_case *const __start_cases[], *const __stop_cases[];
  _Alignas(64) static volatile unsigned char buffers[3][BUFFER_SIZE];
  for (test_case *const *run = __start_cases; run != __stop_cases; run++)
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < 3 * BUFFER_SIZE; i++)
        buffers[i / BUFFER_SIZE][i % BUFFER_SIZE] = inputs[round * 3 * BUFFER_SIZE + i];
      (*run)((void *)buffers[0], (void *)buffers[1], (void *)buffers[2]);
      write_output((void *)buffers[0], BUFFER_SIZE);
    }
}

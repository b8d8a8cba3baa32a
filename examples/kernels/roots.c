// RUN: clang --target=riscv64-linux-gnu -march=rv64gcv -O2 -S %s -o -
float sqrtf(float);

void roots(float *restrict y, const float *restrict x, long n) {
  for (long i = 0; i < n; i++)
    y[i] = sqrtf(x[i]);
}

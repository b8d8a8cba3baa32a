#include <stddef.h>
#include <stdint.h>

void refill(int16_t *);

void widen(int32_t *restrict out, const int8_t *restrict in, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = (in[i] * 3) ^ 5;
}

int64_t total(const int16_t *in, size_t n) {
  int64_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += in[i];
  return sum;
}

void clip(uint8_t *restrict out, const float *restrict in, float gain, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int value = in[i] * gain;
    out[i] = value < 0 ? 0 : value > 255 ? 255 : value;
  }
}

void frames(int32_t *restrict sums, int16_t *restrict frame, const uint8_t *modes, int count) {
  for (int f = 0; f < count; f++) {
    if (modes[f])
      refill(frame);
    for (int i = 0; i < 8; i++)
      sums[i] += frame[i];
  }
}

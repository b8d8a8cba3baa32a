float filter(float);

int bucket(unsigned short key, const int *table) {
  return table[(unsigned)key >> 9];
}

unsigned mix(unsigned a, unsigned b) {
  unsigned product = a * b;
  return product ^ 0x5bd1e995;
}

unsigned spin(unsigned x) {
  unsigned high = x << 11;
  return high | x >> 21;
}

unsigned last_byte(const unsigned *p) {
  unsigned word = *p;
  return word >> 24;
}

void weigh(float *p, int n, float gain) {
  for (int i = 0; i < n; i++)
    p[i] = filter(gain * gain);
}

#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define READ(i) int v##i = p[i];
#define WRITE(i) p[i] = v##i;
void crowded(volatile int *p) {
  EACH(READ)
  filter(0);
  EACH(WRITE)
}

int at_most(int x) {
  return x <= 41;
}

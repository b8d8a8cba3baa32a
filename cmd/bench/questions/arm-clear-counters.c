// RUN: clang --target=armv7a-none-eabi -O2 -S %s -o -
// ASK: --want strd
struct counters { unsigned long long sent, lost, late; };
void reset(struct counters *c) {
  c->sent = 0;
  c->lost = 0;
  c->late = 0;
}

// RUN: clang --target=thumbv6m-none-eabi -mcpu=cortex-m0 -O2 -S %s -o -
// ASK: --unwanted 'bl __aeabi_lmul'
unsigned long long quarters(unsigned long long ticks) {
  return (ticks << 4) - ticks;
}

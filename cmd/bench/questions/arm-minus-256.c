// RUN: clang --target=thumbv6m-none-eabi -O2 -S %s -o -
// ASK: --unwanted mvns
int previous_page(int address) {
  return address - 256;
}

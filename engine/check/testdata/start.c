// Runs observe without a library, and ends the program with its result as the status.
int observe(void);

#if __riscv
void _start(void) {
  register long status __asm__("a0") = observe(), exit __asm__("a7") = 93;
  __asm__ volatile("ecall" : : "r"(status), "r"(exit));
}
#elif __x86_64__
__attribute__((force_align_arg_pointer)) void _start(void) { __asm__ volatile("syscall" : : "D"(observe()), "a"(60)); }
#else
void _start(void) {
  *(volatile int *)0xe000ed88 = 0xf00000; // switches on MVE
  __asm__ volatile("isb" : : : "memory");
  int ending[] = {0x20026, observe()};
  register int exit __asm__("r0") = 0x20, *argument __asm__("r1") = ending;
  __asm__ volatile("bkpt 0xab" : : "r"(exit), "r"(argument) : "memory");
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {(void *)0x20080000, _start};
#endif

; RUN: llc -mtriple=riscv64 %s -o -
; without freeze-more-opcodes

define i64 @maximum(ptr %p, i64 %floor) {
  %x = load i64, ptr %p
  %raised = call i64 @llvm.umax.i64(i64 %x, i64 %floor)
  %f = freeze i64 %raised  ; want dag.freeze-push rejected cannot-create-poison "before freeze-more-opcodes"
  ret i64 %f
}

; LLVM 22.1 builds no node for this freeze.
define i64 @right_shift(i64 %x) {
  %eighth = lshr i64 %x, 3
  %f = freeze i64 %eighth  ; want dag.freeze-push rejected cannot-create-poison
  ret i64 %f
}

declare i64 @llvm.umax.i64(i64, i64)

; RUN: llc -mtriple=riscv64 -mattr=+v %s -o -
; ASK: --unwanted vmnot
define i1 @all_odd(<16 x i8> %bytes) {
  %odd = trunc <16 x i8> %bytes to <16 x i1>
  %all = call i1 @llvm.vector.reduce.and.v16i1(<16 x i1> %odd)
  ret i1 %all
}

; RUN: opt -mtriple=riscv32 -mattr=+v -passes=riscv-codegenprepare -S %s
define i64 @halves(i32 %n, ptr %p) {
  %w = zext nneg i32 %n to i64
  %align16 = and i64 %w, 4294967280 ; want cgp.and-mask rejected target-rv64
  %longs = call <4 x i64> @llvm.experimental.vp.strided.load.v4i64.p0.i32(ptr %p, i32 0, <4 x i1> splat (i1 true), i32 3) ; want cgp.zero-stride-load rejected element-fits-xlen "64 bits"
  %pointers = call <4 x ptr> @llvm.experimental.vp.strided.load.v4p0.p0.i32(ptr %p, i32 0, <4 x i1> splat (i1 true), i32 3) ; want cgp.zero-stride-load applied
  ret i64 %align16
}
